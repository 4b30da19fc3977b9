#include "apps/common/core.h"
#include "apps/dh/verbs.h"
#include "base/log.h"
#include "compiler/scaffold.h"

namespace dh::apps {
namespace {

void announce(const Tool& tool, const Json& json, std::string_view text) {
    if (tool.json) return print_json(json);
    print_line(text);
}

Result<int> run_init(const Tool& tool, const std::string& folder) {
    const fs::path root = folder.empty() ? tool.program.workspace_root() : fs::path(folder);
    const std::vector<std::string> written = DH_TRY(compiler::init_workspace(root));
    announce(tool, Json::object({{"workspace", root.string()}, {"written", Json::array_of(written)}}),
             fmt::format("{} {}", written.empty() ? "already a workspace:" : "made the workspace", root.string()));
    return 0;
}

Result<int> run_new(const Tool& tool, const std::string& id, const std::string& inherits) {
    const pallet::Workspace workspace = DH_TRY(tool.program.workspace());
    std::optional<pallet::Barcode> parent;
    if (!inherits.empty()) {
        parent = DH_TRY(pallet::Barcode::parse(inherits));
        // The child lists the parent's slots as they are now. A parent with no source here is compiled already.
        const compiler::BuildReport report = tool.build(workspace, {.ids = {parent->pallet}});
        if (!report.ok() && report.diagnostics.front().code != "missingPallet") return tool.print_report(report);
    }
    const fs::path folder = DH_TRY(compiler::new_pallet(workspace, id, parent, core_pallet()));
    announce(tool, Json::object({{"id", id}, {"folder", folder.string()}}), folder.string());
    return 0;
}

Result<int> run_clean(const Tool& tool) {
    const fs::path cache = DH_TRY(tool.program.workspace()).cache();
    for (const fs::path& item : list_folder(cache)) {
        std::error_code failed;
        fs::remove_all(item, failed);
        if (failed) return error("fileError", "cannot remove \"{}\": {}", item.string(), failed.message());
    }
    announce(tool, Json::object({{"emptied", cache.string()}}), "emptied " + cache.string());
    return 0;
}

}  // namespace

void add_workspace_verbs(Tool& tool) {
    struct Arguments {
        std::string folder;
        std::string id;
        std::string inherits;
    };
    const auto given = std::make_shared<Arguments>();
    tool.verb("init", "Make a workspace; overwrites nothing", [&tool, given] { return run_init(tool, given->folder); })
        .option("DIR", given->folder, "Where; the current workspace if left out");
    tool.verb("new", "Start a source pallet", [&tool, given] { return run_new(tool, given->id, given->inherits); })
        .option("ID", given->id, "Such as dev.example.avatars.nova")
        .required()
        .option("--inherits", given->inherits, "The barcode of a definition to start a child of");
    std::ignore = tool.verb("clean", "Empty the build cache", [&tool] { return run_clean(tool); });
}

}  // namespace dh::apps
