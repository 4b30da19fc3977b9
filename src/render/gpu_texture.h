#pragma once

#include "asset/texture.h"
#include "render/gl_object.h"
#include "render/upload_steps.h"

namespace dh::render {

/// A cooked texture on the GPU, once `steps` have run. Its steps point to it, so it stays where it is made.
class GpuTexture {
public:
    explicit GpuTexture(std::shared_ptr<const asset::Texture> source);
    GpuTexture(GpuTexture&&) = delete;

    [[nodiscard]] const asset::Texture& source() const { return *source_; }
    [[nodiscard]] std::uint32_t id() const { return texture_.id(); }

    UploadSteps steps;

private:
    void allocate();
    void copy_rows(std::uint32_t level, std::uint32_t first_row, std::uint32_t rows) const;

    std::shared_ptr<const asset::Texture> source_;
    GlObject texture_;
};

}  // namespace dh::render
