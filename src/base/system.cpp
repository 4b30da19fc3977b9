#include "base/system.h"

#include <fcntl.h>
#include <pwd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace dh {
namespace {

std::atomic<bool> stop_flag;

fs::path user_folder() {
    if (const auto home = environment("HOME")) return *home;
    const passwd* user = getpwuid(getuid());
    return user != nullptr ? user->pw_dir : ".";
}

}  // namespace

std::optional<std::string> environment(const char* name) {
    const char* value = std::getenv(name);
    if (value == nullptr || *value == 0) return std::nullopt;
    return value;
}

fs::path find_home(const fs::path& flag) {
    if (!flag.empty()) return flag;
    if (const auto home = environment("DH_HOME")) return *home;
    return fs::path(environment("XDG_DATA_HOME").value_or(user_folder() / ".local/share")) / "digitalheaven";
}

fs::path documents_folder() {
    return user_folder() / "Documents";
}

std::optional<unsigned> terminal_width() {
    winsize size{};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || environment("TERM") == "dumb") return std::nullopt;
    return size.ws_col > 0 ? size.ws_col : 80U;
}

void catch_stop_signals() {
    struct sigaction action{};
    action.sa_handler = [](int) { stop_flag = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    std::ignore = std::signal(SIGPIPE, SIG_IGN);
}

void release_stop_signals() {
    std::ignore = std::signal(SIGINT, SIG_DFL);
    std::ignore = std::signal(SIGTERM, SIG_DFL);
    stop_flag = false;
}

void fill_closed_standard_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) < 0) std::ignore = open("/dev/null", O_RDWR);
    }
}

void prepare_to_fill(std::span<std::byte> buffer) {
    if (buffer.size() < 64 * kib) return;
    const std::size_t into_page =
        reinterpret_cast<std::uintptr_t>(buffer.data()) % static_cast<std::size_t>(getpagesize());
    madvise(buffer.data() - into_page, buffer.size() + into_page, MADV_POPULATE_WRITE);
}

void raise_open_file_limit() {
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

bool stop_requested() {
    return stop_flag;
}

}  // namespace dh
