#pragma once

#include "pallet/workspace.h"

namespace dh::compiler {

struct WatchHost {
    /// Reads the config again; nothing if it is broken, which the host has then reported.
    std::function<std::optional<pallet::Workspace>()> reopen;
    std::function<void(const pallet::Workspace&)> rebuild;
    std::function<bool()> should_stop;
};

/// Rebuilds at once, and again whenever the sources, the compiled pallets or the config have changed and then been
/// still for the debounce time.
[[nodiscard]] Result<> watch(pallet::Workspace workspace, const WatchHost& host);

}  // namespace dh::compiler
