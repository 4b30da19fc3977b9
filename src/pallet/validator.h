#pragma once

#include "pallet/pallet.h"

namespace dh::pallet {

/// The one check for a pallet from outside. With what opening checked, it covers every byte: each held entry must match
/// its hash and decode to its stated size, and the ID must not be `core`. Streams, on all cores.
[[nodiscard]] Result<> validate(const Pallet& pallet);

/// Opens and validates.
[[nodiscard]] Result<PalletPtr> open_validated(const fs::path& path);

}  // namespace dh::pallet
