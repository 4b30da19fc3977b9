#pragma once

#include "base/hash.h"

struct evp_cipher_ctx_st;

namespace dh::net {

/// One direction of one channel: AES-256-GCM under its own key, with the message's number as the nonce. One end seals
/// and the other opens.
class Seal {
public:
    /// On a reliable channel the number is implied, so only the very next message opens. On the others it travels
    /// with the message, which opens once, in any order within `replay_window`.
    Seal(const Hash& key, bool reliable);

    static constexpr std::uint64_t replay_window = 64;

    [[nodiscard]] Bytes seal(ByteView message);
    /// Nothing, and no change, for a packet that is forged, replayed or too old.
    [[nodiscard]] std::optional<Bytes> open(ByteView packet);

private:
    [[nodiscard]] bool is_fresh(std::uint64_t number) const;
    void remember(std::uint64_t number);
    void crypt(std::uint64_t number, bool sealing, ByteView from, std::byte* to);

    std::unique_ptr<evp_cipher_ctx_st, void (*)(evp_cipher_ctx_st*)> cipher_;
    bool reliable_;
    std::uint64_t next_ = 0;
    /// Bit N is set if message `next_ - 1 - N` was opened.
    std::uint64_t opened_ = 0;
};

}  // namespace dh::net
