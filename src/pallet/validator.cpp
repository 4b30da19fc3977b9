#include "pallet/validator.h"

#include <mutex>

#include "base/jobs.h"
#include "pallet/barcode.h"

namespace dh::pallet {

Result<> validate(const Pallet& pallet) {
    if (pallet.id() == core_id) return error("reservedId", "the pallet ID \"core\" is reserved for the engine");
    const std::vector<Entry>& entries = pallet.header().entries;
    std::mutex mutex;
    std::size_t first_bad = entries.size();
    Result<> outcome;
    parallel_for(entries.size(), [&](std::size_t index) {
        if (const std::scoped_lock lock(mutex); index > first_bad || !pallet.holds(entries[index])) return;
        Result<> checked = pallet.stream(entries[index], [](ByteView) { return Result<>(); });
        // The earliest fault is the one told, whichever thread finds one first.
        if (const std::scoped_lock lock(mutex); !checked && index < first_bad) {
            first_bad = index;
            outcome = std::move(checked);
        }
    });
    return outcome;
}

Result<PalletPtr> open_validated(const fs::path& path) {
    PalletPtr pallet = DH_TRY(Pallet::open(path));
    if (Result<> checked = validate(*pallet); !checked) return std::move(checked.error()).in_file(path);
    return pallet;
}

}  // namespace dh::pallet
