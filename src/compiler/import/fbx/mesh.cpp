#include "compiler/import/fbx/mesh.h"

#include <assimp/mesh.h>

#include <algorithm>
#include <cmath>

#include "cook/vectors.h"

namespace dh::compiler::fbx {
namespace {

using cook::direction_of;
using cook::none;

/// Bounds the search at a point where thousands of unlike corners meet.
constexpr int max_weld_tries = 32;

struct Vertex {
    std::uint32_t point = 0;
    Vec3 normal{0};
    std::array<Vec2, 2> uvs{Vec2(0), Vec2(0)};
    Vec4 color{1};

    bool operator==(const Vertex&) const = default;
};

float finite(float value) {
    return std::isfinite(value) ? value : 0;
}

Vertex vertex_at(const Geometry& geometry, std::uint32_t corner, const aiMesh& mesh, std::size_t index,
                 bool with_colors) {
    Vertex vertex{.point = geometry.corners[corner]};
    if (!geometry.normals.empty()) vertex.normal = direction_of(geometry.normals[corner]);
    for (unsigned set = 0; set < vertex.uvs.size() && mesh.HasTextureCoords(set); ++set) {
        const aiVector3D& uv = mesh.mTextureCoords[set][index];
        vertex.uvs[set] = {finite(uv.x), 1 - finite(uv.y)};
    }
    if (with_colors) {
        const aiColor4D& color = mesh.mColors[0][index];
        for (int channel = 0; channel < 3; ++channel) {
            vertex.color[channel] = srgb_to_linear(std::clamp(finite(color[channel]), 0.0F, 1.0F));
        }
    }
    return vertex;
}

/// The distinct vertices, each point's in a linked list.
struct Welder {
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> last_of_point;
    std::vector<std::uint32_t> previous;

    std::uint32_t add(const Vertex& vertex) {
        std::uint32_t& last = last_of_point[vertex.point];
        int tries = 0;
        for (std::uint32_t known = last; known != none && tries++ < max_weld_tries; known = previous[known]) {
            if (vertices[known] == vertex) return known;
        }
        previous.push_back(std::exchange(last, vertices.size()));
        vertices.push_back(vertex);
        return last;
    }
};

cook::ShapeMoves shape_moves(const Shape& shape, const Welder& welder, const Mat3& bake, const Mat3& normal_bake) {
    std::map<std::uint32_t, std::size_t> entry_of_vertex;
    for (std::size_t entry = 0; entry < shape.points.size(); ++entry) {
        const bool turns = !shape.normal_moves.empty() && shape.normal_moves[entry] != Vec3(0);
        if (shape.moves[entry] == Vec3(0) && !turns) continue;
        for (std::uint32_t vertex = welder.last_of_point[shape.points[entry]]; vertex != none;
             vertex = welder.previous[vertex]) {
            entry_of_vertex.emplace(vertex, entry);
        }
    }
    cook::ShapeMoves moves;
    for (const auto& [vertex, entry] : entry_of_vertex) {
        moves.vertices.push_back(vertex);
        moves.positions.push_back(bake * shape.moves[entry]);
        const Vec3 normal = welder.vertices[vertex].normal;
        if (shape.normal_moves.empty() || normal == Vec3(0)) continue;
        moves.normals.push_back(direction_of(normal_bake * (normal + shape.normal_moves[entry])) -
                                direction_of(normal_bake * normal));
    }
    return moves;
}

}  // namespace

Result<cook::Primitive> make_primitive(const MeshSource& source, std::size_t split, const aiMesh& mesh,
                                       bool with_colors) {
    const Geometry& geometry = source.geometry;
    const std::vector<std::uint32_t>& corners = geometry.splits[split];
    if (mesh.mNumVertices != corners.size()) return damaged("a mesh's polygons do not match its material layer");

    const Mat3 bake(source.bake);
    const bool mirrored = glm::determinant(bake) < 0;
    cook::Primitive primitive;
    Welder welder{.last_of_point = std::vector(geometry.points.size(), none)};
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        if (face.mNumIndices != 3) continue;
        for (const int place : {0, mirrored ? 2 : 1, mirrored ? 1 : 2}) {
            const std::size_t index = face.mIndices[place];
            primitive.indices.push_back(welder.add(vertex_at(geometry, corners[index], mesh, index, with_colors)));
        }
    }

    const Mat3 normal_bake = glm::transpose(glm::inverse(bake));
    for (const Vertex& vertex : welder.vertices) {
        primitive.positions.emplace_back(source.bake * Vec4(geometry.points[vertex.point], 1));
        if (!geometry.normals.empty()) primitive.normals.push_back(direction_of(normal_bake * vertex.normal));
        for (unsigned set = 0; set < vertex.uvs.size() && mesh.HasTextureCoords(set); ++set)
            primitive.uvs[set].push_back(vertex.uvs[set]);
        if (with_colors) primitive.colors.push_back(vertex.color);
        if (source.skinning.clusters.empty()) continue;
        primitive.joints.push_back(source.skinning.joints[vertex.point]);
        primitive.weights.push_back(source.skinning.weights[vertex.point]);
    }
    for (const Shape& shape : source.shapes) primitive.shapes.push_back(shape_moves(shape, welder, bake, normal_bake));
    return primitive;
}

}  // namespace dh::compiler::fbx
