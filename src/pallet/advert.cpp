#include "pallet/advert.h"

namespace dh::pallet {

Advert advert_of(const Pallet& pallet) {
    return {pallet.id(), pallet.fingerprint(), pallet.header().file_size};
}

std::vector<Advert> adverts_of(const Closure& closure) {
    std::vector<Advert> adverts;
    for (const PalletPtr& member : closure.members()) adverts.push_back(advert_of(*member));
    return adverts;
}

}  // namespace dh::pallet
