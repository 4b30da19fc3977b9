#pragma once

#include "cook/image.h"

namespace dh::cook {

/// How pixels are averaged. Both kinds of color are weighted by alpha; a normal comes out at unit length.
enum class MipFilter : std::uint8_t { srgb_color, linear_color, normal, data };

/// The next level of a mip chain: each side halved, rounding down, to no less than 1.
[[nodiscard]] Image next_mip(const Image& image, MipFilter filter);

}  // namespace dh::cook
