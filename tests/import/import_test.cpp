#include <gmock/gmock.h>

#include "asset/texture.h"
#include "cook/image.h"
#include "import/models.h"

namespace dh::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// A humanoid whose one material has a texture.
cook::Scene textured(std::uint8_t gray, const std::string& image_name = "skin") {
    cook::Scene scene = skeleton();
    add_body(scene);
    scene.images.push_back({image_name, flat_png(gray)});
    scene.slots[0].material.set("baseColor", "#0");
    return scene;
}

std::string png_text(std::uint8_t gray) {
    return std::string(text_of(flat_png(gray)));
}

/// A one-triangle `.gltf` whose material "Coat" names an outside image.
std::string gltf_naming(std::string_view uri) {
    return R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}],
        "materials": [{"name": "Coat", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}], "images": [{"uri": )" +
           Json(uri).compact() + "}]}";
}

TEST(Import, WritesAnEditablePalletAndPrintsItsBarcodeLast) {
    const Desk desk;
    const Outcome outcome = run_dh(desk.places.path(), {"import", desk.put_model("My Nova.glb", textured(10))});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, testing::EndsWith("local.avatars.my-nova:My Nova.dh-avatar\n"));
    const fs::path folder = desk.source("my-nova");
    for (const char* file : {"pallet.dh", "rigs/humanoid.dh-rig", "../../../dh-config.jsonc"})
        EXPECT_TRUE(path_exists(folder / file)) << file;
    EXPECT_EQ(file_text(folder / "textures/skin.png"), png_text(10));
    EXPECT_EQ(parsed(file_text(folder / "materials/Skin.dh-mat"))["baseColor"].text(), "/textures/skin.png");
    EXPECT_THAT(file_text(folder / "models/My Nova.glb"), Not(HasSubstr("PNG")));
    EXPECT_EQ(parsed(file_text(folder / "My Nova.dh-avatar"))["license"].compact(),
              R"({"wear":"author","redistribute":false})");
    EXPECT_THAT(outcome.err, HasSubstr("noLicense"));
}

TEST(Import, AgainReplacesOnlyWhatIsUneditedAndNamesTheRest) {
    const Desk desk;
    ASSERT_EQ(desk.import(desk.put_model("nova.glb", textured(10))).status, 0);
    const fs::path material = desk.source("nova") / "materials/Skin.dh-mat";
    const std::string edited = "// mine\n" + file_text(material);
    put_file(material, edited);
    ASSERT_EQ(run_dh(desk.places.path(), {"clean"}).status, 0);

    for (const std::uint8_t gray : {20, 30}) {
        const Outcome again = desk.import(desk.put_model("nova.glb", textured(gray)));
        EXPECT_EQ(again.status, 0);
        EXPECT_THAT(message_of(again, "keptEdit"), HasSubstr("materials/Skin.dh-mat"));
        EXPECT_EQ(file_text(material), edited);
        EXPECT_EQ(file_text(desk.source("nova") / "textures/skin.png"), png_text(gray));
    }
}

TEST(Import, AgainRemovesWhatTheModelNoLongerHas) {
    const Desk desk;
    ASSERT_EQ(desk.import(desk.put_model("nova.glb", textured(10, "old"))).status, 0);
    put_file(desk.source("nova") / "textures/mine.png", flat_png(1));
    ASSERT_EQ(desk.import(desk.put_model("nova.glb", textured(10, "new"))).status, 0);
    const fs::path textures = desk.source("nova") / "textures";
    EXPECT_THAT(list_folder(textures), testing::ElementsAre(textures / "mine.png", textures / "new.png"));
}

TEST(Import, StemsThatMakeOneIdGetAPalletEach) {
    const Desk desk;
    const auto id_of = [&](const char* name) {
        return desk.import(desk.put_model(name, textured(10))).json()["pallets"][0]["id"].compact();
    };
    for (const auto& [first, second] : {std::pair("さくら.glb", "ひなた.glb"), std::pair("a b.glb", "a-b.glb")}) {
        const std::string first_id = id_of(first);
        const std::string second_id = id_of(second);
        EXPECT_NE(first_id, second_id);
        EXPECT_EQ(id_of(second), second_id);
        EXPECT_EQ(id_of(first), first_id);
    }
}

