// VRMC_vrm: the humanoid, the meta, expressions and gaze.

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "base/text.h"
#include "compiler/export/exported.h"

namespace dh::compiler::exporting {
namespace {

using asset::Bone;
using asset::Gaze;

constexpr std::string_view vrm_license_url = "https://vrm.dev/licenses/1.0/";
/// What VRM loaders assume where a file gives no range.
constexpr float usual_eye_degrees = 10;

bool is_one_of(std::string_view word, std::string_view words) {
    return std::ranges::count(split(words, ' '), word) > 0;
}

/// VRM 1.0 counts the thumb from its metacarpal.
std::string vrm_bone_name(Bone bone) {
    std::string name(asset::bone_name(bone));
    name[0] = lower_ascii(name)[0];
    const std::size_t thumb = name.find("Thumb");
    if (thumb == std::string::npos || name.ends_with("Distal")) return name;
    return name.substr(0, thumb) + (name.ends_with("Proximal") ? "ThumbMetacarpal" : "ThumbProximal");
}

Json humanoid_json(const Exported& exported) {
    Json bones = Json::object();
    for (std::size_t bone = 0; bone < asset::bone_count; ++bone) {
        if (exported.bones[bone] == none) continue;
        bones.set(vrm_bone_name(Bone(bone)), Json::object({{"node", exported.written[exported.bones[bone]]}}));
    }
    return Json::object({{"humanBones", std::move(bones)}});
}

/// The terms of VRM's that grant something, with their values from the strictest.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> permissions{{
    {"allowExcessivelyViolentUsage", "false true"},
    {"allowExcessivelySexualUsage", "false true"},
    {"allowPoliticalOrReligiousUsage", "false true"},
    {"allowAntisocialOrHateUsage", "false true"},
    {"commercialUsage", R"("personalNonProfit" "personalProfit" "corporation")"},
    {"creditNotation", R"("required" "unnecessary")"},
    {"modification", R"("prohibited" "allowModification" "allowModificationRedistribution")"},
}};

/// How much a term grants, from 0; nothing unless it is a permission with a value that VRM allows.
std::optional<std::size_t> leniency_of(std::string_view key, const Json& value) {
    const auto permission = std::ranges::find_if(permissions, [&](const auto& each) { return each.first == key; });
    if (permission == permissions.end()) return {};
    const std::vector<std::string_view> values = split(permission->second, ' ');
    const auto found = std::ranges::find(values, value.compact());
    return found == values.end() ? std::nullopt : std::optional<std::size_t>(found - values.begin());
}

/// Whether a free-form term is one of VRM's, with a value that VRM allows.
bool is_vrm_term(const JsonMember& term) {
    if (is_one_of(term.key, "version copyrightInformation contactInformation thirdPartyLicenses otherLicenseUrl")) {
        return term.value.is_string();
    }
    if (term.key == "references")
        return !term.value.items().empty() && std::ranges::all_of(term.value.items(), &Json::is_string);
    return leniency_of(term.key, term.value).has_value();
}

/// Grants no more than something that the object inherits or wears does, and names that thing's license in `others`.
void honor_license_of_part(const Json& part, const asset::License& whole, Json& meta,
                           std::vector<std::string>& others) {
    for (const JsonMember& term : part["terms"].members()) {
        const std::optional<std::size_t> granted = leniency_of(term.key, term.value);
        if (granted && granted < leniency_of(term.key, meta[term.key])) meta.set(term.key, term.value);
    }
    std::vector<std::string> pieces{std::string(part["name"].text()), std::string(part["url"].text())};
    std::erase_if(pieces,
                  [&](const std::string& piece) { return piece.empty() || piece == whole.name || piece == whole.url; });
    const std::string line = joined(pieces, " ");
    if (!line.empty() && std::ranges::count(others, line) == 0) others.push_back(line);
}

