#include "compiler/scaffold.h"

#include <algorithm>
#include <set>

#include "asset/load.h"
#include "asset/schemas.h"
#include "base/text.h"
#include "compiler/schema_output.h"
#include "compiler/stages/job.h"

namespace dh::compiler {
namespace {

std::string config_text() {
    std::string text = "{\n  // Every key is optional.\n";
    for (const pallet::Field& field : pallet::config_type().fields) {
        if (!field.key.starts_with('$')) text += fmt::format("  // {}: {}\n", field.key, field.help);
    }
    return text + "}\n";
}

std::string attributes_text() {
    std::string text = "# Large files go to Git LFS; run `git lfs install` once.\n";
    for (const std::string_view extension : split("glb vrm fbx bin png jpg jpeg tga webp bmp psd blend wav ogg", ' ')) {
        text += fmt::format("*.{} filter=lfs diff=lfs merge=lfs -text\n", extension);
    }
    return text;
}

std::string json_text(std::string_view text) {
    return printable(Json(text).compact());
}

/// Commented-out lines for a child to fill in.
std::string slot_hints(const asset::Object& parent, bool is_map) {
    const std::string_view indent = is_map ? "    " : "        ";
    std::string lines;
    for (const std::string& slot : slot_names(parent)) {
        lines +=
            fmt::format("{}// {}: \"materials/{}.dh-mat\",\n", indent, json_text(slot), pallet::legal_segment(slot));
    }
    std::set<std::string> materials;
    for (const asset::MaterialSource& source : parent.material_sources) {
        if (asset::definition_kind(source.file.path)) materials.insert(source.file.text());
    }
    std::string text = "  // To change a slot, remove the slashes before it and write that material.\n";
    if (!materials.empty()) text += "  // It may inherit from the parent's, and say only what differs:\n";
    for (const std::string& material : materials)
        text += fmt::format("  //   {{ \"inherits\": {}, \"tint\": \"#ffffff\" }}\n", json_text(material));
    if (is_map) return text + fmt::format("  \"materials\": {{\n{}  }},\n", lines);
    return text + fmt::format(
                      "  \"components\": [\n    {{\n      \"$type\": \"dh.renderer\",\n      \"materials\": {{\n{}     "
                      " }},\n    }},\n  ],\n",
                      lines);
}

Result<std::string> child_text(const asset::Content& content, const pallet::Barcode& parent, std::string_view name) {
    DH_TRY(load_definition(content, parent));
    std::string text =
        fmt::format("{{\n  \"name\": {},\n  \"inherits\": {},\n", json_text(name), json_text(parent.text()));
    if (asset::is_loadable(parent.path)) {
        Diagnostics told_at_its_own_build;
        const asset::Object object = DH_TRY(load_object(content, parent, told_at_its_own_build, {.textures = false}));
        text += slot_hints(object, asset::definition_kind(parent.path) == asset::DefinitionKind::map);
    }
    return text + "}\n";
}

}  // namespace

Result<std::vector<std::string>> init_workspace(const fs::path& root) {
    Diagnostics told_when_it_is_used;
    const pallet::Workspace workspace = DH_TRY(pallet::Workspace::open(root, told_when_it_is_used));
    for (const fs::path& folder : {workspace.sources(), workspace.pallets(), workspace.root / "Scripts"})
        DH_TRY(make_folder(folder));

    std::vector<std::string> written;
    const auto add = [&](const std::string& name, std::string_view text) -> Result<> {
        if (std::error_code ignored; fs::exists(fs::symlink_status(root / name, ignored))) return {};
        written.push_back(name);
        return write_file(root / name, bytes_of(text), {.durable = false});
    };
    DH_TRY(add(std::string(pallet::Workspace::config_name), config_text()));
    DH_TRY(add(".gitignore", fmt::format("/{}/\n/.dh/\n", workspace.config.pallets_directory)));
    DH_TRY(add(".gitattributes", attributes_text()));
    Json settings = Json::object();
    for (const EditorSchema& each : editor_schemas()) {
        const std::string name = ".vscode/schemas/" + each.file_name;
        DH_TRY(add(name, each.schema.compact() + '\n'));
        settings.edit("files.associations").set(each.glob, "jsonc");
        settings.edit("json.schemas")
            .push(Json::object({{"fileMatch", Json::array({each.glob})}, {"url", "./" + name}}));
    }
    DH_TRY(add(".vscode/settings.json", settings.pretty()));
    return written;
}

Result<fs::path> new_pallet(const pallet::Workspace& workspace, std::string_view id,
                            const std::optional<pallet::Barcode>& parent, const pallet::PalletPtr& core) {
    DH_TRY(pallet::check_id(id));
    if (id == pallet::core_id) return error("reservedId", "the ID \"core\" is the engine's own");
    Documents documents(workspace.root);
    SourceIndex sources(workspace, documents, false);
    if (const SourcePallet* existing = sources.find(id)) {
        return error("palletExists", "the pallet {} is already in \"{}\"", id, existing->folder().string());
    }
    fs::path folder = workspace.sources() / pallet::folder_of_id(id);
    const bool has_files =
        std::ranges::any_of(list_folder(folder), [](const fs::path& path) { return stamp_of(path).has_value(); });
    if (const SourcePallet* owner = has_files ? sources.holding(folder) : nullptr) {
        return error("palletExists", "\"{}\" holds files of the pallet {}, which would lose them", folder.string(),
                     owner->manifest.id)
            .with_remedy("choose another ID");
    }
    const std::string name(id.substr(id.rfind('.') + 1));
    Json manifest = Json::object({{"id", id}, {"name", name}, {"version", "0.1.0"}, {"dependencies", Json::object()}});

    std::vector<std::pair<fs::path, std::string>> files;
    if (parent) {
        if (parent->pallet == id) return error("dependencyCycle", "a new pallet cannot inherit from its own ID");
        Diagnostics told_at_its_own_build;
        const asset::Content content(DH_TRY(workspace.open_closure(parent->pallet, core, told_at_its_own_build)));
        files.emplace_back(folder / (name + std::string(pallet::extension_of(parent->path))),
                           DH_TRY(child_text(content, *parent, name)));
        const std::string& version = content.closure().find(parent->pallet)->header().manifest.version;
        if (parent->pallet != pallet::core_id) manifest.edit("dependencies").set(parent->pallet, '^' + version);
    }
    files.emplace_back(folder / manifest_name, manifest.pretty());
    for (const auto& [path, text] : files) {
        if (path_exists(path)) return error("palletExists", "\"{}\" is already there", path.string());
    }
    if (!path_exists(workspace.root / pallet::Workspace::config_name)) DH_TRY(init_workspace(workspace.root));
    for (const auto& [path, text] : files) DH_TRY(write_file(path, bytes_of(text)));
    return folder;
}

}  // namespace dh::compiler