TEST(Import, AnotherModelOfTheSameNameGetsAPalletOfItsOwnAndEachUpdatesInPlace) {
    const Desk desk;
    ASSERT_EQ(desk.import(desk.put_model("ann/avatar.glb", textured(10))).status, 0);
    EXPECT_THAT(message_of(desk.import(desk.put_model("bo/avatar.glb", textured(20))), "idTaken"),
                HasSubstr("avatar-2"));
    ASSERT_EQ(desk.import(desk.put_model("bo/avatar.glb", textured(21))).status, 0);
    EXPECT_EQ(file_text(desk.source("avatar") / "textures/skin.png"), png_text(10));
    EXPECT_EQ(file_text(desk.source("avatar-2") / "textures/skin.png"), png_text(21));

    EXPECT_EQ(message_of(desk.import(desk.put_model("moved/avatar.glb", textured(10))), "idTaken"), "");
    const Outcome told = desk.import(desk.put_model("new/avatar.glb", textured(11)), {"--id", "local.avatars.avatar"});
    EXPECT_THAT(message_of(told, "replacedImport"), HasSubstr("another file"));
    EXPECT_EQ(file_text(desk.source("avatar") / "textures/skin.png"), png_text(11));
    EXPECT_THAT(file_text(desk.source("avatar") / ".dh-import"), Not(HasSubstr(desk.downloads.path().string())));
}

TEST(Import, AnotherAuthorsVrmReplacesOneOnlyWhenItsIdAndNameAreBothGiven) {
    const Desk desk;
    const auto put_vrm = [&](const char* author, std::uint8_t gray) {
        return desk.put_model("avatar.vrm", textured(gray),
                              parsed(fmt::format(R"({{"VRMC_vrm": {{"meta": {{"authors": ["{}"]}}}}}})", author)));
    };
    ASSERT_EQ(desk.import(put_vrm("Ann", 10)).status, 0);
    const fs::path other = put_vrm("Bo", 20);
    EXPECT_NE(message_of(desk.import(other), "idTaken"), "");
    EXPECT_NE(message_of(desk.import(other, {"--id", "local.avatars.avatar"}), "nameTaken"), "");
    EXPECT_EQ(file_text(desk.source("avatar") / "textures/skin.png"), png_text(10));
    EXPECT_EQ(desk.import(other, {"--id", "local.avatars.avatar", "--name", "avatar"}).status, 0);
    EXPECT_EQ(file_text(desk.source("avatar") / "textures/skin.png"), png_text(20));
}

TEST(Import, ManySkinsOnOneSkeletonLoadAndShareItsBones) {
    const Desk desk;
    cook::Scene scene = skeleton();
    const std::size_t bones = scene.nodes.size();
    add_body(scene);
    for (std::uint32_t skin = 1; skin < 300; ++skin) {
        scene.skins.push_back(scene.skins[0]);
        scene.nodes.push_back({.name = fmt::format("Layer{}", skin), .mesh = 0, .skin = skin});
    }
    const Json cost = desk.import_and_inspect(desk.put_model("nova.glb", scene))["cost"];
    EXPECT_EQ(cost["bones"].integer(), bones);
    EXPECT_EQ(cost["triangles"].integer(), 300 * bones);
}

TEST(Import, TwoModelsShareOnePalletWithoutTakingEachOthersFiles) {
    const Desk desk;
    const std::vector<std::string> options{"--id", "local.avatars.both"};
    ASSERT_EQ(desk.import(desk.put_model("one.glb", textured(10)), options).status, 0);
    ASSERT_EQ(desk.import(desk.put_model("two.glb", textured(20)), options).status, 0);
    EXPECT_EQ(file_text(desk.source("both") / "textures/skin.png"), png_text(10));
    EXPECT_EQ(file_text(desk.source("both") / "textures/skin-2.png"), png_text(20));
}

