#include "support/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "base/json_reader.h"
#include "base/text.h"

namespace dh::test {
namespace {

using Clock = std::chrono::steady_clock;

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
    std::vector<char*> pointers;
    pointers.reserve(texts.size() + 1);
    for (std::string& text : texts) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> changed_environment(const std::vector<std::string>& changes) {
    std::vector<std::string> result;
    for (char** item = environ; *item != nullptr; ++item) result.emplace_back(*item);
    for (const std::string& change : changes) {
        const std::string name = change.substr(0, change.find('=')) + '=';
        std::erase_if(result, [&](const std::string& item) { return item.starts_with(name); });
        if (change.contains('=')) result.push_back(change);
    }
    return result;
}

void close_once(int& descriptor) {
    if (descriptor >= 0) close(std::exchange(descriptor, -1));
}

}  // namespace

Json Outcome::json() const {
    Result<Json> value = parse_json(split(trimmed(out), '\n').back());
    if (!value) throw std::runtime_error(fmt::format("status {} and no JSON in:\n{}\n{}", status, out, err));
    return *std::move(value);
}

Process::Process(const std::vector<std::string>& arguments, const std::vector<std::string>& environment) {
    std::ignore = std::signal(SIGPIPE, SIG_IGN);
    std::array<std::array<int, 2>, 3> pipes{};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < 3; ++stream) {
        if (pipe2(pipes[stream].data(), O_CLOEXEC) != 0) throw std::runtime_error("cannot make a pipe");
        posix_spawn_file_actions_adddup2(&actions, pipes[stream][stream == 0 ? 0 : 1], stream);
    }
    // Room for the log of a server that nobody is reading just now.
    fcntl(pipes[2][0], F_SETPIPE_SZ, static_cast<int>(mib));

    std::vector<std::string> words = arguments;
    std::vector<std::string> variables = changed_environment(environment);
    // A child's peak memory starts from its parent's, unless that is reset.
    int peak = open("/proc/self/clear_refs", O_WRONLY | O_CLOEXEC);
    std::ignore = write(peak, "5", 1);
    close_once(peak);
    start_ = Clock::now();
    const int failed = posix_spawnp(&id_, words[0].c_str(), &actions, nullptr, pointers_to(words).data(),
                                    pointers_to(variables).data());
    posix_spawn_file_actions_destroy(&actions);
    for (const int end : {pipes[0][0], pipes[1][1], pipes[2][1]}) close(end);
    input_ = pipes[0][1];
    output_ = pipes[1][0];
    errors_ = pipes[2][0];
    if (failed != 0) throw std::runtime_error("cannot start " + words[0]);
}

Process::~Process() {
    if (id_ > 0) {
        signal(SIGKILL);
        waitpid(id_, nullptr, 0);
    }
    for (int* descriptor : {&input_, &output_, &errors_}) close_once(*descriptor);
}

void Process::send(std::string_view text) const {
    std::ignore = write(input_, text.data(), text.size());
}

void Process::signal(int number) const {
    if (id_ > 0) kill(id_, number);
}

bool Process::pump(Clock::time_point deadline) {
    if (output_ < 0 && errors_ < 0) return false;
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    std::array<pollfd, 2> streams{{{output_, POLLIN, 0}, {errors_, POLLIN, 0}}};
    if (left <= 0 || poll(streams.data(), streams.size(), static_cast<int>(left)) == 0) {
        throw std::runtime_error(fmt::format("timed out after:\n{}\n{}", outcome_.out, outcome_.err));
    }
    for (std::size_t i = 0; i < streams.size(); ++i) {
        if (streams[i].revents == 0) continue;
        std::array<char, 16384> buffer{};
        const ssize_t size = read(streams[i].fd, buffer.data(), buffer.size());
        if (size > 0) {
            (i == 0 ? outcome_.out : outcome_.err).append(buffer.data(), static_cast<std::size_t>(size));
        } else {
            close_once(i == 0 ? output_ : errors_);
        }
    }
    return true;
}

std::string Process::wait_for_line(std::string_view text, std::chrono::seconds timeout) {
    const auto deadline = Clock::now() + timeout;
    do {
        for (std::size_t end = 0; (end = outcome_.out.find('\n', searched_)) != std::string::npos;) {
            std::string line = outcome_.out.substr(searched_, end - searched_);
            searched_ = end + 1;
            if (line.contains(text)) return line;
        }
    } while (pump(deadline));
    throw std::runtime_error(fmt::format("ended without \"{}\":\n{}\n{}", text, outcome_.out, outcome_.err));
}

Outcome Process::finish(std::chrono::seconds timeout) {
    close_once(input_);
    const auto deadline = Clock::now() + timeout;
    while (pump(deadline)) {
    }
    if (id_ < 0) return outcome_;
    int status = 0;
    rusage usage{};
    wait4(std::exchange(id_, -1), &status, 0, &usage);
    outcome_.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    outcome_.seconds = std::chrono::duration<double>(Clock::now() - start_).count();
    outcome_.peak_memory = static_cast<std::uint64_t>(usage.ru_maxrss) * kib;
    return outcome_;
}

Outcome run(const std::vector<std::string>& arguments, std::string_view input) {
    Process process(arguments);
    process.send(input);
    return process.finish();
}

Outcome run_dh(const fs::path& folder, std::vector<std::string> arguments, std::string_view input) {
    arguments.insert(arguments.begin(),
                     {program("dh"), "--workspace", folder / "workspace", "--home", folder / "home"});
    return run(arguments, input);
}

}  // namespace dh::test
