#include "render/renderer.h"

#include <epoxy/gl.h>

#include <glm/ext/matrix_clip_space.hpp>

#include "render/gpu_object.h"

namespace dh::render {
namespace {

// In the orders of `TextureFilter` and `TextureWrap`.
constexpr std::array<GLint, 3> shrinking_filters{GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST,
                                                 GL_LINEAR_MIPMAP_LINEAR};
constexpr std::array<GLint, 3> growing_filters{GL_NEAREST, GL_LINEAR, GL_LINEAR};
constexpr std::array<GLint, 3> wraps{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};

GlObject make_sampler(std::size_t filter, std::size_t wrap_u, std::size_t wrap_v) {
    GlObject sampler(GlObject::Kind::sampler);
    glSamplerParameteri(sampler.id(), GL_TEXTURE_MIN_FILTER, shrinking_filters[filter]);
    glSamplerParameteri(sampler.id(), GL_TEXTURE_MAG_FILTER, growing_filters[filter]);
    glSamplerParameteri(sampler.id(), GL_TEXTURE_WRAP_S, wraps[wrap_u]);
    glSamplerParameteri(sampler.id(), GL_TEXTURE_WRAP_T, wraps[wrap_v]);
    return sampler;
}

void set_enabled(GLenum feature, bool enabled) {
    enabled ? glEnable(feature) : glDisable(feature);
}

void stream(const GlObject& buffer, ByteView bytes) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer.id());
    glBufferData(GL_COPY_WRITE_BUFFER, bytes.size(), bytes.data(), GL_STREAM_DRAW);
}

/// Half the width of the shadow map, whose rim fades out and so must lie beyond what casts.
float shadow_radius(const Bounds& shadowed) {
    return std::max(0.56F * glm::length(shadowed.size()), 1e-4F);
}

Mat4 sun_projection(const Scene& scene) {
    const Vec3 back = -scene.look.sun_direction;
    const Vec3 right = glm::normalize(glm::cross(std::abs(back.y) < 0.99F ? Vec3(0, 1, 0) : Vec3(1, 0, 0), back));
    const Mat3 axes(right, glm::cross(back, right), back);

    // Moving by whole texels keeps the edges of shadows from crawling as the camera walks.
    const float radius = shadow_radius(scene.shadowed);
    const float texel = 2 * radius / ShadowMap::side;
    const Vec3 center = glm::round(scene.shadowed.center() * axes / texel) * texel;
    return glm::ortho(center.x - radius, center.x + radius, center.y - radius, center.y + radius, -center.z - radius,
                      -center.z + radius) *
           Mat4(glm::transpose(axes));
}

FrameBlock frame_block(const Scene& scene, float aspect) {
    const asset::Look& look = scene.look;
    const Mat3 axes = scene.camera.axes();
    const float slope = std::tan(scene.camera.field_of_view / 2);
    return {
        .view_projection = scene.camera.view_projection(aspect),
        .sun_projection = sun_projection(scene),
        .eye = Vec4(scene.camera.position, 1),
        .ray_center = Vec4(-axes[2], 0),
        .ray_right = Vec4(axes[0] * slope * aspect, 0),
        .ray_up = Vec4(axes[1] * slope, 0),
        .to_sun = Vec4(-look.sun_direction, 0),
        .sun = Vec4(look.sun_color * look.sun_intensity * look.exposure, 0),
        .ambient = Vec4(look.ambient * look.exposure, 0),
        .zenith = Vec4(look.sky_zenith * look.exposure, 0),
        .horizon = Vec4(look.sky_horizon * look.exposure, 0),
        .fog_color = Vec4(look.fog_color * look.exposure, 0),
        .fog_density = look.fog_density,
        .shadow_texel = 2 * shadow_radius(scene.shadowed) / ShadowMap::side,
        .floor_height = scene.floor.value_or(0),
        .has_floor = scene.floor.has_value(),
    };
}

}  // namespace

Result<Renderer> Renderer::create() {
    if (!epoxy_has_gl_extension("GL_EXT_texture_compression_s3tc")) {
        return error("noOpenGl", "the graphics driver cannot read block-compressed (S3TC) textures")
            .with_remedy("update the graphics driver");
    }
    Renderer renderer(DH_TRY(Programs::build()));
    DH_TRY(check_driver());
    return renderer;
}

