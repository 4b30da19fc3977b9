#include <fstream>

#include "base/json_reader.h"
#include "base/text.h"
#include "render/studio.h"
#include "samples/samples.h"
#include "support/process.h"

namespace dh::test {
namespace {

using testing::HasSubstr;

const std::vector<std::string> no_display{"DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER"};

class ClientProgram : public testing::Test {
protected:
    /// Gives the barcode of the fixture avatar, whose eyes are at 1.3 m.
    std::string import_as(const std::string& kind) {
        put_file(folder / "figure.vrm", samples::fixture_vrm());
        const Outcome imported = run(command("dh", {"import", folder / "figure.vrm", "--as", kind, "--json"}));
        return std::string(imported.json()["barcode"].text());
    }

    std::vector<std::string> command(std::string_view name, std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(),
                         {program(name), "--workspace", folder / "workspace", "--home", folder / "home"});
        return arguments;
    }

    Outcome client(std::vector<std::string> arguments) const {
        return Process(command("dh-client", std::move(arguments)), no_display).finish();
    }

    cook::Image photograph(std::vector<std::string> arguments) const {
        arguments.insert(arguments.end(), {"--render", "--out", folder / "out.png", "--size", "120x90"});
        const Outcome outcome = client(std::move(arguments));
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return picture("out.png");
    }

    cook::Image picture(const fs::path& name) const { return must(cook::decode_image(must(read_file(folder / name)))); }

    TempFolder folder;
};

/// The share of pixels that clearly differ.
double difference(const cook::Image& a, const cook::Image& b) {
    std::size_t count = 0;
    for (std::size_t at = 0; at < a.pixels().size(); ++at) count += !shows(a.pixels()[at], 40).Matches(b.pixels()[at]);
    return double(count) / double(a.pixels().size());
}

TEST_F(ClientProgram, SpawnFitsAnAvatarAndLeavesAnObjectAsItIs) {
    const auto scale = [this](const std::string& kind) {
        return client({"--headless", "--spawn", import_as(kind), "--spawnScale", "2"}).json()["scale"].number();
    };
    EXPECT_NEAR(scale("avatar"), 2 * 1.64 / 1.3, 0.02);
    EXPECT_EQ(scale("object"), 2);
}

TEST_F(ClientProgram, SpawnFramesTheSameAtAnyScaleAndAnewForAFaceOrACrowd) {
    const std::string barcode = import_as("avatar");
    const cook::Image body = photograph({"--spawn", barcode});
    ASSERT_EQ(std::pair(body.width, body.height), std::pair(120U, 90U));
    EXPECT_LT(difference(body, photograph({"--spawn", barcode, "--spawnScale", "0.1"})), 0.02);
    EXPECT_LT(difference(body, photograph({"--spawn", barcode, "--spawnScale", "100"})), 0.02);
    EXPECT_GT(difference(body, photograph({"--spawn", barcode, "--spawnView", "face"})), 0.1);
    EXPECT_GT(difference(body, photograph({"--spawn", barcode, "--count", "7"})), 0.1);
}

TEST_F(ClientProgram, AloneItPhotographsOnesOwnAvatarAndAScreenshotShowsThatMoment) {
    const std::string barcode = import_as("avatar");
    const cook::Image box = photograph({"--avatar", "none"});
    const cook::Image worn = photograph({"--avatar", barcode});
    EXPECT_GT(difference(box, worn), 0.05);

    const std::string script =
        fmt::format("screenshot \"{}\"; avatar {}; wait avatars 1 60", (folder / "before.png").string(), barcode);
    EXPECT_LT(difference(photograph({"--avatar", "none", "--exec", script}), worn), 0.01);
    EXPECT_LT(difference(picture("before.png"), box), 0.01);
}

TEST_F(ClientProgram, TheWindowTakesKeysAndTheMouseAndFollowsAResize) {
    Process screen({"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x720x24"});
    const std::vector<std::string> on_screen{"DISPLAY=:" + screen.wait_for_line(""), "SDL_VIDEODRIVER=x11"};
    const auto xdotool = [&](std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), "xdotool");
        return std::string(trimmed(Process(arguments, on_screen).finish(std::chrono::seconds(60)).out));
    };
    Process window(command("dh-client", {}), on_screen);
    const auto eventually = [&](const std::function<bool(const Json&)>& holds) {
        for (int attempt = 0; attempt < 300; ++attempt) {
            window.send("wait 0.1; status\n");
            if (holds(must(parse_json(window.wait_for_line("players")))["players"][0])) return true;
        }
        return false;
    };

    const std::string id = xdotool({"search", "--sync", "--name", "click to look"});
    xdotool({"windowsize", "--sync", id, "400", "300", "windowfocus", "--sync", id, "keydown", "d"});
    EXPECT_TRUE(eventually([](const Json& pawn) { return to_vec3(pawn["position"]).x > 1; }));
    xdotool({"keyup", "d", "keydown", "space"});
    EXPECT_TRUE(eventually([](const Json& pawn) { return to_vec3(pawn["position"]).y > 0.1F; }));
    xdotool({"keyup", "space", "mousemove", "--window", id, "200", "150", "click", "1"});
    EXPECT_EQ(xdotool({"search", "--sync", "--name", "Esc to free"}), id);
    xdotool({"mousemove_relative", "50", "0", "mousemove_relative", "50", "0"});
    EXPECT_TRUE(eventually([](const Json& pawn) { return pawn["yaw"].number() < -1; }));
    xdotool({"key", "Escape"});
    EXPECT_EQ(xdotool({"search", "--sync", "--name", "click to look"}), id);

    window.send(fmt::format("screenshot \"{}\"; quit\n", (folder / "window.png").string()));
    EXPECT_EQ(window.finish().status, 0);
    EXPECT_EQ(picture("window.png").width, 400);
    screen.signal(SIGTERM);
    screen.finish();
}

