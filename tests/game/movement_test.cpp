#include "game/movement.h"

#include <gtest/gtest.h>

namespace dh::game {
namespace {

constexpr MoveVars vars;

PawnState after(int ticks, const PawnInput& input, PawnState state = {}) {
    for (int tick = 0; tick < ticks; ++tick) state = step_pawn(state, input, vars);
    return state;
}

TEST(Movement, YawZeroWalksDownMinusZAndYawGrowsToTheLeft) {
    EXPECT_NEAR(after(60, {.forward = 1}).velocity.z, -vars.max_speed, 1e-3);
    EXPECT_NEAR(after(60, {.right = 1}).velocity.x, vars.max_speed, 1e-3);
    EXPECT_NEAR(after(60, {.forward = 1, .yaw = 90}).velocity.x, -vars.max_speed, 1e-3);
    EXPECT_NEAR(yaw_toward(look_direction(-120)), -120, 1e-3);
}

TEST(Movement, SprintingIsFasterAndADiagonalIsNot) {
    EXPECT_NEAR(glm::length(after(60, {.forward = 1, .sprint = true}).velocity), vars.sprint_speed, 1e-3);
    EXPECT_NEAR(glm::length(after(60, {.forward = 1, .right = 1}).velocity), vars.max_speed, 1e-3);
}

TEST(Movement, APawnLeftAloneComesToRest) {
    EXPECT_EQ(after(30, {}, after(60, {.forward = 1, .sprint = true})).velocity, Vec3(0));
}

TEST(Movement, AJumpReachesItsHeightOnceAndLands) {
    PawnState state = after(1, {.jump = true});
    float highest = 0;
    for (int tick = 0; tick < 120 && !state.on_ground; ++tick) {
        highest = std::max(highest, state.feet.y);
        state = after(1, {.jump = true}, state);
    }
    EXPECT_NEAR(highest, vars.jump_height, 0.002);
    EXPECT_EQ(state, PawnState());
}

TEST(Movement, NoPawnLeavesTheWorld) {
    EXPECT_EQ(after(60, {.right = 1}, {.feet = {world_extent - 1, 0, 0}}).feet.x, world_extent);
}

}  // namespace
}  // namespace dh::game
