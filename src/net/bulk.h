#pragma once

// The bulk channel: TLS over TCP, beside a game link and on the same port number. The client always dials, and says
// which link it belongs to and who will read. From then on one end asks for ranges and the other streams them.

#include "net/link.h"
#include "net/tcp.h"
#include "transfer/offer.h"

namespace dh::net {

/// A transfer stalls when it cannot move this much within its patience, so a trickle does not keep it alive.
inline constexpr std::size_t bulk_piece_size = 64 * kib;

/// A client's first words.
struct BulkHello {
    Hash ticket;
    /// The end that will ask for content.
    Role reader = Role::client;
};

/// Every call blocks. After any error but `notOffered` the connection is of no more use.
class BulkConnection {
public:
    /// Refuses a server with another key than the link's.
    [[nodiscard]] static Result<BulkConnection> dial(const Address& server, const TlsContext& tls,
                                                     const Credentials& link, Role reader, const Patience& patience);
    /// Runs the server's side of the handshake, and reads the hello. Follow it with `admit`.
    [[nodiscard]] static Result<BulkConnection> accept(TcpSocket socket, const TlsContext& tls, BulkHello& hello,
                                                       const Patience& patience);
    [[nodiscard]] Hash peer_key() const { return tls_.peer_key(); }
    [[nodiscard]] Result<> admit(const Patience& patience);

    /// As `transfer::Pipe::read`.
    [[nodiscard]] Result<> read(const Hash& fingerprint, std::span<const transfer::Range> ranges,
                                const transfer::Pipe::Sink& sink, const Patience& patience);
    /// Answers one request, telling `sent` the size of each piece.
    [[nodiscard]] Result<> serve(const transfer::Offer& offer, const std::function<void(std::size_t)>& sent,
                                 const Patience& patience);

private:
    BulkConnection(TcpSocket socket, const TlsContext& tls, Role role);

    [[nodiscard]] Result<> handshake(const Patience& patience);
    [[nodiscard]] Result<> feed(const Patience& patience, double start);
    [[nodiscard]] Result<> send(ByteView bytes, const Patience& patience);
    [[nodiscard]] Result<> receive(std::span<std::byte> into, const Patience& patience);
    template <class Message>
    [[nodiscard]] Result<> send_message(const Message& message, const Patience& patience);
    template <class Message>
    [[nodiscard]] Result<Message> receive_message(const Patience& patience);

    TcpSocket socket_;
    Tls tls_;
    Bytes incoming_{bulk_piece_size};
};

}  // namespace dh::net
