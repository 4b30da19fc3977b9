#pragma once

// Pallets that came from other machines, named by fingerprint. One that is not all here is a sparse `<hash>.partial`
// beside `<hash>.held`, which counts the bytes landed of each entry and is the writer's lock. When the last entry
// lands it becomes `<hash>.pallet`. Nothing is synced to disk: every read checks its entry's hash, and whoever finds
// damage calls `discard`. Any number of threads and processes may share a folder.

#include <chrono>

#include "pallet/pallet.h"

namespace dh::pallet {

enum class Holding : std::uint8_t { nothing, partial, drawable, whole };

/// The right to write one pallet of a store, until this goes or its process dies.
class Intake {
public:
    /// Null until the header is here.
    [[nodiscard]] const Header* header() const { return pallet_ ? &pallet_->header() : nullptr; }
    /// `head` is the preamble and header, already checked against the fingerprint.
    [[nodiscard]] Result<> put_header(ByteView head, std::uint64_t file_size);

    /// How many of the entry's stored bytes are here. `entry` is one of `header()->entries`, here and below.
    [[nodiscard]] std::uint64_t landed(const Entry& entry) const { return landed_[index_of(entry)]; }
    /// Adds the entry's next bytes, and checks it once it has them all. If that fails its bytes are dropped, with
    /// `wrongBytes`, or with `staleBytes` where some came from an earlier intake and so this sender may be honest.
    [[nodiscard]] Result<> append(const Entry& entry, ByteView bytes);

    /// Leaves nothing of the pallet but a whole copy.
    void abandon() &&;
    /// What has landed, for reading. Files the pallet as whole if it is.
    [[nodiscard]] Result<PalletPtr> finish() &&;

private:
    friend class ContentStore;
    Intake(fs::path stem, File record) : stem_(std::move(stem)), record_(std::move(record)) {}

    [[nodiscard]] Result<> reopen(const Hash& fingerprint);
    [[nodiscard]] std::size_t index_of(const Entry& entry) const { return &entry - header()->entries.data(); }
    [[nodiscard]] Result<> hash_landed(const Entry& entry);
    [[nodiscard]] Result<> record(const Entry& entry, std::uint64_t landed);

    fs::path stem_;
    File record_;
    File data_;
    PalletPtr pallet_;
    std::vector<std::uint64_t> landed_;
    Hasher hasher_;
    const Entry* hashing_ = nullptr;
    bool resumed_ = false;
};

class ContentStore {
public:
    explicit ContentStore(fs::path folder) : folder_(std::move(folder)) {}

    /// Whole, or sparse with the entries that have landed; null if not even its header is here.
    [[nodiscard]] PalletPtr find(const Hash& fingerprint) const;
    [[nodiscard]] Holding holding(const Hash& fingerprint) const;

    /// Nothing while another writer has this pallet. That writer may have made it whole, so `find` it again first.
    [[nodiscard]] Result<std::optional<Intake>> try_begin(const Hash& fingerprint) const;
    /// Says that a partial pallet has served to draw something, which makes it cached content.
    void mark_drawable(const Hash& fingerprint) const;
    /// Forgets the pallet, unless it is being written. Whoever has it open keeps their bytes.
    void discard(const Hash& fingerprint) const;
    /// Discards the partial pallets that nothing was written to for so long.
    void sweep(std::chrono::hours untouched = std::chrono::days(7)) const;

private:
    [[nodiscard]] fs::path stem_for(const Hash& fingerprint) const { return folder_ / fingerprint.hex(); }

    fs::path folder_;
};

}  // namespace dh::pallet
