#include <meshoptimizer.h>

#include <algorithm>

#include "asset/stand_in.h"
#include "cook/cook.h"
#include "cook/vectors.h"

namespace dh::cook {
namespace {

constexpr std::size_t max_count = 0xFFFF;
constexpr float any_error = 1;

std::size_t triangle_count(const PosedTriangles& mesh) {
    return mesh.indices.size() / 3;
}

/// One vertex for each position that `indices` uses.
PosedTriangles welded(std::span<const Vec3> positions, std::vector<std::uint32_t> indices) {
    if (indices.empty()) return {};
    std::vector<std::uint32_t> remap(positions.size());
    PosedTriangles mesh;
    mesh.positions.resize(meshopt_generateVertexRemap(remap.data(), indices.data(), indices.size(), positions.data(),
                                                      positions.size(), sizeof(Vec3)));
    meshopt_remapVertexBuffer(mesh.positions.data(), positions.data(), positions.size(), sizeof(Vec3), remap.data());
    meshopt_remapIndexBuffer(indices.data(), indices.data(), indices.size(), remap.data());
    mesh.indices = std::move(indices);
    return mesh;
}

/// Quadric edge collapse. It stops short of `triangles` where the surface's topology or `error`, a share of the model's
/// size, allows no more.
PosedTriangles collapsed(const PosedTriangles& mesh, std::size_t triangles, float error) {
    std::vector<std::uint32_t> indices(mesh.indices.size());
    indices.resize(meshopt_simplify(indices.data(), mesh.indices.data(), mesh.indices.size(), &mesh.positions[0].x,
                                    mesh.positions.size(), sizeof(Vec3), 3 * triangles, error, 0, nullptr));
    return welded(mesh.positions, std::move(indices));
}

/// Merges the vertices in each cell of the finest grid that leaves no more than `triangles`.
PosedTriangles clustered(const PosedTriangles& mesh, std::size_t triangles) {
    std::vector<std::uint32_t> indices(mesh.indices.size());
    indices.resize(meshopt_simplifySloppy(indices.data(), mesh.indices.data(), mesh.indices.size(),
                                          &mesh.positions[0].x, mesh.positions.size(), sizeof(Vec3), 3 * triangles,
                                          any_error, nullptr));
    return welded(mesh.positions, std::move(indices));
}

PosedTriangles simplified(const PosedTriangles& mesh, std::size_t triangles) {
    if (triangle_count(mesh) <= triangles) return mesh;
    // The last few collapses are the ones that cost a thin limb, while a fine grid merges layers of cloth and hair that
    // no collapse can. So the error is raised only until clustering has little left to do.
    PosedTriangles result;
    for (const float error : {0.015F, 0.03F, 0.06F, any_error}) {
        result = collapsed(mesh, triangles, error);
        if (triangle_count(result) <= triangles * 3 / 2) break;
    }
    return triangle_count(result) <= triangles ? result : clustered(result, triangles);
}

/// Empty if nothing fits.
PosedTriangles silhouette(const PosedTriangles& posed, const StandInLimits& limits) {
    std::size_t triangles = std::min<std::size_t>(limits.triangles, max_count);
    const std::size_t working_triangles = std::max<std::size_t>(16 * triangles, 8192);
    const PosedTriangles source = triangle_count(posed) > 2 * working_triangles
                                      ? clustered(posed, working_triangles)
                                      : welded(posed.positions, posed.indices);
    while (triangles > 0) {
        PosedTriangles mesh = simplified(source, triangles);
        const std::size_t size = asset::stand_in_size(mesh.positions.size(), triangle_count(mesh));
        if (mesh.indices.empty() || (size <= limits.bytes && mesh.positions.size() <= max_count)) return mesh;
        triangles = std::min(triangle_count(mesh) * limits.bytes / size, triangle_count(mesh) * 31 / 32);
    }
    return {};
}

std::vector<Vec3> smooth_normals(const PosedTriangles& mesh) {
    std::vector<Vec3> normals(mesh.positions.size(), Vec3(0));
    for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
        normals[mesh.indices[corner]] += face_normal(mesh.positions, &mesh.indices[corner / 3 * 3]);
    }
    for (Vec3& normal : normals) normal = direction_of(normal);
    return normals;
}

}  // namespace

Result<Bytes> cook_stand_in(const Scene& scene, const StandInLimits& limits, Diagnostics& warnings) {
    PosedTriangles posed = pose_triangles(scene);
    if (posed.indices.empty()) return error("noTriangles", "the model has no triangles, so it has no stand-in");
    asset::StandIn stand_in{.source_triangles = static_cast<std::uint32_t>(triangle_count(posed))};
    for (Vec3& position : posed.positions) {
        if (!std::isfinite(glm::dot(position, position))) {
            return error("invalidModel", "the model has a vertex that is not at a finite place");
        }
        // Welding compares bytes, and this makes a negative zero positive.
        position += 0.0F;
    }
    for (const std::uint32_t index : posed.indices) stand_in.bounds.add(posed.positions[index]);

    PosedTriangles mesh = silhouette(posed, limits);
    if (mesh.indices.empty()) {
        warnings.push_back(warning("standInBoundsOnly",
                                   "no silhouette fits {} triangles and {} bytes, so the stand-in is its bounds alone",
                                   limits.triangles, limits.bytes)
                               .with_remedy("raise proxyTriangles or proxyBytes in dh-config.jsonc"));
    }
    stand_in.normals = smooth_normals(mesh);
    stand_in.positions = std::move(mesh.positions);
    stand_in.indices = std::move(mesh.indices);
    return asset::write_stand_in(stand_in);
}

}  // namespace dh::cook
