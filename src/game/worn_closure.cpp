#include "game/worn_closure.h"

#include "base/text.h"

namespace dh::game {

Result<pallet::Closure> open_worn_closure(std::string_view avatar, const pallet::PalletFinder& find,
                                          const pallet::PalletPtr& core, Diagnostics& warnings) {
    const pallet::Barcode barcode = DH_TRY(pallet::Barcode::parse(avatar));
    pallet::Closure closure({}, core);
    if (barcode.pallet != pallet::core_id) closure = DH_TRY(pallet::open_closure(barcode.pallet, find, core, warnings));
    if (closure.find_entry(barcode) != nullptr) return closure;

    std::vector<std::string> avatars;
    if (const pallet::Pallet* own = closure.find(barcode.pallet)) {
        for (const pallet::Entry& entry : own->header().entries) {
            if (entry.path.ends_with(".dh-avatar")) avatars.push_back(entry.path);
        }
    }
    return error("missingAsset", "{} has no \"{}\"", barcode.pallet, barcode.path)
        .with_remedy(did_you_mean(barcode.path, avatars));
}

}  // namespace dh::game
