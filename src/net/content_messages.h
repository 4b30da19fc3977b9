#pragma once

// What travels on a game link's content channel.

#include "base/wire.h"

namespace dh::net {

inline constexpr std::size_t max_chunk_size = 32 * kib;

/// Asks for one chunk of a pallet.
struct BlobRequest {
    static constexpr std::uint8_t kind = 22;
    std::uint32_t id = 0;
    Hash fingerprint;
    std::uint64_t offset = 0;
    std::uint32_t size = 0;

    void describe(Wire& wire) {
        wire.number(id);
        wire.hash(fingerprint);
        wire.number(offset);
        wire.number(size, max_chunk_size);
    }
};

/// The answer to the request of that ID; empty if it is refused.
struct BlobChunk {
    static constexpr std::uint8_t kind = 23;
    std::uint32_t id = 0;
    Bytes bytes;

    void describe(Wire& wire) {
        wire.number(id);
        wire.bytes(bytes, max_chunk_size);
    }
};

/// The server asks a client to dial the bulk channel, so as to read from it.
struct BulkWanted {
    static constexpr std::uint8_t kind = 24;

    void describe(Wire&) {}
};

/// The client could not.
struct BulkUnavailable {
    static constexpr std::uint8_t kind = 25;

    void describe(Wire&) {}
};

}  // namespace dh::net
