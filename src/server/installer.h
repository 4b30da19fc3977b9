#pragma once

#include <mutex>

#include "pallet/workspace.h"
#include "server/settings.h"
#include "transfer/pull.h"

namespace dh::server {

/// What a player asks to wear. With no members it asks for the server's own copy.
struct AvatarRequest {
    std::string barcode;
    std::vector<pallet::Advert> members;

    auto operator<=>(const AvatarRequest&) const = default;
};

/// Turns a request into a closure that is whole, intact and loadable. Any thread may use it.
class Installer {
public:
    Installer(const fs::path& store, pallet::Workspace workspace, pallet::PalletPtr core, Settings settings);

    /// Pulls from `wearer` what this machine lacks. Fails with `nobodyHasIt` if nothing was offered and it is not here.
    [[nodiscard]] Result<pallet::Closure> install(const AvatarRequest& request, transfer::Pipe& wearer,
                                                  const std::function<bool()>& cancelled);
    void sweep() const { store_.sweep(); }

private:
    [[nodiscard]] Result<pallet::Closure> open_own(const AvatarRequest& request) const;
    [[nodiscard]] pallet::PalletFinder in_workspace() const;
    [[nodiscard]] Result<pallet::Closure> pull(const AvatarRequest& request, transfer::Pipe& wearer,
                                               const pallet::PalletFinder& installed,
                                               const std::function<bool()>& cancelled) const;
    [[nodiscard]] Result<> check_upload_allowed(const AvatarRequest& request) const;
    [[nodiscard]] Result<> validate(const pallet::Closure& closure) const;
    [[nodiscard]] Result<> check_load(const AvatarRequest& request, const pallet::Closure& closure) const;

    pallet::ContentStore store_;
    pallet::Workspace workspace_;
    pallet::PalletPtr core_;
    Settings settings_;
    /// A load takes every core and up to the limit in memory, so they take turns.
    std::mutex load_turn_;
};

}  // namespace dh::server
