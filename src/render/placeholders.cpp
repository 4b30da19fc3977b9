#include "render/placeholders.h"

#include <glm/ext/vector_int2_sized.hpp>
#include <glm/ext/vector_uint3_sized.hpp>

namespace dh::render {
namespace {

/// A model of one mesh, with the arrays that the mesh points into.
struct Shell {
    asset::Model model;
    std::vector<std::array<std::uint16_t, 4>> positions;
    std::vector<std::array<std::int16_t, 2>> normals;
    std::vector<std::uint32_t> indices;
};

void add_drawable(asset::Object& object, const asset::StandIn& shape, asset::Material material) {
    const auto shell = std::make_shared<Shell>();
    asset::Mesh& mesh = shell->model.meshes.emplace_back();
    for (const Vec3 position : shape.positions) mesh.bounds.add(position);
    const Vec3 size = glm::max(mesh.bounds.size(), 1e-9F);
    for (std::size_t vertex = 0; vertex < shape.positions.size(); ++vertex) {
        const glm::u16vec3 position(glm::round((shape.positions[vertex] - mesh.bounds.min) / size * 65535.0F));
        const glm::i16vec2 normal(glm::round(to_octahedron(shape.normals[vertex]) * 32767.0F));
        shell->positions.push_back({position.x, position.y, position.z, 0});
        shell->normals.push_back({normal.x, normal.y});
    }
    shell->indices = shape.indices;
    mesh.positions = shell->positions;
    mesh.normals = shell->normals;
    mesh.indices = shell->indices;
    mesh.parts.push_back({.levels = {{0, std::uint32_t(shape.indices.size())}}});

    object.nodes.resize(1);
    object.models.emplace_back(shell, &shell->model);
    object.drawables.push_back({.mesh = &mesh, .materials = {std::uint32_t(object.materials.size())}});
    object.materials.push_back(std::move(material));
}

asset::StandIn box_shape(const Bounds& bounds) {
    asset::StandIn box;
    for (int face = 0; face < 6; ++face) {
        const int axis = face / 2;
        const float side = face % 2 == 0 ? 1 : -1;
        const Mat3 units(1);
        const Vec3 normal = units[axis] * side;
        const Vec3 right = units[(axis + 1) % 3] * side;
        const Vec3 up = units[(axis + 2) % 3];
        for (const std::uint32_t corner : {0, 1, 2, 2, 1, 3}) box.indices.push_back(4 * face + corner);
        for (const Vec3 corner : {-right - up, right - up, up - right, right + up}) {
            box.positions.push_back(bounds.center() + 0.5F * bounds.size() * (normal + corner));
            box.normals.push_back(normal);
        }
    }
    return box;
}

}  // namespace

std::shared_ptr<const asset::Object> make_box(const Bounds& bounds, float eye_height) {
    const Vec3 eyes(bounds.center().x, eye_height, bounds.max.z);
    const Vec3 reach = bounds.size().x * Vec3(0.36F, 0.1F, 0.03F);
    auto object = std::make_shared<asset::Object>();
    add_drawable(*object, box_shape(bounds), {.roughness = 0.7F});
    add_drawable(*object, box_shape({eyes - reach, eyes + reach}), {.tint = Vec4(Vec3(0.03F), 1), .roughness = 0.3F});
    return object;
}

std::shared_ptr<const asset::Object> make_silhouette(const asset::StandIn& stand_in) {
    auto object = std::make_shared<asset::Object>();
    // Simplifying can turn a triangle over.
    add_drawable(*object, stand_in.indices.empty() ? box_shape(stand_in.bounds) : stand_in,
                 {.double_sided = true, .roughness = 0.7F});
    return object;
}

}  // namespace dh::render