TEST(Import, ARefusalLeavesNothingBehind) {
    const Desk desk;
    put_file(desk.downloads / "broken.glb", "glTF but no more");
    put_file(desk.downloads / "avatar.zip", "PK");
    const fs::path good = desk.put_model("good.glb", textured(10));
    EXPECT_EQ(desk.import(desk.downloads / "broken.glb").status, 1);
    EXPECT_EQ(desk.import(desk.downloads / "absent.glb").status, 1);
    EXPECT_NE(message_of(desk.import(desk.downloads / "avatar.zip"), "unknownModelFormat"), "");
    EXPECT_NE(message_of(desk.import(desk.put_model("bones.glb", skeleton())), "noMesh"), "");
    EXPECT_NE(message_of(desk.import(good, {"--name", "../up"}), "badName"), "");
    EXPECT_NE(message_of(desk.import(good, {"--id", "core"}), "reservedId"), "");
    EXPECT_EQ(desk.import(good, {"--id", "../up.x"}).status, 1);
    EXPECT_NE(message_of(desk.import(good, {"--textures", desk.downloads / "absent"}), "missingFolder"), "");
    EXPECT_FALSE(path_exists(desk.places / "workspace"));
}

TEST(Import, ImageNamesBecomeSafeDistinctFileNames) {
    const Desk desk;
    cook::Scene scene = textured(0, "../../皮肤.png");
    std::uint8_t gray = 0;
    for (const auto& [channel, name] : {std::pair("normal", "a:b@r"), {"emissive", "A?B#R"}, {"occlusion", "NUL"}}) {
        scene.slots[0].material.set(channel, fmt::format("#{}", scene.images.size()));
        scene.images.push_back({name, flat_png(++gray)});
    }
    ASSERT_EQ(desk.import(desk.put_model("nova.glb", scene)).status, 0);
    std::vector<std::string> names;
    for (const fs::path& file : list_folder(desk.source("nova") / "textures"))
        names.push_back(lower_ascii(file.filename().string()));
    EXPECT_THAT(names, testing::UnorderedElementsAre("皮肤.png", "a_b_r.png", "a_b_r-2.png", "_nul.png"));
}

TEST(Import, FindsATextureByNameInTheModelsFoldersAndNowhereElse) {
    const Desk desk;
    const fs::path model = desk.downloads / "shop/coat.gltf";
    put_file(model, gltf_naming("../elsewhere/外套 Cloth.tga"));
    put_file(desk.downloads / "elsewhere/外套 Cloth.tga", flat_png(1));
    fs::create_symlink(desk.downloads / "elsewhere/外套 Cloth.tga", desk.downloads / "shop/外套 Cloth.tga");

    const Outcome missing = desk.import(model);
    EXPECT_EQ(missing.status, 0);
    EXPECT_THAT(missing.out, HasSubstr("--textures"));
    EXPECT_THAT(message_of(missing, "missingTexture"), testing::AllOf(HasSubstr("Coat"), HasSubstr("外套 Cloth.tga"),
                                                                      HasSubstr(model.parent_path().string())));
    EXPECT_FALSE(path_exists(desk.source("coat") / "textures"));

    EXPECT_EQ(desk.import(model, {"--textures", desk.downloads / "elsewhere"}).status, 0);
    EXPECT_EQ(file_text(desk.source("coat") / "textures/外套 Cloth.png"), png_text(1));

    put_file(desk.downloads / "shop/Maps/4K/外套 CLOTH.PNG", flat_png(2));
    EXPECT_EQ(desk.import(model).status, 0);
    EXPECT_EQ(file_text(desk.source("coat") / "textures/外套 Cloth.png"), png_text(2));
}

TEST(Import, AnUnreadableTextureLeavesTheAvatarWearable) {
    const Desk desk;
    put_file(desk.downloads / "coat.gltf", gltf_naming("cloth.png"));
    std::string flipped = png_text(1);
    flipped[45] ^= 1;
    cook::Image noise(64, 64);
    for (std::size_t index = 0; index < noise.bytes.size(); ++index) noise.bytes[index] = std::byte(index * index / 7);
    std::string holed(text_of(cook::encode_jpeg(noise)));
    holed.erase(holed.size() / 2, holed.size() / 4);
    cook::Image wide(asset::max_texture_side + 1, 1);
    std::ranges::fill(wide.pixels(), cook::Pixel{});
    for (const std::string& content : {std::string("not an image"), png_text(1).substr(0, 45), flipped, holed,
                                       std::string(text_of(cook::encode_png(wide)))}) {
        put_file(desk.downloads / "cloth.png", content);
        const Outcome outcome = desk.import(desk.downloads / "coat.gltf");
        EXPECT_EQ(outcome.status, 0) << outcome.out;
        EXPECT_THAT(message_of(outcome, "notImported"), HasSubstr("cloth"));
    }
}

