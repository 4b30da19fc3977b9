#pragma once

// Source forms in, companions' bytes out. Each function uses all cores and gives the same bytes every time.

#include <optional>

#include "asset/texture.h"
#include "cook/image.h"
#include "cook/scene.h"

namespace dh::cook {

/// Part of every cache key. Raise it when the same input comes to cook to other bytes.
inline constexpr std::uint32_t cook_revision = 2;

struct TextureSettings {
    asset::TextureRole role = asset::TextureRole::color;
    /// Unset: sRGB for color, linear otherwise.
    std::optional<bool> srgb;
    bool compress = true;
    asset::TextureFilter filter = asset::TextureFilter::trilinear;
    asset::TextureWrap wrap = asset::TextureWrap::repeat;
};

/// A mip chain in blocks, or in plain RGBA where blocks would visibly hurt.
[[nodiscard]] Bytes cook_texture(const Image& image, const TextureSettings& settings);

/// Quantized, cache-ordered vertices with levels of detail and sparse shapes. The scene must be tidy.
[[nodiscard]] Result<Bytes> cook_model(const Scene& scene);

struct StandInLimits {
    std::uint32_t triangles = 512;
    /// Of the whole file.
    std::uint32_t bytes = 6144;
};

/// A `.dh-proxy` within both limits; bounds alone, with a warning, if no silhouette fits. Fails if there is no
/// triangle.
[[nodiscard]] Result<Bytes> cook_stand_in(const Scene& scene, const StandInLimits& limits, Diagnostics& warnings);

}  // namespace dh::cook
