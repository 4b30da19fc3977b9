#include "apps/dh/subject.h"
#include "asset/load.h"
#include "base/log.h"
#include "base/text.h"
#include "compiler/export/export.h"
#include "compiler/export/redistribution.h"

namespace dh::apps {
namespace {

struct ExportArguments {
    std::string barcode;
    std::string output;
};

Result<compiler::ExportFormat> format_of(const fs::path& output) {
    const std::string extension = lower_ascii(output.extension().string());
    if (extension == ".vrm") return compiler::ExportFormat::vrm;
    if (extension == ".glb") return compiler::ExportFormat::glb;
    return error("unknownFormat", "cannot tell what to write from the name \"{}\"", output.string())
        .with_remedy("end it in .vrm or .glb");
}

Result<std::uint64_t> export_file(const Tool& tool, const ExportArguments& arguments, Diagnostics& warnings) {
    const compiler::ExportFormat format = DH_TRY(format_of(arguments.output));
    const pallet::Workspace workspace = DH_TRY(tool.program.workspace());
    const Subject subject = DH_TRY(open_subject(workspace, arguments.barcode, warnings));
    const asset::Object object = DH_TRY(asset::load_object(subject.content, subject.barcode, warnings));
    DH_TRY(compiler::check_redistribution(workspace, subject.content, object));
    const Bytes bytes = DH_TRY(compiler::export_object(subject.content, object, format, warnings));
    DH_TRY(write_file(arguments.output, bytes));
    return bytes.size();
}

Result<int> run_export(const Tool& tool, const ExportArguments& arguments) {
    Diagnostics warnings;
    const Result<std::uint64_t> size = export_file(tool, arguments, warnings);
    soften(warnings);
    if (size && tool.json) {
        print_json(Json::object({{"path", arguments.output}, {"size", *size}, {"diagnostics", to_json(warnings)}}));
        return 0;
    }
    for (const Diagnostic& each : warnings) log_diagnostic(each);
    print_line(fmt::format("{} ({})", arguments.output, size_text(DH_TRY(size))));
    return 0;
}

}  // namespace

void add_export_verb(Tool& tool) {
    const auto arguments = std::make_shared<ExportArguments>();
    tool.verb("export", "Writes an avatar or object, outfit and overrides included, as one VRM 1.0 or GLB",
              [&tool, arguments] { return run_export(tool, *arguments); })
        .option("BARCODE", arguments->barcode, "What to export, such as dev.example.avatars.nova:nova.dh-avatar")
        .required()
        .option("-o,--output", arguments->output, "The file to write, ending in .vrm or .glb")
        .required();
}

}  // namespace dh::apps
