#include "server/wardrobe.h"

#include <gmock/gmock.h>

#include "base/clock.h"
#include "pallet/writer.h"
#include "samples/samples.h"
#include "support/noise_pallet.h"
#include "support/process.h"

namespace dh::server {
namespace {

using game::AssetState;
using pallet::PalletPtr;
using test::must;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string nova = "dev.example.nova:nova.dh-avatar";

/// A player whose content channel is carried in memory.
struct Player {
    std::shared_ptr<net::ContentDesk> desk = std::make_shared<net::ContentDesk>(transfer::Reach::whole);
    std::shared_ptr<net::ContentLink> own_end = std::make_shared<net::ContentLink>(desk, net::Credentials());
    std::shared_ptr<net::ContentLink> server_end;
    transfer::Offer::Lease lease;
    /// It falls silent after answering this many requests.
    int answers_left = INT_MAX;
    std::vector<std::string> notices;
};

struct Upload : testing::Test {
    void SetUp() override {
        test::put_file(folder / "nova.vrm", samples::fixture_vrm());
        ASSERT_EQ(test::run_dh(folder.path(), {"import", folder / "nova.vrm", "--id", "dev.example.nova"}).status, 0);
        avatar =
            must(Pallet::open(test::run_dh(folder.path(), {"build", "--json"}).json()["pallets"][0]["path"].text()));
    }

    Player& wear(game::PawnId pawn, const std::vector<PalletPtr>& members, const std::string& barcode = nova) {
        Player& player = players[pawn];
        if (!player.server_end) {
            player.server_end = std::make_shared<net::ContentLink>(desk, net::Credentials());
            wardrobe.add_player(pawn, player.server_end);
        }
        const pallet::Closure closure(members, nullptr);
        player.lease = player.desk->offer.add(closure);
        wardrobe.choose(pawn, {.avatar = barcode, .offered = !members.empty()});
        if (!members.empty()) wardrobe.offer(pawn, {.barcode = barcode, .members = pallet::adverts_of(closure)});
        return player;
    }

    void run_until(const std::function<bool()>& done) {
        const double deadline = steady_seconds() + 30;
        do {
            ASSERT_LT(steady_seconds(), deadline);
            sleep_seconds(0.001);
            for (auto& [pawn, player] : players) {
                for (const Bytes& message : player.server_end->take_outgoing()) {
                    if (player.answers_left-- > 0) must(player.own_end->receive(message, workers));
                }
                for (const Bytes& message : player.own_end->take_outgoing())
                    must(player.server_end->receive(message, workers));
            }
            std::ignore = wardrobe.update();
        } while (!done());
    }

    std::vector<game::AssetRow> rows() {
        const std::vector<Bytes> table = wardrobe.table();
        return table.empty() ? std::vector<game::AssetRow>() : must(decode<game::AssetTable>(table[0])).rows;
    }

    void settle() {
        run_until([&] { return std::ranges::count(rows(), AssetState::pending, &game::AssetRow::state) == 0; });
    }

    bool is_served(const PalletPtr& member) const { return desk->offer.find(member->fingerprint(), {}) != nullptr; }
    void set(const std::string& assignment) { must(preferences.set_for_launch({&assignment, 1})); }

    /// The avatar's pallet, with other dependencies and with noise for the entries of one extension.
    PalletPtr repacked(std::vector<pallet::Dependency> dependencies, std::string_view spoiled = "nothing") {
        std::vector<pallet::NewEntry> entries;
        for (const pallet::Entry& entry : avatar->header().entries) {
            entries.push_back(
                {entry.path, entry.path.ends_with(spoiled) ? test::noise(500, 1) : must(avatar->read(entry))});
        }
        pallet::Manifest manifest = avatar->header().manifest;
        manifest.dependencies = std::move(dependencies);
        return must(pallet::write_pallet(must(File::open_writable(folder / "repacked.pallet")), manifest, entries));
    }

