#include <sys/inotify.h>
#include <unistd.h>

#include <random>
#include <thread>

#include "compiler/schema_output.h"
#include "compiler/workshop.h"

namespace dh::test {
namespace {

using compiler::BuildState;

/// Long enough for files' stamps to be trusted, so that the quick paths are the ones under test.
void settle() {
    std::this_thread::sleep_for(std::chrono::milliseconds(15));
}

std::string gltf_naming(std::string_view image) {
    return fmt::format(R"({{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],"nodes":[{{"mesh":0}}],
        "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"material":0}}]}}],
        "materials":[{{"pbrMetallicRoughness":{{"baseColorTexture":{{"index":0}}}}}}],"textures":[{{"source":0}}],"images":[{{"uri":"{}"}}],
        "accessors":[{{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}}],
        "bufferViews":[{{"buffer":0,"byteLength":36}}],"buffers":[{{"uri":"raw/m.bin","byteLength":36}}]}})",
                       image);
}

Bytes triangle_buffer(float height) {
    const std::array<float, 9> corners{0, 0, 0, 1, 0, 0, 0, height, 0};
    return Bytes(std::as_bytes(std::span(corners)));
}

class Rebuild : public Workshop {
protected:
    Rebuild() {
        manifest("a.base", R"("exclude": ["raw"],)");
        put("a.base:m.gltf", gltf_naming("own.png"));
        put("a.base:raw/m.bin", triangle_buffer(1));
        put("a.base:own.png", png({1, 1, 1, 255}));
        put("a.base:t.png", png({2, 2, 2, 255}));
        put("a.base:sound.wav", noise(100, 1));
        put("a.base:a.dh-avatar", R"({ "model": "m.gltf" })");
        manifest("a.top", R"("dependencies": { "a.base": "*" },)");
        put("a.top:a.dh-avatar", R"({ "inherits": "a.base:a.dh-avatar" })");
        put("a.top:t.dh-tex", R"({ "source": "a.base:t.png@r" })");
        settle();
        build_cleanly();
    }
};

TEST_F(Rebuild, AnUnchangedOrMerelyTouchedPalletIsUpToDateAndRepeatsItsWarnings) {
    put("a.base:m.dh-mat", R"({ "tnit": 1 })");
    settle();
    build();
    const auto stamp = stamp_of(outcome("a.base").path);
    for (const bool touch : {false, true}) {
        if (touch) put("a.base:t.png", png({2, 2, 2, 255}));
        build();
        EXPECT_EQ(outcome("a.base").state, BuildState::up_to_date);
        EXPECT_EQ(said("unknownKey").column, 3);
        EXPECT_EQ(stamp_of(outcome("a.base").path), stamp);
    }
}

TEST_F(Rebuild, AChangeInADependencyRebuildsWhatDependsOnIt) {
    const double before = folded("a.top:a.dh-avatar")["measuredEyeHeight"].number();
    put("a.base:raw/m.bin", triangle_buffer(2));
    build_cleanly({.ids = {"a.top"}});
    EXPECT_EQ(outcome("a.top").state, BuildState::built);
    EXPECT_NEAR(folded("a.top:a.dh-avatar")["measuredEyeHeight"].number(), 2 * before, 1e-3);
}

TEST_F(Rebuild, AnyRunOfEditsGivesWhatACleanBuildGives) {
    std::mt19937 random(5);
    const std::vector<std::function<void(std::uint8_t)>> edits{
        [&](std::uint8_t n) { put("a.base:t.png", png({n, 2, 2, 255})); },
        [&](std::uint8_t n) { put("a.base:own.png", png({n, 1, 1, 255})); },
        [&](std::uint8_t) { fs::remove(source("a.base:own.png")); },
        [&](std::uint8_t n) { put("a.base:raw/m.bin", triangle_buffer(static_cast<float>(n + 1))); },
        [&](std::uint8_t n) { put("a.base:sound.wav", noise(100, n)); },
        [&](std::uint8_t n) { put("a.base:t.png.dh-tex-settings", fmt::format(R"({{ "maxSize": {} }})", n + 1)); },
        [&](std::uint8_t) { fs::remove(source("a.base:t.png.dh-tex-settings")); },
        [&](std::uint8_t n) { put("a.base:m.gltf.dh-model", fmt::format(R"({{ "scale": {} }})", n + 1)); },
        [&](std::uint8_t n) {
            put("a.top:m.dh-mat", fmt::format(R"({{ "{}": "t.dh-tex" }})", n == 0 ? "normal" : "baseColor"));
        },
        [&](std::uint8_t) { fs::resize_file(workspace.output_path("a.base"), 50); },
    };
    for (int round = 0; round < 60; ++round) {
        edits[random() % edits.size()](static_cast<std::uint8_t>(random() % 3));
        settle();
        ASSERT_TRUE(build());
        pallet::Workspace fresh{folder / std::to_string(round), {.source_directory = workspace.sources()}};
        const compiler::BuildReport kept = report;
        std::swap(workspace, fresh);
        ASSERT_TRUE(build());
        std::swap(workspace, fresh);
        for (std::size_t i = 0; i < 2; ++i)
            ASSERT_EQ(file_text(kept.pallets[i].path), file_text(report.pallets[i].path)) << round;
    }
}

