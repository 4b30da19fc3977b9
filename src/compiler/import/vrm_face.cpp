#include <algorithm>

#include "base/text.h"
#include "compiler/import/vrm.h"

namespace dh::compiler {
namespace {

using Renames = std::initializer_list<std::pair<std::string_view, std::string_view>>;

/// Empty if `name` is not listed.
std::string_view renamed(std::string_view name, Renames renames) {
    const auto found = std::ranges::find(renames, name, &Renames::value_type::first);
    return found == renames.end() ? std::string_view() : found->second;
}

std::string_view preset_name(const Json& group) {
    const std::string_view preset = renamed(lower_ascii(group["presetName"].text()), {{"a", "aa"},
                                                                                      {"i", "ih"},
                                                                                      {"u", "ou"},
                                                                                      {"e", "ee"},
                                                                                      {"o", "oh"},
                                                                                      {"joy", "happy"},
                                                                                      {"angry", "angry"},
                                                                                      {"sorrow", "sad"},
                                                                                      {"fun", "relaxed"},
                                                                                      {"neutral", "neutral"},
                                                                                      {"blink", "blink"},
                                                                                      {"blink_l", "blinkLeft"},
                                                                                      {"blink_r", "blinkRight"},
                                                                                      {"lookup", "lookUp"},
                                                                                      {"lookdown", "lookDown"},
                                                                                      {"lookleft", "lookLeft"},
                                                                                      {"lookright", "lookRight"}});
    if (!preset.empty()) return preset;
    // Version 0.x has no preset for it, so VRoid writes a custom one.
    return group["name"].text() == "Surprised" ? "surprised" : group["name"].text();
}

Json color_of(Vec4 color, bool linear, bool with_alpha) {
    color = glm::clamp(color, 0.0F, 1.0F);
    for (int channel = 0; linear && channel < 3; ++channel) color[channel] = linear_to_srgb(color[channel]);
    return with_alpha ? to_json(color) : to_json(Vec3(color));
}

/// Gathers one expression.
class ExpressionReader {
public:
    ExpressionReader(Draft& draft, std::string_view name) : draft_(draft), scene_(draft.model.scene), name_(name) {}

    Json read_1(const Json& source) {
        for (const Json& bind : source["morphTargetBinds"].items()) {
            bind_shape(draft_.node_at(bind["node"]), bind["index"], bind["weight"].real(1));
        }
        for (const Json& bind : source["materialColorBinds"].items()) {
            const std::string_view key = renamed(bind["type"].text(), {{"color", "tint"},
                                                                       {"emissionColor", "emissiveColor"},
                                                                       {"shadeColor", "shadeColor"},
                                                                       {"matcapColor", "matcapColor"},
                                                                       {"rimColor", "rimColor"},
                                                                       {"outlineColor", "outlineColor"}});
            bind_material(bind["material"].integer(-1), key,
                          color_of(to_vec4(bind["targetValue"], Vec4(1)), true, key == "tint"));
        }
        for (const Json& bind : source["textureTransformBinds"].items()) {
            bind_material(bind["material"].integer(-1), "offset", to_json(to_vec2(bind["offset"])));
            bind_material(bind["material"].integer(-1), "scale", to_json(to_vec2(bind["scale"], Vec2(1))));
        }
        bool blends = false;
        for (const auto& [ours, theirs] : Renames{
                 {"blockBlink", "overrideBlink"}, {"blockLook", "overrideLookAt"}, {"blockMouth", "overrideMouth"}}) {
            if (source[theirs].text("none") != "none") result_.set(ours, true);
            blends |= source[theirs].text() == "blend";
        }
        // To an expression that is either on or off, blending is blocking.
        if (blends && !source["isBinary"].boolean()) {
            draft_.approximate(fmt::format(R"(the expression "{}")", name_),
                               "it blocks the blink, gaze or mouth that it would fade out");
        }
        return finish(source);
    }

