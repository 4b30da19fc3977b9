#pragma once

#include "asset/model.h"
#include "render/gl_object.h"
#include "render/upload_steps.h"

namespace dh::render {

/// A cooked mesh on the GPU, once `steps` have run. Its steps point to it, so it stays where it is made.
class GpuMesh {
public:
    /// Roughly where a part is, to sort it by.
    struct Anchor {
        Vec3 position{0};
        /// A joint that moves it, if the mesh is skinned.
        std::uint32_t joint = 0;
    };

    explicit GpuMesh(std::shared_ptr<const asset::Mesh> source);
    GpuMesh(GpuMesh&&) = delete;

    [[nodiscard]] const Anchor& anchor(std::size_t part) const { return anchors_[part]; }
    /// Makes its vertices, indices and shape deltas the ones that draws use.
    void bind() const;

    UploadSteps steps;

private:
    void add_buffer(GlObject& buffer, std::span<const ByteView> arrays);
    void describe_vertices();

    std::shared_ptr<const asset::Mesh> source_;
    std::vector<Anchor> anchors_;
    GlObject vertices_;
    GlObject indices_;
    GlObject deltas_;
    GlObject delta_texture_;
    GlObject vertex_array_;
};

}  // namespace dh::render
