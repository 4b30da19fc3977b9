#pragma once

#include "asset/object.h"
#include "render/gpu_mesh.h"
#include "render/gpu_texture.h"

namespace dh::render {

/// An object as the renderer draws it. `Uploader` makes one; what it holds on the GPU goes when its last owner does.
struct GpuObject {
    /// One matrix that the vertex shader can name: a node's, times `inverse_bind`.
    struct Joint {
        std::uint32_t node = 0;
        Mat4 inverse_bind{1};
    };

    struct Drawable {
        std::shared_ptr<GpuMesh> mesh;
        /// Into `palette`. A rigid mesh has one joint there, which is its node.
        std::uint32_t first_joint = 0;
        bool skinned = false;
    };

    std::shared_ptr<const asset::Object> source;
    // These two match the source's, index for index.
    std::vector<Drawable> drawables;
    std::vector<std::shared_ptr<GpuTexture>> textures;
    std::vector<Joint> palette;
    /// A `MaterialBlock` for each of the source's materials.
    GlObject materials;

    /// What an instance has if it says nothing else.
    std::vector<Mat4> rest_pose;
    std::vector<float> default_shape_weights;

    /// Whether it is all on the GPU. Until then, an instance of it draws nothing.
    bool resident = false;

    /// Null where the channel has none.
    [[nodiscard]] const GpuTexture* texture(const asset::TextureBinding& binding) const {
        return binding.texture == asset::none ? nullptr : textures[binding.texture].get();
    }
};

}  // namespace dh::render
