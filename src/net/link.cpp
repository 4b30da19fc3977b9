#include "net/link.h"

#include "base/text.h"

namespace dh::net {
namespace {

constexpr std::size_t max_handshake_bytes = 16 * kib;
constexpr std::size_t max_shown_greeting = 32;

std::vector<Seal> seals_of(const Tls& tls, bool from_client) {
    std::vector<Seal> seals;
    for (std::size_t channel = 0; channel < channel_count; ++channel) {
        const std::string label = fmt::format("EXPORTER-DigitalHeaven {} {}", from_client ? "up" : "down", channel);
        seals.emplace_back(tls.export_secret(label), is_reliable(static_cast<Channel>(channel)));
    }
    return seals;
}

}  // namespace

Link::Link(const TlsContext& context, Role role, std::string_view protocol)
    : role_(role), protocol_(protocol), tls_(std::in_place, context, role) {
    handshake_.emplace_back(bytes_of(protocol));
    DH_ASSERT(advance_handshake());
}

Result<std::optional<Bytes>> Link::receive(Channel channel, ByteView packet) {
    if (established()) {
        std::optional<Bytes> message = incoming_[std::to_underlying(channel)].open(packet);
        if (!message && is_reliable(channel)) return error("forgedMessage", "a message was altered on its way");
        return message;
    }
    if (!is_reliable(channel)) return std::nullopt;

    handshake_bytes_ += packet.size();
    if (channel != Channel::control || handshake_bytes_ > max_handshake_bytes) {
        return error("tlsFailed", "the other end did not keep to the handshake");
    }
    if (greeted_) {
        tls_->feed(packet);
        DH_TRY(advance_handshake());
    } else {
        DH_TRY(check_greeting(packet));
    }
    return std::nullopt;
}

Bytes Link::seal(Channel channel, ByteView message) {
    DH_ASSERT(established());
    return outgoing_[std::to_underlying(channel)].seal(message);
}

Result<> Link::check_greeting(ByteView packet) {
    if (text_of(packet) != protocol_) {
        return error("otherProtocol", "the {} speaks \"{}\", and this program speaks \"{}\"",
                     role_ == Role::client ? "server" : "client",
                     printable(text_of(packet).substr(0, max_shown_greeting)), protocol_)
            .with_remedy("run the same release on both ends");
    }
    greeted_ = true;
    return {};
}

Result<> Link::advance_handshake() {
    const bool complete = DH_TRY(tls_->handshake());
    if (Bytes flight = tls_->drain(); !flight.empty()) handshake_.push_back(std::move(flight));
    if (!complete) return {};

    credentials_ = {tls_->peer_key(), tls_->export_secret("EXPORTER-DigitalHeaven ticket")};
    outgoing_ = seals_of(*tls_, role_ == Role::client);
    incoming_ = seals_of(*tls_, role_ != Role::client);
    tls_.reset();
    return {};
}

}  // namespace dh::net
