#include "server/server.h"

#include <algorithm>
#include <cmath>

#include "base/clock.h"
#include "base/log.h"
#include "game/appearance.h"
#include "net/bulk_listener.h"
#include "net/host.h"
#include "server/world.h"

namespace dh::server {
namespace {

using net::Channel;
using net::PeerId;

/// Between ticks the socket is read this often, in batches.
constexpr double service_seconds = game::tick_seconds / 4;
/// After a longer pause the lost time is dropped, not raced through.
constexpr double max_catch_up_seconds = 0.5;
constexpr double introduction_seconds = 30;
constexpr std::size_t private_peers = 8;
constexpr std::size_t chunk_readers = 4;
constexpr std::size_t max_tick_samples = 10 * 60 * game::tick_rate;
constexpr int max_port_picks = 20;

struct Sockets {
    std::unique_ptr<net::Host> host;
    std::unique_ptr<net::BulkListener> bulk;
};

Result<Sockets> listen_at(const net::Address& address, const Options& options) {
    const net::TlsContext tls(options.identity);
    Sockets sockets{DH_TRY(net::Host::listen(address, options.private_world ? private_peers : net::max_peers, tls))};
    if (options.settings.bulk()) {
        sockets.bulk =
            std::make_unique<net::BulkListener>(DH_TRY(net::TcpSocket::listen(sockets.host->address())), tls);
    }
    return sockets;
}

double milliseconds(double seconds) {
    return std::round(seconds * 1e6) / 1e3;
}

double percentile(std::span<const double> sorted, double share) {
    return sorted.empty() ? 0 : sorted[static_cast<std::size_t>(share * static_cast<double>(sorted.size()))];
}

}  // namespace

class Server::State final : public net::HostEvents {
public:
    State(Options options, Sockets sockets)
        : options_(std::move(options)),
          sockets_(std::move(sockets)),
          installer_(options_.home / "uploads", options_.workspace, options_.core, options_.settings),
          world_(
              installer_, desk_->offer, options_.settings,
              [this](PeerId peer, Channel channel, ByteView message) { host().send(peer, channel, message); },
              [this](std::string_view text) { announce(text); }) {}

    [[nodiscard]] net::Host& host() const { return *sockets_.host; }
    [[nodiscard]] std::size_t player_count() const { return world_.player_count(); }

    /// Gives the time of the next update.
    double update(double now) {
        now_ = now;
        for (const auto& [peer, guest] : guests_) {
            for (const Bytes& message : guest.link->take_outgoing()) host().send(peer, Channel::content, message);
            if (!guest.name && now > guest.deadline) host().drop(peer, error("timedOut", "it never introduced itself"));
        }
        host().service(now, *this);
        if (now - next_tick_ > max_catch_up_seconds) next_tick_ = now;
        while (next_tick_ <= now) tick();
        return std::min(now + service_seconds, next_tick_);
    }

    Json status() {
        std::vector<double> costs(tick_costs_.begin(), tick_costs_.end());
        tick_costs_.clear();
        std::ranges::sort(costs);
        return Json::object({
            {"players", world_.describe_players()},
            {"tick", Json::object({{"count", world_.tick_count()},
                                   {"intervalMs", milliseconds(game::tick_seconds)},
                                   {"p50Ms", milliseconds(percentile(costs, 0.5))},
                                   {"p99Ms", milliseconds(percentile(costs, 0.99))}})},
            {"bytes", Json::object({{"contentIn", desk_->bytes_in.load()},
                                    {"contentOut", desk_->bytes_out.load()},
                                    {"gameOut", host().game_bytes_sent()}})},
        });
    }

    Result<> connected(PeerId peer, const net::Address& address, const net::Credentials& credentials) override {
        if (options_.private_world && credentials.key != options_.identity.fingerprint()) {
            return error("privateWorld", "this world is private");
        }
        guests_.emplace(
            peer, Guest{address, std::make_shared<net::ContentLink>(desk_, credentials), now_ + introduction_seconds});
        return {};
    }

    Result<> received(PeerId peer, Channel channel, ByteView message) override {
        Guest& guest = guests_.at(peer);
        if (!guest.name) return admit(peer, guest, DH_TRY(decode<game::ClientInfo>(message)));
        if (channel == Channel::content) return guest.link->receive(message, readers_);
        return world_.receive(peer, channel, message);
    }

