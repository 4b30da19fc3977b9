// The samples as a user meets them: built by `dh`, then loaded as the engine loads them.

#include <gmock/gmock.h>

#include <algorithm>

#include "asset/cost.h"
#include "asset/load.h"
#include "cook/gltf.h"
#include "cook/image.h"
#include "pallet/workspace.h"
#include "samples/samples.h"
#include "support/process.h"

namespace dh::samples {
namespace {

using asset::Bone;
using test::must;
using testing::Contains;
using testing::IsEmpty;
using testing::IsSupersetOf;

class Samples : public testing::Test {
protected:
    Json dh(std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), test::program("dh"));
        arguments.insert(arguments.end(), {"--json", "--workspace", root, "--home", folder / "home"});
        const test::Outcome outcome = test::run(arguments);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        Json report = outcome.json();
        for (const Json& diagnostic : report["diagnostics"].items()) {
            EXPECT_EQ(diagnostic["severity"].text(), "note") << diagnostic.compact();
        }
        return report;
    }

    /// Builds a copy of the committed workspace.
    void build(const std::vector<std::string>& arguments = {"build"}) {
        fs::create_directories(root);
        for (const char* name : {"dh-config.jsonc", "Source"}) {
            fs::copy(committed / name, root / name, fs::copy_options::recursive);
        }
        dh(arguments);
    }

    asset::Object load(const std::string& id, const std::string& stem) {
        Diagnostics problems;
        closure = must(workspace.open_closure(id, nullptr, problems));
        asset::Object object = must(asset::load_object(asset::Content(closure), {id, stem + ".dh-avatar"}, problems));
        for (const Diagnostic& problem : problems) ADD_FAILURE() << describe(problem);
        return object;
    }

    asset::Object load_sample(const std::string& name) { return load("dev.example.avatars." + name, name); }

    asset::Object import_vrm(ByteView vrm) {
        test::put_file(folder / "made.vrm", vrm);
        dh({"import", folder / "made.vrm"});
        return load("local.avatars.made", "made");
    }

    test::TempFolder folder;
    fs::path committed = test::source_root() / "samples";
    fs::path root = folder / "workspace";
    pallet::Workspace workspace{root};
    pallet::Closure closure;
};

Vec3 place_of(const asset::Object& object, Bone bone) {
    return asset::rest_pose(object).at(object.bone(bone))[3];
}

void expect_humanoid_in_t_pose(const asset::Object& object, float height) {
    for (std::size_t index = 0; index < asset::bone_count; ++index) {
        const auto bone = Bone(index);
        if (bone == Bone::root || bone == Bone::jaw) continue;
        ASSERT_NE(object.bone(bone), asset::none) << asset::bone_name(bone);
    }
    const Bounds bounds = asset::measure_bounds(object);
    EXPECT_NEAR(bounds.min.y, 0, 0.001);
    EXPECT_NEAR(bounds.max.y, height, 0.01);
    EXPECT_NEAR(object.eye_height, place_of(object, Bone::left_eye).y, 0.001);
    EXPECT_NEAR(place_of(object, Bone::left_hand).y, place_of(object, Bone::left_upper_arm).y, 0.001);
    EXPECT_GT(place_of(object, Bone::left_hand).x, 0);
    EXPECT_GT(place_of(object, Bone::left_toes).z, place_of(object, Bone::left_foot).z);
}

/// A spring that starts inside a collider would jump on its first step.
void expect_springs_at_rest(const asset::Object& object) {
    const std::vector<Mat4> pose = asset::rest_pose(object);
    EXPECT_THAT(object.springs, testing::Not(IsEmpty()));
    for (const asset::SpringChain& chain : object.springs) {
        EXPECT_THAT(chain.colliders, testing::Not(IsEmpty()));
        for (const asset::SpringJoint& joint : chain.joints) {
            for (const std::uint32_t index : chain.colliders) {
                const asset::SpringCollider& collider = object.colliders[index];
                const float gap = glm::distance(pose[joint.node] * Vec4(joint.tail, 1),
                                                pose[collider.node] * Vec4(collider.offset, 1));
                EXPECT_GT(gap, joint.radius + collider.radius) << object.nodes[joint.node].name;
            }
        }
    }
}

