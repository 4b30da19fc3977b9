#pragma once

#include "base/bytes.h"
#include "render/camera.h"
#include "render/gl_object.h"

namespace dh::render {

/// The picture being drawn: multisampled, blended in linear light and stored as sRGB.
class Canvas {
public:
    [[nodiscard]] static Result<Canvas> create(Size size);

    [[nodiscard]] Size size() const { return size_; }
    /// Clears it and makes it the target of draws.
    void begin() const;
    /// Merges the samples, for the two below.
    void finish() const;
    void copy_to_window() const;
    /// Opaque RGBA, rows from the top.
    [[nodiscard]] Bytes read() const;

private:
    Size size_;
    GlObject samples_;
    GlObject sample_colors_;
    GlObject sample_depths_;
    GlObject merged_;
    GlObject merged_colors_;
};

/// Depths as the sun sees them.
class ShadowMap {
public:
    static constexpr int side = 2048;

    ShadowMap();

    /// Clears it and makes it the target of draws.
    void begin() const;
    /// Lets shaders read it.
    void finish() const;

private:
    GlObject framebuffer_{GlObject::Kind::framebuffer};
    GlObject depths_{GlObject::Kind::texture};
};

}  // namespace dh::render
