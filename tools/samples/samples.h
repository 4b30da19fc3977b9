#pragma once

// Avatars made from nothing but code: the sample characters, a fixture for tests and a load for benchmarks. Each stands
// on y = 0 in a T-pose facing +Z, is CC0, and comes out as the same bytes every time.

#include "base/file.h"

namespace dh::samples {

enum class Character : std::uint8_t {
    /// A fox, 1.0 m tall.
    fennel,
    /// A person with a ponytail, 1.6 m.
    juniper,
    /// A robot, 2.2 m.
    otto,
};

/// A VRM 1.0 file.
[[nodiscard]] Bytes character_vrm(Character character);

/// A small VRM 1.0 that is quick to make and to build: 1.5 m tall with eyes at 1.3 m, a whole humanoid rig, blink
/// shapes, and a tail with springs. Each seed gives the slot "Body" another texture, and changes nothing else.
[[nodiscard]] Bytes fixture_vrm(std::uint32_t seed = 0);

/// A VRM 1.0 with 150,000 triangles, 100 shapes, 200 spring joints, and eight materials that each have a noisy 2048 by
/// 2048 texture.
[[nodiscard]] Bytes heavy_vrm();

/// Writes the generated files of the sample workspace under `root`, and leaves its other files alone.
[[nodiscard]] Result<> write_workspace(const fs::path& root);

}  // namespace dh::samples
