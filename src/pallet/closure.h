#pragma once

#include "pallet/barcode.h"
#include "pallet/pallet.h"

namespace dh::pallet {

/// A pallet and all that it depends on. References resolve inside one closure and nowhere else.
class Closure {
public:
    Closure() = default;
    /// `members` has dependencies first and never holds `core`, which may be null.
    Closure(std::vector<PalletPtr> members, PalletPtr core) : members_(std::move(members)), core_(std::move(core)) {}

    [[nodiscard]] const std::vector<PalletPtr>& members() const { return members_; }
    /// Finds `core` too.
    [[nodiscard]] const Pallet* find(std::string_view id) const;
    [[nodiscard]] const Entry* find_entry(const Barcode& barcode) const;
    /// Fails with `missingPallet`, `missingAsset`, `notHereYet`, `tooLarge` or `damagedPallet`.
    [[nodiscard]] Result<Bytes> read(const Barcode& barcode, std::uint64_t limit = max_entry_size) const;

private:
    std::vector<PalletPtr> members_;
    PalletPtr core_;
};

/// Opens the pallet of an ID. Fails with `missingPallet` if there is none.
using PalletFinder = std::function<Result<PalletPtr>(std::string_view id)>;

/// Opens `id` and, transitively, what it depends on. A dependency that is missing, or whose version is outside the
/// declared range, is a warning that names who declared it; the rest still opens.
[[nodiscard]] Result<Closure> open_closure(std::string_view id, const PalletFinder& find, PalletPtr core,
                                           Diagnostics& warnings);

}  // namespace dh::pallet
