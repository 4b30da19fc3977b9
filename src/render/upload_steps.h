#pragma once

#include <functional>

#include "base/bytes.h"

namespace dh::render {

/// About the most that one step copies: a tenth of a millisecond or so.
inline constexpr std::size_t upload_step_bytes = 256 * kib;

/// What is left of sending something to the GPU, in pieces small enough to stop between. Other OpenGL calls may come
/// between two steps, so each binds what it needs.
class UploadSteps {
public:
    void add(std::function<void()> step) { steps_.push_back(std::move(step)); }
    [[nodiscard]] std::size_t left() const { return steps_.size() - next_; }
    [[nodiscard]] bool done() const { return left() == 0; }
    /// Not once done.
    void run_one() {
        steps_[next_++]();
        if (done()) *this = {};
    }

private:
    std::vector<std::function<void()>> steps_;
    std::size_t next_ = 0;
};

}  // namespace dh::render
