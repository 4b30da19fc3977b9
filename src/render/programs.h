#pragma once

#include <array>

#include "render/gl_object.h"

namespace dh::render {

enum class Surface : std::uint8_t { pbr, toon, unlit, outline, shadow };

/// Every shader program there is. They are all built at the start, so that no avatar's arrival compiles one.
class Programs {
public:
    [[nodiscard]] static Result<Programs> build();

    [[nodiscard]] std::uint32_t backdrop() const { return backdrop_.id(); }
    [[nodiscard]] std::uint32_t mesh(Surface surface, bool masked) const {
        return meshes_[std::size_t(surface)][masked ? 1 : 0].id();
    }

private:
    GlObject backdrop_;
    std::array<std::array<GlObject, 2>, 5> meshes_;
};

}  // namespace dh::render
