#include <gmock/gmock.h>

#include "base/json_reader.h"
#include "cook/image.h"
#include "samples/samples.h"
#include "wear/machines.h"

namespace dh::test {
namespace {

using testing::HasSubstr;

std::int64_t bytes_in(const Json& status) {
    return status["bytes"]["contentIn"].integer(-1);
}

double share_that_differs(const cook::Image& a, const cook::Image& b) {
    const std::span<const cook::Pixel> pixels = a.pixels();
    double count = 0;
    for (std::size_t i = 0; i < pixels.size(); ++i) count += pixels[i] != b.pixels()[i] ? 1 : 0;
    return count / static_cast<double>(pixels.size());
}

/// Ana has an avatar that neither the server nor the viewer has seen.
struct Wear : testing::Test {
    [[nodiscard]] Flags ana_at(const std::string& address) const {
        return ana.headless(address, {"--name", "Ana", "--avatar", barcode});
    }

    /// Spoils the textures in a copy of Ana's pallet.
    void damage(const fs::path& file) const {
        for (const Json& entry : info["entries"].items()) {
            if (!entry["path"].text().ends_with(".dh-mips")) continue;
            must(must(File::open_writable(file)).write_at(entry["offset"].integer(), noise(8, 1)));
        }
    }

    void expect_delivery(const Flags& server_flags) {
        RunningServer server(host, server_flags);
        Running wearer(ana_at(server.address));
        const Json seen = viewer.visit(server.address, "wait avatars 1 30");
        EXPECT_EQ(player_named(seen, "Ana")["drawn"].text(), "model");
        EXPECT_EQ(player_named(seen, "Ana")["avatar"].text(), barcode);
        EXPECT_EQ(player_named(seen, "Ana")["fingerprint"].text(), info["fingerprint"].text());
        EXPECT_EQ(player_named(seen, "Player")["drawn"].text(), "box");

        const Json& last = info["entries"].items().back();
        EXPECT_EQ(bytes_in(server.status()), last["offset"].integer() + last["storedSize"].integer());
        const Json cost = run(ana.command("dh", {"inspect", barcode, "--json"})).json()["cost"];
        EXPECT_EQ(bytes_in(seen), cost["downloadBytes"].integer());
        EXPECT_LT(bytes_in(seen), cost["storedBytes"].integer());
        const Json worn = wearer.status("wait avatars 1 30");
        EXPECT_EQ(player_named(worn, "Ana")["drawn"].text(), "model");
        EXPECT_EQ(bytes_in(worn), 0);
    }

