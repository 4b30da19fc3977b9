#pragma once

#include "asset/object.h"
#include "asset/stand_in.h"

namespace dh::avatar {

/// As much of an avatar as there is to draw: its model, else its stand-in, else nothing. Both are in the asset's frame,
/// unfitted, and immutable: a pointer names the same content for as long as it lives.
struct Figure {
    std::shared_ptr<const asset::Object> model;
    std::shared_ptr<const asset::StandIn> stand_in;
    float eye_height = 0;
};

}  // namespace dh::avatar
