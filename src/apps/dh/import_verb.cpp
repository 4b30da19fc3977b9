#include "apps/dh/verbs.h"
#include "base/log.h"
#include "compiler/import/importer.h"

namespace dh::apps {
namespace {

struct ImportArguments {
    std::string model;
    std::string id;
    std::string stem;
    std::string kind = "avatar";
    std::string textures;
};

Result<int> import(const Tool& tool, const ImportArguments& arguments) {
    using enum compiler::ImportKind;
    const compiler::ImportOptions options{.model = arguments.model,
                                          .id = arguments.id,
                                          .stem = arguments.stem,
                                          .kind = arguments.kind == "map"      ? map
                                                  : arguments.kind == "object" ? object
                                                                               : avatar,
                                          .textures = arguments.textures};
    const pallet::Workspace workspace = DH_TRY(tool.program.workspace());
    Diagnostics remarks;
    const pallet::Barcode barcode = DH_TRY(compiler::import_model(workspace, options, remarks));

    compiler::BuildReport report = tool.build(workspace, {.ids = {barcode.pallet}});
    report.diagnostics.insert(report.diagnostics.begin(), remarks.begin(), remarks.end());
    const int status = tool.print_report(report, Json::object({{"barcode", barcode.text()}}));
    if (status == 0 && !tool.json) print_line(barcode.text());
    return status;
}

}  // namespace

void add_import_verb(Tool& tool) {
    const auto arguments = std::make_shared<ImportArguments>();
    tool.verb("import", "Turn a VRM, glTF or FBX file into an editable pallet, build it, and print its barcode",
              [&tool, arguments] { return import(tool, *arguments); })
        .option("model", arguments->model, "A .vrm, .glb, .gltf or .fbx file")
        .required()
        .option("--id", arguments->id, "The pallet's ID (default: local.avatars.<stem>)")
        .option("--name", arguments->stem, "The stem of the definition's file (default: the model's)")
        .choice("--as", arguments->kind, {"avatar", "object", "map"}, "What to make of it (default: avatar)")
        .option("--textures", arguments->textures, "Another folder to look for textures in");
}

}  // namespace dh::apps
