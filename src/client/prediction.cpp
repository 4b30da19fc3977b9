#include "client/prediction.h"

#include <algorithm>
#include <cmath>

namespace dh::client {
namespace {

constexpr std::size_t max_unacknowledged = 2 * game::tick_rate;
constexpr double correction_seconds = 0.1;
/// A larger correction is a teleport, and is shown as one.
constexpr float max_eased_distance = 2;

float finite(float value) {
    return std::isfinite(value) ? value : 0;
}

}  // namespace

Prediction::Prediction(const game::PawnState& start)
    : state_(start), previous_feet_(start.feet), yaw_(start.yaw), pitch_(start.pitch) {}

std::optional<game::Inputs> Prediction::advance(double seconds, const Controls& controls) {
    yaw_ = game::wrap_degrees(yaw_ + finite(controls.turn));
    pitch_ = std::clamp(pitch_ + finite(controls.tilt), -game::max_pitch, game::max_pitch);
    jump_ = jump_ || controls.jump;
    correction_ *= static_cast<float>(std::exp(-seconds / correction_seconds));
    unstepped_seconds_ = std::min(unstepped_seconds_ + seconds, game::max_inputs_per_message * game::tick_seconds);
    if (unstepped_seconds_ < game::tick_seconds) return std::nullopt;

    const game::PawnInput input =
        game::as_sent({controls.forward, controls.right, yaw_, pitch_, std::exchange(jump_, false), controls.sprint});
    while (unstepped_seconds_ >= game::tick_seconds) {
        unstepped_seconds_ -= game::tick_seconds;
        previous_feet_ = state_.feet;
        state_ = game::step_pawn(state_, input, vars_);
        unacknowledged_.push_back(input);
        ++newest_;
        if (unacknowledged_.size() > max_unacknowledged) unacknowledged_.pop_front();
    }
    const auto count = static_cast<std::ptrdiff_t>(std::min(unacknowledged_.size(), game::max_inputs_per_message));
    return game::Inputs{newest_, {unacknowledged_.end() - count, unacknowledged_.end()}};
}

void Prediction::reconcile(const game::PawnState& confirmed, std::uint32_t acknowledged) {
    while (unacknowledged_.size() > newest_ - std::min(acknowledged, newest_)) unacknowledged_.pop_front();
    const Vec3 predicted = state_.feet;
    state_ = confirmed;
    for (const game::PawnInput& input : unacknowledged_) state_ = game::step_pawn(state_, input, vars_);

    const Vec3 shift = state_.feet - predicted;
    previous_feet_ += shift;
    correction_ = glm::length(correction_ - shift) < max_eased_distance ? correction_ - shift : Vec3(0);
}

game::PawnState Prediction::view() const {
    const auto share = static_cast<float>(unstepped_seconds_ / game::tick_seconds);
    return {previous_feet_ + (state_.feet - previous_feet_) * share + correction_, state_.velocity, yaw_, pitch_,
            state_.on_ground};
}

}  // namespace dh::client
