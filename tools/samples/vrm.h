#pragma once

#include "samples/figure.h"

namespace dh::samples {

/// A humanoid figure with a face, as a VRM 1.0 file. `thumbnail` is a PNG, or empty for none.
[[nodiscard]] Bytes write_vrm(const Figure& figure, Baked baked, Bytes thumbnail = {});

}  // namespace dh::samples
