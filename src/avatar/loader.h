#pragma once

// Loads an avatar whose pallets may not be here yet, asking for no more of them than drawing it takes. Both calls
// block.

#include "asset/load.h"
#include "avatar/figure.h"

namespace dh::avatar {

using EntryFilter = std::function<bool(const pallet::Header&, const pallet::Entry&)>;
/// Gives the avatar's closure, holding at least the entries that the filter picks.
using Fetch = std::function<Result<pallet::Closure>(const EntryFilter&)>;

/// Takes only definitions and stand-ins. The figure is empty where the avatar has no stand-in.
[[nodiscard]] Result<Figure> load_silhouette(const pallet::Barcode& barcode, const Fetch& fetch);

[[nodiscard]] Result<Figure> load_model(const pallet::Barcode& barcode, const Fetch& fetch,
                                        const asset::LoadLimits& limits, Diagnostics& problems);

}  // namespace dh::avatar