void expect_wearable(const asset::Object& object, float height) {
    SCOPED_TRACE(object.barcode.path);
    expect_humanoid_in_t_pose(object, height);
    expect_springs_at_rest(object);
    EXPECT_THAT(asset::shape_names(object), IsSupersetOf({"BlinkLeft", "BlinkRight", "Smile", "MouthOpen"}));
    EXPECT_THAT(object.rig.blink, testing::ElementsAre(testing::SizeIs(1), testing::SizeIs(1)));
    EXPECT_TRUE(object.rig.eye_limits[0].has_value());
    EXPECT_FALSE(object.license.author_only);
    EXPECT_TRUE(object.license.redistribute());
    for (const asset::Drawable& drawable : object.drawables) {
        for (const std::uint32_t index : drawable.materials) {
            EXPECT_THAT(object.materials[index].bindings,
                        Contains(testing::Field(&asset::TextureBinding::texture, testing::Ne(asset::none))));
        }
    }
}

/// Where the material of the first slot of that name came from, and the material.
std::pair<pallet::Barcode, asset::Material> material_in(const asset::Object& object, const std::string& slot) {
    const auto found = std::ranges::find(object.material_sources, slot, &asset::MaterialSource::slot);
    const asset::Material& material = object.materials.at(std::size_t(found - object.material_sources.begin()));
    return {found->file, material};
}

TEST_F(Samples, TheWorkspaceBuildsWithoutAWarningIntoAvatarsThatAnyoneMayWear) {
    build();
    for (const auto& [name, height] :
         {std::pair("fennel", 1.0F), {"fennel-winter", 1.0F}, {"juniper", 1.6F}, {"otto", 2.2F}}) {
        const asset::Object object = load_sample(name);
        expect_wearable(object, height);
        EXPECT_EQ(object.license.name, "CC0-1.0");
        EXPECT_THAT(closure.members().back()->header().entries,
                    Contains(testing::Field(&pallet::Entry::path, testing::EndsWith(".dh-mapthumb"))));
    }
}

TEST_F(Samples, WinterFennelInheritsAcrossPalletsAndWearsItsProps) {
    build({"build", "dev.example.avatars.fennel-winter"});
    const asset::Object winter = load_sample("fennel-winter");

    const auto [fur_file, fur] = material_in(winter, "Fur");
    EXPECT_EQ(fur_file.pallet, "dev.example.avatars.fennel-winter");
    EXPECT_EQ(fur.toon.outline, asset::OutlineMode::world);
    EXPECT_EQ(material_in(winter, "Clothes").first.pallet, "dev.example.avatars.fennel");

    ASSERT_EQ(winter.toggles.size(), 2);
    const asset::Drawable& hat = winter.drawables[winter.toggles[0].show.at(0)];
    EXPECT_TRUE(hat.visible);
    EXPECT_GT(asset::rest_pose(winter)[hat.node][3].y, winter.eye_height);
    const asset::Drawable& scarf = winter.drawables[winter.toggles[1].show.at(0)];
    EXPECT_THAT(scarf.skin.joints, IsSupersetOf({winter.bone(Bone::upper_chest), winter.bone(Bone::neck)}));

    EXPECT_NE(material_in(winter, "Brass").second.binding(asset::Channel::metallic_roughness).texture, asset::none);
    const cook::Image packed = must(cook::decode_image(must(closure.read({"dev.example.props", "scarf/brass.png"}))));
    EXPECT_THAT(packed.pixels()[0], testing::ElementsAre(0, 77, 153, 255));
}

