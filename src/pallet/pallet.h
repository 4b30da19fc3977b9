#pragma once

#include <functional>

#include "base/file.h"
#include "pallet/header.h"

namespace dh::pallet {

class Pallet;
using PalletPtr = std::shared_ptr<const Pallet>;

/// An open compiled pallet with a checked header. Immutable, so any thread may read it; it keeps its bytes even if the
/// file is replaced or removed.
class Pallet {
public:
    /// Checks the header and the file's length. An entry is checked when it is read, and all of them by `validate`.
    [[nodiscard]] static Result<PalletPtr> open(const fs::path& path);
    /// `bytes` must outlive the pallet.
    [[nodiscard]] static Result<PalletPtr> open_memory(ByteView bytes);

    /// The same file, of which only the entries marked in `held` are there. Reading another fails with `notHereYet`.
    [[nodiscard]] PalletPtr sparse(std::vector<bool> held) const;

    [[nodiscard]] const Header& header() const { return *header_; }
    [[nodiscard]] const std::string& id() const { return header_->manifest.id; }
    [[nodiscard]] const Hash& fingerprint() const { return header_->fingerprint; }
    /// Null for a pallet in memory.
    [[nodiscard]] const File* file() const { return file_.get(); }
    /// `entry` is one of `header().entries`, here and below.
    [[nodiscard]] bool holds(const Entry& entry) const;
    [[nodiscard]] bool whole() const;

    /// The entry's content, checked against its hash, on all cores. Allocates `entry.size`: check that first.
    [[nodiscard]] Result<Bytes> read(const Entry& entry) const;
    /// The content a piece at a time, in constant memory. The hash is known to match only when this succeeds.
    [[nodiscard]] Result<> stream(const Entry& entry, const std::function<Result<>(ByteView)>& sink) const;
    /// Bytes of the file as they lie, unchecked.
    [[nodiscard]] Result<> read_raw(std::uint64_t offset, std::span<std::byte> into) const;

private:
    [[nodiscard]] static Result<PalletPtr> finish_opening(Pallet pallet, std::uint64_t size);
    [[nodiscard]] Diagnostic damaged(const Entry& entry, std::string_view how) const;
    [[nodiscard]] Result<> check_held(const Entry& entry) const;

    std::shared_ptr<const Header> header_;
    std::shared_ptr<const File> file_;
    ByteView memory_;
    /// Empty when all are held.
    std::vector<bool> held_;
};

}  // namespace dh::pallet
