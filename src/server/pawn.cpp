#include "server/pawn.h"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

namespace dh::server {
namespace {

constexpr std::size_t max_steps_kept = game::max_inputs_per_message;
constexpr std::size_t max_queued = game::max_inputs_per_message;

constexpr float spawn_clearance = 1.2F;
constexpr float first_spawn_radius = 5;
constexpr float spawn_spacing = 1.9F;
constexpr float widest_spawn_yaw = 50;

}  // namespace

void Pawn::receive(const game::Inputs& message) {
    auto number = static_cast<std::uint32_t>(message.newest - message.inputs.size());
    for (const game::PawnInput& input : message.inputs) {
        if (++number > newest_) queue_.push_back({number, input});
    }
    newest_ = std::max(newest_, message.newest);
    while (queue_.size() > max_queued) queue_.pop_front();
}

void Pawn::tick(const game::MoveVars& vars) {
    for (++steps_earned_; steps_earned_ > 0 && !queue_.empty(); --steps_earned_) {
        state_ = game::step_pawn(state_, queue_.front().input, vars);
        acknowledged_ = queue_.front().number;
        queue_.pop_front();
    }
    if (steps_earned_ > max_steps_kept) {
        // Its player has gone quiet, and it should not hang in the air.
        state_ = game::step_pawn(state_, {.yaw = state_.yaw, .pitch = state_.pitch}, vars);
        --steps_earned_;
    }
}

game::PawnState find_spawn(std::span<const Vec3> occupied) {
    // Shallow arcs that fill from the middle, so that neighbors see each other and one camera sees every face.
    for (int arc = 0;; ++arc) {
        const float radius = first_spawn_radius + spawn_spacing * static_cast<float>(arc);
        const float step = glm::degrees(spawn_spacing / radius);
        for (int spot = 0; spot <= 2 * static_cast<int>(widest_spawn_yaw / step); ++spot) {
            const int place = spot % 2 == 0 ? -spot / 2 : (spot + 1) / 2;
            const float yaw = step * static_cast<float>(place);
            const Vec3 feet = Vec3(0) - game::look_direction(yaw) * radius;
            const auto crowds = [&](Vec3 other) {
                return glm::dot(other - feet, other - feet) < spawn_clearance * spawn_clearance;
            };
            if (std::ranges::none_of(occupied, crowds)) return {.feet = feet, .yaw = yaw};
        }
    }
}

}  // namespace dh::server
