#include "transfer/offer.h"

#include <algorithm>

namespace dh::transfer {
namespace {

std::uint64_t end_of(const pallet::Header& header, Reach reach) {
    const auto portable = std::ranges::partition_point(header.entries, [](const pallet::Entry& entry) {
        return pallet::entry_kind(entry.path) != pallet::EntryKind::portable;
    });
    return reach == Reach::whole || portable == header.entries.end() ? header.file_size : portable->offset;
}

}  // namespace

Offer::Lease Offer::add(const pallet::Closure& closure) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(pallets_, [](const auto& item) { return item.second.expired(); });
    auto lease = std::make_shared<std::vector<std::shared_ptr<pallet::PalletPtr>>>();
    for (const pallet::PalletPtr& member : closure.members()) {
        DH_ASSERT(member->whole());
        auto& slot = pallets_[member->fingerprint()];
        auto shared = slot.lock();
        if (!shared) slot = shared = std::make_shared<pallet::PalletPtr>();
        *shared = member;
        lease->push_back(std::move(shared));
    }
    return lease;
}

pallet::PalletPtr Offer::find(const Hash& fingerprint, std::span<const Range> ranges) const {
    const std::scoped_lock lock(mutex_);
    const auto found = pallets_.find(fingerprint);
    const auto pallet = found == pallets_.end() ? nullptr : found->second.lock();
    if (!pallet) return nullptr;
    const std::uint64_t end = end_of((*pallet)->header(), reach_);
    const auto within = [&](const Range& range) { return range.offset <= end && range.size <= end - range.offset; };
    return std::ranges::all_of(ranges, within) ? *pallet : nullptr;
}

}  // namespace dh::transfer
