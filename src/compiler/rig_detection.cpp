#include "compiler/rig_detection.h"

#include "base/text.h"
#include "compiler/import/skeleton.h"

namespace dh::compiler {
namespace {

/// Degrees. Stylized eyes leave their sockets well before a real eye's limit.
constexpr float default_eye_yaw = 15;
constexpr float default_eye_pitch = 10;

struct Viseme {
    std::string_view name;
    /// What follows "vrc.v_", "viseme_", "Fcl_MTH_" and the like.
    std::string_view sounds;
    /// Names that need no such prefix.
    std::string_view others;
};

constexpr std::array<Viseme, 15> visemes{{
    {"aa", "aa a", "aa a ah あ aeaah jawopen"},
    {"ih", "ih i", "ih i い tdih"},
    {"ou", "ou u", "ou u う uwuh mouthpucker"},
    {"ee", "ee e", "ee e え axeh"},
    {"oh", "oh o", "oh o お aoah mouthfunnel"},
    {"sil", "sil", "sil"},
    {"pp", "pp", "pp"},
    {"ff", "ff", "ff"},
    {"th", "th", "th"},
    {"dd", "dd", "dd"},
    {"kk", "kk", "kk"},
    {"ch", "ch", "ch"},
    {"ss", "ss", "ss"},
    {"nn", "nn", "nn"},
    {"rr", "rr", "rr"},
}};

Json both(const Json& left, const Json& right) {
    return left.is_null() || right.is_null() ? Json() : Json::array({left, right});
}

class ShapeNames {
public:
    explicit ShapeNames(std::span<const std::string> names) : names_(names), words_(names.begin(), names.end()) {}

    /// The shape that fits the earliest of the space-separated aliases, or null.
    [[nodiscard]] Json find(std::string_view aliases, Side side = Side::center) const {
        for (const std::string_view alias : split(aliases, ' ')) {
            // A bare "a" or "oh" ends too many other names.
            const NameMatch least = alias.size() > 3 ? NameMatch::ending : NameMatch::whole;
            for (const NameMatch wanted : {NameMatch::whole, least}) {
                for (std::size_t shape = 0; shape < names_.size(); ++shape) {
                    if (words_[shape].side == side && words_[shape].match(alias) == wanted) return names_[shape];
                }
            }
        }
        return {};
    }

    /// One shape for the left eye and one for the right, or null.
    [[nodiscard]] Json find_pair(std::string_view left_aliases, std::string_view right_aliases) const {
        return both(find(left_aliases, Side::left), find(right_aliases, Side::right));
    }

    [[nodiscard]] Json find_for_both_eyes(std::string_view aliases) const {
        const Json pair = find_pair(aliases, aliases);
        return pair.is_null() ? find(aliases) : pair;
    }

    [[nodiscard]] Json find_viseme(const Viseme& viseme) const {
        std::string aliases;
        for (const std::string_view prefix : {"vrcv", "viseme", "aavi", "fclmth", "mth", "lip", "mouth", "v"}) {
            for (const std::string_view sound : split(viseme.sounds, ' '))
                aliases += fmt::format("{}{} ", prefix, sound);
        }
        return find(aliases.append(viseme.others));
    }

private:
    std::span<const std::string> names_;
    std::vector<NameWords> words_;
};

void set_if_found(Json& rig, std::string_view group, std::string_view key, Json shapes) {
    if (!shapes.is_null()) rig.edit(group).set(key, std::move(shapes));
}

Json find_blink(const ShapeNames& shapes) {
    const Json blink =
        shapes.find_for_both_eyes("eyeblink vrcblink blink eyeclose eyeclosed eyesclosed eyesclose まばたき");
    // Autodesk's Character Generator runs the side into the word.
    return blink.is_null() ? both(shapes.find("leyecloseh"), shapes.find("reyecloseh")) : blink;
}

void add_gaze(Json& rig, const ShapeNames& shapes, bool has_eye_bones) {
    const Json up = shapes.find_for_both_eyes("eyelookup lookup lookingup eyeslookup eyesup");
    const Json down = shapes.find_for_both_eyes("eyelookdown lookdown lookingdown eyeslookdown eyesdown");
    if (has_eye_bones) {
        // In Unity's frame a positive X turns down and a positive Y turns right.
        rig.set("eyeRotationLimits", Json::object({{"up", to_json(Vec3(-default_eye_pitch, 0, 0))},
                                                   {"down", to_json(Vec3(default_eye_pitch, 0, 0))},
                                                   {"left", to_json(Vec3(0, -default_eye_yaw, 0))},
                                                   {"right", to_json(Vec3(0, default_eye_yaw, 0))}}));
        set_if_found(rig, "eyelids", "lookUp", up);
        set_if_found(rig, "eyelids", "lookDown", down);
        return;
    }
    const Json left = shapes.find_pair("eyelookout", "eyelookin");
    const Json right = shapes.find_pair("eyelookin", "eyelookout");
    set_if_found(rig, "eyeShapes", "up", up);
    set_if_found(rig, "eyeShapes", "down", down);
    set_if_found(rig, "eyeShapes", "left", left.is_null() ? shapes.find("look eyesturn", Side::left) : left);
    set_if_found(rig, "eyeShapes", "right", right.is_null() ? shapes.find("look eyesturn", Side::right) : right);
}

}  // namespace

Json describe_rig(std::span<const asset::ModelNode> nodes, const asset::BoneMap& bones,
                  std::span<const std::string> shape_names) {
    Json rig = Json::object({{"bones", Json::object()}});
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        if (bones[bone] != none)
            rig.edit("bones").set(asset::bone_name(Bone(bone)), short_node_name(nodes, bones[bone]));
    }
    const ShapeNames shapes(shape_names);
    set_if_found(rig, "eyelids", "blink", find_blink(shapes));
    add_gaze(rig, shapes, node_of(bones, Bone::left_eye) != none || node_of(bones, Bone::right_eye) != none);
    for (const Viseme& viseme : visemes) set_if_found(rig, "visemes", viseme.name, shapes.find_viseme(viseme));
    return rig;
}

Json detect_rig(std::span<const asset::ModelNode> nodes, std::span<const asset::Skin> skins,
                std::span<const std::string> shape_names, Diagnostics& notes) {
    return describe_rig(nodes, detect_bones(nodes, skins, notes), shape_names);
}

}  // namespace dh::compiler
