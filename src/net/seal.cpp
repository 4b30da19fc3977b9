#include "net/seal.h"

#include <openssl/evp.h>

#include "base/result.h"

namespace dh::net {
namespace {

constexpr std::size_t tag_size = 16;

}  // namespace

Seal::Seal(const Hash& key, bool reliable) : cipher_(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free), reliable_(reliable) {
    DH_ASSERT(EVP_CipherInit_ex(cipher_.get(), EVP_aes_256_gcm(), nullptr,
                                reinterpret_cast<const unsigned char*>(key.bytes.data()), nullptr, 1) == 1);
}

void Seal::crypt(std::uint64_t number, bool sealing, ByteView from, std::byte* to) {
    std::array<unsigned char, 12> nonce{};
    std::memcpy(nonce.data(), &number, sizeof number);
    DH_ASSERT(EVP_CipherInit_ex(cipher_.get(), nullptr, nullptr, nullptr, nonce.data(), sealing ? 1 : 0) == 1);
    int size = 0;
    DH_ASSERT(EVP_CipherUpdate(cipher_.get(), reinterpret_cast<unsigned char*>(to), &size,
                               reinterpret_cast<const unsigned char*>(from.data()),
                               static_cast<int>(from.size())) == 1);
}

Bytes Seal::seal(ByteView message) {
    const std::uint64_t number = next_++;
    const std::size_t prefix = reliable_ ? 0 : sizeof number;
    Bytes packet(prefix + message.size() + tag_size);
    std::memcpy(packet.data(), &number, prefix);
    crypt(number, true, message, packet.data() + prefix);
    int size = 0;
    DH_ASSERT(EVP_CipherFinal_ex(cipher_.get(), nullptr, &size) == 1);
    DH_ASSERT(EVP_CIPHER_CTX_ctrl(cipher_.get(), EVP_CTRL_AEAD_GET_TAG, tag_size, packet.end() - tag_size) == 1);
    return packet;
}

std::optional<Bytes> Seal::open(ByteView packet) {
    ByteReader reader(packet);
    const std::uint64_t number = reliable_ ? next_ : reader.get<std::uint64_t>();
    if (!reader.ok() || reader.remaining() < tag_size || !is_fresh(number)) return std::nullopt;

    Bytes message(reader.remaining() - tag_size);
    crypt(number, false, reader.get_bytes(message.size()), message.data());
    auto tag = reader.get<std::array<std::byte, tag_size>>();
    DH_ASSERT(EVP_CIPHER_CTX_ctrl(cipher_.get(), EVP_CTRL_AEAD_SET_TAG, tag_size, tag.data()) == 1);
    int size = 0;
    if (EVP_CipherFinal_ex(cipher_.get(), nullptr, &size) != 1) return std::nullopt;
    remember(number);
    return message;
}

bool Seal::is_fresh(std::uint64_t number) const {
    if (number >= next_) return number != UINT64_MAX;
    const std::uint64_t age = next_ - 1 - number;
    return age < replay_window && (opened_ >> age & 1) == 0;
}

void Seal::remember(std::uint64_t number) {
    if (number >= next_) {
        const std::uint64_t advance = number + 1 - next_;
        opened_ = advance < replay_window ? opened_ << advance : 0;
        next_ = number + 1;
    }
    opened_ |= std::uint64_t{1} << (next_ - 1 - number);
}

}  // namespace dh::net
