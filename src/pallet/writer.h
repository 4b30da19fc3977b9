#pragma once

#include <variant>

#include "pallet/pallet.h"

namespace dh::pallet {

/// A file to pack as it is. Packing fails if it no longer has this size.
struct FileContent {
    fs::path path;
    std::uint64_t size = 0;
};

/// An entry of another pallet, copied as stored with no hashing or compression.
struct StoredContent {
    /// Opened only while it is copied, since there may be more of these than a process may hold open.
    fs::path pallet_file;
    Entry entry;
};

struct NewEntry {
    std::string path;
    std::variant<Bytes, FileContent, StoredContent> content;

    /// Once decoded.
    [[nodiscard]] std::uint64_t size() const;
};

/// Told the bytes packed so far and the total, from one thread at a time.
using PackProgress = std::function<void(std::uint64_t, std::uint64_t)>;

/// Streams a pallet into an empty file, on all cores and in constant memory. The same content gives the same bytes, in
/// whatever order and form it comes.
[[nodiscard]] Result<PalletPtr> write_pallet(const File& file, const Manifest& manifest,
                                             std::span<const NewEntry> entries, const PackProgress& progress = {},
                                             std::uint32_t epoch = companion_epoch);

}  // namespace dh::pallet
