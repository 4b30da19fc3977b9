#include "net/host.h"

#include <enet/enet.h>

#include <cerrno>

#include "base/workers.h"

namespace dh::net {
namespace {

constexpr double handshake_seconds = 15;
constexpr enet_uint32 min_silence_ms = 10'000;
constexpr enet_uint32 max_silence_ms = 20'000;
constexpr int socket_buffer_size = 4 * mib;
/// What a peer may leave unacknowledged, and what it may have half sent.
constexpr std::uint64_t max_backlog = 16 * mib;
constexpr std::size_t max_waiting_data = 4 * mib;
/// ENet reads this many datagrams a call. The rounds bound one `service` under a flood.
constexpr enet_uint32 datagrams_per_round = 256;
constexpr int max_rounds = 32;
/// Goes with a disconnection, to tell it from a time-out.
constexpr enet_uint32 goodbye = 1;

using Backlog = std::shared_ptr<std::uint64_t>;

void release_backlog(ENetPacket* packet) {
    const std::unique_ptr<Backlog> backlog(static_cast<Backlog*>(packet->userData));
    **backlog -= packet->dataLength;
}

Result<ENetHost*> create_host(std::size_t peers) {
    ENetHost* host = enet_host_create(nullptr, peers, channel_count, 0, 0);
    if (host == nullptr) return error("noSocket", "cannot open a UDP socket: {}", std::strerror(errno));
    host->maximumPacketSize = max_message_size;
    host->maximumWaitingData = max_waiting_data;
    enet_socket_set_option(host->socket, ENET_SOCKOPT_BROADCAST, 0);
    enet_socket_set_option(host->socket, ENET_SOCKOPT_RCVBUF, socket_buffer_size);
    enet_socket_set_option(host->socket, ENET_SOCKOPT_SNDBUF, socket_buffer_size);
    return host;
}

}  // namespace

struct Host::Peer {
    PeerId id;
    ENetPeer* transport;
    Address address;
    Link link;
    double handshake_deadline;
    /// Shared with the queued packets, which may outlive this.
    Backlog backlog = std::make_shared<std::uint64_t>(0);
    std::optional<Diagnostic> dropped;
};

Result<std::unique_ptr<Host>> Host::listen(const Address& address, std::size_t peers, TlsContext tls) {
    ENetHost* transport = DH_TRY(create_host(peers));
    auto host = std::make_unique<Host>(transport, Role::server, std::move(tls));
    const ENetAddress local{address.ip, address.port};
    if (enet_socket_bind(transport->socket, &local) != 0) return cannot_listen(address, errno);
    return host;
}

Result<std::unique_ptr<Host>> Host::connect(const Address& server, TlsContext tls) {
    ENetHost* transport = DH_TRY(create_host(1));
    auto host = std::make_unique<Host>(transport, Role::client, std::move(tls));
    // A visit to this machine opens no port to the network.
    const ENetAddress local{server.is_loopback() ? server.ip : 0, 0};
    if (enet_socket_bind(transport->socket, &local) != 0) return cannot_listen({local.host, 0}, errno);
    const ENetAddress remote{server.ip, server.port};
    DH_ASSERT(enet_host_connect(transport, &remote, channel_count, 0));
    return host;
}

Host::Host(ENetHost* host, Role role, TlsContext tls) : host_(host), role_(role), tls_(std::move(tls)) {}

Host::~Host() {
    for (const auto& [id, peer] : peers_) enet_peer_disconnect_now(peer->transport, goodbye);
    enet_host_destroy(host_);
}

Address Host::address() const {
    ENetAddress local{};
    enet_socket_get_address(host_->socket, &local);
    return {local.host, local.port};
}

void Host::service(double now, HostEvents& events) {
    for (int round = 0; round < max_rounds; ++round) {
        host_->totalReceivedPackets = 0;
        enet_host_service(host_, nullptr, 0);
        bytes_received_ += std::exchange(host_->totalReceivedData, 0);
        for (ENetEvent event{}; enet_host_check_events(host_, &event) > 0;) handle(event, now, events);
        if (host_->totalReceivedPackets < datagrams_per_round) break;
    }
    for (auto next = peers_.begin(); next != peers_.end();) {
        Peer& peer = *(next++)->second;
        if (!peer.link.established() && now > peer.handshake_deadline) {
            drop(peer.id, error("timedOut", "the handshake did not finish"));
        }
        if (!peer.dropped) continue;
        ENetPeer* transport = peer.transport;
        close(peer, Diagnostic(*peer.dropped), events);
        enet_peer_disconnect_later(transport, goodbye);
    }
}

void Host::handle(const ENetEvent& event, double now, HostEvents& events) {
    const std::unique_ptr<ENetPacket, decltype(&enet_packet_destroy)> packet(event.packet, enet_packet_destroy);
    auto* peer = static_cast<Peer*>(event.peer->data);
    if (event.type == ENET_EVENT_TYPE_CONNECT) {
        const PeerId id = next_id_++;
        const Address address{event.peer->address.host, event.peer->address.port};
        auto& added = peers_[id] =
            std::make_unique<Peer>(Peer{id, event.peer, address, Link(tls_, role_), now + handshake_seconds});
        event.peer->data = added.get();
        enet_peer_timeout(event.peer, 0, min_silence_ms, max_silence_ms);
        // Left alone, ENet discards unreliable packets whenever the round trip varies.
        enet_peer_throttle_configure(event.peer, ENET_PEER_PACKET_THROTTLE_INTERVAL, ENET_PEER_PACKET_THROTTLE_SCALE,
                                     0);
        send_handshake(*added);
    } else if (peer != nullptr && event.type == ENET_EVENT_TYPE_DISCONNECT) {
        drop(peer->id, event.data == goodbye ? error("left", "the other end closed the connection")
                                             : error("timedOut", "the connection timed out"));
        close(*peer, Diagnostic(*peer->dropped), events);
    } else if (peer != nullptr && !peer->dropped) {
        const ByteView bytes = std::as_bytes(std::span(packet->data, packet->dataLength));
        Result<> handled =
            isolated([&] { return receive(*peer, static_cast<Channel>(event.channelID), bytes, events); });
        if (!handled) drop(peer->id, std::move(handled.error()));
    }
}

Result<> Host::receive(Peer& peer, Channel channel, ByteView packet, HostEvents& events) {
    const bool was_established = peer.link.established();
    const std::optional<Bytes> message = DH_TRY(peer.link.receive(channel, packet));
    if (message) return events.received(peer.id, channel, *message);
    send_handshake(peer);
    if (was_established || !peer.link.established()) return {};
    return events.connected(peer.id, peer.address, peer.link.credentials());
}

void Host::close(Peer& peer, const Diagnostic& why, HostEvents& events) {
    events.closed(peer.id, peer.address, why);
    peer.transport->data = nullptr;
    peers_.erase(PeerId{peer.id});
}

void Host::send(PeerId id, Channel channel, ByteView message) {
    const auto found = peers_.find(id);
    if (found == peers_.end() || !found->second->link.established()) return;
    Peer& peer = *found->second;
    if (*peer.backlog > max_backlog) return drop(id, error("tooSlow", "the other end is not taking what it is sent"));
    transmit(peer, channel, peer.link.seal(channel, message));
}

void Host::send_handshake(Peer& peer) {
    for (const Bytes& packet : peer.link.take_handshake()) transmit(peer, Channel::control, packet);
}

void Host::transmit(Peer& peer, Channel channel, ByteView bytes) {
    DH_ASSERT(bytes.size() <= max_message_size);
    const enet_uint32 flags = is_reliable(channel)
                                  ? ENET_PACKET_FLAG_RELIABLE
                                  : ENET_PACKET_FLAG_UNSEQUENCED | ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT;
    ENetPacket* packet = enet_packet_create(bytes.data(), bytes.size(), flags);
    DH_ASSERT(packet);
    if (is_reliable(channel)) {
        *peer.backlog += bytes.size();
        packet->userData = new Backlog(peer.backlog);
        packet->freeCallback = release_backlog;
    }
    if (enet_peer_send(peer.transport, std::to_underlying(channel), packet) != 0) return enet_packet_destroy(packet);
    if (channel != Channel::content) game_bytes_sent_ += bytes.size();
}

void Host::flush() {
    enet_host_flush(host_);
}

void Host::drop(PeerId id, Diagnostic why) {
    const auto found = peers_.find(id);
    if (found != peers_.end() && !found->second->dropped) found->second->dropped = std::move(why);
}

}  // namespace dh::net
