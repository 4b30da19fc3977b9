#include "apps/common/command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "base/log.h"
#include "base/system.h"

namespace dh::apps {
namespace {

/// Carries a verb's exit status out of the parse.
struct VerbEnded {
    int status = 0;
};

// CLI11's own range check lets NaN through.
CLI::Validator within(double min, double max) {
    const std::string range = fmt::format("{} to {}", min, max);
    return {[=](const std::string& text) {
                double value = 0;
                const bool good = CLI::detail::lexical_cast(text, value) && value >= min && value <= max;
                return good ? "" : fmt::format("\"{}\" is not a number from {}", text, range);
            },
            range};
}

}  // namespace

Command& Command::flag(const std::string& name, bool& target, const std::string& help) {
    app_->add_flag(name, target, help);
    return *this;
}

Command& Command::option(const std::string& name, std::string& target, const std::string& help) {
    app_->add_option(name, target, help);
    return *this;
}

Command& Command::option(const std::string& name, std::vector<std::string>& target, const std::string& help) {
    app_->add_option(name, target, help)->allow_extra_args(!name.starts_with('-'));
    return *this;
}

Command& Command::option(const std::string& name, int& target, int min, int max, const std::string& help) {
    app_->add_option(name, target, help)->check(within(min, max));
    return *this;
}

Command& Command::option(const std::string& name, double& target, double min, double max, const std::string& help) {
    app_->add_option(name, target, help)->check(within(min, max));
    return *this;
}

Command& Command::choice(const std::string& name, std::string& target, const std::vector<std::string>& choices,
                         const std::string& help) {
    app_->add_option(name, target, help)->transform(CLI::IsMember(choices, CLI::ignore_case));
    return *this;
}

Command& Command::required() {
    app_->get_options().back()->required();
    return *this;
}

Command Command::verb(const std::string& name, const std::string& help, std::function<int()> run) {
    app_->require_subcommand(0, 1);
    CLI::App* verb = app_->add_subcommand(name, help)->fallthrough();
    verb->final_callback(
        [run = std::move(run)] { throw VerbEnded{run()}; });  // NOLINT(bugprone-std-exception-baseclass)
    return Command(*verb);
}

Program::Program(const std::string& name, const std::string& description)
    : app_(std::make_unique<CLI::App>(description, name)) {
    fill_closed_standard_streams();
    raise_open_file_limit();
    app_->set_version_flag("--version", name + " " DH_VERSION);
    app_->add_option("--workspace", workspace_, "The folder of content")->type_name("DIR");
    app_->add_option("--home", home_, "The folder of this user's identity, preferences and stores")->type_name("DIR");
}

Program::~Program() = default;

Command Program::command() {
    return Command(*app_);
}

std::optional<int> Program::parse(int count, const char* const* arguments) {
    try {
        app_->parse(count, arguments);
        return std::nullopt;
    } catch (const VerbEnded& ended) {
        return ended.status;
    } catch (const std::bad_alloc&) {
        return exit_status(error("outOfMemory", "there is not enough memory for this"));
    } catch (const CLI::Success& asked) {
        return app_->exit(asked);
    } catch (const CLI::ParseError& wrong) {
        const std::vector<CLI::App*> verbs = app_->get_subcommands();
        const std::string verb = verbs.empty() ? "" : ' ' + verbs.front()->get_name();
        log_diagnostic(
            error("usage", "{}", wrong.what()).with_remedy(fmt::format("see: {}{} --help", app_->get_name(), verb)));
        return 2;
    }
}

std::string Program::help() const {
    return app_->get_formatter()->make_help(app_.get(), app_->get_name(), CLI::AppFormatMode::Normal);
}

std::vector<VerbSummary> Program::verbs() const {
    std::vector<VerbSummary> summaries;
    for (const CLI::App* verb : std::as_const(*app_).get_subcommands({})) {
        VerbSummary& summary = summaries.emplace_back(verb->get_name(), verb->get_description());
        for (const CLI::App* owner : {verb, verb->get_parent()}) {
            for (const CLI::Option* option : owner->get_options()) {
                for (const std::string& name : option->get_lnames()) summary.options.push_back("--" + name);
            }
        }
        for (const CLI::Option* option : verb->get_options()) {
            if (option->get_required()) summary.required.push_back(option->get_name());
        }
    }
    return summaries;
}

Result<fs::path> Program::home() const {
    fs::path folder = find_home(home_);
    DH_TRY(make_folder(folder));
    return folder;
}

fs::path Program::workspace_root() const {
    return pallet::Workspace::find_root(workspace_);
}

Result<pallet::Workspace> Program::workspace() const {
    Diagnostics warnings;
    Result<pallet::Workspace> workspace = pallet::Workspace::open(workspace_root(), warnings);
    for (const Diagnostic& each : warnings) log_diagnostic(each);
    return workspace;
}

std::vector<std::string> split_words(const std::string& line) {
    return CLI::detail::split_up(line);
}

void print_json(const Json& value) {
    print_line(value.compact());
}

int exit_status(const Result<>& result) {
    if (!result) log_diagnostic(result.error());
    return result ? 0 : 1;
}

}  // namespace dh::apps
