#pragma once

#include "pallet/closure.h"
#include "pallet/schema.h"

namespace dh::pallet {

struct WorkspaceConfig {
    std::string source_directory = "Source";
    std::string pallets_directory = "Pallets";
    std::uint32_t watch_debounce_ms = 100;
    std::uint32_t proxy_triangles = 512;
    std::uint32_t proxy_bytes = 6144;
    bool incoming_transfers_enabled = true;
    bool outgoing_transfers_enabled = true;
};

/// Of `dh-config.jsonc`.
[[nodiscard]] const Type& config_type();

/// A folder of source pallets and compiled ones. It need not exist: then it is empty.
struct Workspace {
    static constexpr std::string_view config_name = "dh-config.jsonc";

    fs::path root;
    WorkspaceConfig config;

    /// `flag`, else $DH_WORKSPACE, else the nearest parent with a config file, else ~/Documents/DigitalHeaven.
    [[nodiscard]] static fs::path find_root(const fs::path& flag);
    /// Reads the config file if there is one; its first error is the failure, and all else goes to `warnings`.
    [[nodiscard]] static Result<Workspace> open(const fs::path& root, Diagnostics& warnings);

    [[nodiscard]] fs::path sources() const { return root / config.source_directory; }
    [[nodiscard]] fs::path pallets() const { return root / config.pallets_directory; }
    [[nodiscard]] fs::path cache() const { return root / ".dh/cache"; }
    [[nodiscard]] fs::path received() const { return root / ".dh/received"; }
    /// Where a build writes the pallet. `platform` is an ID, or empty.
    [[nodiscard]] fs::path output_path(std::string_view id, std::string_view platform = {}) const;

    /// The compiled pallet of that ID, whatever its file is called: the workspace's own, else a received one.
    [[nodiscard]] Result<PalletPtr> open_pallet(std::string_view id) const;
    [[nodiscard]] Result<Closure> open_closure(std::string_view id, PalletPtr core, Diagnostics& warnings) const;
};

}  // namespace dh::pallet
