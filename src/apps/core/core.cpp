#include "apps/common/core.h"

dh::pallet::PalletPtr dh::apps::core_pallet() {
    return nullptr;
}
