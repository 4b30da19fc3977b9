#include "client/own_avatar.h"

#include "base/workers.h"
#include "game/worn_closure.h"
#include "transfer/pull.h"

namespace dh::client {

std::optional<pallet::Closure> find_own_avatar(std::string_view barcode, const pallet::Workspace& workspace,
                                               const pallet::PalletPtr& core, Diagnostics& problems) {
    if (barcode.empty()) return std::nullopt;
    const auto find = [&](std::string_view id) { return workspace.open_pallet(id); };
    Result<pallet::Closure> closure = isolated([&]() -> Result<pallet::Closure> {
        pallet::Closure opened = DH_TRY(game::open_worn_closure(barcode, find, core, problems));
        DH_TRY(transfer::check_adverts(pallet::adverts_of(opened), UINT64_MAX));
        return opened;
    });
    if (closure) return std::move(*closure);
    if (closure.error().code != "missingPallet") problems.push_back(std::move(closure.error()));
    return std::nullopt;
}

}  // namespace dh::client
