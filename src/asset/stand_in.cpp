#include "asset/stand_in.h"

#include <array>
#include <cmath>

namespace dh::asset {
namespace {

constexpr std::uint16_t has_silhouette = 1;

struct Header {
    std::array<char, 8> magic{'D', 'H', 'M', 'P', 'R', 'O', 'X', 'Y'};
    std::uint16_t version = 1;
    std::uint16_t flags = 0;
    std::uint32_t source_triangles = 0;
    std::uint16_t vertices = 0;
    std::uint16_t triangles = 0;
    Bounds bounds;
};
static_assert(sizeof(Header) == stand_in_header_size);

struct Vertex {
    std::array<std::uint16_t, 3> position{};
    std::array<std::int8_t, 2> normal{};
};
static_assert(sizeof(Vertex) == 8);

Diagnostic damaged(std::string_view cause) {
    return error("damagedStandIn", "the stand-in is damaged: {}", cause).with_remedy("build the pallet again");
}

Result<Header> read_header(ByteReader& in) {
    const auto header = in.get<Header>();
    if (!in.ok() || header.magic != Header().magic) return damaged("it does not start as one");
    if (header.version != Header().version) {
        return error("standInVersion", "the stand-in is version {}, not {}", header.version, Header().version)
            .with_remedy("build the pallet again");
    }
    const Vec3 size = header.bounds.max - header.bounds.min;
    for (int axis = 0; axis < 3; ++axis) {
        if (!std::isfinite(size[axis]) || size[axis] < 0) return damaged("its bounds are not a box");
    }
    return header;
}

}  // namespace

Result<Bounds> read_stand_in_bounds(ByteView bytes) {
    ByteReader in(bytes);
    return DH_TRY(read_header(in)).bounds;
}

Result<StandIn> read_stand_in(ByteView bytes) {
    ByteReader in(bytes);
    const Header header = DH_TRY(read_header(in));
    if ((header.flags & has_silhouette) == 0 && (header.vertices != 0 || header.triangles != 0)) {
        return damaged("it counts a silhouette that it does not have");
    }
    if (bytes.size() != stand_in_size(header.vertices, header.triangles)) {
        return damaged("its length does not match its counts");
    }
    StandIn stand_in{header.bounds, header.source_triangles};
    for (std::size_t index = 0; index < header.vertices; ++index) {
        const auto [position, normal] = in.get<Vertex>();
        const Vec3 share = Vec3(position[0], position[1], position[2]) / 65535.0F;
        stand_in.positions.push_back(header.bounds.min + header.bounds.size() * share);
        stand_in.normals.push_back(from_octahedron(glm::max(Vec2(normal[0], normal[1]) / 127.0F, -1.0F)));
    }
    for (std::size_t corner = 0; corner < std::size_t{3} * header.triangles; ++corner) {
        stand_in.indices.push_back(in.get<std::uint16_t>());
        if (stand_in.indices.back() >= header.vertices) return damaged("a triangle names no vertex");
    }
    return stand_in;
}

Bytes write_stand_in(const StandIn& stand_in) {
    const std::size_t vertices = stand_in.positions.size();
    const std::size_t triangles = stand_in.indices.size() / 3;
    DH_ASSERT(vertices <= 0xFFFF && triangles <= 0xFFFF && stand_in.normals.size() == vertices);
    ByteWriter out;
    out.put(Header{.flags = triangles > 0 ? has_silhouette : std::uint16_t{0},
                   .source_triangles = stand_in.source_triangles,
                   .vertices = static_cast<std::uint16_t>(vertices),
                   .triangles = static_cast<std::uint16_t>(triangles),
                   .bounds = stand_in.bounds});
    const Vec3 size = glm::max(stand_in.bounds.size(), std::numeric_limits<float>::min());
    for (std::size_t index = 0; index < vertices; ++index) {
        const Vec3 share = glm::clamp((stand_in.positions[index] - stand_in.bounds.min) / size, 0.0F, 1.0F);
        const Vec2 normal = to_octahedron(stand_in.normals[index]);
        Vertex vertex;
        for (int axis = 0; axis < 3; ++axis) vertex.position[axis] = std::lround(share[axis] * 65535);
        for (int axis = 0; axis < 2; ++axis) vertex.normal[axis] = std::lround(normal[axis] * 127);
        out.put(vertex);
    }
    for (const std::uint32_t index : stand_in.indices) out.put(static_cast<std::uint16_t>(index));
    return out.take();
}

}  // namespace dh::asset
