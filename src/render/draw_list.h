#pragma once

#include "render/blocks.h"
#include "render/programs.h"
#include "render/scene.h"

namespace dh::render {

class GpuMesh;

enum class Faces : std::uint8_t { front, back, both };

/// One draw call.
struct Draw {
    const GpuObject* object = nullptr;
    const GpuMesh* mesh = nullptr;
    asset::IndexRange indices;
    /// Into the object's materials.
    std::uint32_t material = 0;
    /// Into the list's blocks.
    std::uint32_t block = 0;
    Surface surface = Surface::pbr;
    Faces faces = Faces::front;
    bool masked = false;
    bool mirrored = false;
    bool writes_depth = true;
    int order = 0;
    /// Squared, from the camera.
    float distance = 0;
    std::uint32_t sequence = 0;
};

/// A scene as the calls that draw it, in order, and the arrays that they read. Touches no GPU, and keeps its memory
/// from frame to frame.
struct DrawList {
    /// Each is the top three rows of a transform to the world.
    std::vector<glm::mat3x4> matrices;
    /// For each shape, what multiplies a delta's position and its normal.
    std::vector<Vec2> shape_weights;
    std::vector<DrawBlock> blocks;

    std::vector<Draw> shadows;
    std::vector<Draw> solids;
    std::vector<Draw> blends;

    void rebuild(const Scene& scene);
};

}  // namespace dh::render
