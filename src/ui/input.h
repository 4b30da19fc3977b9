#pragma once

#include "client/controls.h"

namespace dh::ui {

/// What the player did in the window since the last frame.
struct Input {
    client::Controls controls;
    /// Notches of the wheel, toward the pawn.
    float zoom = 0;
    bool next_view = false;
    bool close = false;
    /// Whether the mouse turns the view. A click takes it, and Escape or leaving the window gives it back.
    bool mouse_taken = false;
};

/// Takes the open window's events. `sensitivity` is degrees for each count of the mouse.
[[nodiscard]] Input read_input(float sensitivity);

}  // namespace dh::ui
