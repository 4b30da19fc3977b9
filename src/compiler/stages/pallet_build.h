#pragma once

#include "compiler/stages/job.h"

namespace dh::compiler {

struct BuiltPallet {
    BuildState state = BuildState::failed;
    /// Null if it failed.
    pallet::PalletPtr pallet;
    Diagnostics diagnostics;
};

/// Builds one pallet against dependencies that are already compiled. With `doomed` it still reports every problem that
/// it can find, but writes nothing.
[[nodiscard]] BuiltPallet build_pallet(const Run& run, const SourcePallet& source, pallet::Closure dependencies,
                                       bool doomed);

}  // namespace dh::compiler
