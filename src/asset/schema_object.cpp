#include "asset/bones.h"
#include "asset/schema_parts.h"

namespace dh::asset::schema {
namespace {

namespace types = pallet::types;
using namespace types;

TypePtr component(std::string_view name, std::string_view help, std::vector<Field> fields) {
    fields.insert(fields.begin(),
                  {
                      {.key = "$type", .type = choice({name}), .help = "The kind of component.", .required = true},
                      {"id", text(), "Tells apart two of a kind on one node."},
                      {"enabled", boolean(), "Off, it does nothing."},
                      {"remove", boolean(), "Drops the inherited component of this kind and ID."},
                  });
    return record(name, help, std::move(fields));
}

TypePtr shape_weights() {
    return types::map(number(-10, 10));
}

TypePtr eyes() {
    const TypePtr seconds = number(0, 60);
    const TypePtr degrees = number(0, 180);
    const TypePtr look = record("eyes.look", "How an avatar looks around.",
                                {
                                    {"enabled", boolean(), "Whether it does."},
                                    {"confidence", unit(), "From shy to confident."},
                                    {"activity", unit(), "From calm to excited."},
                                });
    const TypePtr blink =
        record("eyes.blink", "How an avatar blinks. Times are in seconds.",
               {
                   {"enabled", boolean(), "Whether it does."},
                   {"rate", number(0, 240), "Blinks a minute at rest."},
                   {"speakingMultiplier", number(0, 10), "Scales the rate during speech."},
                   {"focusMultiplier", number(0, 10), "Scales the rate when fully focused."},
                   {"minInterval", seconds, "The least time from one blink to the next."},
                   {"doubleChance", unit(), "How often a blink comes as a pair."},
                   {"doubleGap", seconds, "The pause within a pair."},
                   {"closeTime", seconds, "How long the lids take to shut."},
                   {"holdTime", seconds, "How long they stay shut."},
                   {"openTime", seconds, "How long they take to open."},
                   {"depthMin", unit(), "The least that a blink closes."},
                   {"gazeShiftThreshold", degrees, "The smallest glance that may bring a blink."},
                   {"gazeShiftRange", degrees, "How much larger a glance brings the full chance."},
                   {"gazeShiftMaxChance", unit(), "That full chance."},
                   {"gazeShiftLargeAngle", degrees, "What counts as a large glance."},
                   {"gazeShiftLargeBonus", unit(), "The chance added for a large glance."},
                   {"suppressOnFaceAcquire", boolean(), "Whether blinks wait while the eyes move to a face."},
                   {"leftRightJitter", seconds, "How long the right lid lags the left."},
               });
    return component("dh.eyes", "An avatar's own eye behavior. It goes in the top-level `components`.",
                     {{"look", look, "Looking around."}, {"blink", blink, "Blinking."}});
}

std::vector<Field> with_spring_values(std::vector<Field> fields) {
    fields.insert(fields.end(), {
                                    {"stiffness", number(0, 1000), "How hard it returns to rest."},
                                    {"drag", unit(), "How quickly it slows."},
                                    {"gravity", vector(3, 1000), "The pull on it, in the world's frame."},
                                    {"radius", number(0, 1000), "Its thickness against colliders."},
                                });
    return fields;
}

TypePtr components() {
    const TypePtr joint =
        record("spring joint", "One joint of a chain, with its own values.",
               with_spring_values({{.key = "path", .type = text(), .help = "The node.", .required = true}}));
    static const TypePtr type = list(tagged({
        component("dh.renderer", "How the meshes at and below a node are drawn.",
                  {
                      {"materials", types::map(reference(Target::material)), "Materials, by slot."},
                      {"shapes", shape_weights(), "Weights, by shape."},
                  }),
        eyes(),
        component(
            "dh.springBone", "Makes a node and all below it swing, on the VRMC_springBone model.",
            with_spring_values({
                {"colliders", list(text()), "The collider groups that it bumps into."},
                {"center", text(), "A node whose motion does not swing it."},
                {"joints", list(joint), "One chain, root first, in place of all below. The last only marks the tip."},
            })),
        component("dh.springCollider", "A sphere or capsule that springs bump into.",
                  {
                      {"group", one_or_many(text()), "The groups that it is in."},
                      {"offset", vector(3), "Its center, in the node's frame."},
                      {"radius", number(0, 1000), "Its radius."},
                      {"tail", vector(3), "The other end, which makes it a capsule."},
                  }),
        component("dh.constraint", "Turns a node after another, on the VRMC_node_constraint model.",
                  {
                      {"kind", choice({"roll", "aim", "rotation"}), "What is followed."},
                      {"from", text(), "The node to follow."},
                      {"axis", choice({"x", "y", "z", "-x", "-y", "-z"}), "The axis to roll about or aim with."},
                      {"weight", unit(), "How fully."},
                  }),
        component(
            "dh.armatureLink", "Joins an added garment's bones to the wearer's.",
            {
                {"bones", types::map(text()), "The wearer's node for a garment's bone, where the match is wrong."},
                {"roles", types::map(text()), "The garment's node for each standard bone. The build writes it."},
            }),
    }));
    return type;
}

TypePtr child() {
    return record("child", "A change to one node, or an object added as a new one.",
                  {
                      {.key = "path",
                       .type = text(),
                       .help = "The node: its path, an unambiguous tail of that, or a standard bone. With `source`, "
                               "the new node's name.",
                       .required = true},
                      {"source", reference(Target::object_or_model), "What to add."},
                      {"parent", text(), "The node to hang it from."},
                      {"position", vector(3), "In the parent's frame."},
                      {"rotation", angles(), "Degrees about Z, then X, then Y."},
                      {"scale", scale(), "In the parent's frame."},
                      {"enabled", boolean(), "Whether it and all below it are drawn."},
                      {"remove", boolean(), "Drops it and all below it."},
                      {"components", components(), "Merged with inherited ones by `$type` and `id`."},
                  });
}

TypePtr toggle() {
    return record("toggle", "Something that the wearer can switch.",
                  {
                      {"default", boolean(), "Whether it starts on."},
                      {"show", list(text()), "Nodes drawn only while it is on."},
                      {"hide", list(text()), "Nodes drawn only while it is off."},
                      {"shapes", types::map(shape_weights()), "Weights while it is on, by node and shape."},
                  });
}

TypePtr expression() {
    std::vector<Field> changes{{"offset", vector(2), "Of the texture coordinates."},
                               {"scale", vector(2), "Of the texture coordinates."}};
    for (const char* key : {"tint", "emissiveColor", "shadeColor", "matcapColor", "rimColor", "outlineColor"}) {
        changes.push_back({key, color(), "As in a material."});
    }
    const TypePtr material =
        record("material change", "A material's values at an expression's full strength.", changes);
    return record("expression", "A face that the wearer can make.",
                  {
                      {"shapes", types::map(shape_weights()), "Weights, by node and shape."},
                      {"materials", types::map(material), "Changes, by slot."},
                      {"binary", boolean(), "Whether it is only ever fully on or off."},
                      {"blockBlink", boolean(), "Whether it stops blinking."},
                      {"blockLook", boolean(), "Whether it stops the eyes from moving."},
                      {"blockMouth", boolean(), "Whether it stops visemes."},
                  });
}

std::vector<Field> object_fields() {
    return {
        {"model", reference(Target::model), "A `.glb`, `.gltf`, `.vrm` or `.fbx`.", "baseMesh"},
        {"rig", reference(Target::rig), "Left out of an avatar, the build maps the bones itself."},
        {"components", components(), "On the whole object."},
        {"children", list(child()), "Merged with inherited ones by `path`."},
        {"toggles", types::map(toggle()), "By name."},
        {"expressions", types::map(expression()), "By name."},
        {"license", license(), "Who may wear and pass it on."},
        {"properties", types::map(anything()), "Free-form values for games."},
        {"measuredPlacements", types::map(vector(16, 1e30)), "The build writes it, to place stand-ins."},
    };
}

TypePtr four_ways(std::string_view name, std::string_view help, const TypePtr& value) {
    return record(name, help,
                  {{"up", value, "Looking up."},
                   {"down", value, "Looking down."},
                   {"left", value, "Looking to the avatar's left."},
                   {"right", value, "Looking to the avatar's right."}});
}

}  // namespace

TypePtr license() {
    return record("license", "Who may do what. The strictest among all that is inherited or added wins.",
                  {
                      {"name", text(), "Such as `CC0-1.0`."},
                      {"url", text(), "Where its text is."},
                      {"authors", list(text()), "Who made the work."},
                      {"wear", choice({"everyone", "author"}), "Who may wear it. Default `everyone`."},
                      {"redistribute", boolean(), "Whether those who receive it may export or extract it."},
                      {"terms", types::map(anything()), "Any further terms, such as a VRM's."},
                  });
}

std::vector<Field> rig_fields() {
    std::vector<Field> bones;
    const TypePtr node = text();
    for (std::size_t bone = 0; bone < bone_count; ++bone) bones.push_back({bone_name(static_cast<Bone>(bone)), node});
    const TypePtr shapes = one_or_many(text());
    const TypePtr each_eye = record("eye turns", "A turn for each eye.",
                                    {{"leftEye", angles(), "Degrees."}, {"rightEye", angles(), "Degrees."}});
    return {
        {"bones", record("bones", "The node for each standard bone.", bones), "The humanoid map."},
        {"customBones", types::map(text()), "Nodes by names of your own."},
        {"viewPosition", vector(3), "Between the eyes, in the asset's frame."},
        {"visemes", types::map(shapes), "Shapes, by mouth sound."},
        {"eyelids",
         record("eyelids", "The shapes that move the lids.",
                {{"blink", shapes, "One shape, or left and right."},
                 {"lookUp", shapes, "The lids as the eyes look up."},
                 {"lookDown", shapes, "The lids as the eyes look down."}}),
         "Lid shapes."},
        {"eyeRotationLimits",
         four_ways("eye limits", "Euler degrees in Unity's frame, away from the rest pose in the head's space.",
                   either(angles(), each_eye)),
         "How far the eye bones turn."},
        {"eyeShapes", four_ways("eye shapes", "The shapes that move the eyes.", shapes), "For eyes with no bones."},
    };
}

const Type& rig() {
    static const TypePtr type =
        definition("dh.rig", "Which nodes and shapes are a body and a face.", Target::rig, rig_fields());
    return *type;
}

const Type& object() {
    static const TypePtr type =
        definition("dh.object", "A thing to place or to add to an avatar.", Target::object, object_fields());
    return *type;
}

const Type& avatar() {
    static const TypePtr type = [] {
        std::vector<Field> fields = object_fields();
        const TypePtr height = number(1e-6, 1e6);
        fields.insert(fields.end(),
                      {
                          {"eyeHeight", height, "Replaces the measured one."},
                          {"measuredEyeHeight", height, "The build writes it."},
                          {"detectedRig", record("detected rig", "The keys of a `.dh-rig`.", rig_fields()),
                           "The build writes it where there is no `rig`."},
                      });
        return definition("dh.avatar", "An object that a player can wear.", Target::object, std::move(fields));
    }();
    return *type;
}

}  // namespace dh::asset::schema
