#include "apps/common/core.h"

asm(".pushsection .rodata\n"
    "dh_core_start: .incbin \"" DH_CORE_PALLET
    "\"\n"
    "dh_core_end:\n"
    ".popsection");
extern "C" const std::byte dh_core_start[];
extern "C" const std::byte dh_core_end[];

namespace dh::apps {

pallet::PalletPtr core_pallet() {
    static const pallet::PalletPtr core = pallet::Pallet::open_memory({dh_core_start, dh_core_end}).value();
    return core;
}

}  // namespace dh::apps
