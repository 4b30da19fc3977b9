#pragma once

#include "samples/figure.h"

namespace dh::samples {

enum class Coat : std::uint8_t { summer, winter };

/// Both coats have the same geometry and the same texture layout.
[[nodiscard]] Figure fennel(Coat coat = Coat::summer);
[[nodiscard]] Figure juniper();
[[nodiscard]] Figure otto();

/// A rigid hat, with its origin in the middle of its brim.
[[nodiscard]] Figure bobble_hat();
/// A scarf with a bell, skinned to copies of Fennel's bones.
[[nodiscard]] Figure scarf();
/// The winter coat with the hat and the scarf, as the workspace puts them together. For its portrait.
[[nodiscard]] Figure fennel_dressed_for_winter();
/// How rough the scarf's bell is, as gray: tarnish on polished brass.
[[nodiscard]] cook::Image bell_roughness();

/// A plain doll in one color.
[[nodiscard]] Figure doll(Color color);
/// The doll under a mane and a dense cloak. Its textures are too small to matter, and are there to be replaced.
[[nodiscard]] Figure heavy_doll();

}  // namespace dh::samples
