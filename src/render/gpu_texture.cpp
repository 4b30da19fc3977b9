#include "render/gpu_texture.h"

#include <epoxy/gl.h>

#include <algorithm>
#include <array>

namespace dh::render {
namespace {

using asset::TextureFormat;

constexpr std::uint32_t block_side = 4;

GLenum internal_format(const asset::Texture& texture) {
    switch (texture.format) {
    case TextureFormat::rgba8:
        return texture.srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8;
    case TextureFormat::bc1:
        return texture.srgb ? GL_COMPRESSED_SRGB_S3TC_DXT1_EXT : GL_COMPRESSED_RGB_S3TC_DXT1_EXT;
    case TextureFormat::bc3:
        return texture.srgb ? GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT : GL_COMPRESSED_RGBA_S3TC_DXT5_EXT;
    case TextureFormat::bc4:
        return GL_COMPRESSED_RED_RGTC1;
    case TextureFormat::bc5:
        return GL_COMPRESSED_RG_RGTC2;
    }
    std::unreachable();
}

}  // namespace

GpuTexture::GpuTexture(std::shared_ptr<const asset::Texture> source) : source_(std::move(source)) {
    steps.add([this] { allocate(); });
    for (std::uint32_t level = 0; level < source_->levels.size(); ++level) {
        const asset::TextureLevel& image = source_->levels[level];
        const std::uint64_t band_bytes = asset::level_size(source_->format, image.width, block_side);
        const auto rows = std::uint32_t(block_side * std::max<std::uint64_t>(upload_step_bytes / band_bytes, 1));
        for (std::uint32_t row = 0; row < image.height; row += rows) {
            steps.add([this, level, row, count = std::min(rows, image.height - row)] { copy_rows(level, row, count); });
        }
    }
}

void GpuTexture::allocate() {
    texture_ = GlObject(GlObject::Kind::texture);
    glBindTexture(GL_TEXTURE_2D, id());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, GLint(source_->levels.size()) - 1);
    if (source_->format == TextureFormat::bc4) {
        constexpr std::array<GLint, 4> gray{GL_RED, GL_RED, GL_RED, GL_ONE};
        glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA, gray.data());
    }
    const GLenum format = internal_format(*source_);
    GLint level = 0;
    for (const asset::TextureLevel& image : source_->levels) {
        if (source_->format == TextureFormat::rgba8) {
            glTexImage2D(GL_TEXTURE_2D, level, format, image.width, image.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                         nullptr);
        } else {
            glCompressedTexImage2D(GL_TEXTURE_2D, level, format, image.width, image.height, 0, image.data.size(),
                                   nullptr);
        }
        ++level;
    }
}

void GpuTexture::copy_rows(std::uint32_t level, std::uint32_t first_row, std::uint32_t rows) const {
    const asset::TextureLevel& image = source_->levels[level];
    const ByteView band = image.data.subspan(asset::level_size(source_->format, image.width, first_row),
                                             asset::level_size(source_->format, image.width, rows));
    glBindTexture(GL_TEXTURE_2D, id());
    if (source_->format == TextureFormat::rgba8) {
        glTexSubImage2D(GL_TEXTURE_2D, level, 0, first_row, image.width, rows, GL_RGBA, GL_UNSIGNED_BYTE, band.data());
    } else {
        glCompressedTexSubImage2D(GL_TEXTURE_2D, level, 0, first_row, image.width, rows, internal_format(*source_),
                                  band.size(), band.data());
    }
}

}  // namespace dh::render
