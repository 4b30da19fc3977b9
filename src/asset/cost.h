#pragma once

#include "asset/object.h"
#include "pallet/closure.h"

namespace dh::asset {

/// The most that a server takes of one closure, unless its operator says otherwise.
inline constexpr std::uint64_t default_upload_limit = 256 * mib;

/// What an object costs to hold, send and draw. What a toggle can show counts, whether or not it is showing.
struct Cost {
    /// Of every instance, at full detail.
    std::uint64_t triangles = 0;
    /// On the GPU, of the textures that were loaded.
    std::uint64_t texture_bytes = 0;
    std::uint64_t materials = 0;
    /// One for each material of each instance.
    std::uint64_t draw_calls = 0;
    std::uint64_t skinned_meshes = 0;
    std::uint64_t rigid_meshes = 0;
    /// The nodes that some mesh is skinned to.
    std::uint64_t bones = 0;
    std::uint64_t spring_joints = 0;
    std::uint64_t colliders = 0;
    /// Pairs of a joint and a collider, tested each step.
    std::uint64_t collision_checks = 0;
    /// Of every pallet in the closure.
    std::uint64_t stored_bytes = 0;
    /// What a viewer fetches: headers, definitions, stand-ins, and the cooked entries that are drawn.
    std::uint64_t download_bytes = 0;
};

/// The one function that counts cost. Visits no vertex.
[[nodiscard]] Cost measure_cost(const Object& object, const pallet::Closure& closure);

enum class Rank : std::uint8_t { excellent, good, medium, poor, very_poor };
/// "veryPoor"
[[nodiscard]] std::string_view rank_name(Rank rank);

/// One measure against VRChat's published thresholds for PC.
struct Rating {
    /// In camelCase. Ends in "Bytes" for a size.
    std::string_view measure;
    double value = 0;
    /// The most that each rank allows, from excellent to poor.
    std::array<double, 4> limits{};

    [[nodiscard]] Rank rank() const;
};

[[nodiscard]] std::vector<Rating> rate(const Cost& cost, const Bounds& bounds);
/// The worst of the ratings.
[[nodiscard]] Rank rank_of(const Cost& cost, const Bounds& bounds);

}  // namespace dh::asset
