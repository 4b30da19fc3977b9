#pragma once

namespace dh::client {

/// What the player is doing this frame.
struct Controls {
    /// From -1 to 1.
    float forward = 0;
    float right = 0;
    /// Degrees since the last update: to the left, and upward.
    float turn = 0;
    float tilt = 0;
    bool jump = false;
    bool sprint = false;
};

}  // namespace dh::client
