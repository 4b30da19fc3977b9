#pragma once

// What is drawn in place of a model, as ordinary objects. They are white, to take an instance's tint.

#include "asset/object.h"
#include "asset/stand_in.h"

namespace dh::render {

/// Fills `bounds`, and has a dark visor at `eye_height` on its +Z side to show where it looks.
[[nodiscard]] std::shared_ptr<const asset::Object> make_box(const Bounds& bounds, float eye_height);

/// The silhouette, or a box of its bounds if it has none.
[[nodiscard]] std::shared_ptr<const asset::Object> make_silhouette(const asset::StandIn& stand_in);

}  // namespace dh::render
