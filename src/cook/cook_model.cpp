// Each mesh is cooked in parts, one for each material slot: quantize, merge the vertices that have become the same,
// order for the GPU's caches, add levels of detail. The parts then lie end to end in one set of arrays.

#include <meshoptimizer.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <unordered_map>

#include "base/jobs.h"
#include "cook/cook.h"
#include "cook/detail_levels.h"
#include "cook/vectors.h"

namespace dh::cook {
namespace {

using asset::ShapeDelta;

constexpr std::size_t max_shapes = 0x10000;

/// Everything about a vertex, with no padding, so that equal bytes mean an equal vertex.
struct Vertex {
    std::array<std::uint16_t, 4> position{};
    std::array<std::int16_t, 2> normal{};
    std::array<std::int8_t, 4> tangent{127, 0, 0, 127};
    std::array<std::array<std::uint16_t, 2>, 2> uvs{};
    std::array<std::uint8_t, 4> color{255, 255, 255, 255};
    std::array<std::uint16_t, 4> joints{};
    std::array<std::uint8_t, 4> weights{255};
    /// In the part's deltas. Vertices that move alike share one run.
    asset::IndexRange moves;
};
static_assert(std::has_unique_object_representations_v<Vertex>);

struct Part {
    std::uint32_t slot = 0;
    std::vector<const Primitive*> sources;
    std::vector<Vertex> vertices;
    std::vector<ShapeDelta> deltas;
    std::vector<std::uint32_t> indices;
    std::vector<std::vector<std::uint32_t>> coarser;
};

/// Rounds `values`, each of which must fit `T` once held to `-limit..limit`.
template <class T, std::size_t Size, class Vector>
std::array<T, Size> rounded(const Vector& values, float limit) {
    std::array<T, Size> result{};
    for (int axis = 0; axis < Vector::length(); ++axis) {
        const float lowest = std::is_signed_v<T> ? -limit : 0;
        result[axis] = static_cast<T>(std::lrintf(std::max(lowest, std::min(values[axis], limit))));
    }
    return result;
}

template <std::size_t Size, class Vector>
std::array<std::uint16_t, Size> within_range(Vector value, Vector min, Vector size) {
    return rounded<std::uint16_t, Size>((value - min) / glm::max(size, 1e-30F) * 65535.0F, 65535);
}

void quantize_weights(std::array<std::uint16_t, 4> joints, Vec4 weights, Vertex& vertex) {
    vertex.weights = rounded<std::uint8_t, 4>(weights * 255.0F, 255);
    // What rounding gained or lost goes where it matters least.
    const int sum = std::accumulate(vertex.weights.begin(), vertex.weights.end(), 0);
    *std::ranges::max_element(vertex.weights) += 255 - sum;
    for (std::size_t lane = 0; lane < 4; ++lane) vertex.joints[lane] = vertex.weights[lane] == 0 ? 0 : joints[lane];
}

Vertex quantize_vertex(const Primitive& primitive, std::size_t index, const asset::Mesh& mesh) {
    Vertex vertex;
    vertex.position = within_range<4>(primitive.positions[index], mesh.bounds.min, mesh.bounds.size());
    // Eleven bits an axis is a tenth of a degree; the bits below would be noise to compress.
    const auto normal = rounded<std::int16_t, 2>(to_octahedron(direction_of(primitive.normals[index])) * 1024.0F, 1024);
    for (std::size_t axis = 0; axis < 2; ++axis) vertex.normal[axis] = std::clamp(normal[axis] * 32, -32767, 32767);
    if (!primitive.tangents.empty()) {
        const Vec4 tangent = primitive.tangents[index];
        vertex.tangent = rounded<std::int8_t, 4>(Vec4(direction_of(tangent), tangent.w < 0 ? -1 : 1) * 127.0F, 127);
    }
    for (std::size_t set = 0; set < 2; ++set) {
        const Vec2 uv = primitive.uvs[set].empty() ? Vec2(0) : primitive.uvs[set][index];
        vertex.uvs[set] = within_range<2>(uv, mesh.uvs[set].min, mesh.uvs[set].size);
    }
    if (!primitive.colors.empty()) vertex.color = rounded<std::uint8_t, 4>(primitive.colors[index] * 255.0F, 255);
    if (!primitive.weights.empty()) quantize_weights(primitive.joints[index], primitive.weights[index], vertex);
    return vertex;
}

/// Turns moves listed by shape into deltas listed by vertex, leaving out those that round to nothing.
void quantize_shapes(const Primitive& primitive, const asset::Mesh& mesh, std::span<Vertex> vertices,
                     std::vector<ShapeDelta>& deltas) {
    for (const ShapeMoves& moves : primitive.shapes) {
        for (const std::uint32_t vertex : moves.vertices) ++vertices[vertex].moves.count;
    }
    auto end = static_cast<std::uint32_t>(deltas.size());
    for (Vertex& vertex : vertices) {
        vertex.moves.first = end;
        end += std::exchange(vertex.moves.count, 0);
    }
    deltas.resize(end);
    for (std::size_t shape = 0; shape < primitive.shapes.size(); ++shape) {
        const ShapeMoves& moves = primitive.shapes[shape];
        const float steps_a_unit = 1 / mesh.shapes[shape].step;
        for (std::size_t move = 0; move < moves.vertices.size(); ++move) {
            ShapeDelta delta{static_cast<std::uint16_t>(shape),
                             rounded<std::int16_t, 3>(moves.positions[move] * steps_a_unit, 32767)};
            if (!moves.normals.empty()) delta.normal = rounded<std::int8_t, 4>(moves.normals[move] * 63.5F, 127);
            if (delta.position == ShapeDelta().position && delta.normal == ShapeDelta().normal) continue;
            asset::IndexRange& run = vertices[moves.vertices[move]].moves;
            deltas[run.first + run.count++] = delta;
        }
    }
}

Primitive with_flat_normals(const Primitive& primitive) {
    Primitive flat = select_vertices(primitive, primitive.indices);
    flat.indices.resize(primitive.indices.size());
    std::iota(flat.indices.begin(), flat.indices.end(), 0);
    for (std::size_t corner = 0; corner < flat.indices.size(); corner += 3) {
        flat.normals.insert(flat.normals.end(), 3, face_normal(flat.positions, &flat.indices[corner]));
    }
    return flat;
}

void add_primitive(Part& part, const Primitive& primitive, const asset::Mesh& mesh) {
    const std::size_t first = part.vertices.size();
    part.vertices.resize(first + primitive.positions.size());
    const std::span vertices = std::span(part.vertices).subspan(first);
    for (std::size_t index = 0; index < vertices.size(); ++index) {
        vertices[index] = quantize_vertex(primitive, index, mesh);
    }
    quantize_shapes(primitive, mesh, vertices, part.deltas);
    append(part.indices, primitive.indices, first);
}

std::span<const ShapeDelta> deltas_of(const Part& part, const Vertex& vertex) {
    return std::span(part.deltas).subspan(vertex.moves.first, vertex.moves.count);
}

void merge_equal_vertices(Part& part) {
    std::unordered_map<std::string_view, std::uint32_t> first_of_run;
    for (Vertex& vertex : part.vertices) {
        const std::string_view run = text_of(std::as_bytes(deltas_of(part, vertex)));
        vertex.moves.first = run.empty() ? 0 : first_of_run.try_emplace(run, vertex.moves.first).first->second;
    }
    std::vector<std::uint32_t> remap(part.vertices.size());
    const std::size_t count = meshopt_generateVertexRemap(remap.data(), part.indices.data(), part.indices.size(),
                                                          part.vertices.data(), part.vertices.size(), sizeof(Vertex));
    meshopt_remapIndexBuffer(part.indices.data(), part.indices.data(), part.indices.size(), remap.data());
    meshopt_remapVertexBuffer(part.vertices.data(), part.vertices.data(), remap.size(), sizeof(Vertex), remap.data());
    part.vertices.resize(count);
}

void add_coarser_levels(Part& part, const asset::Mesh& mesh) {
    const Vec3 size = mesh.bounds.size();
    std::vector<Vec3> positions;
    std::vector<bool> shaped;
    positions.reserve(part.vertices.size());
    for (const Vertex& vertex : part.vertices) {
        positions.push_back(size * Vec3(vertex.position[0], vertex.position[1], vertex.position[2]) / 65535.0F);
        shaped.push_back(vertex.moves.count > 0);
    }
    part.coarser = coarser_levels({positions, part.indices, shaped, std::max({size.x, size.y, size.z})});
}

void cook_part(Part& part, const asset::Mesh& mesh, const Json& material) {
    for (const Primitive* primitive : part.sources) {
        if (primitive->normals.empty()) {
            add_primitive(part, with_flat_normals(*primitive), mesh);
        } else {
            add_primitive(part, *primitive, mesh);
        }
    }
    merge_equal_vertices(part);
    // Layers of blended hair and cloth rely on the order that their author gave them.
    const bool keeps_order = material["alphaMode"].text() == "blend";
    const auto order_triangles = [&](std::vector<std::uint32_t>& indices) {
        if (keeps_order) return;
        meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), part.vertices.size());
    };
    order_triangles(part.indices);
    meshopt_optimizeVertexFetch(part.vertices.data(), part.indices.data(), part.indices.size(), part.vertices.data(),
                                part.vertices.size(), sizeof(Vertex));
    add_coarser_levels(part, mesh);
    for (std::vector<std::uint32_t>& level : part.coarser) order_triangles(level);
}

