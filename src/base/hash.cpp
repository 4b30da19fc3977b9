#include "base/hash.h"

// The direct SHA-256 calls skip the providers, whose start-up costs more than loading a small avatar.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include <charconv>

namespace dh {
namespace {

template <std::size_t size>
SHA256_CTX* context(std::array<std::byte, size>& state) {
    static_assert(sizeof(SHA256_CTX) <= size);
    return reinterpret_cast<SHA256_CTX*>(state.data());
}

}  // namespace

std::string Hash::hex() const {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text(2 * bytes.size(), '0');
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        text[2 * i] = digits[std::to_integer<unsigned>(bytes[i]) >> 4U];
        text[2 * i + 1] = digits[std::to_integer<unsigned>(bytes[i]) & 15U];
    }
    return text;
}

std::optional<Hash> Hash::from_hex(std::string_view text) {
    Hash hash;
    if (text.size() != 2 * hash.bytes.size()) return std::nullopt;
    for (std::size_t i = 0; i < hash.bytes.size(); ++i) {
        std::uint8_t value = 0;
        const char* pair = &text[2 * i];
        if (std::from_chars(pair, pair + 2, value, 16).ptr != pair + 2) return std::nullopt;
        hash.bytes[i] = std::byte{value};
    }
    return hash;
}

Hash sha256(ByteView bytes) {
    return Hasher().add(bytes).finish();
}

Hasher::Hasher() {
    SHA256_Init(context(state_));
}

Hasher& Hasher::add(ByteView bytes) {
    SHA256_Update(context(state_), bytes.data(), bytes.size());
    return *this;
}

Hasher& Hasher::add_field(std::string_view text) {
    const std::uint64_t size = text.size();
    return add(std::as_bytes(std::span(&size, 1))).add(bytes_of(text));
}

Hash Hasher::finish() {
    Hash hash;
    SHA256_Final(reinterpret_cast<unsigned char*>(hash.bytes.data()), context(state_));
    SHA256_Init(context(state_));
    return hash;
}

}  // namespace dh
