#pragma once

#include "render/draw_list.h"
#include "render/targets.h"

namespace dh::render {

/// Draws scenes, for a window or a file. Needs a current OpenGL 4.1 core context for as long as it lives.
class Renderer {
public:
    [[nodiscard]] static Result<Renderer> create();

    [[nodiscard]] Result<> draw(const Scene& scene, Size size);
    /// Holds what was drawn last.
    [[nodiscard]] const Canvas& canvas() const { return canvas_; }

private:
    /// An array that is written anew each frame, and that shaders read as a texture.
    struct StreamedArray {
        GlObject buffer{GlObject::Kind::buffer};
        GlObject texture{GlObject::Kind::texture};

        void send(ByteView bytes, std::uint32_t format, std::uint32_t unit) const;
    };

    explicit Renderer(Programs programs);
    void send_frame(const Scene& scene) const;
    void draw_backdrop() const;
    void submit(std::span<const Draw> draws) const;
    void bind_material(const Draw& draw) const;

    Programs programs_;
    Canvas canvas_;
    ShadowMap shadow_map_;
    DrawList list_;
    StreamedArray matrices_;
    StreamedArray shape_weights_;
    GlObject frame_block_{GlObject::Kind::buffer};
    GlObject draw_blocks_{GlObject::Kind::buffer};
    GlObject no_vertices_{GlObject::Kind::vertex_array};
    /// By filter, then wrap in U, then wrap in V.
    std::array<std::array<std::array<GlObject, 3>, 3>, 3> samplers_;
};

}  // namespace dh::render