    Json read_0(const Json& group) {
        for (const Json& bind : group["binds"].items()) {
            const auto draws = [&](const asset::ModelNode& node) { return node.mesh == bind["mesh"].integer(-1); };
            if (std::ranges::none_of(scene_.nodes, draws)) leave_out("its mesh is not in the scene");
            for (std::uint32_t node = 0; node < scene_.nodes.size(); ++node) {
                if (draws(scene_.nodes[node])) bind_shape(node, bind["index"], bind["weight"].real(100) / 100);
            }
        }
        for (const Json& bind : group["materialValues"].items()) bind_unity_property(bind);
        return finish(group);
    }

private:
    void leave_out(std::string_view why) {
        draft_.leave_out(fmt::format(R"(a part of the expression "{}")", name_), why);
    }

    void bind_shape(std::uint32_t node, const Json& index, float weight) {
        if (node == none || scene_.nodes[node].mesh == none) return leave_out("its node has no mesh in the scene");
        const std::vector<cook::SceneShape>& shapes = scene_.meshes[scene_.nodes[node].mesh].shapes;
        const auto shape = static_cast<std::size_t>(index.integer(-1));
        if (shape >= shapes.size())
            return leave_out(fmt::format(R"("{}" has no shape {})", draft_.name_of(node), index.compact()));
        if (weight != 0)
            result_.edit("shapes")
                .edit(draft_.name_of(node))
                .set(shapes[shape].name, std::clamp(weight, -10.0F, 10.0F));
    }

    void bind_material(std::size_t slot, std::string_view key, Json value) {
        if (slot >= scene_.slots.size()) return leave_out("the file has no such material");
        if (key.empty()) return leave_out("it changes a material property other than a color or the texture transform");
        result_.edit("materials").edit(scene_.slots[slot].name).set(key, std::move(value));
    }

    void bind_unity_property(const Json& bind) {
        const std::span<const Json> materials = draft_.model.json["materials"].items();
        const auto found = std::ranges::find_if(
            materials, [&](const Json& material) { return material["name"] == bind["materialName"]; });
        const std::size_t slot = found == materials.end() ? none : found - materials.begin();
        const std::string_view property = bind["propertyName"].text();
        Vec4 value = to_vec4(bind["targetValue"], Vec4(1));
        if (!property.starts_with("_MainTex_ST")) {
            const std::string_view key = renamed(property, {{"_Color", "tint"},
                                                            {"_EmissionColor", "emissiveColor"},
                                                            {"_ShadeColor", "shadeColor"},
                                                            {"_RimColor", "rimColor"},
                                                            {"_OutlineColor", "outlineColor"}});
            return bind_material(slot, key, color_of(value, key == "emissiveColor", key == "tint"));
        }
        // Scale, then offset, with V running up. A suffix limits it to one axis.
        if (property.ends_with("_S")) value = {value.x, 1, value.z, 0};
        if (property.ends_with("_T")) value = {1, value.y, 0, value.w};
        bind_material(slot, "offset", to_json(Vec2(value.z, 1 - value.w - value.y)));
        bind_material(slot, "scale", to_json(Vec2(value)));
    }

    /// Null for an expression that does nothing, as most of a file's presets do.
    Json finish(const Json& source) {
        if (!result_.is_null() && source["isBinary"].boolean()) result_.set("binary", true);
        return std::move(result_);
    }

