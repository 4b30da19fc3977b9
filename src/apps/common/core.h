#pragma once

#include "pallet/pallet.h"

namespace dh::apps {

/// The engine's own pallet, which is built into the programs.
[[nodiscard]] pallet::PalletPtr core_pallet();

}  // namespace dh::apps
