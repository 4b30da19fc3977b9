// A stand-in for a million triangles, against quadric simplification alone, and how well it keeps the outline.

#include "asset/stand_in.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>

#include "bench.h"
#include "cook/cook.h"
#include "cook/gltf.h"

namespace dh::bench {
namespace {

using cook::PosedTriangles;

constexpr std::size_t wanted_triangles = 1'000'000;

PosedTriangles welded(const PosedTriangles& mesh) {
    std::vector<std::uint32_t> remap(mesh.positions.size());
    PosedTriangles result{{}, mesh.indices};
    result.positions.resize(meshopt_generateVertexRemap(remap.data(), mesh.indices.data(), mesh.indices.size(),
                                                        mesh.positions.data(), remap.size(), sizeof(Vec3)));
    for (std::uint32_t& index : result.indices) {
        result.positions[remap[index]] = mesh.positions[index];
        index = remap[index];
    }
    return result;
}

/// Cuts each triangle into the same grid of smaller ones, until there are a million. Welded, for the baseline's sake.
PosedTriangles subdivided(const PosedTriangles& mesh) {
    const auto cuts = static_cast<std::uint32_t>(std::ceil(std::sqrt(3.0 * wanted_triangles / mesh.indices.size())));
    PosedTriangles fine;
    for (std::size_t corner = 0; corner < mesh.indices.size(); corner += 3) {
        const auto add_point = [&](std::uint32_t along, std::uint32_t across) {
            // In doubles the sum is exact, so two triangles agree on the points of the edge between them.
            const auto share = [&](std::size_t offset, double weight) {
                return glm::dvec3(mesh.positions[mesh.indices[corner + offset]]) * weight;
            };
            fine.indices.push_back(static_cast<std::uint32_t>(fine.positions.size()));
            fine.positions.emplace_back((share(0, cuts - along - across) + share(1, along) + share(2, across)) /
                                        static_cast<double>(cuts));
        };
        for (std::uint32_t along = 0; along < cuts; ++along) {
            for (std::uint32_t across = 0; along + across < cuts; ++across) {
                add_point(along, across);
                add_point(along + 1, across);
                add_point(along, across + 1);
                if (along + across + 1 == cuts) continue;
                add_point(along + 1, across);
                add_point(along + 1, across + 1);
                add_point(along, across + 1);
            }
        }
    }
    return welded(fine);
}

/// Which pixels the triangles cover, seen along one axis.
std::vector<bool> outline(const PosedTriangles& mesh, const Bounds& bounds, int axis) {
    constexpr int side = 512;
    const Vec3 size = bounds.size();
    const float scale = side / std::max({size.x, size.y, size.z});
    std::vector<bool> covered(side * side);
    for (std::size_t corner = 0; corner < mesh.indices.size(); corner += 3) {
        std::array<Vec2, 3> points{};
        for (std::size_t index = 0; index < 3; ++index) {
            const Vec3 point = (mesh.positions[mesh.indices[corner + index]] - bounds.min) * scale;
            points[index] = {point[(axis + 1) % 3], point[(axis + 2) % 3]};
        }
        const glm::ivec2 low = glm::max(glm::min(glm::min(points[0], points[1]), points[2]), 0.0F);
        const glm::ivec2 high = glm::min(glm::max(glm::max(points[0], points[1]), points[2]), side - 1.0F);
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) {
                int left_of = 0;
                for (std::size_t index = 0; index < 3; ++index) {
                    const Vec2 edge = points[(index + 1) % 3] - points[index];
                    const Vec2 to_pixel = Vec2(x, y) + 0.5F - points[index];
                    left_of += static_cast<int>(glm::sign(edge.x * to_pixel.y - edge.y * to_pixel.x));
                }
                if (std::abs(left_of) == 3) covered[y * side + x] = true;
            }
        }
    }
    return covered;
}

double intersection_over_union(const std::vector<bool>& one, const std::vector<bool>& other) {
    double both = 0;
    double either = 0;
    for (std::size_t pixel = 0; pixel < one.size(); ++pixel) {
        both += one[pixel] && other[pixel] ? 1 : 0;
        either += one[pixel] || other[pixel] ? 1 : 0;
    }
    return both / either;
}

void measure(std::string_view name, const fs::path& file) {
    Diagnostics warnings;
    const PosedTriangles original =
        cook::pose_triangles(test::must(cook::read_gltf(test::must(read_file(file)), {}, warnings)).scene);
    const PosedTriangles fine = subdivided(original);
    cook::Scene scene{.nodes = {{.mesh = 0}},
                      .meshes = {{.primitives = {{.positions = fine.positions, .indices = fine.indices}}}}};
    cook::tidy(scene);

    const cook::StandInLimits limits;
    Bytes bytes;
    const double ours = median_of(
        5, [&] { return seconds_of([&] { bytes = test::must(cook::cook_stand_in(scene, limits, warnings)); }); });
    std::vector<std::uint32_t> indices(fine.indices.size());
    const double baseline = median_of(3, [&] {
        return seconds_of([&] {
            meshopt_simplify(indices.data(), fine.indices.data(), fine.indices.size(), &fine.positions[0].x,
                             fine.positions.size(), sizeof(Vec3), 3 * limits.triangles, 1, 0, nullptr);
        });
    });
    expect_at_least(
        fmt::format("{}: stand-in, times faster than meshopt_simplify", name),
        fmt::format("{} triangles in {:.0f} ms against {:.0f} ms", fine.indices.size() / 3, ours * 1e3, baseline * 1e3),
        baseline / ours, 5);

    const asset::StandIn stand_in = test::must(asset::read_stand_in(bytes));
    for (int axis = 0; axis < 3; ++axis) {
        expect_at_least(fmt::format("{}: outline along {}, intersection over union", name, "XYZ"[axis]),
                        fmt::format("{} triangles, {} bytes", stand_in.indices.size() / 3, bytes.size()),
                        intersection_over_union(outline(original, stand_in.bounds, axis),
                                                outline({stand_in.positions, stand_in.indices}, stand_in.bounds, axis)),
                        0.75);
    }
}

const Benchmark stand_in_benchmark("stand-in", [] {
    measure("Godette", corpus() / "avatars/vrm0-godette/Godette_vrm_v4.vrm");
    measure("Sintel", corpus() / "avatars/glb-sintel/human-sintel.glb");
});

}  // namespace
}  // namespace dh::bench
