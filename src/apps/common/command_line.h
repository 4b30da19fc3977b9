#pragma once

#include <functional>
#include <optional>

#include "base/json.h"
#include "pallet/workspace.h"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's.
class App;
}

namespace dh::apps {

/// A program's or a verb's arguments. This keeps CLI11, which is slow to compile, in one file. A name that starts with
/// a dash is an option ("-o,--output"), and any other a positional argument. Targets must outlive the parse.
class Command {
public:
    explicit Command(CLI::App& app) : app_(&app) {}

    Command& flag(const std::string& name, bool& target, const std::string& help);
    Command& option(const std::string& name, std::string& target, const std::string& help);
    /// An option takes one value each time it is given; a positional takes all that are left.
    Command& option(const std::string& name, std::vector<std::string>& target, const std::string& help);
    Command& option(const std::string& name, int& target, int min, int max, const std::string& help);
    Command& option(const std::string& name, double& target, double min, double max, const std::string& help);
    Command& choice(const std::string& name, std::string& target, const std::vector<std::string>& choices,
                    const std::string& help);
    /// Applies to the argument added last.
    Command& required();

    /// `run` is called once the whole line has parsed, and gives the exit status.
    [[nodiscard]] Command verb(const std::string& name, const std::string& help, std::function<int()> run);

private:
    CLI::App* app_;
};

struct VerbSummary {
    std::string name;
    std::string help;
    std::vector<std::string> options;
    /// The arguments that it cannot do without.
    std::vector<std::string> required;
};

/// What every program takes: `--help`, `--version`, `--workspace` and `--home`, before or after a verb.
class Program {
public:
    Program(const std::string& name, const std::string& description);
    ~Program();

    [[nodiscard]] Command command();
    /// Gives the exit status if the program is done: it ran a verb, printed help, or the usage was wrong (2).
    [[nodiscard]] std::optional<int> parse(int count, const char* const* arguments);
    [[nodiscard]] std::string help() const;
    [[nodiscard]] std::vector<VerbSummary> verbs() const;

    /// Made if it is not there.
    [[nodiscard]] Result<fs::path> home() const;
    [[nodiscard]] fs::path workspace_root() const;
    /// Logs the config's warnings.
    [[nodiscard]] Result<pallet::Workspace> workspace() const;

private:
    std::unique_ptr<CLI::App> app_;
    std::string home_;
    std::string workspace_;
};

/// Splits a typed line at spaces, keeping what is in quotes together.
[[nodiscard]] std::vector<std::string> split_words(const std::string& line);

/// Writes one line of JSON to standard output.
void print_json(const Json& value);

/// Logs the error, if any, and gives the exit status: 0 or 1.
[[nodiscard]] int exit_status(const Result<>& result);

}  // namespace dh::apps
