#pragma once

#include <cstdint>
#include <utility>

#include "base/result.h"

namespace dh::render {

/// Owns one OpenGL object. Like all of this layer, it is for the thread that has the context, while the context lives.
class GlObject {
public:
    enum class Kind : std::uint8_t { buffer, texture, sampler, vertex_array, framebuffer, renderbuffer, program };

    GlObject() = default;
    explicit GlObject(Kind kind);
    GlObject(GlObject&& other) noexcept : kind_(other.kind_), id_(std::exchange(other.id_, 0)) {}
    GlObject& operator=(GlObject&& other) noexcept {
        std::swap(kind_, other.kind_);
        std::swap(id_, other.id_);
        return *this;
    }
    ~GlObject();

    /// 0 if it owns nothing.
    [[nodiscard]] std::uint32_t id() const { return id_; }

private:
    Kind kind_ = Kind::buffer;
    std::uint32_t id_ = 0;
};

/// Fails if the driver has refused a call since this last ran.
[[nodiscard]] Result<> check_driver();

}  // namespace dh::render
