#pragma once

// Meters, seconds and degrees. Y is up and the floor is at 0. Yaw 0 looks down -Z and grows to the left (it is a
// right-handed turn about +Y); pitch grows upward.

#include <cstdint>

#include "base/math.h"

namespace dh::game {

inline constexpr int tick_rate = 60;
inline constexpr double tick_seconds = 1.0 / tick_rate;

/// The upright box that a standing pawn fills at scale 1, and its eyes above its feet.
inline constexpr float hull_width = 0.6F;
inline constexpr float hull_height = 1.8F;
inline constexpr float stand_eye_height = 1.64F;
inline constexpr float max_pitch = 89;
/// No pawn goes further from the origin on any axis, so a float still resolves a millimeter.
inline constexpr float world_extent = 8000;
/// An asset faces +Z, so it is drawn turned by its pawn's yaw plus this.
inline constexpr float asset_forward_yaw = 180;

/// The multiplier that puts a model's eyes at a pawn's.
[[nodiscard]] inline float fit_of(float eye_height) {
    return eye_height > 0 ? stand_eye_height / eye_height : 1;
}

/// The unit vector that a pawn looks along.
[[nodiscard]] Vec3 look_direction(float yaw, float pitch = 0);
/// The yaw that looks along a direction.
[[nodiscard]] float yaw_toward(Vec3 direction);
/// The same angle, from -180 to 180.
[[nodiscard]] float wrap_degrees(float angle);

/// What a player asks of their pawn for one tick.
struct PawnInput {
    /// From -1 to 1.
    float forward = 0;
    float right = 0;
    float yaw = 0;
    float pitch = 0;
    bool jump = false;
    bool sprint = false;

    bool operator==(const PawnInput&) const = default;
};

struct PawnState {
    Vec3 feet{0};
    Vec3 velocity{0};
    float yaw = 0;
    float pitch = 0;
    bool on_ground = true;

    bool operator==(const PawnState&) const = default;
};

struct MoveVars {
    float max_speed = 3.2F;
    float sprint_speed = 6;
    /// Below this, friction acts as it would at this speed, so that a pawn comes to rest.
    float stop_speed = 1.5F;
    float friction = 8;
    /// Times the wished speed, each second.
    float ground_acceleration = 12;
    float air_acceleration = 4;
    /// The most speed that steering can give in the air.
    float air_cap = 1;
    float gravity = 18;
    float jump_height = 0.9F;

    bool operator==(const MoveVars&) const = default;
};

/// Moves one pawn through one tick. Client and server both call this, so it reads no clock and no preference.
[[nodiscard]] PawnState step_pawn(const PawnState& from, const PawnInput& input, const MoveVars& vars);

}  // namespace dh::game
