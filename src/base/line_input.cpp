#include "base/line_input.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <utility>

namespace dh {
namespace {

/// Far past any command. It bounds what input with no line ends can take.
constexpr std::size_t max_line_length = std::size_t{1} << 20;

/// What is typed is then the shell's, until the program is brought back.
bool is_in_background() {
    const pid_t foreground = tcgetpgrp(STDIN_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

}  // namespace

LineInput::LineInput() {
    // A shell would stop a background program that reads its terminal. This makes the read fail instead.
    std::signal(SIGTTIN, SIG_IGN);
}

std::vector<std::string> LineInput::take() {
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    if (ended_ || poll(&input, 1, 0) <= 0) return {};

    std::array<char, 16384> buffer{};
    const ssize_t size = read(STDIN_FILENO, buffer.data(), buffer.size());
    if (size < 0 && (errno == EINTR || errno == EAGAIN || is_in_background())) return {};
    ended_ = size <= 0;

    std::vector<std::string> lines;
    for (const char letter : std::string_view(buffer.data(), ended_ ? 0 : size)) {
        if (letter == '\n') {
            lines.push_back(std::exchange(unfinished_, {}));
        } else if (unfinished_.size() < max_line_length) {
            unfinished_ += letter;
        }
    }
    if (ended_ && !unfinished_.empty()) lines.push_back(std::exchange(unfinished_, {}));
    return lines;
}

}  // namespace dh