TEST_F(Rebuild, AnEditThatKeepsSizeAndTimeIsStillSeen) {
    const fs::path file = source("a.base:sound.wav");
    const auto time = fs::last_write_time(file);
    must(must(File::open_writable(file)).write_at(0, noise(100, 2)));
    fs::last_write_time(file, time);
    settle();
    build_cleanly();
    EXPECT_EQ(bytes("a.base:sound.wav"), noise(100, 2));
}

TEST_F(Rebuild, ADamagedCacheIsOnlySlower) {
    const Hash fingerprint = outcome("a.top").fingerprint;
    for (const auto& item : fs::recursive_directory_iterator(workspace.cache())) {
        if (item.is_regular_file() && item.file_size() > 0)
            must(must(File::open_writable(item)).write_at(item.file_size() - 1, bytes_of("?")));
    }
    build_cleanly();
    EXPECT_EQ(outcome("a.top").fingerprint, fingerprint);
}

TEST_F(Rebuild, AFailedBuildLeavesTheLastPalletAndFailsItsDependents) {
    const std::string before = file_text(outcome("a.base").path);
    put("a.base:a.dh-avatar", "{");
    EXPECT_FALSE(build());
    EXPECT_EQ(codes(), "badJson dependencyFailed");
    EXPECT_EQ(file_text(workspace.output_path("a.base")), before);
}

TEST_F(Rebuild, BuildingOnePalletOpensNothingOutsideItsClosure) {
    manifest("a.other");
    const int watcher = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    ASSERT_GE(inotify_add_watch(watcher, source("a.other:").c_str(), IN_OPEN), 0);
    std::array<char, 4096> events{};
    build_cleanly({.ids = {"a.top"}, .clean = true});
    EXPECT_LT(read(watcher, events.data(), events.size()), 0);
    build_cleanly();
    EXPECT_GT(read(watcher, events.data(), events.size()), 0);
    close(watcher);
}

TEST_F(Rebuild, ACheckWritesNothing) {
    fs::remove_all(workspace.pallets());
    fs::remove_all(folder / ".dh");
    build_cleanly({.check_only = true});
    EXPECT_EQ(list_folder(folder.path()), std::vector{workspace.sources()});
}

TEST(KeyReference, TheDocsPageIsWhatTheDescriptionsGive) {
    EXPECT_EQ(file_text(source_root() / "docs/formats.md"), compiler::key_reference())
        << "run: dh reference > docs/formats.md";
}

TEST_F(Rebuild, CopiesOfAModelEachFollowTheirOwnFiles) {
    manifest("a.copies");
    for (const char* copy : {"a", "b"}) {
        put(fmt::format("a.copies:{}/m.gltf", copy), gltf_naming("own.png"));
        put(fmt::format("a.copies:{}/raw/m.bin", copy), triangle_buffer(1));
        put(fmt::format("a.copies:{}/own.png", copy), png({1, 1, 1, 255}));
    }
    for (const char* copy : {"a", "b"}) {
        const std::string buffer = fmt::format("a.copies:{}/raw/m.bin", copy);
        const std::string model = fmt::format("a.copies:{}/m.glb", copy);
        put(buffer, triangle_buffer(1));
        build_cleanly();
        const Bytes before = bytes(model);
        put(buffer, triangle_buffer(2));
        build_cleanly();
        EXPECT_NE(text_of(bytes(model)), text_of(before)) << copy;
        EXPECT_FALSE(packed(buffer));
        put(buffer, triangle_buffer(1));
        fs::remove_all(workspace.cache());
    }
}

TEST_F(Rebuild, AMissingTextureIsFoundOnceItIsPutInAnExcludedFolder) {
    put("a.base:m.gltf", gltf_naming("late.png"));
    settle();
    build();
    EXPECT_EQ(codes(), "missingTexture");
    put("a.base:raw/deep/late.png", png({3, 3, 3, 255}));
    build_cleanly();
}

TEST_F(Rebuild, ABackupOrANoteDoesNotCookAModelAgain) {
    const std::size_t cooked = list_folder(workspace.cache() / "models").size();
    put("a.base:a.dh-avatar~", "{}");
    put("a.base:notes.txt", "a note");
    build_cleanly();
    EXPECT_EQ(list_folder(workspace.cache() / "models").size(), cooked);
}

TEST_F(Rebuild, ASidecarThatAModelsOwnImageIgnoresIsToldOf) {
    put("a.base:own.png.dh-tex-settings", R"({ "maxSize": 2 })");
    build();
    EXPECT_EQ(codes(), "unusedChange");
    put("a.base:m.dh-mat", R"({ "baseColor": "own.png" })");
    build_cleanly();
}

TEST_F(Rebuild, WhatOnlyARemovedNodeWoreIsNotPacked) {
    const std::string picture(text_of(png({1, 1, 1, 255})));
    EXPECT_TRUE(text_of(bytes("a.base:m.glb")).contains(picture));
    put("a.base:m.gltf.dh-model",
        Json::object({{"remove", Json::array({object("a.base:a.dh-avatar").nodes.back().name})}}).compact());
    ASSERT_TRUE(build());
    EXPECT_FALSE(text_of(bytes("a.base:m.glb")).contains(picture));
    EXPECT_FALSE(packed("a.base:m.glb.0.color.dh-mips"));
}

}  // namespace
}  // namespace dh::test
