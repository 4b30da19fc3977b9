#pragma once

// Advice for an author: what will disappoint about an object that loads, and where its cost goes.

#include "asset/cost.h"

namespace dh::asset {

/// Warnings and notes, each with a stable code and a remedy.
[[nodiscard]] Diagnostics list_findings(const Object& object, const Cost& cost, const Bounds& bounds);

struct Contributor {
    std::string name;
    std::uint64_t amount = 0;
};

/// Each list has the largest first.
struct Contributors {
    /// By the mesh's node.
    std::vector<Contributor> triangles;
    std::vector<Contributor> texture_bytes;
    /// By the cooked entry.
    std::vector<Contributor> download_bytes;
};

[[nodiscard]] Contributors largest_contributors(const Object& object, const pallet::Closure& closure,
                                                std::size_t count);

}  // namespace dh::asset
