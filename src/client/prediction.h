#pragma once

#include <deque>

#include "client/controls.h"
#include "game/messages.h"

namespace dh::client {

/// One's own pawn, moved at once by the steps that the server will take a moment later. When a snapshot comes, the
/// inputs that it does not yet reflect are replayed on top of it.
class Prediction {
public:
    explicit Prediction(const game::PawnState& start);

    /// Takes the steps that are due. Gives the message to send if there were any.
    [[nodiscard]] std::optional<game::Inputs> advance(double seconds, const Controls& controls);
    void reconcile(const game::PawnState& confirmed, std::uint32_t acknowledged);

    /// Between the last two steps, looking where the player does now, with any correction eased in.
    [[nodiscard]] game::PawnState view() const;

private:
    game::MoveVars vars_;
    game::PawnState state_;
    Vec3 previous_feet_;
    Vec3 correction_{0};
    float yaw_;
    float pitch_;
    /// Held until a step uses it, so that a tap between two steps counts.
    bool jump_ = false;
    double unstepped_seconds_ = 0;
    std::deque<game::PawnInput> unacknowledged_;
    std::uint32_t newest_ = 0;
};

}  // namespace dh::client
