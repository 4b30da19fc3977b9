#include <algorithm>

#include "apps/common/core.h"
#include "apps/dh/progress_bar.h"
#include "apps/dh/verbs.h"
#include "base/log.h"

namespace dh::apps {
namespace {

using compiler::BuildState;

constexpr std::size_t max_notes_of_a_kind = 20;

void log_diagnostics(const Diagnostics& diagnostics, bool verbose) {
    std::size_t left_out = 0;
    for (const Diagnostic& each : diagnostics) {
        if (each.code == "leftOut" && ++left_out > max_notes_of_a_kind && !verbose) continue;
        log_diagnostic(each);
    }
    if (left_out > max_notes_of_a_kind && !verbose)
        log("{} more files are not packed; -v lists them", left_out - max_notes_of_a_kind);
}

std::string_view state_word(BuildState state) {
    if (state == BuildState::built) return "built";
    return state == BuildState::up_to_date ? "upToDate" : "failed";
}

std::string outcome_line(const compiler::PalletOutcome& outcome, bool verbose) {
    if (outcome.state == BuildState::failed) return "failed      " + outcome.id;
    if (outcome.path.empty()) return "valid       " + outcome.id;
    const std::string fingerprint = verbose ? "  " + outcome.fingerprint.hex() : "";
    if (outcome.state == BuildState::up_to_date) return fmt::format("up to date  {}{}", outcome.id, fingerprint);
    return fmt::format("built       {}{}  {}", outcome.id, fingerprint, outcome.path.string());
}

}  // namespace

Json to_json(const Diagnostics& diagnostics) {
    Json list = Json::array();
    for (const Diagnostic& each : diagnostics) {
        list.push(Json::object({{"severity", severity_word(each.severity)},
                                {"code", each.code},
                                {"file", each.file},
                                {"line", each.line},
                                {"column", each.column},
                                {"message", each.message},
                                {"remedy", each.remedy},
                                {"excerpt", each.excerpt}}));
    }
    return list;
}

Command Tool::verb(const std::string& name, const std::string& help, std::function<Result<int>()> run) {
    return program.command().verb(name, help, [this, run = std::move(run)] {
        const Result<int> status = run();
        if (status) return *status;
        if (json) print_json(Json::object({{"diagnostics", to_json({status.error()})}}));
        log_diagnostic(status.error());
        return 1;
    });
}

compiler::BuildReport Tool::build(const pallet::Workspace& workspace, compiler::BuildOptions options) const {
    ProgressBar bar;
    options.core = core_pallet();
    options.progress = [&](const compiler::Progress& progress) { bar.show(progress); };
    return compiler::build(workspace, options);
}

int Tool::print_report(const compiler::BuildReport& report, const Json& extra) const {
    if (json) {
        Json result = Json::object({{"pallets", Json::array()}, {"diagnostics", to_json(report.diagnostics)}});
        for (const compiler::PalletOutcome& outcome : report.pallets) {
            result.edit("pallets").push(
                Json::object({{"id", outcome.id},
                              {"state", state_word(outcome.state)},
                              {"fingerprint", outcome.path.empty() ? "" : outcome.fingerprint.hex()},
                              {"path", outcome.path.string()}}));
        }
        for (const JsonMember& member : extra.members()) result.set(member.key, member.value);
        print_json(result);
    } else {
        log_diagnostics(report.diagnostics, verbose);
        for (const compiler::PalletOutcome& outcome : report.pallets) print_line(outcome_line(outcome, verbose));
    }
    return report.ok() ? 0 : 1;
}

}  // namespace dh::apps
