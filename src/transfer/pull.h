#pragma once

// The one way that content moves: the receiver reads a pallet's header, then the entries that it wants and lacks, as
// byte ranges over any pipe. Each is checked as it lands, and whatever has landed is never asked for again.

#include "pallet/advert.h"
#include "pallet/content_store.h"
#include "transfer/pipe.h"

namespace dh::transfer {

inline constexpr std::size_t max_closure_members = 64;

using Wanted = std::function<bool(const pallet::Header&, const pallet::Entry&)>;

[[nodiscard]] inline bool everything(const pallet::Header&, const pallet::Entry&) {
    return true;
}

/// Refuses a closure, before any of it moves, that has too many members or bytes, a bad or repeated ID, or `core`.
[[nodiscard]] Result<> check_adverts(std::span<const pallet::Advert> adverts, std::uint64_t max_bytes);

struct Puller {
    const pallet::ContentStore& store;
    Pipe& pipe;
    /// What this machine has outside the store. It is used where its fingerprint is the advertised one and the store
    /// lacks something. Leave it empty to pass over a copy that has proved damaged.
    pallet::PalletFinder installed;
    /// Called while another writer has the pallet: waits a little, or fails to give up.
    std::function<Result<>()> wait_for_writer;

    /// The pallet, holding at least the wanted entries. Refuses one whose header is not as advertised, or of another
    /// epoch. After a failure, what passed its checks stays in the store for the next try.
    [[nodiscard]] Result<pallet::PalletPtr> pull(const pallet::Advert& advert, const Wanted& wanted) const;
    /// Each member in order.
    [[nodiscard]] Result<pallet::Closure> pull(std::span<const pallet::Advert> adverts, const Wanted& wanted,
                                               pallet::PalletPtr core) const;
};

}  // namespace dh::transfer