/// The mesh's names and the ranges that its values are quantized within.
asset::Mesh measure_mesh(const SceneMesh& source) {
    asset::Mesh mesh{.name = source.name};
    std::array<Bounds, 2> uv_bounds;
    for (const Primitive& primitive : source.primitives) {
        for (const Vec3 position : primitive.positions) mesh.bounds.add(position);
        for (std::size_t set = 0; set < 2; ++set) {
            if (primitive.uvs[set].empty()) uv_bounds[set].add(Vec3(0));
            for (const Vec2 uv : primitive.uvs[set]) uv_bounds[set].add(Vec3(uv, 0));
        }
    }
    if (mesh.bounds.empty()) return {.name = source.name, .bounds = {Vec3(0), Vec3(0)}};
    for (std::size_t set = 0; set < 2; ++set) mesh.uvs[set] = {{}, uv_bounds[set].min, uv_bounds[set].size()};

    // A tenth of a millimeter on a person. Finer steps would only keep noise, and vertices that barely move.
    const Vec3 size = mesh.bounds.size();
    const float finest_step = std::max({size.x, size.y, size.z, 1e-20F}) / 16384;
    for (std::size_t shape = 0; shape < source.shapes.size(); ++shape) {
        Vec3 reach(0);
        for (const Primitive& primitive : source.primitives) {
            for (const Vec3 move : primitive.shapes[shape].positions) reach = glm::max(reach, glm::abs(move));
        }
        const float step = std::max(finest_step, std::max({reach.x, reach.y, reach.z}) / 32767);
        mesh.shapes.push_back({source.shapes[shape].name, source.shapes[shape].default_weight, step});
    }
    return mesh;
}

