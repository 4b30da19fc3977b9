#pragma once

#include "pallet/workspace.h"

namespace dh::compiler {

/// One pallet's progress through one stage. Reported from any thread, but one at a time.
struct Progress {
    std::string_view pallet;
    std::string_view stage;
    std::uint64_t done = 0;
    std::uint64_t total = 0;
};

struct BuildOptions {
    /// IDs, or paths within source pallets; empty for all. Their dependencies are built too.
    std::vector<std::string> ids;
    /// An alias or an ID; empty for the universal build.
    std::string platform;
    /// Ignore what earlier builds left.
    bool clean = false;
    /// Check everything and leave the workspace untouched.
    bool check_only = false;
    /// The engine's pallet. Null only while that is what is being built.
    pallet::PalletPtr core;
    std::function<void(const Progress&)> progress;
};

enum class BuildState : std::uint8_t { built, up_to_date, failed };

struct PalletOutcome {
    std::string id;
    BuildState state = BuildState::failed;
    Hash fingerprint;
    fs::path path;
};

struct BuildReport {
    /// Dependencies first.
    std::vector<PalletOutcome> pallets;
    /// Files are named from the workspace's root.
    Diagnostics diagnostics;

    [[nodiscard]] bool ok() const { return !has_errors(diagnostics); }
};

/// Builds source pallets. One that fails leaves its last output whole, and those that do not need it still build.
[[nodiscard]] BuildReport build(const pallet::Workspace& workspace, const BuildOptions& options);

/// The ID of every source pallet, sorted.
[[nodiscard]] std::vector<std::string> source_ids(const pallet::Workspace& workspace);

}  // namespace dh::compiler
