#include <algorithm>

#include "apps/dh/verbs.h"
#include "asset/schemas.h"
#include "base/log.h"
#include "base/system.h"
#include "base/text.h"
#include "compiler/watch.h"
#include "pallet/validator.h"

namespace dh::apps {
namespace {

using compiler::BuildOptions;
using compiler::BuildReport;
using compiler::BuildState;

Result<pallet::Workspace> existing_workspace(const Tool& tool, Diagnostics& about_config) {
    pallet::Workspace workspace = DH_TRY(pallet::Workspace::open(tool.program.workspace_root(), about_config));
    if (path_exists(workspace.sources()) || path_exists(workspace.root / pallet::Workspace::config_name))
        return workspace;
    return error("noWorkspace", "\"{}\" is not a workspace", workspace.root.string())
        .with_remedy("make one with dh init or dh import, or name another with --workspace");
}

Result<BuildReport> build_once(const Tool& tool, const BuildOptions& options) {
    Diagnostics about_config;
    Result<pallet::Workspace> workspace = existing_workspace(tool, about_config);
    BuildReport report = workspace ? tool.build(*workspace, options) : BuildReport{.diagnostics = {workspace.error()}};
    report.diagnostics.insert(report.diagnostics.begin(), about_config.begin(), about_config.end());
    if (report.pallets.empty() && report.ok())
        log("there is no source pallet under \"{}\"; dh new or dh import starts one", workspace->sources().string());
    return report;
}

Result<int> run_build(const Tool& tool, const BuildOptions& options) {
    return tool.print_report(DH_TRY(build_once(tool, options)));
}

bool names_a_compiled_pallet(const std::string& name) {
    std::error_code ignored;
    return names_a_file(name) && !fs::is_directory(name, ignored) && !asset::definition_kind(lower_ascii(name));
}

Result<int> run_validate(const Tool& tool, BuildOptions options) {
    std::vector<std::string> files;
    std::ranges::copy_if(options.ids, std::back_inserter(files), names_a_compiled_pallet);
    std::erase_if(options.ids, names_a_compiled_pallet);
    options.check_only = true;
    BuildReport report;
    if (files.empty() || !options.ids.empty()) report = DH_TRY(build_once(tool, options));
    for (const std::string& file : files) {
        Result<pallet::PalletPtr> pallet = pallet::open_validated(file);
        report.pallets.push_back(
            {pallet ? (*pallet)->id() : file, pallet ? BuildState::up_to_date : BuildState::failed});
        if (!pallet) report.diagnostics.push_back(std::move(pallet.error()));
    }
    return tool.print_report(report);
}

/// What must differ for a round that built nothing to be worth telling.
Json news_of(const BuildReport& report) {
    Json news = to_json(report.diagnostics);
    for (const compiler::PalletOutcome& outcome : report.pallets) news.push(outcome.id);
    return news;
}

Result<int> run_watch(const Tool& tool, const BuildOptions& options) {
    Diagnostics about_config;
    const pallet::Workspace first = DH_TRY(existing_workspace(tool, about_config));
    catch_stop_signals();
    std::optional<Json> last_news;
    const auto tell = [&](BuildReport report, const fs::path& watched) {
        report.diagnostics.insert(report.diagnostics.begin(), about_config.begin(), about_config.end());
        // Writing a pallet is itself a change, and the round that it brings has nothing new to say.
        Json news = news_of(report);
        const bool built = std::ranges::count(report.pallets, BuildState::built, &compiler::PalletOutcome::state) > 0;
        if (!built && news == last_news) return;
        const std::size_t count = report.pallets.size();
        if (last_news && built && !tool.json) {
            std::erase_if(report.pallets,
                          [](const compiler::PalletOutcome& each) { return each.state == BuildState::up_to_date; });
        }
        last_news = std::move(news);
        const std::string_view well = count == 0 ? "there is no source pallet" : "all is well";
        log("{}; watching \"{}\"", tool.print_report(report) == 0 ? well : "there are errors", watched.string());
    };
    const auto rebuild = [&](const pallet::Workspace& workspace) {
        tell(tool.build(workspace, options), workspace.sources());
    };
    const auto reopen = [&]() -> std::optional<pallet::Workspace> {
        about_config.clear();
        Result<pallet::Workspace> workspace = pallet::Workspace::open(first.root, about_config);
        if (workspace) return *std::move(workspace);
        about_config.push_back(std::move(workspace.error()));
        tell({.diagnostics = std::exchange(about_config, {})}, first.root / pallet::Workspace::config_name);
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
    add("build", "Compile source pallets", "Pallet IDs or folders; all if none", run_build)
        .flag("--clean", options->clean, "Ignore the cache");
    add("validate", "Check sources or compiled pallets, and write nothing",
        "Pallet IDs, folders or .pallet files; all sources if none", run_validate);
    add("watch", "Rebuild whenever a file changes", "Pallet IDs or folders; all if none", run_watch);
}

}  // namespace dh::apps
