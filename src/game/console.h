#pragma once

#include <deque>

#include "base/preferences.h"

namespace dh::game {

/// Runs typed lines in order: verbs, `NAME` to read a preference and `NAME VALUE` to set one. A `;` separates commands
/// and double quotes group words. A command that waits holds back those after it, and never the program.
class Console {
public:
    using Arguments = std::span<const std::string>;
    using Verb = std::function<Result<>(Arguments)>;

    /// Has `help`, `wait` and `quit` from the start. `output` is given each line of each answer.
    Console(Preferences& preferences, std::function<void(std::string_view)> output);
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;

    /// `usage` starts with the verb: "screenshot FILE". It is run only with a count of arguments that `usage` allows,
    /// where those in brackets may be left out. Words past the last argument are part of it.
    void add_verb(std::string usage, std::string help, Verb verb);
    /// Adds `wait NAME N [TIMEOUT]`, which waits until `count` gives at least N.
    void add_count(std::string name, std::function<std::size_t()> count);

    /// Queues the launch's script. A command of it that fails makes the status 1, and a time-out ends the program.
    void submit_script(std::string_view lines);
    void submit(std::string_view line);
    /// Runs what is queued, up to the first wait that is not over.
    void update(double now);

    void print(std::string_view text) const;
    /// For a verb: holds back later commands until `done`.
    void wait_until(std::function<bool()> done);

    /// For a verb that learns of its failure only while it waits, and has told the user.
    void note_failure() { failed_ = failed_ || in_script_; }

    /// Nothing is queued or waiting.
    [[nodiscard]] bool idle() const { return queue_.empty() && !wait_; }
    /// After `quit`, or the script's time-out.
    [[nodiscard]] bool quitting() const { return quitting_; }
    /// 1 once a wait has timed out or a command of the script has failed, else 0.
    [[nodiscard]] int exit_status() const { return failed_ ? 1 : 0; }

private:
    struct Command {
        std::vector<std::string> words;
        bool scripted = false;
    };
    struct VerbEntry {
        std::string usage;
        std::string help;
        Verb run;
    };
    struct Wait {
        std::function<bool()> done;
        std::optional<double> deadline;
        std::function<Diagnostic()> explain_timeout;
    };

    void enqueue(std::string_view line, bool scripted);
    [[nodiscard]] bool still_waiting();
    [[nodiscard]] Result<> run(Arguments words);
    [[nodiscard]] Result<> run_preference(Arguments words);
    [[nodiscard]] Result<> run_wait(Arguments arguments);
    [[nodiscard]] Result<> run_help(Arguments arguments) const;
    [[nodiscard]] Diagnostic unknown(std::string_view name) const;

    Preferences& preferences_;
    std::function<void(std::string_view)> output_;
    std::map<std::string, VerbEntry, std::less<>> verbs_;
    std::map<std::string, std::function<std::size_t()>, std::less<>> counts_;
    std::deque<Command> queue_;
    std::optional<Wait> wait_;
    double now_ = 0;
    bool in_script_ = false;
    bool quitting_ = false;
    bool failed_ = false;
};

}  // namespace dh::game
