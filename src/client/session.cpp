#include "client/session.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace dh::client {
namespace {

using net::Channel;

/// Room for every bulk connection that a link serves, and for chunks beside them.
constexpr std::size_t uploader_threads = 10;
/// A server that has answered may be busy, so it gets this many times as long to finish the join.
constexpr double join_timeouts = 6;
/// A longer pause between updates is this program's own, and says nothing about the server.
constexpr double max_counted_pause = 0.25;
constexpr std::size_t max_early_messages = 16;

}  // namespace

std::uint32_t color_for(const Hash& key) {
    const float hue = std::to_integer<int>(key.bytes[0]) / 256.0F;
    std::uint32_t color = 0;
    for (const float phase : {0.0F, 1 / 3.0F, 2 / 3.0F}) {
        color = color << 8 | static_cast<std::uint32_t>(165 + 70 * std::cos(2 * std::numbers::pi * (hue - phase)));
    }
    return color;
}

Result<std::unique_ptr<Session>> Session::open(SessionOptions options) {
    const net::Address server = DH_TRY(net::Address::resolve(options.invite.host, options.invite.port));
    // A server prints this where it listens on every interface, and people paste it back.
    const net::Address reachable = server.ip == 0 ? DH_TRY(net::Address::resolve("127.0.0.1", server.port)) : server;
    std::unique_ptr<net::Host> host = DH_TRY(net::Host::connect(reachable, options.tls));
    return std::make_unique<Session>(std::move(options), reachable, std::move(host));
}

Session::Session(SessionOptions options, const net::Address& server, std::unique_ptr<net::Host> host)
    : options_(std::move(options)), server_(server), host_(std::move(host)), uploaders_(uploader_threads) {}

Session::~Session() {
    // The goodbye goes first, so that the server does not take the end of an upload for a fault.
    host_.reset();
    if (content_) content_->close();
}

void Session::wear(Look look) {
    lease_ = look.closure ? options_.desk->offer.add(*look.closure) : nullptr;
    look_ = std::move(look);
    send_look(true);
}

void Session::set_color(std::uint32_t color) {
    if (look_ && std::exchange(look_->color, color) != color) send_look(false);
}

void Session::send_look(bool with_offer) {
    if (!content_ || !look_) return;
    const bool offered = with_offer && look_->closure;
    const game::ClientAppearance appearance{look_->color, look_->avatar, offered, !with_offer, ++serial_};
    host_->send(peer_, Channel::control,
                std::exchange(introduced_, true)
                    ? encode(appearance)
                    : encode(game::ClientInfo{options_.name, appearance, options_.password}));
    if (!offered) return;
    host_->send(peer_, Channel::control,
                encode(game::WornPallets{.barcode = look_->avatar, .members = pallet::adverts_of(*look_->closure)}));
}

void Session::update(double now, const Controls& controls) {
    if (failure_) return;
    const double seconds = now - now_.value_or(now);
    now_ = now;
    if (prediction_) {
        if (const auto inputs = prediction_->advance(seconds, controls))
            host_->send(peer_, Channel::state, encode(*inputs));
    }
    if (content_) {
        for (const Bytes& message : content_->take_outgoing()) host_->send(peer_, Channel::content, message);
    }
    host_->service(now, *this);
    if (joined()) return;

    seconds_waited_ += std::min(seconds, max_counted_pause);
    const double limit = options_.connect_timeout * (host_->bytes_received() > 0 ? join_timeouts : 1);
    if (seconds_waited_ > limit) {
        fail(error("unreachable", "no answer in {} s", limit)
                 .with_remedy("check the address, that the server is running, and that its UDP port is open"));
    }
}

Result<> Session::connected(net::PeerId peer, const net::Address&, const net::Credentials& credentials) {
    DH_TRY(options_.trust(credentials.key));
    peer_ = peer;
    content_ = std::make_shared<net::ContentLink>(options_.desk, credentials);
    send_look(true);
    return {};
}

Result<> Session::received(net::PeerId, Channel channel, ByteView message) {
    if (channel == Channel::content) {
        if (pawn_) return content_->receive(message, uploaders_);
        // The channels are not ordered with each other, so a request may overtake the welcome.
        if (early_content_.size() == max_early_messages) return bad_message(message);
        early_content_.emplace_back(message);
        return {};
    }
    if (channel == Channel::state) {
        take_snapshot(DH_TRY(decode<game::Snapshot>(message)));
        return {};
    }
    return dispatch<game::Roster, game::AssetTable, game::WornPallets, game::ClientNotice, game::Welcome,
                    game::Goodbye>(message, [this](const auto& decoded) { return handle(decoded); });
}

Result<> Session::handle(const game::Welcome& welcome) {
    if (pawn_) return error("badMessage", "the server sent a second welcome");
    pawn_ = welcome.pawn;
    if (welcome.bulk && options_.bulk) content_->dial_bulk_at(server_, options_.tls);
    for (const Bytes& message : std::exchange(early_content_, {})) DH_TRY(content_->receive(message, uploaders_));
    return {};
}

Result<> Session::handle(const game::Goodbye& goodbye) {
    return error("turnedAway", "{}", goodbye.reason);
}

Result<> Session::handle(const game::ClientNotice& notice) {
    options_.notify(notice.text);
    return {};
}

void Session::take_snapshot(const game::Snapshot& snapshot) {
    if (!pawn_) return;
    if (options_.watches_room) room_.apply(snapshot, *now_);
    // Only a part that holds one's own record can say how one looks.
    if (snapshot.tick <= newest_tick_ || !std::ranges::count(snapshot.records, *pawn_, &game::PawnRecord::pawn)) return;
    newest_tick_ = snapshot.tick;
    answered_serial_ = snapshot.acknowledged_appearance;
    if (!prediction_) prediction_.emplace(snapshot.own);
    prediction_->reconcile(snapshot.own, snapshot.acknowledged_input);
}

void Session::closed(net::PeerId, const net::Address&, const Diagnostic& why) {
    fail(why.code == "left" ? error("serverClosed", "the server closed the connection") : why);
}

void Session::fail(const Diagnostic& why) {
    if (failure_) return;
    failure_ = why;
    failure_->message =
        fmt::format("{} {}: {}", joined() ? "lost" : "cannot join", options_.invite.place(), why.message);
    if (content_) content_->close();
}

}  // namespace dh::client
