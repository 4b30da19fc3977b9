#include <algorithm>

#include "apps/dh/verbs.h"
#include "base/log.h"
#include "base/system.h"
#include "compiler/watch.h"
#include "pallet/validator.h"

namespace dh::apps {
namespace {

using compiler::BuildOptions;
using compiler::BuildReport;
using compiler::BuildState;

Result<pallet::Workspace> existing_workspace(const Tool& tool) {
    pallet::Workspace workspace = DH_TRY(tool.program.workspace());
    if (path_exists(workspace.sources()) || path_exists(workspace.root / pallet::Workspace::config_name))
        return workspace;
    return error("noWorkspace", "\"{}\" is not a workspace", workspace.root.string())
        .with_remedy("make one with dh init or dh import, or name another with --workspace");
}

Result<int> run_build(const Tool& tool, const BuildOptions& options) {
    const pallet::Workspace workspace = DH_TRY(existing_workspace(tool));
    const BuildReport report = tool.build(workspace, options);
    if (report.pallets.empty() && report.ok())
        log("there is no source pallet under \"{}\"; dh new or dh import starts one", workspace.sources().string());
    return tool.print_report(report);
}

Result<int> run_validate(const Tool& tool, BuildOptions options) {
    std::vector<std::string> files;
    std::ranges::copy_if(options.ids, std::back_inserter(files), names_a_file);
    std::erase_if(options.ids, names_a_file);
    options.check_only = true;
    BuildReport report;
    if (files.empty() || !options.ids.empty()) report = tool.build(DH_TRY(existing_workspace(tool)), options);
    for (const std::string& file : files) {
        Result<pallet::PalletPtr> pallet = pallet::open_validated(file);
        report.pallets.push_back(
            {pallet ? (*pallet)->id() : file, pallet ? BuildState::up_to_date : BuildState::failed});
        if (!pallet) report.diagnostics.push_back(std::move(pallet.error()));
    }
    return tool.print_report(report);
}

Result<int> run_watch(const Tool& tool, const BuildOptions& options) {
    const pallet::Workspace first = DH_TRY(existing_workspace(tool));
    catch_stop_signals();
    std::optional<Json> last_diagnostics;
    const auto rebuild = [&](const pallet::Workspace& workspace) {
        BuildReport report = tool.build(workspace, options);
        // Writing a pallet is itself a change, and the round that it brings has nothing new to say.
        Json diagnostics = to_json(report.diagnostics);
        const bool built = std::ranges::count(report.pallets, BuildState::built, &compiler::PalletOutcome::state) > 0;
        if (!built && diagnostics == last_diagnostics) return;
        if (last_diagnostics && built && !tool.json) {
            std::erase_if(report.pallets,
                          [](const compiler::PalletOutcome& each) { return each.state == BuildState::up_to_date; });
        }
        last_diagnostics = std::move(diagnostics);
        log("{}; watching \"{}\"", tool.print_report(report) == 0 ? "all is well" : "there are errors",
            workspace.sources().string());
    };
    const auto reopen = [&]() -> std::optional<pallet::Workspace> {
        Result<pallet::Workspace> workspace = tool.program.workspace();
        if (workspace) return *std::move(workspace);
        log_diagnostic(workspace.error());
        last_diagnostics.reset();
        return std::nullopt;
    };
    DH_TRY(compiler::watch(first, {reopen, rebuild, stop_requested}));
    return 0;
}

}  // namespace

void add_build_verbs(Tool& tool) {
    const auto options = std::make_shared<BuildOptions>();
    const auto add = [&](const std::string& name, const std::string& help, const std::string& subjects, auto run) {
        return tool.verb(name, help, [&tool, options, run] { return run(tool, *options); })
            .option("ID", options->ids, subjects)
            .option("--platform", options->platform, "Apply a platform's overrides: an alias such as unity, or an ID");
    };
    add("build", "Compile source pallets", "Pallet IDs; all if none", run_build)
        .flag("--clean", options->clean, "Ignore the cache");
    add("validate", "Check sources or compiled pallets, and write nothing",
        "Pallet IDs or .pallet files; all sources if none", run_validate);
    add("watch", "Rebuild whenever a file changes", "Pallet IDs; all if none", run_watch);
}

}  // namespace dh::apps
