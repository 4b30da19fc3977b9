#include "samples/vrm.h"

#include <algorithm>

#include "asset/bones.h"
#include "base/jobs.h"
#include "cook/gltf.h"
#include "samples/face.h"

namespace dh::samples {
namespace {

/// VRM 1.0 counts a thumb's bones from one nearer the wrist.
std::string vrm_bone_name(std::string name) {
    if (name.ends_with("ThumbProximal")) name.replace(name.find("Proximal"), name.size(), "Metacarpal");
    if (name.ends_with("ThumbIntermediate")) name.replace(name.find("Intermediate"), name.size(), "Proximal");
    name[0] = char(name[0] - 'A' + 'a');
    return name;
}

Json humanoid_of(const Rig& rig) {
    Json bones = Json::object();
    for (const Joint& joint : rig.joints()) {
        if (asset::find_bone(joint.name).value_or(asset::Bone::root) == asset::Bone::root) continue;
        bones.set(vrm_bone_name(joint.name), Json::object({{"node", rig.index(joint.name)}}));
    }
    return Json::object({{"humanBones", bones}});
}

Json meta_of(const Figure& figure) {
    return Json::object({{"name", figure.name},
                         {"version", "1.0.0"},
                         {"authors", Json::array({"DigitalHeaven"})},
                         {"licenseUrl", "https://vrm.dev/licenses/1.0/"},
                         {"otherLicenseUrl", license_url},
                         {"avatarPermission", "everyone"},
                         {"commercialUsage", "corporation"},
                         {"creditNotation", "unnecessary"},
                         {"allowRedistribution", true},
                         {"modification", "allowModificationRedistribution"},
                         {"allowExcessivelyViolentUsage", true},
                         {"allowExcessivelySexualUsage", true},
                         {"allowPoliticalOrReligiousUsage", true},
                         {"allowAntisocialOrHateUsage", true}});
}

Json expressions_of(const cook::Scene& scene) {
    const auto node = std::ranges::find(scene.nodes, face_mesh, &asset::ModelNode::name);
    const auto& shapes = scene.meshes[node->mesh].shapes;
    Json presets = Json::object();
    const auto bind = [&](const char* preset, const char* shape) {
        const auto index = std::ranges::find(shapes, shape, &cook::SceneShape::name) - shapes.begin();
        presets.edit(preset)
            .edit("morphTargetBinds")
            .push(Json::object({{"node", node - scene.nodes.begin()}, {"index", index}, {"weight", 1}}));
    };
    bind("blink", blink_left);
    bind("blink", blink_right);
    bind("blinkLeft", blink_left);
    bind("blinkRight", blink_right);
    bind("happy", smile);
    bind("happy", happy_eyes);
    presets.edit("happy").set("overrideBlink", "block");
    bind("relaxed", smile);
    for (const auto& [viseme, shape] : visemes) bind(viseme, shape);
    return Json::object({{"preset", presets}});
}

Json look_at_of(const Figure& figure) {
    const Vec3 between_eyes = figure.rig.position("LeftEye") * Vec3(0, 1, 1);
    Json look =
        Json::object({{"type", "bone"}, {"offsetFromHeadBone", to_json(between_eyes - figure.rig.position("Head"))}});
    for (const char* range : {"HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"}) {
        look.set(std::string("rangeMap") + range,
                 Json::object({{"inputMaxValue", 90}, {"outputScale", figure.gaze_limit}}));
    }
    return look;
}

Json springs_of(const Rig& rig) {
    Json result = Json::object({{"specVersion", "1.0"}});
    Json group = Json::object({{"name", "body"}});
    for (const Collider& collider : rig.colliders()) {
        const Json sphere = Json::object(
            {{"offset", to_json(collider.center - rig.position(collider.joint))}, {"radius", collider.radius}});
        group.edit("colliders").push(result["colliders"].items().size());
        result.edit("colliders")
            .push(Json::object({{"node", rig.index(collider.joint)}, {"shape", Json::object({{"sphere", sphere}})}}));
    }
    result.edit("colliderGroups").push(group);
    for (const Spring& spring : rig.springs()) {
        Json chain = Json::object({{"name", spring.joints[0]}, {"colliderGroups", Json::array({0})}});
        for (const std::string& joint : spring.joints) {
            chain.edit("joints").push(Json::object({{"node", rig.index(joint)},
                                                    {"hitRadius", spring.radius},
                                                    {"stiffness", spring.stiffness},
                                                    {"dragForce", spring.drag},
                                                    {"gravityPower", spring.gravity},
                                                    {"gravityDir", Json::array({0, -1, 0})}}));
        }
        result.edit("springs").push(chain);
    }
    return result;
}

}  // namespace

Bytes write_vrm(const Figure& figure, Baked baked, Bytes thumbnail) {
    cook::Scene& scene = baked.scene;
    scene.images.resize(figure.finishes.size());
    parallel_for(scene.images.size(), [&](std::size_t index) {
        scene.images[index] = {figure.finishes[index].name, cook::encode_png(baked.textures[index])};
        scene.slots[index].material = material_of(figure.finishes[index], fmt::format("#{}", index));
    });
    Json meta = meta_of(figure);
    if (!thumbnail.empty()) {
        meta.set("thumbnailImage", scene.images.size());
        scene.images.push_back({"Thumbnail", std::move(thumbnail)});
    }
    Result<Bytes> file = cook::write_glb(scene, [&](Json& gltf) {
        const auto extend = [&](const char* name, Json content) {
            gltf.edit("extensionsUsed").push(name);
            gltf.edit("extensions").set(name, std::move(content));
        };
        extend("VRMC_vrm", Json::object({{"specVersion", "1.0"},
                                         {"meta", meta},
                                         {"humanoid", humanoid_of(figure.rig)},
                                         {"lookAt", look_at_of(figure)},
                                         {"expressions", expressions_of(scene)}}));
        extend("VRMC_springBone", springs_of(figure.rig));
    });
    DH_ASSERT(file.has_value());
    return *std::move(file);
}

}  // namespace dh::samples
