#pragma once

#include "samples/figure.h"

namespace dh::samples {

/// A square picture of a humanoid figure, drawn without a GPU so that it is the same everywhere. `shapes` are at full
/// weight.
[[nodiscard]] cook::Image draw_portrait(const Figure& figure, const Baked& baked, const Framing& framing,
                                        std::uint32_t side, const std::vector<std::string>& shapes);

/// The smiling portrait that stands for a character in a list, as a PNG.
[[nodiscard]] Bytes thumbnail_of(const Figure& figure, const Baked& baked);

}  // namespace dh::samples
