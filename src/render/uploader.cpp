#include "render/uploader.h"

#include <epoxy/gl.h>

#include <algorithm>

#include "render/blocks.h"

namespace dh::render {
namespace {

/// Where a blended surface is at least this opaque, it is drawn as if it were solid.
constexpr float solid_alpha = 0.98F;
/// Where it is less opaque than this, it casts no shadow.
constexpr float shadow_alpha = 0.5F;

/// What is on the GPU keeps its source alive, so a source's address names it for as long as the entry is in use.
template <class Source, class OnGpu>
std::shared_ptr<OnGpu> share(std::unordered_map<const Source*, std::weak_ptr<OnGpu>>& known,
                             const std::shared_ptr<const Source>& source) {
    std::weak_ptr<OnGpu>& entry = known[source.get()];
    std::shared_ptr<OnGpu> found = entry.lock();
    if (!found) entry = found = std::make_shared<OnGpu>(source);
    return found;
}

std::shared_ptr<const asset::Mesh> owned_mesh(const asset::Object& object, const asset::Mesh* mesh) {
    const auto owner = std::ranges::find_if(object.models, [mesh](const auto& model) {
        return !std::less()(mesh, model->meshes.data()) &&
               std::less()(mesh, model->meshes.data() + model->meshes.size());
    });
    DH_ASSERT(owner != object.models.end());
    return {*owner, mesh};
}

/// A model's meshes mostly follow one skin, and then they share its matrices.
void lay_out_palette(GpuObject& object) {
    const asset::Skin* last_skin = nullptr;
    std::uint32_t last_first = 0;
    for (std::size_t index = 0; index < object.drawables.size(); ++index) {
        const asset::Drawable& source = object.source->drawables[index];
        const asset::Skin& skin = source.skin;
        GpuObject::Drawable& drawable = object.drawables[index];
        drawable.skinned = !skin.joints.empty() && !source.mesh->joints.empty();
        drawable.first_joint = std::uint32_t(object.palette.size());
        if (!drawable.skinned) {
            object.palette.push_back({source.node});
        } else if (last_skin && last_skin->joints == skin.joints && last_skin->inverse_binds == skin.inverse_binds) {
            drawable.first_joint = last_first;
        } else {
            for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
                object.palette.push_back({skin.joints[joint], skin.inverse_binds[joint]});
            }
            last_skin = &skin;
            last_first = drawable.first_joint;
        }
    }
}

MaterialBlock block_of(const asset::Material& material, const GpuObject& object) {
    const asset::Toon& toon = material.toon;
    const bool blended = material.alpha_mode == asset::AlphaMode::blend;
    MaterialBlock block{
        .tint = material.tint,
        .emissive = Vec4(material.emissive, 0),
        .shade_color = Vec4(toon.shade_color, 0),
        .matcap_color = Vec4(toon.matcap_color, 0),
        .rim_color = Vec4(toon.rim_color, 0),
        .outline_color = Vec4(toon.outline_color, 0),
        .alpha_cutoff = blended ? solid_alpha : material.alpha_cutoff,
        .shadow_cutoff = blended ? shadow_alpha : material.alpha_cutoff,
        .metallic = material.metallic,
        .roughness = material.roughness,
        .normal_scale = material.normal_scale,
        .occlusion_strength = material.occlusion_strength,
        .shading_shift = toon.shading_shift,
        .shading_shift_scale = toon.shading_shift_scale,
        .shading_toony = toon.shading_toony,
        .gi_equalization = toon.gi_equalization,
        .rim_fresnel_power = toon.rim_fresnel_power,
        .rim_lift = toon.rim_lift,
        .rim_lighting_mix = toon.rim_lighting_mix,
        .outline_width = toon.outline_width,
        .outline_lighting_mix = toon.outline_lighting_mix,
        .outline_on_screen = toon.outline == asset::OutlineMode::screen,
    };
    for (std::size_t channel = 0; channel < material.bindings.size(); ++channel) {
        const asset::TextureBinding& binding = material.bindings[channel];
        if (!object.texture(binding)) continue;
        block.textured |= 1U << channel;
        const Vec2 cosine = std::cos(binding.rotation) * binding.scale;
        const Vec2 sine = std::sin(binding.rotation) * binding.scale;
        block.uv_rows[2 * channel] = Vec4(cosine.x, sine.y, binding.offset.x, binding.uv_set == 0 ? 0 : 1);
        block.uv_rows[2 * channel + 1] = Vec4(-sine.x, cosine.y, binding.offset.y, 0);
    }
    return block;
}

void upload_materials(GpuObject& object) {
    std::vector<MaterialBlock> blocks;
    blocks.reserve(object.source->materials.size());
    for (const asset::Material& material : object.source->materials) blocks.push_back(block_of(material, object));
    object.materials = GlObject(GlObject::Kind::buffer);
    glBindBuffer(GL_UNIFORM_BUFFER, object.materials.id());
    glBufferData(GL_UNIFORM_BUFFER, std::span(blocks).size_bytes(), blocks.data(), GL_STATIC_DRAW);
}

}  // namespace

std::shared_ptr<const GpuObject> Uploader::request(const std::shared_ptr<const asset::Object>& object) {
    if (auto known = objects_[object.get()].lock()) return known;
    const auto gone = [](const auto& entry) { return entry.second.expired(); };
    std::erase_if(objects_, gone);
    std::erase_if(meshes_, gone);
    std::erase_if(textures_, gone);

    auto made = std::make_shared<GpuObject>();
    Job job{.object = made};
    made->source = object;
    made->rest_pose = asset::rest_pose(*object);
    for (const asset::Drawable& drawable : object->drawables) {
        made->drawables.push_back({share(meshes_, owned_mesh(*object, drawable.mesh))});
        job.parts.push_back(&made->drawables.back().mesh->steps);
        std::ranges::copy(drawable.shape_weights, std::back_inserter(made->default_shape_weights));
    }
    for (const auto& texture : object->textures) {
        made->textures.push_back(texture ? share(textures_, texture) : nullptr);
        if (texture) job.parts.push_back(&made->textures.back()->steps);
    }
    lay_out_palette(*made);

    objects_[object.get()] = made;
    // A stand-in must not wait behind the models that it stands in for.
    for (const UploadSteps* part : job.parts) job.size += part->left();
    const auto place = std::ranges::upper_bound(queue_, job.size, {}, &Job::size);
    queue_.insert(place, std::move(job));
    return made;
}

void Uploader::upload(std::chrono::nanoseconds budget) {
    const auto deadline = std::chrono::steady_clock::now() + budget;
    while (!idle()) {
        step();
        if (std::chrono::steady_clock::now() >= deadline) break;
    }
}

void Uploader::upload_all() {
    while (!idle()) step();
}

void Uploader::step() {
    Job& job = queue_.front();
    if (const std::shared_ptr<GpuObject> object = job.object.lock()) {
        while (!job.parts.empty() && job.parts.back()->done()) job.parts.pop_back();
        if (!job.parts.empty()) {
            job.parts.back()->run_one();
            return;
        }
        upload_materials(*object);
        object->resident = true;
    }
    queue_.pop_front();
}

}  // namespace dh::render
