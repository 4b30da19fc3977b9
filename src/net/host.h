#pragma once

#include <functional>
#include <map>

#include "net/address.h"
#include "net/link.h"

// NOLINTBEGIN(readability-identifier-naming): ENet's.
struct _ENetHost;
struct _ENetEvent;
// NOLINTEND(readability-identifier-naming)

namespace dh::net {

/// Never used twice by one host.
using PeerId = std::uint32_t;

inline constexpr std::size_t max_peers = 4095;
inline constexpr std::size_t max_message_size = 128 * kib;

/// What a host tells its owner. An error or an exception from `connected` or `received` drops that peer alone.
class HostEvents {
public:
    virtual ~HostEvents() = default;

    /// The handshake is complete.
    [[nodiscard]] virtual Result<> connected(PeerId peer, const Address& address, const Credentials& credentials) = 0;
    [[nodiscard]] virtual Result<> received(PeerId peer, Channel channel, ByteView message) = 0;
    /// The last word on a peer, even one that never `connected`. The code is `left` if it said goodbye. The owner may
    /// still send it a reason from here.
    virtual void closed(PeerId peer, const Address& address, const Diagnostic& why) = 0;
};

/// Game links over one UDP socket. One thread owns it.
class Host {
public:
    [[nodiscard]] static Result<std::unique_ptr<Host>> listen(const Address& address, std::size_t peers,
                                                              TlsContext tls);
    /// Its one peer is the server.
    [[nodiscard]] static Result<std::unique_ptr<Host>> connect(const Address& server, TlsContext tls);

    Host(_ENetHost* host, Role role, TlsContext tls);
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;
    /// Says goodbye to every peer, without waiting.
    ~Host();

    /// Where it listens.
    [[nodiscard]] Address address() const;
    /// Sends what is queued and handles what has arrived. Never waits.
    void service(double now, HostEvents& events);
    /// Queues a message; ignored for a peer that has gone.
    void send(PeerId id, Channel channel, ByteView message);
    void flush();
    /// Has `closed` called from `service`, then ends the link once what is queued has been delivered.
    void drop(PeerId id, Diagnostic why);
    /// Sealed bytes queued so far, without those of the content channel.
    [[nodiscard]] std::uint64_t game_bytes_sent() const { return game_bytes_sent_; }
    /// Of whole datagrams, on every channel.
    [[nodiscard]] std::uint64_t bytes_received() const { return bytes_received_; }

private:
    struct Peer;

    void handle(const _ENetEvent& event, double now, HostEvents& events);
    [[nodiscard]] Result<> receive(Peer& peer, Channel channel, ByteView packet, HostEvents& events);
    void transmit(Peer& peer, Channel channel, ByteView bytes);
    void send_handshake(Peer& peer);
    void close(Peer& peer, const Diagnostic& why, HostEvents& events);

    _ENetHost* host_;
    Role role_;
    TlsContext tls_;
    std::map<PeerId, std::unique_ptr<Peer>> peers_;
    PeerId next_id_ = 1;
    std::uint64_t game_bytes_sent_ = 0;
    std::uint64_t bytes_received_ = 0;
};

}  // namespace dh::net
