#pragma once

#include "asset/texture.h"
#include "cook/image.h"

namespace dh::cook {

/// One level in BC1, BC3, BC4 (from red) or BC5 (from red and green), of any size.
[[nodiscard]] Bytes compress_blocks(const Image& image, asset::TextureFormat format);

}  // namespace dh::cook
