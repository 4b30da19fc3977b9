#pragma once

#include "pallet/workspace.h"

namespace dh::compiler {

/// Makes `root` a workspace, overwriting nothing. Returns the files that it wrote, from the root.
[[nodiscard]] Result<std::vector<std::string>> init_workspace(const fs::path& root);

/// Starts a source pallet and returns its folder. With a parent, which must be compiled, it declares the dependency and
/// writes a child that lists the parent's slots in comments.
[[nodiscard]] Result<fs::path> new_pallet(const pallet::Workspace& workspace, std::string_view id,
                                          const std::optional<pallet::Barcode>& parent, const pallet::PalletPtr& core);

}  // namespace dh::compiler
