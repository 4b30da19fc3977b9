#include "render/targets.h"

#include <epoxy/gl.h>

#include <algorithm>

#include "render/blocks.h"

namespace dh::render {
namespace {

/// Every OpenGL 4.1 driver has this many.
constexpr int sample_count = 4;

GlObject bound_framebuffer() {
    GlObject framebuffer(GlObject::Kind::framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.id());
    return framebuffer;
}

GlObject attached_storage(GLenum attachment, GLenum format, int samples, Size size) {
    GlObject storage(GlObject::Kind::renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, storage.id());
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.width, size.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage.id());
    return storage;
}

void copy_colors(GLuint from, GLuint to, Size size) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, size.width, size.height, 0, 0, size.width, size.height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

}  // namespace

Result<Canvas> Canvas::create(Size size) {
    Canvas canvas;
    canvas.size_ = size;
    canvas.merged_ = bound_framebuffer();
    canvas.merged_colors_ = attached_storage(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, 0, size);
    canvas.samples_ = bound_framebuffer();
    canvas.sample_colors_ = attached_storage(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, sample_count, size);
    canvas.sample_depths_ = attached_storage(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, sample_count, size);
    if (!check_driver() || glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        return error("pictureTooLarge", "the graphics driver cannot make a picture of {}x{}", size.width, size.height)
            .with_remedy("use a smaller size");
    }
    return canvas;
}

void Canvas::begin() const {
    glBindFramebuffer(GL_FRAMEBUFFER, samples_.id());
    glViewport(0, 0, size_.width, size_.height);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glDepthMask(GL_TRUE);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    // The picture stays opaque, whatever alpha the surfaces write.
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
}

void Canvas::finish() const {
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    copy_colors(samples_.id(), merged_.id(), size_);
    glDisable(GL_FRAMEBUFFER_SRGB);
}

void Canvas::copy_to_window() const {
    copy_colors(merged_.id(), 0, size_);
}

Bytes Canvas::read() const {
    const std::size_t row_bytes = std::size_t{4} * size_.width;
    Bytes pixels(row_bytes * size_.height);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, merged_.id());
    glReadPixels(0, 0, size_.width, size_.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    for (std::byte *top = pixels.begin(), *bottom = pixels.end() - row_bytes; top < bottom;
         top += row_bytes, bottom -= row_bytes) {
        std::swap_ranges(top, top + row_bytes, bottom);
    }
    return pixels;
}

ShadowMap::ShadowMap() {
    glBindTexture(GL_TEXTURE_2D, depths_.id());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, side, side, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glBindTexture(GL_TEXTURE_2D, 0);

    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depths_.id(), 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
}

void ShadowMap::begin() const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
    glViewport(0, 0, side, side);
    glDepthMask(GL_TRUE);
    glClear(GL_DEPTH_BUFFER_BIT);
    // What lies nearer the sun than the map reaches still casts its shadow into it.
    glEnable(GL_DEPTH_CLAMP);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.5F, 2);
}

void ShadowMap::finish() const {
    glDisable(GL_DEPTH_CLAMP);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glActiveTexture(GL_TEXTURE0 + shadow_unit);
    glBindTexture(GL_TEXTURE_2D, depths_.id());
}

}  // namespace dh::render