    Draft& draft_;
    const cook::Scene& scene_;
    std::string_view name_;
    Json result_;
};

/// The shapes that any of the expressions move, as a rig lists them; null if there are none.
Json shapes_of(const Json& expressions, std::initializer_list<std::string_view> names) {
    Json list;
    for (const std::string_view name : names) {
        for (const JsonMember& node : expressions[name]["shapes"].members()) {
            for (const JsonMember& shape : node.value.members()) {
                if (std::ranges::count(list.items(), Json(shape.key)) == 0) list.push(shape.key);
            }
        }
    }
    return list.items().size() == 1 ? list[0] : list;
}

void set_shapes(Json& rig, std::string_view group, std::string_view key, Json shapes) {
    if (!shapes.is_null()) rig.edit(group).set(key, std::move(shapes));
}

/// How the eyes follow a target in one direction.
struct GazeRange {
    /// The target's angle at which they stop, and their own angle or shape weight there.
    float input = 0;
    float output = 0;
    bool curved = false;
};

constexpr float usual_gaze_input = 90;

GazeRange gaze_range(const Vrm& vrm, std::string_view direction) {
    const Json& range = vrm.legacy ? vrm.root["firstPerson"][fmt::format("lookAt{}", direction)]
                                   : vrm.root["lookAt"][fmt::format("rangeMap{}", direction)];
    return {.input = range[vrm.legacy ? "xRange" : "inputMaxValue"].real(usual_gaze_input),
            .output = range[vrm.legacy ? "yRange" : "outputScale"].real(10),
            .curved = !range["curve"].items().empty() && range["curve"] != Json::array({0, 0, 0, 1, 1, 1, 1, 0})};
}

void name_gaze_losses(Draft& draft, const Vrm& vrm, bool by_shape) {
    const auto is_unusual = [&](const char* direction) {
        const GazeRange range = gaze_range(vrm, direction);
        return range.curved || range.input != usual_gaze_input || (by_shape && range.output < 1);
    };
    if (std::ranges::none_of(std::array{"HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"},
                             is_unusual))
        return;
    draft.approximate("the gaze", by_shape ? "a rig has no input ranges or curves, and drives each shape from 0 to 1"
                                           : "a rig keeps how far the eyes turn, but no input ranges or curves");
}

Json eye_limits(const Vrm& vrm) {
    const auto degrees = [&](std::string_view direction) {
        return std::clamp(gaze_range(vrm, direction).output, 0.0F, 90.0F);
    };
    const auto sideways = [](float left_eye, float right_eye) {
        const Json left = to_json(Vec3(0, left_eye, 0));
        return left_eye == right_eye ? left
                                     : Json::object({{"leftEye", left}, {"rightEye", to_json(Vec3(0, right_eye, 0))}});
    };
    const float inner = degrees("HorizontalInner");
    const float outer = degrees("HorizontalOuter");
    return Json::object({{"up", to_json(Vec3(-degrees("VerticalUp"), 0, 0))},
                         {"down", to_json(Vec3(degrees("VerticalDown"), 0, 0))},
                         {"left", sideways(-outer, -inner)},
                         {"right", sideways(inner, outer)}});
}

void read_gaze(Draft& draft, const Vrm& vrm, const Json& expressions) {
    const bool by_shape = vrm.legacy ? vrm.root["firstPerson"]["lookAtTypeName"].text() == "BlendShape"
                                     : vrm.root["lookAt"]["type"].text() == "expression";
    if (!by_shape && draft.rig.find("eyeRotationLimits") != nullptr) {
        draft.rig.set("eyeRotationLimits", eye_limits(vrm));
        name_gaze_losses(draft, vrm, false);
        return;
    }
    Json gaze;
    for (const auto& [key, name] :
         Renames{{"up", "lookUp"}, {"down", "lookDown"}, {"left", "lookLeft"}, {"right", "lookRight"}}) {
        if (Json shapes = shapes_of(expressions, {name}); !shapes.is_null()) gaze.set(key, std::move(shapes));
    }
    if (!gaze.is_null()) {
        draft.rig.erase("eyeRotationLimits");
        if (Json* eyelids = draft.rig.find("eyelids")) {
            eyelids->erase("lookUp");
            eyelids->erase("lookDown");
        }
        draft.rig.set("eyeShapes", std::move(gaze));
        name_gaze_losses(draft, vrm, true);
    } else if (by_shape && !expressions["lookLeft"].is_null()) {
        draft.leave_out("the gaze",
                        "it moves a texture, and a rig looks with bones or shapes; its expressions are kept");
    }
}

void read_view_position(Draft& draft, const Vrm& vrm) {
    const Json& first_person = vrm.root["firstPerson"];
    std::uint32_t head = draft.node_at(first_person["firstPersonBone"]);
    if (head == none) head = node_of(draft.bones, Bone::head);
    const Vec3 offset = vrm.vector(
        draft, vrm.legacy ? first_person["firstPersonBoneOffset"] : vrm.root["lookAt"]["offsetFromHeadBone"]);
    // These two are what exporters write when the author set nothing; the build then measures better.
    if (head == none || glm::length(offset) < 1e-4F || glm::distance(offset, Vec3(0, 0.06F, 0)) < 1e-4F) return;
    const Mat4 head_in_scene = cook::rest_pose(draft.model.scene)[head];
    const Vec3 view(head_in_scene * Vec4(offset, 1));
    if (glm::distance(view, Vec3(head_in_scene[3])) < head_in_scene[3].y) {
        draft.rig.set("viewPosition", to_json(view));
    } else {
        draft.leave_out("the first-person offset", "it is nowhere near the head");
    }
}

}  // namespace

Json read_vrm_expressions(Draft& draft, const Vrm& vrm) {
    Json expressions;
    const auto add = [&](std::string_view name, Json expression) {
        if (expression.is_null()) return;
        const std::string_view base = name.empty() ? "expression" : name;
        std::string key(base);
        for (int number = 2; expressions.find(key) != nullptr; ++number) key = fmt::format("{}{}", base, number);
        expressions.set(key, std::move(expression));
    };
    for (const Json& group : vrm.root["blendShapeMaster"]["blendShapeGroups"].items()) {
        add(preset_name(group), ExpressionReader(draft, preset_name(group)).read_0(group));
    }
    for (const char* kind : {"preset", "custom"}) {
        for (const JsonMember& entry : vrm.root["expressions"][kind].members()) {
            add(entry.key, ExpressionReader(draft, entry.key).read_1(entry.value));
        }
    }
    return expressions;
}

void read_vrm_face(Draft& draft, const Vrm& vrm, const Json& expressions) {
    const Json blink = shapes_of(expressions, {"blink"});
    set_shapes(draft.rig, "eyelids", "blink",
               blink.is_null() ? shapes_of(expressions, {"blinkLeft", "blinkRight"}) : blink);
    const auto is_partial = [](const JsonMember& node) {
        return std::ranges::any_of(node.value.members(),
                                   [](const JsonMember& shape) { return shape.value.number() != 1; });
    };
    if (std::ranges::any_of(expressions["blink"]["shapes"].members(), is_partial)) {
        draft.approximate("the blink", "a rig drives each shape from 0 to 1; the expression keeps its own weights");
    }
    if (draft.rig["eyelids"]["blink"].is_null() && !expressions["blink"]["materials"].is_null()) {
        draft.leave_out("the blink", "it changes a material, and a rig blinks with shapes; its expression is kept");
    }
    for (const std::string_view viseme : {"aa", "ih", "ou", "ee", "oh"}) {
        set_shapes(draft.rig, "visemes", viseme, shapes_of(expressions, {viseme}));
    }
    read_gaze(draft, vrm, expressions);
    read_view_position(draft, vrm);

    const auto is_chosen = [](const Json& annotation) {
        const std::string kind = lower_ascii(annotation["type"].text(annotation["firstPersonFlag"].text()));
        return kind.ends_with("persononly");
    };
    if (std::ranges::any_of(vrm.root["firstPerson"]["meshAnnotations"].items(), is_chosen)) {
        draft.leave_out("the choice of meshes for first and third person", "every view draws the same meshes");
    }
}

}  // namespace dh::compiler
