#pragma once

#include "client/prediction.h"
#include "client/room.h"
#include "net/content_link.h"
#include "net/host.h"

namespace dh::client {

/// How a player wants to look.
struct Look {
    std::uint32_t color = 0;
    /// Empty for no avatar.
    std::string avatar;
    /// The avatar's pallets, if this machine has them.
    std::optional<pallet::Closure> closure;
};

/// A pleasant color that a key picks, as 0xRRGGBB.
[[nodiscard]] std::uint32_t color_for(const Hash& key);

struct SessionOptions {
    net::Invite invite;
    net::TlsContext tls;
    /// Judges the server's key, before it is told anything.
    std::function<Result<>(const Hash&)> trust;
    std::string name;
    std::string password;
    std::shared_ptr<net::ContentDesk> desk;
    std::function<void(std::string_view)> notify;
    double connect_timeout = 0;
    bool bulk = true;
    /// Off, `room` stays empty, which is what lets one process be a thousand players.
    bool watches_room = true;
};

/// One visit to one server: the link, one's own pawn, the room, and the upload of what one wears. It loads nothing.
class Session final : private net::HostEvents {
public:
    [[nodiscard]] static Result<std::unique_ptr<Session>> open(SessionOptions options);
    Session(SessionOptions options, const net::Address& server, std::unique_ptr<net::Host> host);
    ~Session() override;

    /// The join waits for the first of these. Only a look's closure is ever read by the server.
    void wear(Look look);
    void set_color(std::uint32_t color);
    void update(double now, const Controls& controls);

    [[nodiscard]] bool joined() const { return prediction_.has_value(); }
    /// Why it ended, if it has.
    [[nodiscard]] const std::optional<Diagnostic>& failure() const { return failure_; }
    [[nodiscard]] std::uint64_t bytes_received() const { return host_->bytes_received(); }

    /// These are for a session that has joined.
    [[nodiscard]] game::PawnId own_pawn() const { return *pawn_; }
    [[nodiscard]] game::PawnState own_state() const { return prediction_->view(); }
    [[nodiscard]] const Room& room() const { return room_; }
    [[nodiscard]] net::ContentLink& content() const { return *content_; }
    /// Whether the room reflects the last look that was asked for.
    [[nodiscard]] bool look_answered() const { return answered_serial_ == serial_; }

private:
    Result<> connected(net::PeerId peer, const net::Address& address, const net::Credentials& credentials) override;
    Result<> received(net::PeerId peer, net::Channel channel, ByteView message) override;
    void closed(net::PeerId peer, const net::Address& address, const Diagnostic& why) override;

    [[nodiscard]] Result<> handle(const game::Welcome& welcome);
    [[nodiscard]] Result<> handle(const game::Goodbye& goodbye);
    [[nodiscard]] Result<> handle(const game::ClientNotice& notice);
    [[nodiscard]] Result<> handle(const auto& about_room) {
        return options_.watches_room ? room_.apply(about_room) : Result<>();
    }
    void take_snapshot(const game::Snapshot& snapshot);
    void send_look(bool with_offer);
    void fail(const Diagnostic& why);

    SessionOptions options_;
    net::Address server_;
    std::unique_ptr<net::Host> host_;
    net::PeerId peer_ = 0;
    /// Set once the server is trusted.
    std::shared_ptr<net::ContentLink> content_;
    std::vector<Bytes> early_content_;
    std::optional<Look> look_;
    transfer::Offer::Lease lease_;
    bool introduced_ = false;
    std::uint32_t serial_ = 0;
    std::uint32_t answered_serial_ = 0;
    std::optional<game::PawnId> pawn_;
    std::optional<Prediction> prediction_;
    std::uint32_t newest_tick_ = 0;
    Room room_;
    std::optional<double> now_;
    double seconds_waited_ = 0;
    std::optional<Diagnostic> failure_;
    WorkerPool uploaders_;
};

}  // namespace dh::client
