#pragma once

#include <chrono>
#include <csignal>

#include "base/json.h"
#include "support/places.h"

namespace dh::test {

struct Outcome {
    /// The exit status, or 128 plus the signal.
    int status = 0;
    std::string out;
    std::string err;
    double seconds = 0;
    std::uint64_t peak_memory = 0;

    /// The last line of standard output, parsed; throws if it is not JSON.
    [[nodiscard]] Json json() const;
};

/// A child process, killed if it is still running when this goes.
class Process {
public:
    /// The first argument is looked up on the PATH. `environment` holds "NAME=VALUE" to set and "NAME" to unset.
    explicit Process(const std::vector<std::string>& arguments, const std::vector<std::string>& environment = {});
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    void send(std::string_view text) const;
    void signal(int number) const;
    /// The next line of standard output that contains `text`. Throws, with all output so far, on exit or time-out.
    std::string wait_for_line(std::string_view text, std::chrono::seconds timeout = std::chrono::seconds(60));
    /// Closes standard input and waits for the exit. Kills and throws on time-out.
    Outcome finish(std::chrono::seconds timeout = std::chrono::seconds(300));

private:
    /// Takes in what output there is. False once both streams have ended.
    bool pump(std::chrono::steady_clock::time_point deadline);

    int id_ = -1;
    int input_ = -1;
    int output_ = -1;
    int errors_ = -1;
    std::size_t searched_ = 0;
    Outcome outcome_;
    std::chrono::steady_clock::time_point start_;
};

Outcome run(const std::vector<std::string>& arguments, std::string_view input = {});

/// Runs `dh` with a workspace and a home of its own under `folder`.
Outcome run_dh(const fs::path& folder, std::vector<std::string> arguments, std::string_view input = {});

}  // namespace dh::test