Json meta_json(const Exported& exported) {
    const asset::Object& object = exported.object;
    const asset::License& license = object.license;
    std::vector<std::string> authors = license.authors;
    if (const pallet::Pallet* pallet = exported.content.closure().find(object.barcode.pallet);
        pallet && authors.empty()) {
        authors.push_back(pallet->header().manifest.author);
    }
    std::erase(authors, "");
    if (authors.empty()) authors.emplace_back("Unknown");

    const bool licensed_apart = license.terms["avatarPermission"].text() == "onlySeparatelyLicensedPerson";
    const char* wearers = !license.author_only ? "everyone"
                          : licensed_apart     ? "onlySeparatelyLicensedPerson"
                                               : "onlyAuthor";
    Json meta = Json::object({{"name", object.name.empty() ? object.barcode.text() : object.name},
                              {"authors", Json::array_of(authors)},
                              {"licenseUrl", vrm_license_url},
                              {"avatarPermission", wearers},
                              {"allowRedistribution", license.redistribute()}});
    if (exported.thumbnail != none) meta.set("thumbnailImage", exported.thumbnail);

    // The license's address must be VRM's own, so any other license is named beside it, with the terms that VRM lacks.
    std::vector<std::string> other;
    if (!license.url.starts_with("https://vrm.dev/licenses/")) {
        if (!license.url.empty()) meta.set("otherLicenseUrl", license.url);
        if (!license.name.empty()) other.push_back(license.name);
    }
    for (const JsonMember& term : license.terms.members()) {
        if (is_vrm_term(term)) {
            meta.set(term.key, term.value);
        } else if (term.key != "avatarPermission") {
            other.push_back(fmt::format("{}: {}", term.key, term.value.text(term.value.compact())));
        }
    }
    for (const Json& part : license.stated) honor_license_of_part(part, license, meta, other);
    if (!other.empty()) {
        if (meta["thirdPartyLicenses"].is_string()) other.emplace_back(meta["thirdPartyLicenses"].text());
        meta.set("thirdPartyLicenses", joined(other, "\n"));
    }
    if (!license.redistribute() && meta["modification"].text() == "allowModificationRedistribution") {
        meta.set("modification", "allowModification");
    }
    return meta;
}

void add_material_binds(const asset::MaterialChange& change, std::uint32_t slot, const asset::Material& material,
                        Json& json) {
    constexpr std::array types{"color", "emissionColor", "shadeColor", "matcapColor", "rimColor", "outlineColor"};
    for (std::size_t color = 0; color < types.size(); ++color) {
        if (!change.colors[color]) continue;
        json.edit("materialColorBinds")
            .push(Json::object(
                {{"material", slot}, {"type", types[color]}, {"targetValue", to_json(*change.colors[color])}}));
    }
    if (!change.offset && !change.scale) return;
    const asset::TextureBinding& stored = material.binding(asset::Channel::base_color);
    json.edit("textureTransformBinds")
        .push(Json::object({{"material", slot},
                            {"offset", to_json(change.offset.value_or(stored.offset))},
                            {"scale", to_json(change.scale.value_or(stored.scale))}}));
}

Json expression_json(const Exported& exported, const asset::Expression& expression) {
    Json json = Json::object({{"isBinary", expression.binary},
                              {"overrideBlink", expression.block_blink ? "block" : "none"},
                              {"overrideLookAt", expression.block_look ? "block" : "none"},
                              {"overrideMouth", expression.block_mouth ? "block" : "none"}});
    for (const auto& [shape, weight] : expression.shapes) {
        const asset::Drawable& drawable = exported.object.drawables[shape.drawable];
        if (!drawable.visible) continue;
        if (weight < 0 || weight > 1) {
            exported.warnings.push_back(warning("notExported", R"("{}" sets "{}" to {}, and VRM allows only 0 to 1)",
                                                expression.name, drawable.mesh->shapes[shape.shape].name, weight));
        }
        json.edit("morphTargetBinds")
            .push(Json::object({{"node", exported.written[drawable.node]},
                                {"index", shape.shape},
                                {"weight", std::clamp(weight, 0.0F, 1.0F)}}));
    }
    for (const asset::MaterialChange& change : expression.materials) {
        const std::uint32_t slot = exported.slot_of[change.material];
        if (slot != none) add_material_binds(change, slot, exported.object.materials[change.material], json);
    }
    return json;
}