TEST_F(Samples, ThePlatformOverrideTakesTheOutlineOffWinterFur) {
    build({"build", "dev.example.avatars.fennel-winter", "--platform", "vrchat"});
    workspace.config.pallets_directory = "Pallets/com.vrchat.vrchat";
    const asset::Material fur = material_in(load_sample("fennel-winter"), "Fur").second;
    EXPECT_EQ(fur.toon.outline, asset::OutlineMode::off);
    EXPECT_EQ(fur.shading, asset::Shading::toon);
}

/// Compares content and not bytes, which may change with the version of a math or compression library.
void expect_same_content(const fs::path& fresh, const fs::path& kept) {
    SCOPED_TRACE(kept.string());
    const std::array files{must(read_file(fresh)), must(read_file(kept))};
    if (fresh.extension() == ".png") {
        const auto close = [](std::byte one, std::byte other) { return std::abs(int(one) - int(other)) < 64; };
        EXPECT_TRUE(std::ranges::equal(must(cook::decode_image(files[0])).bytes,
                                       must(cook::decode_image(files[1])).bytes, close));
    } else if (fresh.extension() == ".glb") {
        const auto points = [](ByteView bytes) {
            Diagnostics warnings;
            return cook::pose_triangles(must(cook::read_gltf(bytes, {}, warnings)).scene).positions;
        };
        const auto close = [](Vec3 one, Vec3 other) { return glm::distance(one, other) < 1e-4F; };
        EXPECT_TRUE(std::ranges::equal(points(files[0]), points(files[1]), close));
    } else {
        EXPECT_EQ(text_of(files[0]), text_of(files[1]));
    }
}

TEST_F(Samples, TheCommittedFilesAreWhatTheGeneratorMakes) {
    must(write_workspace(root));
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root / "Source")) {
        if (entry.is_regular_file()) expect_same_content(entry, committed / fs::relative(entry, root));
    }
}

TEST_F(Samples, ACharactersVrmImportsAsTheSameAvatar) {
    const asset::Object imported = import_vrm(character_vrm(Character::juniper));
    const asset::Cost cost = asset::measure_cost(imported, closure);
    expect_wearable(imported, 1.6F);

    fs::remove_all(root);
    build({"build", "dev.example.avatars.juniper"});
    const asset::Object sample = load_sample("juniper");
    EXPECT_EQ(cost.triangles, asset::measure_cost(sample, closure).triangles);
    EXPECT_EQ(cost.spring_joints, asset::measure_cost(sample, closure).spring_joints);
    EXPECT_EQ(material_in(imported, "Hair").second.toon.outline_width,
              material_in(sample, "Hair").second.toon.outline_width);
}

TEST_F(Samples, TheFixtureIsAWholeAvatarThatOnlyItsSeedChanges) {
    const asset::Object object = import_vrm(fixture_vrm());
    expect_wearable(object, 1.5F);
    EXPECT_NEAR(object.eye_height, 1.3, 0.001);
    EXPECT_TRUE(fixture_vrm(7) == fixture_vrm(7));
    EXPECT_FALSE(fixture_vrm(7) == fixture_vrm(8));
}

TEST_F(Samples, TheHeavyAvatarHasItsStatedLoad) {
    const asset::Object object = import_vrm(heavy_vrm());
    const asset::Cost cost = asset::measure_cost(object, closure);
    EXPECT_EQ(cost.triangles, 150'000);
    EXPECT_EQ(cost.spring_joints, 200);
    EXPECT_EQ(cost.materials, 8);
    EXPECT_EQ(asset::shape_names(object).size(), 100);
    ASSERT_EQ(object.textures.size(), 8);
    for (const auto& texture : object.textures) {
        EXPECT_EQ(texture->levels[0].width, 2048);
        EXPECT_EQ(texture->levels[0].height, 2048);
    }
    EXPECT_GT(cost.stored_bytes, 64 * mib) << "the textures should not compress well";
}

}  // namespace
}  // namespace dh::samples
