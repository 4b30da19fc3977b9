#include "game/console.h"

#include <algorithm>
#include <cmath>

#include "base/log.h"
#include "base/text.h"
#include "game/messages.h"

namespace dh::game {
namespace {

constexpr double max_wait_seconds = 1e9;

/// The words of each command.
std::vector<std::vector<std::string>> parse_commands(std::string_view text) {
    std::vector<std::vector<std::string>> commands(1);
    bool quoted = false;
    bool in_word = false;
    for (const char letter : text) {
        if (letter == '\n' || (letter == ';' && !quoted)) {
            commands.emplace_back();
            quoted = in_word = false;
        } else if (!quoted && (letter == ' ' || letter == '\t' || letter == '\r')) {
            in_word = false;
        } else {
            if (!std::exchange(in_word, true)) commands.back().emplace_back();
            if (letter == '"') {
                quoted = !quoted;
            } else {
                commands.back().back() += letter;
            }
        }
    }
    std::erase_if(commands, [](const auto& words) { return words.empty(); });
    return commands;
}

Result<std::vector<std::string>> arguments_for(std::string_view usage, Console::Arguments words) {
    const auto most = static_cast<std::size_t>(std::ranges::count(usage, ' '));
    if (words.size() + std::ranges::count(usage, '[') < most || (most == 0 && !words.empty())) {
        return error("usage", "write: {}", usage);
    }
    std::vector<std::string> arguments(words.begin(), words.end());
    if (words.size() > most) {
        // A barcode or a path may hold spaces, and is pasted as it was printed.
        arguments.resize(most);
        arguments.back() = joined(words.subspan(most - 1), " ");
    }
    return arguments;
}

Result<double> read_amount(const std::string& text) {
    if (const std::optional<double> number = parse_number(text, 0, max_wait_seconds)) return *number;
    return error("badValue", "\"{}\" is not a number, 0 or more", text);
}

}  // namespace

Console::Console(Preferences& preferences, std::function<void(std::string_view)> output)
    : preferences_(preferences), output_(std::move(output)) {
    add_verb("help [NAME]", "Lists the verbs and preferences, or explains one",
             [this](Arguments arguments) { return run_help(arguments); });
    add_verb("wait SECONDS|WHAT [N] [TIMEOUT]",
             "Holds back later commands for a time, or until there are N of something",
             [this](Arguments arguments) { return run_wait(arguments); });
    add_verb("quit", "Ends the program", [this](Arguments) -> Result<> {
        quitting_ = true;
        return {};
    });
}

void Console::add_verb(std::string usage, std::string help, Verb verb) {
    std::string name = usage.substr(0, usage.find(' '));
    verbs_[std::move(name)] = {std::move(usage), std::move(help), std::move(verb)};
}

void Console::add_count(std::string name, std::function<std::size_t()> count) {
    counts_[std::move(name)] = std::move(count);
}

void Console::submit_script(std::string_view lines) {
    enqueue(lines, true);
}

void Console::submit(std::string_view line) {
    enqueue(line, false);
}

void Console::enqueue(std::string_view line, bool scripted) {
    for (std::vector<std::string>& words : parse_commands(line)) queue_.push_back({std::move(words), scripted});
}

void Console::print(std::string_view text) const {
    output_(printable(text));
}

void Console::wait_until(std::function<bool()> done) {
    wait_ = Wait{.done = std::move(done)};
}

void Console::update(double now) {
    now_ = now;
    while (!still_waiting() && !quitting_ && !queue_.empty()) {
        const Command command = std::move(queue_.front());
        queue_.pop_front();
        in_script_ = command.scripted;
        if (const Result<> done = run(command.words); !done) {
            print(fmt::format("error[{}] {}", done.error().code, one_line(done.error())));
            note_failure();
        }
    }
}

bool Console::still_waiting() {
    if (wait_ && !wait_->done()) {
        if (!wait_->deadline || now_ < *wait_->deadline) return true;
        log_diagnostic(wait_->explain_timeout());
        failed_ = true;
        quitting_ = in_script_;
    }
    wait_.reset();
    return false;
}

Result<> Console::run(Arguments words) {
    const auto verb = verbs_.find(words.front());
    if (verb == verbs_.end()) return run_preference(words);
    const std::vector<std::string> arguments = DH_TRY(arguments_for(verb->second.usage, words.subspan(1)));
    return verb->second.run(arguments);
}

Result<> Console::run_preference(Arguments words) {
    const std::string& name = words.front();
    if (!preferences_.has(name)) return unknown(name);
    // What a bare name prints can be typed back.
    const Arguments value = words.subspan(words.size() > 1 && words[1] == "=" ? 2 : 1);
    if (words.size() > 1) DH_TRY(preferences_.set(name, joined(value, " "), Preferences::Keep::always));
    print(fmt::format("{} = {}", name, preferences_.text(name)));
    return {};
}

Result<> Console::run_wait(Arguments arguments) {
    const auto counted = counts_.find(arguments.front());
    if (counted == counts_.end() && arguments.size() == 1) {
        const double end = now_ + DH_TRY(read_amount(arguments.front()));
        wait_until([this, end] { return now_ >= end; });
        return {};
    }
    if (counted == counts_.end() || arguments.size() == 1) {
        std::string usage = "wait SECONDS";
        for (const auto& [name, count] : counts_) usage += fmt::format(", or wait {} N [TIMEOUT]", name);
        return error("usage", "write: {}", usage);
    }

    const auto wanted = static_cast<std::size_t>(std::ceil(DH_TRY(read_amount(arguments[1]))));
    Wait wait{.done = [counted, wanted] { return counted->second() >= wanted; }};
    if (arguments.size() == 3) {
        const double timeout = DH_TRY(read_amount(arguments[2]));
        wait.deadline = now_ + timeout;
        wait.explain_timeout = [counted, wanted, timeout] {
            return error("timedOut", "wait {} {} timed out after {} s, with {}", counted->first, wanted, timeout,
                         counted->second());
        };
    }
    wait_ = std::move(wait);
    return {};
}

Result<> Console::run_help(Arguments arguments) const {
    const auto asked = [&](const std::string& name) { return arguments.empty() || arguments.front() == name; };
    if (!arguments.empty() && !verbs_.contains(arguments.front()) && !preferences_.has(arguments.front())) {
        return unknown(arguments.front());
    }
    for (const auto& [name, verb] : verbs_) {
        if (asked(name)) print(fmt::format("{}: {}", verb.usage, verb.help));
    }
    for (const std::string& name : preferences_.names()) {
        if (asked(name)) print(fmt::format("{}: {}", name, preferences_.help(name)));
    }
    return {};
}

Diagnostic Console::unknown(std::string_view name) const {
    std::vector<std::string> known = preferences_.names();
    for (const auto& [verb, entry] : verbs_) known.push_back(verb);
    const std::string hint = did_you_mean(name, known);
    return error("unknownCommand", "there is no verb or preference \"{}\"", name)
        .with_remedy(hint.empty() ? "help lists them" : hint);
}

}  // namespace dh::game
