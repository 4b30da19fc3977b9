#pragma once

#include <map>
#include <mutex>

#include "pallet/closure.h"
#include "transfer/pipe.h"

namespace dh::transfer {

/// How much of a pallet may be read: all of it, or all but its portable files.
enum class Reach : std::uint8_t { whole, drawing };

/// Everything that a peer may read from this machine. Any thread may use it.
class Offer {
public:
    /// Keeps pallets on offer, and open, for as long as any copy of it lives.
    using Lease = std::shared_ptr<const void>;

    explicit Offer(Reach reach) : reach_(reach) {}

    /// The members must be whole. Each replaces any older copy of itself, which may have been damaged.
    [[nodiscard]] Lease add(const pallet::Closure& closure);
    /// The pallet to read the ranges from; null unless it is on offer and they are all within reach.
    [[nodiscard]] pallet::PalletPtr find(const Hash& fingerprint, std::span<const Range> ranges) const;

private:
    Reach reach_;
    mutable std::mutex mutex_;
    std::map<Hash, std::weak_ptr<pallet::PalletPtr>> pallets_;
};

}  // namespace dh::transfer