    Machine host;
    Machine ana;
    Machine viewer;
    std::string barcode = ana.import_avatar(samples::fixture_vrm());
    Json info = ana.pallet_info();
    fs::path compiled = "Pallets/dev.example.nova.pallet";
};

TEST_F(Wear, AViewerGetsOnlyWhatItDrawsAndTheWearerNothing) {
    expect_delivery({});
}

TEST_F(Wear, ItArrivesAsChunksWithoutTheBulkChannel) {
    expect_delivery({"--set", "server.net.bulk=false"});
}

TEST_F(Wear, AViewersPictureShowsTheTexturedAvatarAndNotTheBox) {
    const auto photograph = [&](const std::string& avatar) {
        RunningServer server(host);
        Running wearer(ana.headless(server.address, {"--avatar", avatar}));
        std::ignore = wearer.status();
        const Machine stranger;
        const fs::path file = stranger.home() / "picture.png";
        const Outcome outcome = run(
            stranger.command("dh-client", {"--connect", server.address, "--render", "--out", file, "--size", "320x240",
                                           "--exec", avatar == "none" ? "wait players 2 30" : "wait avatars 1 30"}));
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return must(cook::decode_image(must(read_file(file))));
    };
    const cook::Image worn = photograph(barcode);
    EXPECT_LT(share_that_differs(worn, photograph(barcode)), 0.001);
    EXPECT_GT(share_that_differs(worn, photograph("none")), 0.02);
    // Only the texture changes, which neither a box nor a stand-in would show.
    EXPECT_GT(share_that_differs(worn, photograph(ana.import_avatar(samples::fixture_vrm(1)))), 0.005);
}

TEST_F(Wear, AnAvatarPastAViewersLimitsStaysAStandInOrABox) {
    RunningServer server(host);
    Running wearer(ana_at(server.address));
    for (const auto& [limit, drawn] : {std::pair("maxBytes", "box"), std::pair("maxTriangles", "standIn")}) {
        const Json seen =
            viewer.visit(server.address, "wait notices 1 30", {"--set", fmt::format("client.avatar.{}=17", limit)});
        EXPECT_EQ(player_named(seen, "Ana")["drawn"].text(), drawn);
        EXPECT_THAT(seen["notices"][0].text(), HasSubstr("17"));
    }
}

TEST_F(Wear, ASecondJoinAndARestartMoveNoContent) {
    for (const bool first : {true, false}) {
        RunningServer server(host);
        Running wearer(ana_at(server.address));
        EXPECT_EQ(bytes_in(viewer.visit(server.address, "wait avatars 1 30")) > 0, first);
        EXPECT_EQ(bytes_in(server.status()) > 0, first);
    }
}

TEST_F(Wear, OneBarcodeWithOtherBytesIsAnotherAvatar) {
    const Machine bo;
    ASSERT_EQ(bo.import_avatar(samples::fixture_vrm(1)), barcode);
    RunningServer server(host);
    Running wearer(ana_at(server.address));
    const Json seen = bo.visit(server.address, "wait avatars 2 30", {"--name", "Bo", "--avatar", barcode});
    EXPECT_EQ(player_named(seen, "Ana")["fingerprint"].text(), ana.pallet_info()["fingerprint"].text());
    EXPECT_EQ(player_named(seen, "Bo")["fingerprint"].text(), bo.pallet_info()["fingerprint"].text());
    EXPECT_NE(player_named(seen, "Ana")["fingerprint"].text(), player_named(seen, "Bo")["fingerprint"].text());
    EXPECT_GT(bytes_in(seen), 0);
}

TEST_F(Wear, ViewersThatShareAHomeShareOneDownload) {
    RunningServer server(host);
    Running first(viewer.headless(server.address, {}));
    Running second(viewer.headless(server.address, {}));
    ASSERT_EQ(server.status("wait players 2 30")["players"].items().size(), 2);
    Running wearer(ana_at(server.address));
    const Json seen_first = first.status("wait avatars 1 30");
    const Json seen_second = second.status("wait avatars 1 30");
    EXPECT_EQ(player_named(seen_first, "Ana")["drawn"].text(), "model");
    EXPECT_EQ(player_named(seen_second, "Ana")["drawn"].text(), "model");
    EXPECT_EQ(bytes_in(seen_first) + bytes_in(seen_second),
              bytes_in(Machine().visit(server.address, "wait avatars 1 30")));
}

TEST_F(Wear, AViewerMendsACacheThatRotted) {
    RunningServer server(host);
    Running wearer(ana_at(server.address));
    const Json first = viewer.visit(server.address, "wait avatars 1 30");
    damage(viewer.home() / "delivered" / (std::string(info["fingerprint"].text()) + ".partial"));
    EXPECT_EQ(bytes_in(viewer.visit(server.address, "wait avatars 1 30")), bytes_in(first));
}

TEST_F(Wear, AServerAndAViewerPassOverTheirOwnDamagedCopiesAndFetchOnlyOnce) {
    for (const Machine* machine : {&host, &viewer}) {
        put_file(machine->workspace() / compiled, file_text(ana.workspace() / compiled));
        damage(machine->workspace() / compiled);
    }
    for (const bool first : {true, false}) {
        RunningServer server(host);
        Running wearer(ana_at(server.address));
        EXPECT_EQ(bytes_in(viewer.visit(server.address, "wait avatars 1 30")) > 0, first);
        EXPECT_EQ(bytes_in(server.status()) > 0, first);
    }
}

TEST_F(Wear, AWearerWithADamagedPalletIsToldAndMendsItWithoutLeaving) {
    damage(ana.workspace() / compiled);
    RunningServer server(host);
    Running wearer(ana_at(server.address));
    EXPECT_THAT(wearer.status("wait notices 1 30")["notices"][0].text(), HasSubstr("build it again"));
    ASSERT_EQ(run(ana.command("dh", {"build"})).status, 0);
    EXPECT_EQ(wearer.status("avatar " + barcode + "; wait avatars 1 30")["players"][0]["drawn"].text(), "model");
}

TEST_F(Wear, TheAvatarVerbSwapsAndIsRemembered) {
    RunningServer server(host);
    EXPECT_EQ(ana.visit(server.address, "avatar " + barcode + "; wait avatars 1 30")["players"][0]["avatar"].text(),
              barcode);
    EXPECT_EQ(ana.visit(server.address, "avatar", {"--avatar", "none"})["players"][0]["avatar"].text("?"), "");
    const Outcome mistaken =
        run(ana.headless(server.address, {"--exec", "avatar; avatar x.png; wait avatars 1 30; status"}));
    EXPECT_EQ(mistaken.status, 1);
    EXPECT_EQ(mistaken.json()["players"][0]["avatar"].text(), barcode);
    EXPECT_EQ(ana.visit(server.address, "wait avatars 1 30; avatar none")["players"][0]["drawn"].text(), "box");
}

TEST_F(Wear, AServerLendsWhatItsWorkspaceHoldsUnlessOnlyTheAuthorMayWearIt) {
    RunningServer server(ana);
    EXPECT_GT(bytes_in(viewer.visit(server.address, "wait avatars 1 30", {"--avatar", barcode})), 0);

    const fs::path definition = ana.workspace() / "Source/dev.example/nova/nova.dh-avatar";
    Json avatar = must(parse_json(file_text(definition)));
    avatar.edit("license").set("wear", "author");
    put_file(definition, avatar.pretty());
    ASSERT_EQ(run(ana.command("dh", {"build"})).status, 0);
    const Json refused = viewer.visit(server.address, "wait notices 1 30", {"--avatar", barcode});
    EXPECT_EQ(refused["players"][0]["drawn"].text(), "box");
    EXPECT_THAT(refused["notices"][0].text(), HasSubstr("license"));

    Running wearer(ana_at(server.address));
    EXPECT_EQ(player_named(viewer.visit(server.address, "wait avatars 1 30"), "Ana")["drawn"].text(), "model");
    EXPECT_EQ(bytes_in(server.status()), 0);
}

TEST_F(Wear, RepeatingTheAvatarVerbFindsWhatWasBuiltSinceOnEitherMachine) {
    RunningServer server(host);
    Running player(viewer.headless(server.address, {"--avatar", barcode}));
    EXPECT_EQ(player.status("wait notices 1 30")["players"][0]["drawn"].text(), "box");
    unsigned variant = 0;
    for (const Machine* builder : {&host, &host, &viewer, &viewer}) {
        builder->import_avatar(samples::fixture_vrm(variant++ % 2));
        const Json worn = player.status("client.color #123456; avatar " + barcode + "; wait avatars 1 30");
        EXPECT_EQ(worn["players"][0]["fingerprint"].text(), builder->pallet_info()["fingerprint"].text());
        EXPECT_EQ(worn["notices"].items().size(), 1);
    }
}

TEST_F(Wear, APrivateWorldShowsOnesOwnAvatarAndAHostedOneSharesIt) {
    const Outcome alone =
        run(ana.command("dh-client", {"--headless", "--avatar", barcode}), "wait avatars 1 30\nstatus");
    EXPECT_EQ(alone.status, 0);
    EXPECT_EQ(alone.json()["players"][0]["drawn"].text(), "model");

    Running hosting(ana.command("dh-client", {"--headless", "--host", "--bind", "127.0.0.1", "--port", "0", "--name",
                                              "Ana", "--avatar", barcode}));
    EXPECT_EQ(player_named(viewer.visit(hosting.listening(), "wait avatars 1 30"), "Ana")["drawn"].text(), "model");
}

TEST_F(Wear, BotsWalkAndTakeAvatarsInTurn) {
    RunningServer server(host);
    Process bots(
        ana.command("dh-bots", {"--connect", server.address, "--count", "3", "--avatar", barcode, "--avatar", "none"}));
    Running watcher(viewer.headless(server.address, {}));
    const Json before = watcher.status("wait avatars 2 30; wait players 4 30");
    EXPECT_EQ(player_named(before, "Bot 2")["drawn"].text(), "box");
    EXPECT_EQ(player_named(before, "Bot 3")["drawn"].text(), "model");
    const auto has_moved = [&] {
        return player_named(watcher.status("wait 0.1"), "Bot 1")["position"] !=
               player_named(before, "Bot 1")["position"];
    };
    int looks = 0;
    while (looks < 100 && !has_moved()) ++looks;
    EXPECT_LT(looks, 100);

    bots.signal(SIGTERM);
    const Outcome outcome = bots.finish();
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.json()["connected"].integer(), 3);
    EXPECT_EQ(outcome.json()["dropped"].integer(-1), 0);
    EXPECT_GT(outcome.json()["kbitPerClient"].number(), 0);
}

}  // namespace
}  // namespace dh::test
