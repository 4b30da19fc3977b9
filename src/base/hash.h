#pragma once

#include <array>
#include <compare>
#include <optional>
#include <string>

#include "base/bytes.h"

namespace dh {

/// A SHA-256 digest.
struct Hash {
    std::array<std::byte, 32> bytes{};

    [[nodiscard]] std::string hex() const;
    [[nodiscard]] static std::optional<Hash> from_hex(std::string_view text);
    auto operator<=>(const Hash&) const = default;
};

[[nodiscard]] Hash sha256(ByteView bytes);

/// SHA-256 of bytes that arrive in pieces.
class Hasher {
public:
    Hasher();
    Hasher& add(ByteView bytes);
    /// Adds the length too, so that a list of fields cannot collide with another split of the same text.
    Hasher& add_field(std::string_view text);
    /// Gives the digest and starts over.
    [[nodiscard]] Hash finish();

private:
    /// OpenSSL's state, kept opaque so that this header stays light.
    alignas(8) std::array<std::byte, 112> state_{};
};

}  // namespace dh
