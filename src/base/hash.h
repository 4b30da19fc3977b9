#pragma once

#include <array>
#include <compare>
#include <optional>
#include <string>

#include "base/bytes.h"

struct evp_md_ctx_st;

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
    std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

}  // namespace dh
