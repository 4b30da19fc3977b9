#pragma once

#include "pallet/workspace.h"

namespace dh::client {

/// The closure to offer for an avatar of this machine's. Nothing where the workspace lacks it, since a server may have
/// it; any other reason goes to `problems`. Reads the disk.
[[nodiscard]] std::optional<pallet::Closure> find_own_avatar(std::string_view barcode,
                                                             const pallet::Workspace& workspace,
                                                             const pallet::PalletPtr& core, Diagnostics& problems);

}  // namespace dh::client
