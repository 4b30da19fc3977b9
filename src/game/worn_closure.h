#pragma once

#include "pallet/closure.h"

namespace dh::game {

/// The closure of an avatar among the pallets that `find` gives. Fails with `missingPallet` or `missingAsset` where
/// they do not have it.
[[nodiscard]] Result<pallet::Closure> open_worn_closure(std::string_view avatar, const pallet::PalletFinder& find,
                                                        const pallet::PalletPtr& core, Diagnostics& warnings);

}  // namespace dh::game