TEST_F(ClientProgram, WithNoDisplayTheDemoPrintsThePathOfAPictureAndLeavesNothingRunning) {
    // The script works beside itself, so a copy keeps out of the checkout.
    put_file(folder / "a checkout/tools/demo.sh", file_text(source_root() / "tools/demo.sh"));
    fs::create_directory_symlink(source_root() / "samples", folder / "a checkout/samples");
    put_file(folder / "my avatar.vrm", samples::fixture_vrm());
    const Outcome demo = Process({"bash", folder / "a checkout/tools/demo.sh", fs::path(program("dh")).parent_path(),
                                  folder / "my avatar.vrm"},
                                 no_display)
                             .finish();
    ASSERT_EQ(demo.status, 0) << demo.err;
    EXPECT_EQ(picture(trimmed(demo.out)).width, 1280);

    for (const fs::path& process : list_folder("/proc")) {
        std::string arguments;
        std::getline(std::ifstream(process / "cmdline"), arguments);
        EXPECT_THAT(arguments, testing::Not(HasSubstr(folder.path().string())));
    }
}

TEST_F(ClientProgram, WhatCannotBeDoneIsNamedAndGivesStatusOne) {
    const std::string barcode = import_as("avatar");
    put_file(folder / "file", "");
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{}, "noDisplay"},
        {{"--headless", "--spawn", ""}, "barcode"},
        {{"--headless", "--spawn", "dev.example.absent:a.dh-avatar"}, "dev.example.absent"},
        {{"--render", "--spawn", barcode, "--size", "8x8", "--out", folder / "file/out.png"}, folder / "file"},
    };
    for (const auto& [arguments, named] : cases) {
        const Outcome outcome = client(arguments);
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, HasSubstr(named));
    }
}

TEST_F(ClientProgram, AMistakeInTheScriptStillGetsItsPictureAndGivesStatusOne) {
    EXPECT_EQ(client({"--render", "--size", "8x8", "--out", folder / "out.png", "--exec", "wiat 1"}).status, 1);
    EXPECT_EQ(picture("out.png").width, 8);
}

TEST_F(ClientProgram, FlagsThatCannotWorkTogetherGiveStatusTwo) {
    std::vector<std::vector<std::string>> cases{
        {"--render"},
        {"--out", "a.png"},
        {"--render", "--out", "a.png", "--headless"},
        {"--spawn", "a.b:c.dh-obj"},
        {"--headless", "--count", "2"},
        {"--headless", "--spawn", "a.b:c.dh-obj", "--host"},
        {"--view", "others"},
    };
    for (const char* size : {"64", "0x64", "64x-1", "64x64x64", "9000x64", "64x1e3", "x"}) {
        cases.push_back({"--render", "--out", "a.png", "--size", size});
    }
    for (const auto& arguments : cases) EXPECT_EQ(client(arguments).status, 2) << joined(arguments, " ");
}

}  // namespace
}  // namespace dh::test
