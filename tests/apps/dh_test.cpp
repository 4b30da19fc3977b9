#include <gtest/gtest.h>

#include <thread>

#include "base/json_reader.h"
#include "pallet/validator.h"
#include "samples/samples.h"
#include "support/process.h"

namespace dh::test {
namespace {

class Dh : public testing::Test {
protected:
    [[nodiscard]] Outcome dh(std::vector<std::string> arguments, std::string_view input = {}) const {
        return run_dh(folder.path(), std::move(arguments), input);
    }
    [[nodiscard]] std::vector<std::string> command(const std::string& verb) const {
        return {program("dh"), verb, "--workspace", root};
    }

    void start_pallet() const {
        ASSERT_EQ(dh({"new", "a.b"}).status, 0);
        put_file(sources / "data/one.txt", "one");
        put_file(sources / "two.txt", "two");
    }

    TempFolder folder;
    fs::path root = folder / "workspace";
    fs::path sources = root / "Source/a.b";
    fs::path output = root / "Pallets/a.b.pallet";
};

TEST_F(Dh, InitWritesGitAndEditorFilesAndOverwritesNothing) {
    put_file(root / ".gitignore", "mine");
    ASSERT_EQ(dh({"init"}).status, 0);
    EXPECT_EQ(file_text(root / ".gitignore"), "mine");
    EXPECT_TRUE(file_text(root / ".gitattributes").contains("*.glb filter=lfs"));
    const Json settings = must(parse_json(file_text(root / ".vscode/settings.json")));
    ASSERT_EQ(settings["json.schemas"].items().size(), 11);
    for (const Json& each : settings["json.schemas"].items()) {
        EXPECT_FALSE(must(parse_json(file_text(root / each["url"].text())))["properties"].members().empty());
    }
    EXPECT_TRUE(dh({"init", "--json"}).json()["written"].items().empty());
}

TEST_F(Dh, NewStartsAChildWhoseSlotsOnlyNeedUncommenting) {
    put_file(folder / "pip.vrm", samples::fixture_vrm());
    const std::string parent(dh({"import", folder / "pip.vrm", "--json"}).json()["barcode"].text());
    ASSERT_EQ(dh({"new", "a.b.red", "--inherits", parent}).status, 0);
    ASSERT_EQ(dh({"build"}).status, 0);

    std::string child = file_text(sources / "red/red.dh-avatar");
    put_file(sources / "red/red.dh-avatar", child.erase(child.find("// \"Body\""), 3));
    put_file(sources / "red/materials/body.dh-mat", R"({ "tint": "#ff0000" })");
    ASSERT_EQ(dh({"build"}).status, 0);
    EXPECT_TRUE(dh({"inspect", "a.b.red:red.dh-avatar", "--json"})
                    .json()["definition"]
                    .compact()
                    .contains("a.b.red:materials/body.dh-mat"));
    EXPECT_EQ(dh({"new", "a.b.red"}).status, 1);
}

TEST_F(Dh, BuildInfoExtractAndCleanAgree) {
    start_pallet();
    const Json built = dh({"build", "--json"}).json()["pallets"][0];
    EXPECT_EQ(built["state"].text(), "built");
    const Json info = dh({"info", "a.b", "--json"}).json();
    EXPECT_EQ(info["fingerprint"], built["fingerprint"]);
    EXPECT_EQ(file_text(output).substr(static_cast<std::size_t>(info["entries"][0]["offset"].integer()), 3), "one");
    ASSERT_EQ(dh({"extract", output, "data", "-o", folder / "out"}).status, 0);
    EXPECT_EQ(file_text(folder / "out/data/one.txt"), "one");
    EXPECT_FALSE(path_exists(folder / "out/two.txt"));
    EXPECT_EQ(dh({"extract", output, "tow.txt", "-o", folder / "out"}).status, 1);

    put_file(root / ".dh/received/kept", "");
    ASSERT_EQ(dh({"clean"}).status, 0);
    EXPECT_TRUE(list_folder(root / ".dh/cache").empty());
    EXPECT_TRUE(path_exists(output) && path_exists(root / ".dh/received/kept"));
}

TEST_F(Dh, ACorruptPalletGivesOneMessageAndStatusOneFromEveryVerb) {
    start_pallet();
    ASSERT_EQ(dh({"build"}).status, 0);
    const std::string good = file_text(output);
    for (const std::string& bad :
         {good.substr(0, good.size() - 1), good.substr(0, good.size() - 1) + '?', std::string("junk")}) {
        put_file(output, bad);
        for (const Outcome& outcome :
             {dh({"info", output}), dh({"validate", output}), dh({"extract", output, "-o", folder / "out"})}) {
            EXPECT_EQ(outcome.status, 1);
            EXPECT_TRUE(outcome.err.starts_with("error[") && outcome.err.rfind("error[") == 0) << outcome.err;
        }
    }
    EXPECT_FALSE(path_exists(folder / "out/two.txt"));
}

TEST_F(Dh, WrongUsageIsStatusTwoAndAFailureIsStillJson) {
    for (const Outcome& outcome : {dh({}), dh({"frobnicate"}), dh({"info"}), dh({"build", "--nope"})})
        EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(dh({"build", "--json"}).json()["diagnostics"][0]["code"].text(), "noWorkspace");
    put_file(root / "dh-config.jsonc", R"({ "proxyTriangles": "many" })");
    EXPECT_EQ(dh({"build", "--json"}).json()["diagnostics"][0]["column"].integer(), 21);
    put_file(root / "dh-config.jsonc", R"({ "proxyTriangles": "many", "proxyBytes": 1 })");
    const std::string errors = dh({"build"}).err;
    EXPECT_TRUE(errors.contains("wrongType") && errors.contains("outOfRange")) << errors;
}

TEST_F(Dh, WatchFollowsEditsNewFoldersAndErrors) {
    start_pallet();
    Process watch(command("watch"));
    watch.wait_for_line("built");
    put_file(sources / "new/deep/m.dh-mat", "{");
    watch.wait_for_line("failed");
    put_file(sources / "new/deep/m.dh-mat", "{}");
    watch.wait_for_line("built");
    EXPECT_NE(must(pallet::open_validated(output))->header().find("new/deep/m.dh-mat"), nullptr);
    watch.signal(SIGINT);
    EXPECT_EQ(watch.finish().status, 0);
}

TEST_F(Dh, ABuildKilledAtAnyMomentLeavesAWholePallet) {
    start_pallet();
    put_file(sources / "big.bin", noise(24 * mib, 1));
    const Outcome first = dh({"build"});
    for (int moment = 0; moment < 16; ++moment) {
        put_file(sources / "two.txt", std::to_string(moment));
        std::vector<std::string> arguments = command("build");
        arguments.emplace_back("--clean");
        Process build(arguments);
        std::this_thread::sleep_for(std::chrono::duration<double>(first.seconds * moment / 15));
        build.signal(SIGKILL);
        build.finish();
        ASSERT_TRUE(pallet::open_validated(output)) << moment;
    }
    put_file(sources / "two.txt", "last");
    ASSERT_EQ(dh({"build"}).status, 0);
    EXPECT_EQ(list_folder(output.parent_path()), std::vector{output});
}

TEST_F(Dh, BuildsAtOnceAllSucceedAndOnlyOneDoesTheWork) {
    start_pallet();
    put_file(sources / "m.vrm", samples::fixture_vrm());
    put_file(sources / "big.bin", noise(8 * mib, 1));
    std::array builds{Process(command("build")), Process(command("build")), Process(command("build"))};
    int built = 0;
    for (Process& build : builds) {
        const Outcome outcome = build.finish();
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        built += outcome.out.starts_with("built") ? 1 : 0;
    }
    EXPECT_EQ(built, 1);
    EXPECT_TRUE(pallet::open_validated(output));
}

TEST_F(Dh, InputPastALimitIsRefusedInLittleMemory) {
    start_pallet();
    put_file(sources / "deep.dh-mat", std::string(1'000'000, '['));
    put_file(sources / "long.dh-mat", "");
    fs::resize_file(sources / "long.dh-mat", gib);
    const std::array<std::uint8_t, 18> tga_of_60000_squared{0, 0, 2, 0,    0,    0,    0,    0,  0,
                                                            0, 0, 0, 0x60, 0xEA, 0x60, 0xEA, 32, 8};
    put_file(sources / "wide.tga", std::as_bytes(std::span(tga_of_60000_squared)));
    const Outcome outcome = dh({"build"});
    EXPECT_EQ(outcome.status, 1);
    for (const char* code : {"tooDeep", "tooLarge", "imageTooLarge"})
        EXPECT_TRUE(outcome.err.contains(code)) << outcome.err;
    EXPECT_LT(outcome.peak_memory, 150 * mib);
}

TEST_F(Dh, TheMenuRunsVerbsAndAsksForWhatTheyNeed) {
    const Outcome outcome = dh({"interactive"}, "new\na.b\nbuild\nnonsense\ninfo a.b\nq\n");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(outcome.out.contains("fingerprint")) << outcome.out << outcome.err;
}

TEST_F(Dh, BashCompletesVerbsOptionsAndBarcodes) {
    start_pallet();
    put_file(sources / "skin.dh-mat", "{}");
    ASSERT_EQ(dh({"build"}).status, 0);
    const auto complete = [&](const std::string& rest) {
        const std::string script =
            R"(source <("$0" completion bash); COMP_WORDBREAKS=:; COMP_LINE="$0 --workspace $1 $2"; COMP_POINT=${#COMP_LINE}; _dh; echo "${COMPREPLY[@]}")";
        return run({"bash", "-c", script, program("dh"), root, rest}).out;
    };
    EXPECT_EQ(complete("bu"), "build\n");
    EXPECT_EQ(complete("build "), "a.b\n");
    EXPECT_EQ(complete("build --pl"), "--platform\n");
    EXPECT_EQ(complete("inspect a.b:s"), "skin.dh-mat\n");
}

TEST_F(Dh, AFolderOrADefinitionNamesTheInnermostPalletThatHoldsIt) {
    start_pallet();
    ASSERT_EQ(dh({"new", "a.b.inner"}).status, 0);
    EXPECT_EQ(dh({"validate", sources / "data"}).out, "valid       a.b\n");
    EXPECT_EQ(dh({"validate", sources / "inner/pallet.dh"}).out, "valid       a.b.inner\n");
    EXPECT_EQ(dh({"build", sources / "inner/", "--json"}).json()["pallets"][0]["id"].text(), "a.b.inner");
    EXPECT_EQ(dh({"build", root}).status, 1);
}

TEST_F(Dh, WatchTellsOfTheConfigAndOfADeletedPallet) {
    start_pallet();
    put_file(root / "dh-config.jsonc", R"({ "proxyTriangle": 1 })");
    std::vector<std::string> arguments = command("watch");
    arguments.emplace_back("--json");
    Process watch(arguments);
    watch.wait_for_line(R"({"pallets":[{"id":"a.b","state":"built")");
    fs::rename(sources, folder / "gone");
    watch.wait_for_line(R"({"pallets":[],"diagnostics":[{"severity":"warning","code":"unknownKey")");
    put_file(root / "dh-config.jsonc", "{");
    watch.wait_for_line(R"({"pallets":[],"diagnostics":[{"severity":"error","code":"badJson")");
    watch.signal(SIGINT);
    EXPECT_EQ(watch.finish().status, 0);
}

TEST_F(Dh, NewNamesWhatIsInItsWay) {
    start_pallet();
    EXPECT_TRUE(dh({"new", "a.b"}).err.contains('"' + sources.string() + '"'));
    EXPECT_TRUE(dh({"new", "a.b.data"}).err.contains("holds files of the pallet a.b"));
    EXPECT_FALSE(path_exists(sources / "data/pallet.dh"));
}

}  // namespace
}  // namespace dh::test