TEST(Import, OnlyAnAvatarIsTurnedAndPutOnTheFloorWithItsHatOn) {
    const Desk desk;
    cook::Scene scene = skeleton();
    scene.nodes[0].local = {.position = {3, 0.25F, 0}, .rotation = from_euler_degrees({0, 90, 0})};
    add_body(scene);
    scene.meshes.push_back(
        {.name = "Hat",
         .primitives = {{.slot = 0, .positions = {{0, 0, 0}, {0, 0.3F, 0}, {0, 0, 0.5F}}, .indices = {0, 1, 2}}}});
    scene.nodes[add_node(scene, "Hat", node_named(scene, "Head"), {0, 0.1F, 0})].mesh = 1;
    const fs::path model = desk.put_model("nova.glb", scene);

    const Json avatar = desk.import_and_inspect(model)["bounds"];
    EXPECT_NEAR(avatar["min"][1].number(), 0, 1e-3);
    EXPECT_LT(glm::distance(to_vec3(avatar["max"]), Vec3(0.7F, 2, 0.5F)), 0.01F) << avatar.compact();
    const Json object = desk.import_and_inspect(model, {"--as", "object"})["bounds"];
    EXPECT_LT(glm::distance(to_vec3(object["max"]), Vec3(3.5F, 1.25F, 0.7F)), 0.01F) << object.compact();
}

TEST(Import, AnExportersUnitScaleLeavesTheJoints) {
    const Desk desk;
    cook::Scene scene = skeleton();
    for (asset::ModelNode& node : std::span(scene.nodes).subspan(1)) node.local.position *= 100;
    scene.nodes[0].local.scale = Vec3(0.01F);
    add_body(scene);
    EXPECT_NEAR(desk.import_and_inspect(desk.put_model("nova.glb", scene))["bounds"]["max"][1].number(), 1.62, 1e-3);
    Diagnostics warnings;
    const cook::Scene written =
        must(cook::read_gltf(must(read_file(desk.source("nova") / "models/nova.glb")), {}, warnings)).scene;
    EXPECT_NEAR(glm::length(cook::rest_pose(written)[node_named(written, "Head")][0]), 1, 1e-5);
}

TEST(Import, AnAvatarSavedInMidStrideRestsInItsBindPose) {
    const Desk desk;
    cook::Scene scene = skeleton();
    add_body(scene);
    scene.nodes[node_named(scene, "UpperLeg.L")].local.rotation = from_euler_degrees({-50, 0, 0});
    EXPECT_NEAR(desk.import_and_inspect(desk.put_model("nova.glb", scene))["bounds"]["max"][2].number(), 0.12, 1e-3);
}

TEST(Import, RigifysLooseLimbsAreHungFromItsSpine) {
    const Desk desk;
    cook::Scene scene =
        skeleton({"DEF-spine,DEF-spine.001,DEF-spine.002,DEF-spine.003,DEF-spine.004,DEF-spine.005",
                  "DEF-shoulder%,DEF-upper_arm%,DEF-forearm%,DEF-hand%", "DEF-thigh%,DEF-shin%,DEF-foot%,DEF-toe%"});
    const std::vector<Mat4> pose = cook::rest_pose(scene);
    for (const std::string name : {"DEF-shoulder", "DEF-upper_arm", "DEF-thigh"}) {
        for (const std::uint32_t node : {node_named(scene, name + ".L"), node_named(scene, name + ".R")}) {
            scene.nodes[node].parent = cook::none;
            scene.nodes[node].local = Transform::from_matrix(pose[node]);
        }
    }
    add_node(scene, "DEF-nose", cook::none, {0, 1.55F, 0.1F});
    add_node(scene, "head", cook::none, {0, 1.6F, 0});
    add_body(scene);
    const Json found = desk.import_and_inspect(desk.put_model("nova.glb", scene));
    EXPECT_EQ(found["humanoid"]["Hips"].text(), "DEF-spine");
    EXPECT_EQ(found["humanoid"]["UpperChest"].text(), "DEF-spine.003");
    EXPECT_EQ(found["humanoid"]["Head"].text(), "DEF-spine.005");
    EXPECT_EQ(found["humanoid"]["LeftShoulder"].text(), "DEF-shoulder.L");
    EXPECT_LT(glm::distance(to_vec3(found["bounds"]["max"]), Vec3(0.72F, 1.62F, 0.12F)), 1e-3F);
}

