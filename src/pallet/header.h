#pragma once

// A pallet file is a fixed preamble, a JSON header, then its entries end to end. The header holds each entry's hash,
// and the preamble the header's, so one fingerprint fixes every byte and any entry can be checked alone.

#include <vector>

#include "base/hash.h"
#include "base/result.h"

namespace dh::pallet {

inline constexpr std::uint32_t container_version = 1;
/// Changes with the format of any companion (cooked model, cooked texture, stand-in, thumbnail).
inline constexpr std::uint32_t companion_epoch = 1;
inline constexpr std::size_t preamble_size = 84;
inline constexpr std::uint64_t max_header_size = 64 * mib;
inline constexpr std::uint64_t max_entry_size = 2 * gib - 1;
inline constexpr std::size_t max_entries = 250'000;
inline constexpr std::size_t max_dependencies = 256;

enum class Codec : std::uint8_t { none, zstd };

/// What an entry is for, told from its extension. Entries lie in this order.
enum class EntryKind : std::uint8_t { definition, stand_in, thumbnail, cooked, portable };
[[nodiscard]] EntryKind entry_kind(std::string_view path);

struct Entry {
    std::string path;
    std::uint64_t size = 0;
    std::uint64_t stored_size = 0;
    /// From the start of the file.
    std::uint64_t offset = 0;
    Codec codec = Codec::none;
    /// Of the stored bytes.
    Hash hash;
};

struct Dependency {
    std::string id;
    std::string range;
};

/// What a pallet says of itself.
struct Manifest {
    std::string id;
    std::string name;
    std::string version;
    std::string author;
    std::string description;
    /// The barcode of the house look, or empty.
    std::string look;
    std::vector<Dependency> dependencies;
    /// The platform ID it was built for, or empty.
    std::string platform;
};

struct Preamble {
    std::uint64_t header_size = 0;
    Hash content_checksum;
    Hash fingerprint;
};

struct Header {
    Manifest manifest;
    std::uint32_t epoch = companion_epoch;
    /// In file order: by kind, then by path.
    std::vector<Entry> entries;
    Hash fingerprint;
    /// Where the entries start, and where the file ends.
    std::uint64_t data_offset = 0;
    std::uint64_t file_size = 0;

    [[nodiscard]] const Entry* find(std::string_view path) const;
};

/// Whether an entry at path `a` lies before one at `b`.
[[nodiscard]] bool lies_before(std::string_view a, std::string_view b);

/// Reads the first `preamble_size` bytes, which anyone may have written. Refuses another container version by number,
/// and a header over the limit.
[[nodiscard]] Result<Preamble> read_preamble(ByteView bytes);

/// Reads the `header_size` bytes after the preamble, which anyone may have written. Checks them against the checksum
/// and the fingerprint, and checks the ID, version, ranges, sizes and paths (safe, ordered, no two alike but for case).
[[nodiscard]] Result<Header> read_header(const Preamble& preamble, ByteView bytes);

/// The preamble and header for the manifest, epoch and entries, padded with spaces to `data_offset` if that is further.
[[nodiscard]] Bytes write_header(const Header& header);

}  // namespace dh::pallet