/// Owns the arrays that a cooked mesh views.
class MeshArrays {
public:
    template <class T>
    std::span<const T> keep(const std::vector<T>& values) {
        const Bytes& bytes = arrays_.emplace_back(std::as_bytes(std::span(values)));
        return {reinterpret_cast<const T*>(bytes.data()), values.size()};
    }

    /// One field of every vertex.
    template <class Field>
    auto column(std::span<const Vertex> vertices, const Field& field) {
        std::vector<std::remove_cvref_t<std::invoke_result_t<Field, const Vertex&>>> values(vertices.size());
        for (std::size_t index = 0; index < values.size(); ++index) values[index] = std::invoke(field, vertices[index]);
        return keep(values);
    }

private:
    std::vector<Bytes> arrays_;
};

void store_vertices(const SceneMesh& source, std::span<const Vertex> vertices, asset::Mesh& mesh, MeshArrays& arrays) {
    const auto has = [](auto array) { return [=](const Primitive& primitive) { return !(primitive.*array).empty(); }; };
    mesh.positions = arrays.column(vertices, &Vertex::position);
    mesh.normals = arrays.column(vertices, &Vertex::normal);
    // Where only some primitives have tangents, deriving them all is better than making up the rest.
    if (std::ranges::all_of(source.primitives, has(&Primitive::tangents))) {
        mesh.tangents = arrays.column(vertices, &Vertex::tangent);
    }
    for (std::size_t set = 0; set < 2; ++set) {
        if (std::ranges::all_of(source.primitives, [&](const Primitive& one) { return one.uvs[set].empty(); })) {
            continue;
        }
        mesh.uvs[set].values = arrays.column(vertices, [&](const Vertex& vertex) { return vertex.uvs[set]; });
    }
    if (std::ranges::any_of(vertices, [](const Vertex& vertex) { return vertex.color != Vertex().color; })) {
        mesh.colors = arrays.column(vertices, &Vertex::color);
    }
    if (std::ranges::any_of(source.primitives, has(&Primitive::weights))) {
        mesh.joints = arrays.column(vertices, &Vertex::joints);
        mesh.weights = arrays.column(vertices, &Vertex::weights);
    }
}