    using Pallet = pallet::Pallet;
    test::TempFolder folder;
    PalletPtr avatar;
    Preferences preferences;
    Settings settings{preferences};
    std::shared_ptr<net::ContentDesk> desk = std::make_shared<net::ContentDesk>(transfer::Reach::drawing);
    Installer installer{folder / "uploads", {folder / "empty"}, nullptr, settings};
    std::map<game::PawnId, Player> players;
    WorkerPool workers{2};
    Wardrobe wardrobe{installer, desk->offer, settings, [this](game::PawnId pawn, std::string text) {
                          players[pawn].notices.push_back(std::move(text));
                      }};
};

TEST_F(Upload, TwoWearersOfOneAvatarCostOneUploadAndOneRow) {
    wear(1, {avatar});
    const Player& second = wear(2, {avatar});
    settle();
    EXPECT_EQ(desk->bytes_in, avatar->header().file_size);
    EXPECT_EQ(second.desk->bytes_out, 0);
    ASSERT_EQ(rows().size(), 1);
    EXPECT_EQ(wardrobe.index_of(1), rows()[0].index);
    EXPECT_EQ(wardrobe.index_of(2), rows()[0].index);
}

TEST_F(Upload, AnAvatarIsServedOnlyWhileSomebodyWearsIt) {
    wear(1, {avatar});
    settle();
    EXPECT_TRUE(is_served(avatar));
    wear(1, {}, "");
    settle();
    EXPECT_FALSE(is_served(avatar));
    EXPECT_THAT(rows(), IsEmpty());
}

TEST_F(Upload, WaiterResumesFromThePartialALeaverLeft) {
    wear(1, {avatar}).answers_left = 3;
    const Player& waiter = wear(2, {avatar});
    run_until([&] { return desk->bytes_in > avatar->header().data_offset; });
    EXPECT_FALSE(is_served(avatar));
    wardrobe.remove_player(1);
    settle();
    EXPECT_TRUE(is_served(avatar));
    EXPECT_EQ(desk->bytes_in, avatar->header().file_size);
    EXPECT_LT(waiter.desk->bytes_out, avatar->header().file_size - avatar->header().data_offset);
}

TEST_F(Upload, ASenderThatStallsLosesItsTurn) {
    set("server.net.stallTimeout=0.1");
    Player& silent = wear(1, {avatar});
    silent.answers_left = 0;
    set("server.net.stallTimeout=30");
    wear(2, {avatar});
    settle();
    EXPECT_THAT(silent.notices, ElementsAre(HasSubstr("stalled")));
    EXPECT_EQ(wardrobe.barcode_of(1), "");
    EXPECT_EQ(wardrobe.barcode_of(2), nova);
}

TEST_F(Upload, AnIdenticalOfferKeepsTheUploadsProgress) {
    const Player& player = wear(1, {avatar});
    run_until([&] { return desk->bytes_in > 0; });
    wear(1, {avatar});
    settle();
    EXPECT_EQ(player.desk->bytes_out, avatar->header().file_size);
}

TEST_F(Upload, AColorChangeLeavesAnUploadAlone) {
    const Player& player = wear(1, {avatar});
    wardrobe.choose(1, {.color = 7, .avatar = nova, .recolored = true});
    settle();
    EXPECT_THAT(player.notices, IsEmpty());
    EXPECT_TRUE(is_served(avatar));
}

TEST_F(Upload, TheCapAndTheGateRefuseBeforeAnyByteMovesButNotWhatIsHeld) {
    set("server.avatarUploadMaxBytes=1024");
    const Player& player = wear(1, {avatar});
    settle();
    set("server.customAvatars=false");
    wear(1, {avatar});
    settle();
    EXPECT_THAT(player.notices,
                ElementsAre(HasSubstr("the limit is 1"), HasSubstr("only allows avatars it already has")));
    EXPECT_EQ(desk->bytes_in, 0);

    fs::copy_file(avatar->file()->path(), folder / "uploads" / (avatar->fingerprint().hex() + ".pallet"));
    wear(1, {avatar});
    settle();
    EXPECT_EQ(wardrobe.barcode_of(1), nova);
}

TEST_F(Upload, ARefusalKeepsWhatWasWorn) {
    const Player& player = wear(1, {avatar});
    settle();
    const game::AssetIndex worn = wardrobe.index_of(1);
    wear(1, {}, "dev.example.nova:nova.dh-obj");
    const PalletPtr unloadable = repacked({}, ".dh-mesh");
    wear(1, {unloadable});
    settle();
    EXPECT_THAT(player.notices,
                ElementsAre(HasSubstr("does not end in .dh-avatar"), HasSubstr("Others see you as " + nova)));
    EXPECT_EQ(wardrobe.index_of(1), worn);
    EXPECT_FALSE(is_served(unloadable));
}

TEST_F(Upload, AnAvatarPastALimitIsRefusedWithTheLimit) {
    set("server.avatarMaxTriangles=17");
    const Player& player = wear(1, {avatar});
    settle();
    EXPECT_THAT(player.notices, ElementsAre(HasSubstr("17")));
    EXPECT_FALSE(is_served(avatar));
}

TEST_F(Upload, AClosureIsInstalledWholeOrNotAtAll) {
    const PalletPtr base = test::noise_pallet(folder.path(), "dev.example.base");
    const PalletPtr child = repacked({{"dev.example.base", "*"}});
    Player& player = wear(1, {base, child});
    player.lease = player.desk->offer.add({{base}, nullptr});
    settle();
    EXPECT_THAT(player.notices, ElementsAre(HasSubstr("does not offer")));
    EXPECT_FALSE(is_served(base));

    wear(1, {base, child});
    settle();
    EXPECT_TRUE(is_served(base) && is_served(child));
    EXPECT_EQ(desk->bytes_in, base->header().file_size + child->header().file_size);
}

TEST_F(Upload, APalletThatTheAvatarDoesNotNeedIsNotCarried) {
    const PalletPtr stowaway = test::noise_pallet(folder.path(), "dev.example.other");
    const Player& player = wear(1, {stowaway, avatar});
    settle();
    EXPECT_THAT(player.notices, ElementsAre(HasSubstr("does not depend on")));
    EXPECT_FALSE(is_served(stowaway));
}

TEST_F(Upload, CopiesThatRottedInTheStoreAreFetchedAgain) {
    const std::vector members{test::noise_pallet(folder.path(), "dev.example.base"),
                              repacked({{"dev.example.base", "*"}})};
    for (const PalletPtr& member : members) {
        Bytes rotten = must(read_file(member->file()->path()));
        rotten[rotten.size() - 1] ^= std::byte{1};
        test::put_file(folder / "uploads" / (member->fingerprint().hex() + ".pallet"), rotten);
    }
    const Player& player = wear(1, members);
    settle();
    EXPECT_THAT(player.notices, IsEmpty());
    EXPECT_EQ(desk->bytes_in, members[0]->header().file_size + members[1]->header().file_size);
}

TEST_F(Upload, AStoreThatCannotBeWrittenIsANoticeThatNamesNoPath) {
    test::put_file(folder / "uploads", "not a folder");
    const Player& player = wear(1, {avatar});
    settle();
    EXPECT_THAT(player.notices, ElementsAre(AllOf(HasSubstr("cannot store"), Not(HasSubstr(folder.path())))));
}

TEST_F(Upload, WithUploadsOffABarcodeThatNobodyHasKeepsWhatWasWorn) {
    wear(1, {avatar});
    settle();
    set("server.customAvatars=false");
    wear(1, {}, "dev.example.other:a.dh-avatar");
    settle();
    EXPECT_EQ(wardrobe.barcode_of(1), nova);
}

TEST_F(Upload, ABarcodeThatNobodyHasIsWornAsABox) {
    const Player& player = wear(1, {});
    settle();
    EXPECT_THAT(player.notices, ElementsAre(HasSubstr("Others see you as a box")));
    EXPECT_EQ(rows().at(0).state, AssetState::missing);
}

}  // namespace
}  // namespace dh::server
