#include "asset/cost.h"

#include <algorithm>

namespace dh::asset {
namespace {

void add_geometry(const Object& object, Cost& cost) {
    std::vector<bool> is_bone(object.nodes.size());
    for (const Drawable& drawable : object.drawables) {
        cost.triangles += drawable.mesh->triangle_count();
        cost.draw_calls += drawable.materials.size();
        ++(drawable.skin.joints.empty() ? cost.rigid_meshes : cost.skinned_meshes);
        for (const std::uint32_t joint : drawable.skin.joints) is_bone[joint] = true;
    }
    cost.bones = std::count(is_bone.begin(), is_bone.end(), true);
}

void add_sizes(const Object& object, const pallet::Closure& closure, Cost& cost) {
    for (const pallet::PalletPtr& member : closure.members()) {
        cost.stored_bytes += member->header().file_size;
        cost.download_bytes += member->header().data_offset;
        for (const pallet::Entry& entry : member->header().entries) {
            if (pallet::entry_kind(entry.path) > pallet::EntryKind::stand_in) break;
            cost.download_bytes += entry.stored_size;
        }
    }
    for (const pallet::Barcode& barcode : object.entries) {
        const pallet::Entry* entry = closure.find_entry(barcode);
        if (entry != nullptr && barcode.pallet != pallet::core_id) cost.download_bytes += entry->stored_size;
    }
}

}  // namespace

Cost measure_cost(const Object& object, const pallet::Closure& closure) {
    Cost cost{.materials = object.materials.size(), .colliders = object.colliders.size()};
    add_geometry(object, cost);
    add_sizes(object, closure, cost);
    for (const auto& texture : object.textures) cost.texture_bytes += texture ? texture->gpu_bytes() : 0;
    for (const SpringChain& chain : object.springs) {
        cost.spring_joints += chain.joints.size();
        cost.collision_checks += chain.joints.size() * chain.colliders.size();
    }
    return cost;
}

std::string_view rank_name(Rank rank) {
    constexpr std::array<std::string_view, 5> names{"excellent", "good", "medium", "poor", "veryPoor"};
    return names[std::size_t(rank)];
}

Rank Rating::rank() const {
    return Rank(std::lower_bound(limits.begin(), limits.end(), value) - limits.begin());
}

std::vector<Rating> rate(const Cost& cost, const Bounds& bounds) {
    const Vec3 size = bounds.size();
    return {
        {"triangles", double(cost.triangles), {32'000, 70'000, 70'000, 70'000}},
        {"textureBytes", double(cost.texture_bytes), {40.0 * mib, 75.0 * mib, 110.0 * mib, 150.0 * mib}},
        {"skinnedMeshes", double(cost.skinned_meshes), {1, 2, 8, 16}},
        {"rigidMeshes", double(cost.rigid_meshes), {4, 8, 16, 24}},
        {"drawCalls", double(cost.draw_calls), {4, 8, 16, 32}},
        {"bones", double(cost.bones), {75, 150, 256, 400}},
        {"springJoints", double(cost.spring_joints), {16, 64, 128, 256}},
        {"colliders", double(cost.colliders), {4, 8, 16, 32}},
        {"collisionChecks", double(cost.collision_checks), {32, 128, 256, 512}},
        {"height", size.y, {2.5, 4, 6, 6}},
        {"width", std::max(size.x, size.z), {2.5, 4, 5, 5}},
    };
}

Rank rank_of(const Cost& cost, const Bounds& bounds) {
    Rank worst = Rank::excellent;
    for (const Rating& rating : rate(cost, bounds)) worst = std::max(worst, rating.rank());
    return worst;
}

}  // namespace dh::asset
