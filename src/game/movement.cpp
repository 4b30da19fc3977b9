#include "game/movement.h"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

namespace dh::game {
namespace {

constexpr auto step_seconds = static_cast<float>(tick_seconds);

Vec3 after_friction(Vec3 velocity, const MoveVars& vars) {
    const float speed = glm::length(velocity);
    const float loss = std::max(speed, vars.stop_speed) * vars.friction * step_seconds;
    return speed > loss ? velocity * ((speed - loss) / speed) : Vec3(0);
}

/// Adds up to `gain` along `direction`, while the speed that way is under `cap`.
Vec3 accelerated(Vec3 velocity, Vec3 direction, float cap, float gain) {
    return velocity + direction * std::clamp(cap - glm::dot(velocity, direction), 0.0F, gain);
}

/// The level part of the velocity, after a tick of steering.
Vec3 steered(const PawnState& from, const PawnInput& input, const MoveVars& vars, bool on_ground) {
    Vec3 velocity(from.velocity.x, 0, from.velocity.z);
    if (on_ground) velocity = after_friction(velocity, vars);

    const Vec3 wish = look_direction(input.yaw) * input.forward + look_direction(input.yaw - 90) * input.right;
    const float strength = glm::length(wish);
    if (strength < 1e-3F) return velocity;
    const float speed = std::min(strength, 1.0F) * (input.sprint ? vars.sprint_speed : vars.max_speed);
    const float rate = on_ground ? vars.ground_acceleration : vars.air_acceleration;
    return accelerated(velocity, wish / strength, on_ground ? speed : std::min(speed, vars.air_cap),
                       rate * speed * step_seconds);
}

}  // namespace

Vec3 look_direction(float yaw, float pitch) {
    const float level = std::cos(glm::radians(pitch));
    return {-std::sin(glm::radians(yaw)) * level, std::sin(glm::radians(pitch)), -std::cos(glm::radians(yaw)) * level};
}

float yaw_toward(Vec3 direction) {
    return glm::degrees(std::atan2(-direction.x, -direction.z));
}

float wrap_degrees(float angle) {
    return std::remainder(angle, 360.0F);
}

PawnState step_pawn(const PawnState& from, const PawnInput& input, const MoveVars& vars) {
    const bool jumps = from.on_ground && input.jump;
    PawnState to{
        .velocity = steered(from, input, vars, from.on_ground && !jumps), .yaw = input.yaw, .pitch = input.pitch};

    // Moving at the tick's mean speed makes the arc exact, so a jump reaches its stated height.
    const float rise = jumps ? std::sqrt(2 * vars.gravity * vars.jump_height) : from.velocity.y;
    const float fall = vars.gravity * step_seconds;
    to.feet = glm::clamp(from.feet + (to.velocity + Vec3(0, rise - fall / 2, 0)) * step_seconds,
                         Vec3(-world_extent, 0, -world_extent), Vec3(world_extent));
    to.on_ground = to.feet.y <= 0;
    to.velocity.y = to.on_ground ? 0 : rise - fall;
    return to;
}

}  // namespace dh::game
