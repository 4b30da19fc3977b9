#include "compiler/stages/source_pallet.h"

#include <algorithm>

#include "asset/schemas.h"
#include "base/text.h"
#include "compiler/stages/file_kinds.h"
#include "pallet/version.h"

namespace dh::compiler {
namespace {

void note_failure(Diagnostics& problems, const auto& result, Origin origin) {
    if (!result) problems.push_back(Diagnostic(result.error()).at(origin));
}

std::vector<pallet::Dependency> read_dependencies(const Json& json, Diagnostics& problems) {
    std::vector<pallet::Dependency> dependencies;
    for (const JsonMember& member : json["dependencies"].members()) {
        if (member.value.is_null()) continue;
        const std::size_t before = problems.size();
        note_failure(problems, pallet::check_id(member.key), member.origin);
        note_failure(problems, pallet::VersionRange::parse(member.value.text()), member.value.origin);
        const bool always_there = member.key == json["id"].text() || member.key == pallet::core_id;
        if (problems.size() == before && !always_there)
            dependencies.push_back({member.key, std::string(member.value.text())});
    }
    if (dependencies.size() > pallet::max_dependencies) {
        problems.push_back(error("tooLarge", "there are {} dependencies; the limit is {}", dependencies.size(),
                                 pallet::max_dependencies)
                               .at(json["dependencies"].origin));
        dependencies.clear();
    }
    return dependencies;
}

}  // namespace

void SourceIndex::check_identity(SourcePallet& source, Diagnostics& problems) const {
    const Json& id = source.json["id"];
    std::string folder = source.folder().lexically_relative(sources_);
    Result<> legal = pallet::check_id(id.text());
    if (id.text() == pallet::core_id && !may_hold_core_)
        legal = error("reservedId", "the ID \"core\" is the engine's own");
    if (!legal) {
        if (id.is_string()) note_failure(problems, legal, id.origin);
        std::ranges::replace(folder, '/', '.');
        source.manifest.id = folder;
        return;
    }
    source.manifest.id = id.text();
    if (const std::string expected = pallet::folder_of_id(id.text()); folder != expected) {
        problems.push_back(warning("misplacedPallet", "the pallet {} belongs in \"{}\"", id.text(),
                                   documents_.shown(sources_ / expected))
                               .with_remedy("move the folder, or change the ID")
                               .at(id.origin));
    }
}

SourcePallet& SourceIndex::read(const fs::path& manifest_file) {
    const auto [place, fresh] = by_file_.try_emplace(manifest_file, SourcePallet{manifest_file});
    SourcePallet& source = place->second;
    if (!fresh) return source;

    Diagnostics problems;
    if (Result<Json> parsed = documents_.read(manifest_file)) {
        source.json = *std::move(parsed);
        const auto as_written = [](std::string_view reference, pallet::Target) { return std::string(reference); };
        check_value(source.json, asset::definition_type(asset::DefinitionKind::manifest).type(), as_written, problems);
    } else {
        problems.push_back(std::move(parsed.error()));
    }
    check_identity(source, problems);

    const Json& json = source.json;
    pallet::Manifest& manifest = source.manifest;
    manifest.name = json["name"].text(manifest.id);
    manifest.version = json["version"].text("0.0.0");
    manifest.author = json["author"].text();
    manifest.description = json["description"].text();
    manifest.dependencies = read_dependencies(json, problems);
    note_failure(problems, pallet::Version::parse(manifest.version), json["version"].origin);
    for (Diagnostic& problem : problems) source.problems.push_back(documents_.place(std::move(problem), manifest_file));
    return source;
}

void SourceIndex::search(const fs::path& folder, bool owned, std::vector<fs::path>& links) {
    std::vector<fs::directory_entry> folders;
    bool has_definition = false;
    std::error_code ignored;
    for (fs::directory_iterator item(folder, ignored), end; item != end; item.increment(ignored)) {
        const std::string name = lower_ascii(item->path().filename().native());
        if (is_system_file(name)) continue;
        if (item->is_directory(ignored)) {
            folders.push_back(*item);
        } else if (name == manifest_name) {
            read(item->path());
            owned = true;
        } else if (!owned && (asset::definition_kind(name) || pallet::stem_of(name) == manifest_name)) {
            has_definition = true;
        }
    }
    if (has_definition && !std::exchange(owned, true)) {
        strays_.push_back(
            warning("noManifest", "this folder is in no pallet, so nothing in it is built")
                .with_remedy(fmt::format("add a file named exactly \"{}\"; dh new writes one", manifest_name))
                .in_file(documents_.shown(folder)));
    }
    std::ranges::sort(folders);
    for (const fs::directory_entry& item : folders) {
        const fs::path& path = item.path();
        // A link may bring in a pallet kept elsewhere, but must not lead round in a circle or to one seen already.
        if (item.is_symlink(ignored)) {
            const fs::path target = fs::canonical(path, ignored);
            if (is_inside(target, sources_) || is_inside(sources_, target) || std::ranges::count(links, target) > 0)
                continue;
            links.push_back(target);
        }
        search(path, owned, links);
    }
}

void SourceIndex::search_once() {
    if (std::exchange(searched_, true)) return;
    std::vector<fs::path> links;
    search(sources_, false, links);
    for (auto& [file, source] : by_file_) {
        SourcePallet*& first = by_id_[source.manifest.id];
        if (first != nullptr && first != &source) {
            first->problems.push_back(documents_.place(
                error("duplicateId", "\"{}\" has the ID {} too", documents_.shown(file), source.manifest.id)
                    .with_remedy("give one of them another ID")
                    .at(first->json["id"].origin),
                first->manifest_file));
        }
        if (first == nullptr) first = &source;
    }
}

const SourcePallet* SourceIndex::find(std::string_view id) & {
    if (const fs::path expected = sources_ / pallet::folder_of_id(id) / manifest_name;
        !searched_ && stamp_of(expected)) {
        if (const SourcePallet& source = read(expected); source.manifest.id == id) return &source;
    }
    search_once();
    const auto found = by_id_.find(id);
    return found != by_id_.end() ? found->second : nullptr;
}

const SourcePallet* SourceIndex::holding(const fs::path& path) & {
    if (!path_exists(path)) return nullptr;
    const SourcePallet* innermost = nullptr;
    for (const SourcePallet* source : all()) {
        if (is_inside(path, source->folder()) &&
            (innermost == nullptr || is_inside(source->folder(), innermost->folder())))
            innermost = source;
    }
    return innermost;
}

std::vector<const SourcePallet*> SourceIndex::all() & {
    search_once();
    std::vector<const SourcePallet*> sources;
    for (const auto& [id, source] : by_id_) sources.push_back(source);
    return sources;
}

}  // namespace dh::compiler
