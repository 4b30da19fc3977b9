#include <gtest/gtest.h>

#include <random>

#include "client/prediction.h"
#include "client/room.h"
#include "server/pawn.h"
#include "support/places.h"

namespace dh::client {
namespace {

using game::tick_seconds;
using test::must;

TEST(Prediction, IsNeverCorrectedAt150MillisecondsAndAFifthOfPacketsLost) {
    constexpr int one_way_ticks = 5;
    std::mt19937 random(3);
    server::Pawn pawn({});
    Prediction predicted({});
    Prediction unanswered({});
    std::map<int, Bytes> upward;
    std::map<int, Bytes> downward;
    Controls controls;
    for (int tick = 0; tick < 2000; ++tick) {
        if (tick % 25 == 0)
            controls = {1, static_cast<float>(random() % 3) - 1, 1.7F, 0, random() % 3 == 0, random() % 2 == 0};
        const std::optional<game::Inputs> inputs = predicted.advance(tick_seconds, controls);
        std::ignore = unanswered.advance(tick_seconds, controls);
        if (inputs && random() % 5 != 0) upward[tick + one_way_ticks] = encode(*inputs);
        if (upward.contains(tick)) pawn.receive(must(decode<game::Inputs>(upward[tick])));
        pawn.tick({});
        if (random() % 5 != 0)
            downward[tick + one_way_ticks] = encode(game::Snapshot{0, pawn.state(), pawn.acknowledged()});
        if (downward.contains(tick)) {
            const game::Snapshot snapshot = must(decode<game::Snapshot>(downward[tick]));
            predicted.reconcile(snapshot.own, snapshot.acknowledged_input);
        }
        ASSERT_EQ(predicted.view().feet, unanswered.view().feet) << tick;
    }
    EXPECT_GT(pawn.acknowledged(), 1980);
    EXPECT_GT(glm::length(pawn.state().feet), 0.5);
}

TEST(Prediction, EasesToWhereTheServerSaysThePawnIs) {
    Prediction predicted({});
    predicted.reconcile({.feet = {1, 0, 0}}, 0);
    EXPECT_EQ(predicted.view().feet.x, 0);
    std::ignore = predicted.advance(1, {.turn = NAN});
    EXPECT_NEAR(predicted.view().feet.x, 1, 0.001);
    EXPECT_EQ(predicted.view().yaw, 0);
}

TEST(Prediction, ATapOfJumpBetweenTwoStepsCounts) {
    Prediction predicted({});
    EXPECT_FALSE(predicted.advance(tick_seconds / 4, {.jump = true}));
    EXPECT_TRUE(predicted.advance(tick_seconds, {})->inputs.back().jump);
}

TEST(Room, APawnMovesEvenlyBetweenSnapshotsAndAcrossALostOne) {
    Room room;
    must(room.apply(game::Roster{{{7, "Ana"}}}));
    for (std::uint32_t tick = 0; tick < 120; ++tick) {
        const double now = 500 + tick * tick_seconds;
        const auto walked = static_cast<float>(tick * tick_seconds);
        if (tick % 3 == 0 && tick != 60) {
            room.apply({.tick = tick, .records = {{7, {walked, 0, 0}, game::wrap_degrees(150 + 30 * walked)}}}, now);
        }
        if (tick < 10) continue;
        const game::PawnState state = room.interpolate(room.players().at(7), now);
        EXPECT_NEAR(state.feet.x, walked - 0.12, 1e-3) << tick;
        EXPECT_NEAR(state.velocity.x, 1, 1e-3);
        EXPECT_NEAR(game::wrap_degrees(state.yaw - 150), 30 * state.feet.x, 0.01);
    }
}

TEST(Room, ALateSnapshotNeverBringsBackAnOldAvatar) {
    Room room;
    must(room.apply(game::Roster{{{7, "Ana"}}}));
    room.apply({.tick = 9, .records = {{.pawn = 7, .asset = 2}, {.pawn = 8}}}, 0);
    room.apply({.tick = 6, .records = {{.pawn = 7, .asset = 1}}}, 0);
    EXPECT_EQ(room.players().at(7).asset, 2);
    EXPECT_EQ(room.players().size(), 1);
}

}  // namespace
}  // namespace dh::client
