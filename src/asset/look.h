#pragma once

#include "asset/definitions.h"
#include "base/math.h"

namespace dh::asset {

/// Light and air. Colors are linear; the defaults are the engine's own look.
struct Look {
    /// The way the light travels; unit length.
    Vec3 sun_direction = glm::normalize(Vec3(-0.35F, -0.75F, -0.55F));
    Vec3 sun_color{1.0F, 0.96F, 0.9F};
    /// At 1, a white matte surface that faces the sun shows as white.
    float sun_intensity = 0.85F;
    Vec3 ambient{0.36F, 0.39F, 0.45F};
    Vec3 sky_zenith{0.18F, 0.38F, 0.8F};
    Vec3 sky_horizon{0.72F, 0.82F, 0.93F};
    Vec3 fog_color{0.72F, 0.82F, 0.93F};
    /// Per meter.
    float fog_density = 0.004F;
    /// Multiplies the light.
    float exposure = 1;
};

/// Weakest first: the engine's look, the manifest's, the map's `look`, the map's `render`.
[[nodiscard]] Result<Json> fold_map_look(const Content& content, const pallet::Barcode& map);
/// Reads a checked, folded look.
[[nodiscard]] Look read_look(const Json& definition);

}  // namespace dh::asset
