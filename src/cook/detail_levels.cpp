#include "cook/detail_levels.h"

#include <meshoptimizer.h>

#include <algorithm>

#include "asset/model.h"
#include "cook/vectors.h"

namespace dh::cook {
namespace {

/// Below this a draw call costs more than its triangles.
constexpr std::size_t fewest_corners = 3 * 128;

/// A triangle with no area that a shape will open. The simplifier would see nothing there to keep.
bool is_folded_away(const Surface& surface, const std::uint32_t* corners) {
    return (surface.shaped[corners[0]] || surface.shaped[corners[1]] || surface.shaped[corners[2]]) &&
           face_normal(surface.positions, corners) == Vec3(0);
}

}  // namespace

std::vector<std::vector<std::uint32_t>> coarser_levels(const Surface& surface) {
    std::vector<std::uint32_t> open;
    std::vector<std::uint32_t> folded;
    open.reserve(surface.indices.size());
    for (std::size_t corner = 0; corner < surface.indices.size(); corner += 3) {
        const std::uint32_t* corners = &surface.indices[corner];
        std::vector<std::uint32_t>& list = is_folded_away(surface, corners) ? folded : open;
        list.insert(list.end(), corners, corners + 3);
    }

    const float* positions = &surface.positions[0].x;
    const float own_size = meshopt_simplifyScale(positions, surface.positions.size(), sizeof(Vec3));
    std::vector<std::vector<std::uint32_t>> levels;
    std::size_t stored_corners = surface.indices.size();
    for (const float error : std::span(asset::level_errors).subspan(1)) {
        if (open.size() < fewest_corners || own_size == 0) break;
        std::vector<std::uint32_t> level(open.size());
        level.resize(meshopt_simplify(level.data(), open.data(), open.size(), positions, surface.positions.size(),
                                      sizeof(Vec3), open.size() / 9 * 3, error * surface.mesh_size / own_size, 0,
                                      nullptr));
        if (level.empty()) break;
        open = level;
        append(level, folded);
        if (level.size() > stored_corners / 3 * 2) {
            level.clear();
        } else {
            stored_corners = level.size();
        }
        levels.push_back(std::move(level));
    }
    while (!levels.empty() && levels.back().empty()) levels.pop_back();
    return levels;
}

}  // namespace dh::cook
