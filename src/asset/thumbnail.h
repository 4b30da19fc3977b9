#pragma once

#include "base/hash.h"
#include "base/result.h"

namespace dh::asset {

inline constexpr std::uint32_t max_thumbnail_side = 512;

/// An avatar's, object's or map's picture: the content of a `.dh-mapthumb`.
struct Thumbnail {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    /// Of the packed definition that it pictures.
    Hash source;
    Bytes png;
};

/// Reads a thumbnail from bytes that anyone may have written. The PNG is not decoded.
[[nodiscard]] Result<Thumbnail> read_thumbnail(ByteView bytes);
[[nodiscard]] Bytes write_thumbnail(const Thumbnail& thumbnail);

}  // namespace dh::asset
