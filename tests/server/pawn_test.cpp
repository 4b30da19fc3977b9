#include "server/pawn.h"

#include <gtest/gtest.h>

namespace dh::server {
namespace {

float distance_after_two_seconds(std::uint32_t inputs_per_tick) {
    Pawn pawn({});
    for (std::uint32_t tick = 1; tick <= 2 * game::tick_rate; ++tick) {
        pawn.receive({tick * inputs_per_tick, {inputs_per_tick, game::PawnInput{.forward = 1}}});
        pawn.tick({});
    }
    return glm::length(pawn.state().feet);
}

TEST(Pawn, SendingInputsFasterGainsNothing) {
    EXPECT_GT(distance_after_two_seconds(1), 5);
    EXPECT_EQ(distance_after_two_seconds(30), distance_after_two_seconds(1));
}

TEST(Pawn, LandsEvenIfItsPlayerGoesQuiet) {
    Pawn pawn({});
    pawn.receive({1, {{.jump = true}}});
    pawn.tick({});
    EXPECT_FALSE(pawn.state().on_ground);
    for (int tick = 0; tick < 2 * game::tick_rate; ++tick) pawn.tick({});
    EXPECT_TRUE(pawn.state().on_ground);
}

TEST(Pawn, PlayersSpawnApartAndFacingTheMiddle) {
    std::vector<Vec3> taken;
    for (int player = 0; player < 40; ++player) {
        const game::PawnState spawn = find_spawn(taken);
        for (const Vec3& other : taken) EXPECT_GT(glm::distance(other, spawn.feet), 1);
        EXPECT_NEAR(glm::dot(game::look_direction(spawn.yaw), glm::normalize(-spawn.feet)), 1, 1e-4);
        taken.push_back(spawn.feet);
    }
    EXPECT_LT(glm::length(taken.back()), 14);
}

}  // namespace
}  // namespace dh::server
