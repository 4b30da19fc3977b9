#pragma once

#include <string>
#include <vector>

namespace dh {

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
