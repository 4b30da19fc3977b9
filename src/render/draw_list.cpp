#include "render/draw_list.h"

#include <algorithm>
#include <glm/matrix.hpp>
#include <tuple>

#include "render/gpu_object.h"

namespace dh::render {
namespace {

using asset::AlphaMode;
using asset::Shading;

Surface surface_of(Shading shading) {
    if (shading == Shading::pbr) return Surface::pbr;
    return shading == Shading::toon ? Surface::toon : Surface::unlit;
}

/// Gives where the mesh's weights start in the list, or -1 if none of them moves anything.
std::int32_t add_shape_weights(DrawList& list, const asset::Mesh& mesh, std::span<const float> weights) {
    if (mesh.shape_deltas.empty() || std::ranges::all_of(weights, [](float weight) { return weight == 0; })) return -1;
    const auto first = std::int32_t(list.shape_weights.size());
    for (std::size_t shape = 0; shape < weights.size(); ++shape) {
        list.shape_weights.emplace_back(weights[shape] * mesh.shapes[shape].step, weights[shape] * 2);
    }
    return first;
}

void add_blended(DrawList& list, Draw draw, const asset::Material& material) {
    // Sorting cannot order one mesh's own triangles, as hair needs; drawing its opaque texels as solids mostly does.
    // Toon layers, and any that state an order, are authored to be painted over each other instead.
    if (material.shading != Shading::toon && material.render_order == 0) list.solids.push_back(draw);

    draw.masked = false;
    draw.writes_depth = material.depth_write;
    draw.order = material.render_order;
    if (draw.faces == Faces::both) {
        draw.faces = Faces::back;
        list.blends.push_back(draw);
        draw.faces = Faces::front;
    }
    list.blends.push_back(draw);
}

void add_part(DrawList& list, Draw draw, const asset::Material& material) {
    draw.masked = material.alpha_mode != AlphaMode::opaque;
    draw.surface = Surface::shadow;
    draw.faces = Faces::both;
    list.shadows.push_back(draw);

    const auto add = [&](Surface surface, Faces faces) {
        draw.surface = surface;
        draw.faces = faces;
        if (material.alpha_mode == AlphaMode::blend) {
            add_blended(list, draw, material);
        } else {
            list.solids.push_back(draw);
        }
    };
    add(surface_of(material.shading), material.double_sided ? Faces::both : Faces::front);
    const asset::Toon& toon = material.toon;
    if (material.shading == Shading::toon && toon.outline != asset::OutlineMode::off && toon.outline_width > 0) {
        add(Surface::outline, Faces::back);
    }
}

void add_drawable(DrawList& list, const Instance& instance, std::size_t index, std::size_t first_matrix,
                  std::span<const float> weights, Vec3 eye) {
    const GpuObject& object = *instance.object;
    const GpuObject::Drawable& drawable = object.drawables[index];
    const asset::Drawable& source = object.source->drawables[index];
    const asset::Mesh& mesh = *source.mesh;
    first_matrix += drawable.first_joint;

    const auto block = std::uint32_t(list.blocks.size());
    list.blocks.push_back({
        .position_min = Vec4(mesh.bounds.min, 0),
        .position_size = Vec4(mesh.bounds.size(), 0),
        .uv_ranges = {Vec4(mesh.uvs[0].min, mesh.uvs[0].size), Vec4(mesh.uvs[1].min, mesh.uvs[1].size)},
        .tint = Vec4(instance.tint, 1),
        .first_matrix = std::int32_t(first_matrix),
        .first_weight = add_shape_weights(list, mesh, weights),
        .skinned = drawable.skinned,
        .has_colors = !mesh.colors.empty(),
        .has_tangents = !mesh.tangents.empty(),
        .scale = glm::length(Vec3(instance.root[1])),
    });

    for (std::size_t part = 0; part < mesh.parts.size(); ++part) {
        const GpuMesh::Anchor& anchor = drawable.mesh->anchor(part);
        const glm::mat3x4& rows = list.matrices[first_matrix + (drawable.skinned ? anchor.joint : 0)];
        const Vec3 from_eye = Vec4(anchor.position, 1) * rows - eye;
        const float distance = glm::dot(from_eye, from_eye);
        const Draw draw{
            .object = &object,
            .mesh = drawable.mesh.get(),
            .indices = mesh.parts[part].levels.front(),
            .material = source.materials[part],
            .block = block,
            .mirrored = glm::determinant(Mat3(rows)) < 0,
            // Huge transforms can multiply to something that is not a number, which no sort survives.
            .distance = std::isnan(distance) ? 0 : distance,
        };
        add_part(list, draw, object.source->materials[draw.material]);
    }
}

void add_instance(DrawList& list, const Instance& instance, Vec3 eye) {
    const GpuObject& object = *instance.object;
    const std::span<const Mat4> nodes = instance.nodes.empty() ? object.rest_pose : instance.nodes;
    std::span<const float> weights = instance.shape_weights;
    if (weights.empty()) weights = object.default_shape_weights;
    DH_ASSERT(nodes.size() == object.rest_pose.size() && weights.size() == object.default_shape_weights.size());

    const std::size_t first_matrix = list.matrices.size();
    for (const GpuObject::Joint& joint : object.palette) {
        list.matrices.emplace_back(glm::transpose(instance.root * nodes[joint.node] * joint.inverse_bind));
    }
    for (std::size_t index = 0; index < object.drawables.size(); ++index) {
        const asset::Drawable& drawable = object.source->drawables[index];
        const std::size_t shapes = drawable.shape_weights.size();
        if (drawable.visible) add_drawable(list, instance, index, first_matrix, weights.first(shapes), eye);
        weights = weights.subspan(shapes);
    }
}

/// Ties keep their authored order, which decides between surfaces in one plane. A stable sort would allocate.
void sort_by(std::vector<Draw>& draws, auto key) {
    for (std::uint32_t index = 0; Draw& draw : draws) draw.sequence = index++;
    std::ranges::sort(draws, {}, [key](const Draw& draw) { return std::pair(key(draw), draw.sequence); });
}

}  // namespace

void DrawList::rebuild(const Scene& scene) {
    matrices.clear();
    shape_weights.clear();
    blocks.clear();
    shadows.clear();
    solids.clear();
    blends.clear();
    for (const Instance& instance : scene.instances) {
        if (instance.object->resident) add_instance(*this, instance, scene.camera.position);
    }

    sort_by(solids, [](const Draw& draw) { return std::pair(draw.masked, draw.surface); });
    sort_by(blends, [](const Draw& draw) { return std::tuple(!draw.writes_depth, draw.order, -draw.distance); });
}

}  // namespace dh::render
