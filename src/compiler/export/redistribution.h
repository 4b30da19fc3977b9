#pragma once

// What a license's `"redistribute": false` forbids of content that another player sent. One's own pallets are never
// refused. This is policy, not copy protection.

#include "asset/definitions.h"
#include "asset/object.h"
#include "pallet/workspace.h"

namespace dh::compiler {

/// For taking files out of a pallet: fails with `notRedistributable` if it was received and any of its definitions
/// forbids that.
[[nodiscard]] Result<> check_redistribution(const pallet::Workspace& workspace, const pallet::Pallet& pallet);

/// For exporting one object: fails if a received definition that it inherits or adds forbids that, or one that owns a
/// model which it uses.
[[nodiscard]] Result<> check_redistribution(const pallet::Workspace& workspace, const asset::Content& content,
                                            const asset::Object& object);

}  // namespace dh::compiler
