#include "game/messages.h"

#include <gtest/gtest.h>

#include <cmath>

#include "base/text.h"
#include "game/appearance.h"
#include "support/places.h"

namespace dh::game {
namespace {

using test::code_of;
using test::must;

template <class Message>
void expect_sound(const Message& message) {
    SCOPED_TRACE(int{Message::kind});
    Bytes bytes = encode(message);
    EXPECT_TRUE(encode(must(decode<Message>(bytes))) == bytes);
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        EXPECT_EQ(code_of(decode<Message>(ByteView(bytes).first(size))), "badMessage") << size;
        Bytes changed = bytes;
        changed[size] = std::byte{0xFF};
        // Whatever is accepted is a message that could have been sent.
        if (const Result<Message> other = decode<Message>(changed)) must(decode<Message>(encode(*other)));
    }
    bytes.append(bytes_of("x"));
    EXPECT_EQ(code_of(decode<Message>(bytes)), "badMessage");
}

TEST(Messages, EachSurvivesTheWireAndIsRefusedAtEveryTruncation) {
    const ClientAppearance appearance{0x123456, "a.b:ノヴァ.dh-avatar", true, true, 300};
    expect_sound(Welcome{70000, true});
    expect_sound(Goodbye{"full"});
    expect_sound(Roster{{{1, "Ana", 5}, {2, "Bo", 0xFFFFFF}}, {9, 1000}});
    expect_sound(Inputs{40, {{1, -1, 170, -20, true, false}, {0.5F, 0, -3, 88, false, true}}});
    expect_sound(Snapshot{
        9, {{1, 2, 3}, {4, 5, 6}, 7, 8, false}, 3, 4, {{1, {1, 2, 3}, 4, 5, true, 6, {{7, test::noise(9, 1)}}}}});
    expect_sound(ClientNotice{"no"});
    expect_sound(appearance);
    expect_sound(ClientInfo{"Ana", appearance, "word"});
    expect_sound(AssetTable{{{3, "a.b:c.dh-avatar", AssetState::ready}}, {1}});
    expect_sound(WornPallets{3, "a.b:c.dh-avatar", {{"a.b", sha256({}), 5 * gib}}});
}

TEST(Messages, ANumberThatIsNotFiniteNeverArrives) {
    for (const float bad : {NAN, INFINITY, 1e30F}) {
        EXPECT_FALSE(decode<Snapshot>(encode(Snapshot{.own = {.feet = {0, bad, 0}}})));
        EXPECT_FALSE(decode<Snapshot>(encode(Snapshot{.records = {{.feet = {bad, 0, 0}}}})));
        const PawnInput input = as_sent({bad, -bad, bad, bad});
        EXPECT_LE(std::abs(input.forward) + std::abs(input.right), 2);
        EXPECT_LE(std::abs(input.yaw) + std::abs(input.pitch), 180 + max_pitch);
    }
}

TEST(Messages, TextMustBePrintableAndListsWithinTheirLimits) {
    EXPECT_FALSE(decode<ClientInfo>(encode(ClientInfo{"a\x1b[2J"})));
    EXPECT_FALSE(decode<ClientInfo>(encode(ClientInfo{std::string(max_name_size + 1, 'a')})));
    EXPECT_FALSE(decode<Inputs>(encode(Inputs{100, std::vector<PawnInput>(max_inputs_per_message + 1)})));
    EXPECT_FALSE(decode<Inputs>(encode(Inputs{1, std::vector<PawnInput>(2)})));
    EXPECT_TRUE(decode<ClientNotice>(encode(ClientNotice{one_line(error("x", "{}", std::string(9000, '\x01')))})));
}

TEST(Messages, AnInputIsUnchangedByASecondTrip) {
    for (int step = -500; step <= 500; ++step) {
        const float share = static_cast<float>(step) / 500;
        const PawnInput sent = as_sent({share, -share, share * 180, share * max_pitch});
        EXPECT_EQ(as_sent(sent), sent);
        EXPECT_NEAR(sent.yaw, share * 180, 0.02);
    }
}

TEST(Messages, AFullSnapshotFitsOneDatagram) {
    const PawnRecord record{10'000, Vec3(1), 179, 88, true, 10'000};
    EXPECT_LT(encode(Snapshot{UINT32_MAX, {}, UINT32_MAX, 0, {max_records_per_snapshot, record}}).size(), 1300);
}

TEST(Messages, ALongTableIsSplit) {
    std::size_t rows = 0;
    for (const Bytes& message : encode_table(Roster{std::vector<RosterRow>(300), {1}})) {
        rows += must(decode<Roster>(message)).rows.size();
    }
    EXPECT_EQ(rows, 300);
    EXPECT_TRUE(encode_table(Roster()).empty());
}

TEST(Appearance, OnlyAShortBarcodeOfAnAvatarIsWearable) {
    EXPECT_TRUE(check_avatar(""));
    EXPECT_TRUE(check_avatar("a.b:c/d.dh-avatar"));
    for (const std::string& bad : {std::string("a.b:c.dh-obj"), std::string("c.dh-avatar"),
                                   std::string("a.b:../c.dh-avatar"), "a.b:" + std::string(300, 'c') + ".dh-avatar"}) {
        EXPECT_FALSE(check_avatar(bad)) << bad;
    }
}

}  // namespace
}  // namespace dh::game