/// The object's own, then those that its rig implies, since VRM drives blinks, speech and gaze through expressions.
std::vector<asset::Expression> all_expressions(const asset::Object& object) {
    std::vector<asset::Expression> expressions = object.expressions;
    const auto imply = [&](std::string_view name, std::span<const asset::ShapeSet> sets) {
        asset::Expression expression{.name = std::string(name)};
        for (const asset::ShapeSet& set : sets) {
            for (const asset::ShapeRef& shape : set) expression.shapes.push_back({shape, 1});
        }
        const bool stated = std::ranges::count(expressions, name, &asset::Expression::name) > 0;
        if (!stated && !expression.shapes.empty()) expressions.push_back(std::move(expression));
    };
    const asset::Rig& rig = object.rig;
    imply("blink", rig.blink);
    if (rig.blink.size() == 2) {
        imply("blinkLeft", std::span(rig.blink).first(1));
        imply("blinkRight", std::span(rig.blink).last(1));
    }
    for (const asset::Viseme& viseme : rig.visemes) imply(viseme.name, {&viseme.shapes, 1});
    constexpr std::array looks{"lookUp", "lookDown", "lookLeft", "lookRight"};
    for (std::size_t gaze = 0; gaze < looks.size(); ++gaze) imply(looks[gaze], {&rig.eye_shapes[gaze], 1});
    return expressions;
}

Json expressions_json(const Exported& exported) {
    constexpr std::string_view presets =
        "happy angry sad relaxed surprised aa ih ou ee oh blink blinkLeft blinkRight lookUp lookDown lookLeft "
        "lookRight neutral";
    Json json = Json::object();
    for (const asset::Expression& expression : all_expressions(exported.object)) {
        json.edit(is_one_of(expression.name, presets) ? "preset" : "custom")
            .set(expression.name, expression_json(exported, expression));
    }
    return json;
}

Json look_at_json(const Exported& exported) {
    const asset::Rig& rig = exported.object.rig;
    const bool by_shape = std::ranges::any_of(rig.eye_shapes, [](const asset::ShapeSet& set) { return !set.empty(); });
    // By the left eye, for which leftward is outward.
    const auto range = [&](Gaze gaze) {
        const auto& limit = rig.eye_limits[std::size_t(gaze)];
        const Vec3 ahead(0, 0, 1);
        const float degrees =
            limit ? glm::degrees(std::acos(std::clamp(glm::dot((*limit)[0] * ahead, ahead), -1.0F, 1.0F)))
                  : usual_eye_degrees;
        return Json::object({{"inputMaxValue", 90}, {"outputScale", by_shape ? 1 : std::round(degrees * 100) / 100}});
    };
    return Json::object({{"type", by_shape ? "expression" : "bone"},
                         {"offsetFromHeadBone", to_json(exported.eye_offset)},
                         {"rangeMapHorizontalInner", range(Gaze::right)},
                         {"rangeMapHorizontalOuter", range(Gaze::left)},
                         {"rangeMapVerticalDown", range(Gaze::down)},
                         {"rangeMapVerticalUp", range(Gaze::up)}});
}

}  // namespace

void write_vrm(const Exported& exported, Json& gltf) {
    Json& vrm = add_extension(gltf, gltf, "VRMC_vrm");
    vrm.set("meta", meta_json(exported));
    vrm.set("humanoid", humanoid_json(exported));
    vrm.set("expressions", expressions_json(exported));
    vrm.set("lookAt", look_at_json(exported));
}

}  // namespace dh::compiler::exporting
