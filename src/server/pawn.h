#pragma once

#include <deque>

#include "game/messages.h"

namespace dh::server {

/// A player's pawn, moved by their inputs. Each tick earns it one step, so sending inputs faster gains nothing; steps
/// that it could not take for lack of input are kept for a moment, so jitter loses nothing.
class Pawn {
public:
    explicit Pawn(const game::PawnState& start) : state_(start) {}

    void receive(const game::Inputs& message);
    void tick(const game::MoveVars& vars);

    [[nodiscard]] const game::PawnState& state() const { return state_; }
    /// The number of the last input that moved it.
    [[nodiscard]] std::uint32_t acknowledged() const { return acknowledged_; }

private:
    struct Numbered {
        std::uint32_t number;
        game::PawnInput input;
    };

    game::PawnState state_;
    std::deque<Numbered> queue_;
    std::uint32_t newest_ = 0;
    std::uint32_t acknowledged_ = 0;
    std::size_t steps_earned_ = 0;
};

/// A place near the middle of the world with room around it, facing that middle.
[[nodiscard]] game::PawnState find_spawn(std::span<const Vec3> occupied);

}  // namespace dh::server
