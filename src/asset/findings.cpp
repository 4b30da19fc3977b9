#include "asset/findings.h"

#include <algorithm>

#include "base/text.h"

namespace dh::asset {
namespace {

/// Eye heights, in meters, outside which a model's unit is more likely wrong than meant.
constexpr float lowest_usual_eyes = 0.2F;
constexpr float highest_usual_eyes = 5;
constexpr std::uint32_t largest_usual_texture = 2048;

std::string texture_name(const TextureUse& use) {
    std::string name = use.file.text();
    if (use.embedded >= 0) name += fmt::format("#{}", use.embedded);
    if (use.channel != 0) name += {'@', use.channel};
    return name;
}

void find_in_rig(const Object& object, Diagnostics& findings) {
    const std::vector<std::string> unmapped = unmapped_essential_bones(object.bones);
    if (!unmapped.empty()) {
        findings.push_back(warning("unmappedBones", "the rig does not map {}", joined(unmapped, ", "))
                               .with_remedy("name their nodes under \"bones\" in the avatar's .dh-rig; without hips "
                                            "and two whole legs it is worn as it stands"));
    }
    if (object.rig.blink.empty()) {
        findings.push_back(
            warning("noBlink", "the avatar cannot blink")
                .with_remedy(R"(name a shape that closes the eyes as "eyelids": { "blink": ... } in its .dh-rig)"));
    }
    const auto is_empty = [](const ShapeSet& shapes) { return shapes.empty(); };
    if (object.bone(Bone::left_eye) == none && object.bone(Bone::right_eye) == none &&
        std::ranges::all_of(object.rig.eye_shapes, is_empty)) {
        findings.push_back(note("noGaze", "the avatar's eyes cannot move")
                               .with_remedy("map LeftEye and RightEye, or give \"eyeShapes\", in its .dh-rig"));
    }
}

void find_in_height(const Object& object, const Bounds& bounds, Diagnostics& findings) {
    if (object.eye_height < lowest_usual_eyes || object.eye_height > highest_usual_eyes) {
        findings.push_back(
            warning("oddHeight", "the eyes are {:.3g} m up; most avatars' are between {} and {} m", object.eye_height,
                    lowest_usual_eyes, highest_usual_eyes)
                .with_remedy("if the model is not in meters, set \"scale\" in a .dh-model file beside it"));
    } else if (!bounds.empty() &&
               (object.eye_height > 1.1F * bounds.max.y || object.eye_height < 0.25F * bounds.max.y)) {
        findings.push_back(warning("oddHeight", "the eyes are {:.3g} m up on a body that reaches {:.3g} m",
                                   object.eye_height, bounds.max.y)
                               .with_remedy(R"(correct "eyeHeight" in the avatar, or "viewPosition" in its .dh-rig)"));
    }
}

void find_in_textures(const Object& object, Diagnostics& findings) {
    for (std::size_t index = 0; index < object.textures.size(); ++index) {
        if (!object.textures[index]) continue;
        const TextureLevel& top = object.textures[index]->levels.front();
        if (std::max(top.width, top.height) <= largest_usual_texture) continue;
        const TextureUse& use = object.texture_uses[index];
        const std::string remedy =
            use.embedded >= 0
                ? "shrink it in the model, or `dh import` the model to get its textures as files"
                : fmt::format(R"(put {{ "maxSize": {} }} in {}.dh-tex-settings)", largest_usual_texture, use.file.path);
        findings.push_back(warning("oversizedTexture", "{} is {} by {} and takes {} on the GPU", texture_name(use),
                                   top.width, top.height, size_text(object.textures[index]->gpu_bytes()))
                               .with_remedy(remedy));
    }
}

void keep_largest(std::vector<Contributor>& contributors, std::size_t count) {
    std::ranges::sort(contributors, [](const Contributor& a, const Contributor& b) {
        return a.amount != b.amount ? a.amount > b.amount : a.name < b.name;
    });
    contributors.resize(std::min(count, contributors.size()));
}

}  // namespace

Diagnostics list_findings(const Object& object, const Cost& cost, const Bounds& bounds) {
    Diagnostics findings;
    if (bounds.empty()) {
        findings.push_back(warning("nothingToDraw", "it has no visible mesh")
                               .with_remedy(R"(give it a "model", or check what is disabled or removed)"));
    }
    if (object.is_avatar()) {
        find_in_rig(object, findings);
        find_in_height(object, bounds, findings);
    }
    find_in_textures(object, findings);
    if (cost.stored_bytes > default_upload_limit) {
        findings.push_back(warning("overUploadCap", "its pallets total {}, and a server takes {} by default",
                                   size_text(cost.stored_bytes), size_text(default_upload_limit))
                               .with_remedy("shrink its textures, or move what it does not use to another pallet"));
    }
    return findings;
}

Contributors largest_contributors(const Object& object, const pallet::Closure& closure, std::size_t count) {
    Contributors largest;
    for (const Drawable& drawable : object.drawables) {
        largest.triangles.push_back({object.nodes[drawable.node].name, drawable.mesh->triangle_count()});
    }
    for (std::size_t index = 0; index < object.textures.size(); ++index) {
        if (!object.textures[index]) continue;
        largest.texture_bytes.push_back(
            {texture_name(object.texture_uses[index]), object.textures[index]->gpu_bytes()});
    }
    for (const pallet::Barcode& barcode : object.entries) {
        const pallet::Entry* entry = closure.find_entry(barcode);
        if (entry != nullptr && barcode.pallet != pallet::core_id) {
            largest.download_bytes.push_back({barcode.text(), entry->stored_size});
        }
    }
    for (auto* list : {&largest.triangles, &largest.texture_bytes, &largest.download_bytes}) keep_largest(*list, count);
    return largest;
}

}  // namespace dh::asset
