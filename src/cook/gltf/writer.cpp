#include <algorithm>

#include "cook/gltf/glb_builder.h"
#include "cook/vectors.h"

namespace dh::cook {
namespace gltf {
namespace {

template <class Value>
std::size_t add_attribute(GlbBuilder& glb, const std::vector<Value>& values, Component component = Component::f32) {
    return glb.add("accessors", glb.accessor(values, component, Binding::vertices));
}

/// Positions must state their range. `bounds` holds whatever the accessor has beside `values`.
std::size_t add_with_range(GlbBuilder& glb, Json accessor, std::span<const Vec3> values, Bounds bounds = {}) {
    for (const Vec3 value : values) bounds.add(value);
    accessor.set("min", to_json(bounds.min));
    accessor.set("max", to_json(bounds.max));
    return glb.add("accessors", std::move(accessor));
}

/// In 16 bits where they fit. The highest value of a type is reserved.
std::pair<std::size_t, Component> add_index_view(GlbBuilder& glb, const std::vector<std::uint32_t>& indices,
                                                 std::size_t vertex_count, Binding binding) {
    if (vertex_count > 0xFFFF) return {glb.add_view(std::as_bytes(std::span(indices)), binding), Component::u32};
    const std::vector<std::uint16_t> narrow(indices.begin(), indices.end());
    return {glb.add_view(std::as_bytes(std::span(narrow)), binding), Component::u16};
}

Json add_shape(GlbBuilder& glb, const ShapeMoves& moves, const Primitive& primitive, bool with_normals) {
    const std::size_t count = primitive.positions.size();
    Json indices;
    if (!moves.vertices.empty()) {
        const auto [view, component] = add_index_view(glb, moves.vertices, count, Binding::nothing);
        indices = Json::object({{"bufferView", view}, {"componentType", std::to_underlying(component)}});
    }
    const auto sparse_accessor = [&](const std::vector<Vec3>& values) {
        Json accessor = GlbBuilder::describe_rows(count, 3, Component::f32);
        if (values.empty()) return accessor;
        const Json place = Json::object({{"bufferView", glb.add_view(std::as_bytes(std::span(values)))}});
        accessor.set("sparse", Json::object({{"count", values.size()}, {"indices", indices}, {"values", place}}));
        return accessor;
    };
    const Bounds unmoved = moves.vertices.size() < count ? Bounds{Vec3(0), Vec3(0)} : Bounds();
    Json target =
        Json::object({{"POSITION", add_with_range(glb, sparse_accessor(moves.positions), moves.positions, unmoved)}});
    if (with_normals) target.set("NORMAL", glb.add("accessors", sparse_accessor(moves.normals)));
    return target;
}

template <class Value, class Change>
std::vector<Value> changed(std::vector<Value> values, const Change& change) {
    for (Value& value : values) value = change(value);
    return values;
}

void add_weights(GlbBuilder& glb, const Primitive& primitive, Json& attributes) {
    auto joints = primitive.joints;
    auto weights = primitive.weights;
    for (std::size_t vertex = 0; vertex < joints.size(); ++vertex) {
        std::array<Influence, 4> influences;
        for (int lane = 0; lane < 4; ++lane) influences[lane] = {joints[vertex][lane], weights[vertex][lane]};
        keep_strongest(influences, joints[vertex], weights[vertex]);
    }
    attributes.set("JOINTS_0", add_attribute(glb, joints, Component::u16));
    attributes.set("WEIGHTS_0", add_attribute(glb, weights));
}

/// Holds each value to what glTF allows, which is stricter than a scene.
Json add_attributes(GlbBuilder& glb, const Primitive& primitive, std::size_t uv_sets) {
    Json attributes = Json::object();
    attributes.set("POSITION", add_with_range(glb, glb.accessor(primitive.positions, Component::f32, Binding::vertices),
                                              primitive.positions));
    if (!primitive.normals.empty()) {
        attributes.set("NORMAL", add_attribute(glb, changed(primitive.normals, direction_of)));
    }
    if (!primitive.normals.empty() && !primitive.tangents.empty()) {
        const auto unit_tangent = [](Vec4 tangent) { return Vec4(direction_of(tangent), tangent.w < 0 ? -1 : 1); };
        attributes.set("TANGENT", add_attribute(glb, changed(primitive.tangents, unit_tangent)));
    }
    for (std::size_t set = 0; set < primitive.uvs.size(); ++set) {
        const std::vector<Vec2>& uvs = primitive.uvs[set];
        if (uvs.empty() && set >= uv_sets && primitive.uvs[1].empty()) continue;
        attributes.set(fmt::format("TEXCOORD_{}", set),
                       uvs.empty() ? add_attribute(glb, std::vector(primitive.positions.size(), Vec2(0)))
                                   : add_attribute(glb, uvs));
    }
    if (!primitive.colors.empty()) {
        const auto unit_color = [](Vec4 color) { return glm::clamp(color, 0.0F, 1.0F); };
        attributes.set("COLOR_0", add_attribute(glb, changed(primitive.colors, unit_color)));
    }
    if (!primitive.weights.empty()) add_weights(glb, primitive, attributes);
    return attributes;
}

Json add_primitive(GlbBuilder& glb, const Primitive& primitive, std::size_t uv_sets) {
    Json out = Json::object({{"attributes", add_attributes(glb, primitive, uv_sets)}, {"material", primitive.slot}});
    const auto [view, component] = add_index_view(glb, primitive.indices, primitive.positions.size(), Binding::indices);
    Json indices = GlbBuilder::describe_rows(primitive.indices.size(), 1, component);
    indices.set("bufferView", view);
    out.set("indices", glb.add("accessors", std::move(indices)));
    // Some loaders take a shape with no normals, beside one with them, to move its normals by the mesh's own.
    const bool with_normals =
        !primitive.normals.empty() &&
        std::ranges::any_of(primitive.shapes, [](const ShapeMoves& moves) { return !moves.normals.empty(); });
    for (const ShapeMoves& moves : primitive.shapes) {
        out.edit("targets").push(add_shape(glb, moves, primitive, with_normals));
    }
    return out;
}

void add_mesh(GlbBuilder& glb, const SceneMesh& mesh, std::span<const std::size_t> uv_sets) {
    Json out = Json::object({{"name", mesh.name}});
    if (mesh.primitives.empty()) {
        // glTF has no empty mesh, so one point, which no node draws, holds its index.
        const Json attributes = add_attributes(glb, {.positions = {Vec3(0)}}, 0);
        out.edit("primitives").push(Json::object({{"attributes", attributes}, {"mode", 0}}));
        glb.add("meshes", std::move(out));
        return;
    }
    for (const Primitive& primitive : mesh.primitives) {
        out.edit("primitives").push(add_primitive(glb, primitive, uv_sets[primitive.slot]));
    }
    for (const SceneShape& shape : mesh.shapes) {
        out.edit("weights").push(shape.default_weight);
        out.edit("extras").edit("targetNames").push(shape.name);
    }
    glb.add("meshes", std::move(out));
}

void add_skin(GlbBuilder& glb, const asset::Skin& skin) {
    const auto affine = [](Mat4 matrix) {
        for (int column = 0; column < 4; ++column) matrix[column].w = column == 3 ? 1 : 0;
        return matrix;
    };
    Json matrices = glb.accessor(changed(skin.inverse_binds, affine), Component::f32, Binding::nothing);
    glb.add("skins", Json::object({{"joints", Json::array_of(skin.joints)},
                                   {"inverseBindMatrices", glb.add("accessors", std::move(matrices))}}));
}

Json describe_node(const asset::ModelNode& node) {
    Json out = Json::object({{"name", node.name}});
    const auto& [position, turn, scale] = node.local;
    const Vec4 rotation(turn.x, turn.y, turn.z, turn.w);
    if (position != Vec3(0)) out.set("translation", to_json(position));
    if (rotation != Vec4(0, 0, 0, 1)) out.set("rotation", to_json(glm::clamp(glm::normalize(rotation), -1.0F, 1.0F)));
    if (scale != Vec3(1)) out.set("scale", to_json(scale));
    if (node.mesh != none) out.set("mesh", node.mesh);
    if (node.skin != none) out.set("skin", node.skin);
    if (!node.shape_weights.empty()) out.set("weights", Json::array_of(node.shape_weights));
    return out;
}

/// glTF wants the joints of each skin under one node.
bool needs_common_root(const Scene& scene) {
    std::vector<std::size_t> root_of;
    root_of.reserve(scene.nodes.size());
    for (const asset::ModelNode& node : scene.nodes) {
        root_of.push_back(node.parent == none ? root_of.size() : root_of[node.parent]);
    }
    return std::ranges::any_of(scene.skins, [&](const asset::Skin& skin) {
        return std::ranges::any_of(skin.joints,
                                   [&](std::uint32_t joint) { return root_of[joint] != root_of[skin.joints[0]]; });
    });
}

void add_nodes(GlbBuilder& glb, const Scene& scene) {
    if (scene.nodes.empty()) return;
    Json::Array nodes;
    Json roots;
    for (const asset::ModelNode& node : scene.nodes) {
        (node.parent == none ? roots : nodes[node.parent].edit("children")).push(nodes.size());
        nodes.push_back(describe_node(node));
    }
    if (needs_common_root(scene)) {
        nodes.push_back(Json::object({{"name", "Scene"}, {"children", roots}}));
        roots = Json::array({scene.nodes.size()});
    }
    glb.root.set("scene", 0);
    glb.add("scenes", Json::object({{"nodes", roots}}));
    glb.root.set("nodes", Json(std::move(nodes)));
}

}  // namespace
}  // namespace gltf

Result<Bytes> write_glb(const Scene& scene, const std::function<void(Json&)>& amend) {
    gltf::GlbBuilder glb;
    gltf::add_nodes(glb, scene);
    const std::vector<std::size_t> uv_sets = DH_TRY(gltf::write_materials(scene, glb));
    for (const SceneMesh& mesh : scene.meshes) gltf::add_mesh(glb, mesh, uv_sets);
    for (const asset::Skin& skin : scene.skins) gltf::add_skin(glb, skin);
    return glb.finish(amend);
}

}  // namespace dh::cook