void join_parts(const SceneMesh& source, std::span<const Part> parts, asset::Mesh& mesh, MeshArrays& arrays) {
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;
    std::vector<std::uint32_t> starts{0};
    std::vector<ShapeDelta> deltas;
    for (const Part& part : parts) {
        std::vector<asset::IndexRange>& levels = mesh.parts.emplace_back(part.slot).levels;
        const auto add_level = [&](const std::vector<std::uint32_t>& level) {
            const asset::IndexRange range{static_cast<std::uint32_t>(indices.size()),
                                          static_cast<std::uint32_t>(level.size())};
            levels.push_back(level.empty() ? levels.back() : range);
            append(indices, level, vertices.size());
        };
        add_level(part.indices);
        for (const auto& level : part.coarser) add_level(level);
        append(vertices, part.vertices);
        for (const Vertex& vertex : part.vertices) {
            const std::span run = deltas_of(part, vertex);
            deltas.insert(deltas.end(), run.begin(), run.end());
            starts.push_back(static_cast<std::uint32_t>(deltas.size()));
        }
    }
    store_vertices(source, vertices, mesh, arrays);
    mesh.indices = arrays.keep(indices);
    if (mesh.shapes.empty()) return;
    mesh.shape_starts = arrays.keep(starts);
    mesh.shape_deltas = arrays.keep(deltas);
}

asset::Mesh cook_mesh(const SceneMesh& source, std::span<const asset::Slot> slots, MeshArrays& arrays) {
    asset::Mesh mesh = measure_mesh(source);
    std::vector<Part> parts;
    std::unordered_map<std::uint32_t, std::size_t> part_of_slot;
    for (const Primitive& primitive : source.primitives) {
        const auto [place, is_new] = part_of_slot.try_emplace(primitive.slot, parts.size());
        if (is_new) parts.push_back({primitive.slot});
        parts[place->second].sources.push_back(&primitive);
    }
    parallel_for(parts.size(),
                 [&](std::size_t index) { cook_part(parts[index], mesh, slots[parts[index].slot].material); });
    join_parts(source, parts, mesh, arrays);
    return mesh;
}

Result<> check_mesh(const SceneMesh& mesh) {
    if (mesh.shapes.size() > max_shapes) {
        return error("modelTooLarge", "mesh \"{}\" has {} shapes; the limit is {}", mesh.name, mesh.shapes.size(),
                     max_shapes);
    }
    for (const Primitive& primitive : mesh.primitives) {
        const auto is_measurable = [](Vec3 point) { return std::isfinite(glm::dot(point, point)); };
        if (!std::ranges::all_of(primitive.positions, is_measurable)) {
            return error("invalidModel", "mesh \"{}\" has a vertex that is not at a finite place", mesh.name);
        }
    }
    return {};
}

}  // namespace

Result<Bytes> cook_model(const Scene& scene) {
    for (const SceneMesh& mesh : scene.meshes) DH_TRY(check_mesh(mesh));
    asset::Model model{scene.nodes, std::vector<asset::Mesh>(scene.meshes.size()), scene.skins, scene.slots};
    std::vector<MeshArrays> arrays(scene.meshes.size());
    parallel_for(scene.meshes.size(), [&](std::size_t index) {
        model.meshes[index] = cook_mesh(scene.meshes[index], scene.slots, arrays[index]);
    });
    // What does not load must not build, whichever reader or edit made the scene.
    Result<asset::Model> loaded = asset::read_model(asset::write_model(model));
    if (!loaded) return error("invalidModel", "{}", loaded.error().message);
    return *loaded->storage;
}

}  // namespace dh::cook