TEST(Import, ChainsNamedLikeHairAndSkirtsGetSprings) {
    const Desk desk;
    cook::Scene scene = skeleton();
    const std::uint32_t hair = add_node(scene, "HairRoot", node_named(scene, "Head"), {0, 0.1F, 0});
    for (const auto& [name, parent] :
         {std::pair("Hair_L", hair), {"Hair_R", hair}, {"Skirt", 0U}, {"Earring", hair - 1}, {"Detail", 0U}}) {
        add_node(scene, fmt::format("{}2", name), add_node(scene, name, parent, {0, 0, -0.1F}), {0, -0.01F, 0});
    }
    add_body(scene);
    const Json definition = desk.import_and_inspect(desk.put_model("nova.glb", scene))["definition"];
    std::vector<std::string_view> roots;
    for (const Json& child : definition["children"].items()) {
        if (child["components"][0]["$type"].text() == "dh.springBone") roots.push_back(child["path"].text());
    }
    EXPECT_THAT(roots, testing::UnorderedElementsAre("Hair_L", "Hair_R", "Skirt"));
}

TEST(Import, AGlbThatStatesItsSpringsGetsThoseAndNoGuesses) {
    const Desk desk;
    cook::Scene scene = skeleton();
    const std::uint32_t cord = add_node(scene, "Cord", 0, {0, 0, -0.1F});
    add_node(scene, "Tail2", add_node(scene, "Tail1", cord, {0, 0, -0.1F}), {0, 0, -0.1F});
    add_body(scene);
    const Json springs = parsed(fmt::format(
        R"({{"VRMC_springBone": {{"springs": [{{"joints": [{{"node": {}}}, {{"node": {}}}]}}]}}}})", cord, cord + 1));
    const Json children = desk.import_and_inspect(desk.put_model("nova.glb", scene, springs))["definition"]["children"];
    ASSERT_EQ(children.items().size(), 1);
    EXPECT_EQ(children[0]["path"].text(), "Cord");
}

TEST(Import, AJpegIsKeptAsItIsUnlessItsExifWouldTurnIt) {
    const Desk desk;
    put_file(desk.downloads / "coat.gltf", gltf_naming("cloth.jpg"));
    cook::Image image(16, 8);
    std::ranges::fill(image.pixels(), cook::Pixel{200, 0, 0, 255});
    std::string jpeg(text_of(cook::encode_jpeg(image)));
    put_file(desk.downloads / "cloth.jpg", jpeg);
    ASSERT_EQ(desk.import(desk.downloads / "coat.gltf").status, 0);
    EXPECT_EQ(file_text(desk.source("coat") / "textures/cloth.jpg"), jpeg);

    using namespace std::string_view_literals;
    constexpr auto quarter_turn =
        "\xFF\xE1\0\x22"
        "Exif\0\0II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0\6\0\0\0\0\0\0\0"sv;
    put_file(desk.downloads / "cloth.jpg", jpeg.insert(2, quarter_turn));
    ASSERT_EQ(desk.import(desk.downloads / "coat.gltf").status, 0);
    EXPECT_EQ(must(cook::decode_image(must(read_file(desk.source("coat") / "textures/cloth.png")))).width, 16);
}

TEST(Import, AMapGetsASpawnPointOnItsFloor) {
    const Desk desk;
    const cook::Scene scene{.nodes = {{.name = "Floor", .mesh = 0}},
                            .meshes = {{.primitives = {{.slot = 0,
                                                        .positions = {{0, -2, 0}, {0, -2, 9}, {9, -2, 0}},
                                                        .indices = {0, 1, 2}}}}},
                            .slots = {{"Stone", Json::object()}}};
    const Outcome outcome = desk.import(desk.put_model("yard.glb", scene), {"--as", "map"});
    ASSERT_EQ(outcome.status, 0) << outcome.out;
    EXPECT_EQ(outcome.json()["barcode"].text(), "local.avatars.yard:yard.dh-map");
    EXPECT_EQ(parsed(file_text(desk.source("yard") / "yard.dh-map"))["entities"][0]["position"].compact(), "[3,-2,3]");
}

}  // namespace
}  // namespace dh::test