Renderer::Renderer(Programs programs) : programs_(std::move(programs)) {
    for (std::size_t filter = 0; filter < samplers_.size(); ++filter) {
        for (std::size_t u = 0; u < wraps.size(); ++u) {
            for (std::size_t v = 0; v < wraps.size(); ++v) samplers_[filter][u][v] = make_sampler(filter, u, v);
        }
    }
}

Result<> Renderer::draw(const Scene& scene, Size size) {
    if (canvas_.size() != size) canvas_ = DH_TRY(Canvas::create(size));
    list_.rebuild(scene);
    send_frame(scene);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glDisable(GL_BLEND);

    shadow_map_.begin();
    if (!scene.shadowed.empty()) submit(list_.shadows);
    shadow_map_.finish();

    canvas_.begin();
    draw_backdrop();
    submit(list_.solids);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    submit(list_.blends);
    glDisable(GL_BLEND);
    canvas_.finish();
    return check_driver();
}

void Renderer::StreamedArray::send(ByteView bytes, std::uint32_t format, std::uint32_t unit) const {
    stream(buffer, bytes);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_BUFFER, texture.id());
    glTexBuffer(GL_TEXTURE_BUFFER, format, buffer.id());
}

void Renderer::send_frame(const Scene& scene) const {
    const FrameBlock frame = frame_block(scene, canvas_.size().aspect());
    stream(frame_block_, std::as_bytes(std::span(&frame, 1)));
    glBindBufferBase(GL_UNIFORM_BUFFER, frame_binding, frame_block_.id());
    stream(draw_blocks_, std::as_bytes(std::span(list_.blocks)));
    matrices_.send(std::as_bytes(std::span(list_.matrices)), GL_RGBA32F, matrices_unit);
    shape_weights_.send(std::as_bytes(std::span(list_.shape_weights)), GL_RG32F, shape_weights_unit);
}

void Renderer::draw_backdrop() const {
    glDisable(GL_CULL_FACE);
    glUseProgram(programs_.backdrop());
    glBindVertexArray(no_vertices_.id());
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void Renderer::submit(std::span<const Draw> draws) const {
    const Draw* last = nullptr;
    for (const Draw& draw : draws) {
        if (!last || last->surface != draw.surface || last->masked != draw.masked) {
            glUseProgram(programs_.mesh(draw.surface, draw.masked));
            set_enabled(GL_SAMPLE_ALPHA_TO_COVERAGE, draw.masked && draw.surface != Surface::shadow);
        }
        if (!last || last->mesh != draw.mesh) draw.mesh->bind();
        if (!last || last->object != draw.object || last->material != draw.material) bind_material(draw);
        glBindBufferRange(GL_UNIFORM_BUFFER, draw_binding, draw_blocks_.id(), draw.block * sizeof(DrawBlock),
                          sizeof(DrawBlock));
        set_enabled(GL_CULL_FACE, draw.faces != Faces::both);
        glCullFace(draw.faces == Faces::back ? GL_FRONT : GL_BACK);
        glFrontFace(draw.mirrored ? GL_CW : GL_CCW);
        glDepthMask(draw.writes_depth);
        glDrawElements(GL_TRIANGLES, draw.indices.count, GL_UNSIGNED_INT,
                       reinterpret_cast<const void*>(draw.indices.first * sizeof(std::uint32_t)));
        last = &draw;
    }
    glDisable(GL_SAMPLE_ALPHA_TO_COVERAGE);
}

void Renderer::bind_material(const Draw& draw) const {
    glBindBufferRange(GL_UNIFORM_BUFFER, material_binding, draw.object->materials.id(),
                      draw.material * sizeof(MaterialBlock), sizeof(MaterialBlock));
    const asset::Material& material = draw.object->source->materials[draw.material];
    for (GLuint unit = 0; unit < material.bindings.size(); ++unit) {
        const asset::TextureBinding& binding = material.bindings[unit];
        const GpuTexture* texture = draw.object->texture(binding);
        if (!texture) continue;
        const asset::Texture& source = texture->source();
        const auto filter = std::size_t(binding.filter.value_or(source.filter));
        const auto [u, v] = binding.wrap.value_or(std::array{source.wrap, source.wrap});
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, texture->id());
        glBindSampler(unit, samplers_[filter][std::size_t(u)][std::size_t(v)].id());
    }
}

}  // namespace dh::render
