#pragma once

#include "pallet/pallet.h"

namespace dh::test {

/// Writes a pallet of noise into `folder`: "a.dh-obj" (100 bytes), "m.glb.dh-mesh" (`size` bytes),
/// "t.png.color.dh-mips" (1,000 bytes) and the portable "m.glb" (5,000 bytes). It is intact, and loads as nothing.
[[nodiscard]] pallet::PalletPtr noise_pallet(const fs::path& folder, const std::string& id, std::uint64_t seed = 1,
                                             std::size_t size = 200'000, std::uint32_t epoch = pallet::companion_epoch);

}  // namespace dh::test