    void closed(PeerId peer, const net::Address& address, const Diagnostic& why) override {
        const auto guest = guests_.extract(peer);
        if (guest) guest.mapped().link->close();
        world_.remove_player(peer);
        const std::string who = guest && guest.mapped().name ? *guest.mapped().name : "someone";
        if (why.code == "left") return announce(fmt::format("{} left", who));
        log("dropped {} at {}: {}", who, address.text(), why.message);
        host().send(peer, Channel::control, encode(game::Goodbye{game::one_line(why)}));
    }

private:
    /// A peer whose handshake is complete.
    struct Guest {
        net::Address address;
        std::shared_ptr<net::ContentLink> link;
        double deadline = 0;
        /// Set once it is admitted as a player.
        std::optional<std::string> name;
    };

    Result<> admit(PeerId peer, Guest& guest, const game::ClientInfo& info) {
        DH_TRY(game::check_name(info.name));
        // Comparing digests tells a guesser nothing by its timing.
        if (const std::string password = options_.settings.password();
            !password.empty() && sha256(bytes_of(password)) != sha256(bytes_of(info.password))) {
            return error("wrongPassword", "the password is wrong").with_remedy("give it with --password");
        }
        if (const std::size_t seats = options_.settings.max_players(); world_.player_count() >= seats) {
            return error("serverFull", "the server is full ({} of {} seats)", world_.player_count(), seats);
        }
        guest.name = info.name;
        if (sockets_.bulk) sockets_.bulk->enroll(guest.link);
        announce(fmt::format("{} joined from {}", info.name, guest.address.text()));
        world_.add_player(peer, info, guest.link, sockets_.bulk != nullptr);
        return {};
    }

    void announce(std::string_view text) const {
        if (!options_.private_world) log_line(text);
    }

    void tick() {
        next_tick_ += game::tick_seconds;
        world_.tick();
        host().flush();
        // From the end of one tick to the end of the next, so that reading the socket counts too.
        const double used = thread_cpu_seconds();
        if (cpu_used_) tick_costs_.push_back(used - *cpu_used_);
        cpu_used_ = used;
        if (tick_costs_.size() > max_tick_samples) tick_costs_.pop_front();
    }

    Options options_;
    /// Viewers draw from cooked entries alone, so no avatar's portable files ever leave a server.
    std::shared_ptr<net::ContentDesk> desk_ = std::make_shared<net::ContentDesk>(transfer::Reach::drawing);
    Sockets sockets_;
    WorkerPool readers_{chunk_readers};
    Installer installer_;
    World world_;
    std::map<PeerId, Guest> guests_;
    double now_ = 0;
    double next_tick_ = -std::numeric_limits<double>::infinity();
    std::optional<double> cpu_used_;
    std::deque<double> tick_costs_;
};

Result<std::unique_ptr<Server>> Server::start(Options options) {
    const net::Address address = DH_TRY(net::Address::resolve(options.bind, options.port));
    Result<Sockets> sockets = listen_at(address, options);
    // A port that is free for UDP may be taken for TCP.
    for (int pick = 1; !sockets && address.port == 0 && pick < max_port_picks; ++pick)
        sockets = listen_at(address, options);
    if (!sockets) return std::move(sockets.error());
    return std::unique_ptr<Server>(new Server(std::make_unique<State>(std::move(options), std::move(*sockets))));
}

Server::Server(std::unique_ptr<State> state) : state_(std::move(state)) {}

Server::~Server() = default;

net::Address Server::address() const {
    return state_->host().address();
}

void Server::add_verbs(game::Console& console) {
    console.add_count("players", [this] { return state_->player_count(); });
    console.add_verb("status", "Prints the players, the tick's cost and the bytes moved, as one line of JSON",
                     [this, &console](game::Console::Arguments) -> Result<> {
                         console.print(state_->status().compact());
                         return {};
                     });
}

void Server::update_and_rest() {
    const double next = state_->update(steady_seconds());
    sleep_seconds(next - steady_seconds());
}

}  // namespace dh::server
