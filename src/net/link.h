#pragma once

// The game link between two machines, with no socket and no clock. On the control channel each end names its protocol,
// then they run a TLS handshake. After that TLS is set aside, and each message is sealed with keys exported from it.

#include "net/seal.h"
#include "net/tls.h"

namespace dh::net {

/// Changes with any message, on any channel.
inline constexpr std::string_view protocol_name = "DigitalHeaven/1";

enum class Channel : std::uint8_t {
    control,
    /// Reliable too, and apart so that a transfer never holds up the game.
    content,
    /// Unreliable, for what the next message replaces.
    state,
};
inline constexpr std::size_t channel_count = 3;

[[nodiscard]] constexpr bool is_reliable(Channel channel) {
    return channel != Channel::state;
}

/// Who is at the other end of a link.
struct Credentials {
    Hash key;
    /// A secret of the two ends, which ties a bulk connection to this link.
    Hash ticket;
};

class Link {
public:
    Link(const TlsContext& context, Role role, std::string_view protocol = protocol_name);

    /// Packets to send on the control channel, from the start and after each `receive`.
    [[nodiscard]] std::vector<Bytes> take_handshake() { return std::exchange(handshake_, {}); }
    /// Gives the packet's message, if it has one. An error ends the link; a bad unreliable packet is only ignored.
    [[nodiscard]] Result<std::optional<Bytes>> receive(Channel channel, ByteView packet);

    [[nodiscard]] bool established() const { return !tls_; }
    /// These need an established link.
    [[nodiscard]] const Credentials& credentials() const { return credentials_; }
    [[nodiscard]] Bytes seal(Channel channel, ByteView message);

private:
    [[nodiscard]] Result<> check_greeting(ByteView packet);
    [[nodiscard]] Result<> advance_handshake();

    Role role_;
    std::string protocol_;
    bool greeted_ = false;
    std::optional<Tls> tls_;
    std::size_t handshake_bytes_ = 0;
    std::vector<Bytes> handshake_;
    Credentials credentials_;
    /// By channel.
    std::vector<Seal> outgoing_;
    std::vector<Seal> incoming_;
};

}  // namespace dh::net
