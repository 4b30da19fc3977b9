#pragma once

#include <string>
#include <vector>

namespace dh {

/// Call before opening anything. A standard stream that was closed at launch leaves its number to the next socket or
/// file, which would then be read as console lines or written to as the log.
void fill_closed_standard_streams();

/// Standard input, a line at a time, without ever waiting.
class LineInput {
public:
    LineInput();

    /// The lines that have come since the last call.
    [[nodiscard]] std::vector<std::string> take();
    [[nodiscard]] bool ended() const { return ended_; }

private:
    std::string unfinished_;
    bool ended_ = false;
};

}  // namespace dh
