#include "client/client.h"

#include <algorithm>

#include "base/log.h"
#include "base/text.h"
#include "client/deliveries.h"
#include "client/own_avatar.h"
#include "client/session.h"
#include "game/appearance.h"
#include "net/known_servers.h"

namespace dh::client {
namespace {

using Arguments = game::Console::Arguments;

constexpr std::size_t max_notices = 256;

Vec3 unpack_color(std::uint32_t color) {
    return Vec3(color >> 16 & 0xFF, color >> 8 & 0xFF, color & 0xFF) / 255.0F;
}

std::optional<Hash> own_fingerprint(const Room::Asset& asset) {
    if (!asset.members) return std::nullopt;
    const std::string_view id = std::string_view(asset.row.barcode).substr(0, asset.row.barcode.find(':'));
    const auto found = std::ranges::find(*asset.members, id, &pallet::Advert::id);
    return found == asset.members->end() ? std::nullopt : std::optional(found->fingerprint);
}

Json describe_pawn(const PawnView& pawn) {
    return Json::object({
        {"name", pawn.name},
        {"avatar", pawn.avatar},
        {"fingerprint", pawn.fingerprint ? pawn.fingerprint->hex() : ""},
        {"scale", pawn.scale},
        {"position", to_json(pawn.feet)},
        {"yaw", pawn.yaw},
        {"own", pawn.own},
        {"drawn", pawn.figure.model      ? "model"
                  : pawn.figure.stand_in ? "standIn"
                                         : "box"},
    });
}

}  // namespace

class Client::State {
public:
    explicit State(Options options)
        : console(options.settings.preferences, options.output),
          options_(std::move(options)),
          tls_(options_.identity),
          key_color_(color_for(options_.identity.fingerprint())),
          deliveries_(options_.home / "delivered", options_.workspace, options_.core, options_.settings,
                      [this](std::string_view text) { notify(text); }) {
        add_verbs();
    }

    Result<> connect(std::string_view address, std::string password) {
        const net::Invite invite = DH_TRY(net::Invite::parse(address));
        DH_TRY(game::check_password(password));
        const auto trust = [this, invite](const Hash& key) -> Result<> {
            // One's own world needs no remembering, and takes a new port at every launch.
            if (invite.key == key && key == options_.identity.fingerprint()) return {};
            Diagnostics warnings;
            DH_TRY(net::KnownServers(options_.home).check(invite, key, warnings));
            for (const Diagnostic& problem : warnings) notify(game::one_line(problem));
            return {};
        };
        std::unique_ptr<Session> session = DH_TRY(Session::open({
            .invite = invite,
            .tls = tls_,
            .trust = trust,
            .name = options_.settings.name(),
            .password = std::move(password),
            .desk = desk_,
            .notify = [this](std::string_view text) { notify(text); },
            .connect_timeout = options_.settings.connect_timeout(),
            .bulk = options_.settings.bulk(),
        }));
        disconnect();
        session_ = std::move(session);
        look_up_avatar();
        return {};
    }

    void disconnect() {
        deliveries_.clear();
        session_.reset();
        pawns.clear();
    }

    void update(double now, const Controls& controls) {
        mailbox_.deliver();
        if (session_) update_session(now, controls);
        if (joined()) refresh_pawns(now);
        if (!joining() && !failed) console.update(now);
    }

    [[nodiscard]] bool joined() const { return session_ && session_->joined(); }
    [[nodiscard]] bool joining() const { return session_ && !session_->joined(); }

    void notify(std::string_view text) {
        log_line(text);
        if (notices.size() == max_notices) notices.erase(notices.begin());
        notices.push_back(printable(text));
        ++notice_count;
    }

    game::Console console;
    std::vector<PawnView> pawns;
    std::vector<std::string> notices;
    std::size_t notice_count = 0;
    bool failed = false;

private:
    void update_session(double now, const Controls& controls) {
        if (options_.settings.avatar() != chosen_) look_up_avatar();
        session_->set_color(color());
        session_->update(now, controls);
        has_joined_ = has_joined_ || joined();
        if (!session_->failure()) return;
        failed = !has_joined_;
        if (failed) {
            log_diagnostic(*session_->failure());
        } else {
            notify(game::one_line(*session_->failure()));
        }
        disconnect();
    }

    [[nodiscard]] std::uint32_t color() const {
        return game::parse_color(options_.settings.color()).value_or(key_color_);
    }

    /// Finds the chosen avatar's pallets on a worker, then wears it.
    void look_up_avatar() {
        chosen_ = options_.settings.avatar();
        lookup_worker_.submit([this, barcode = chosen_, lookup = ++lookups_started_] {
            Diagnostics problems;
            const auto closure = find_own_avatar(barcode, options_.workspace, options_.core, problems);
            mailbox_.post([this, barcode, lookup, closure, problems] {
                lookups_finished_ = lookup;
                if (lookup != lookups_started_ || !session_) return;
                for (const Diagnostic& problem : problems) {
                    notify((problem.file.empty() ? "" : problem.file + ": ") + game::one_line(problem));
                }
                deliveries_.set_own(closure);
                session_->wear({color(), barcode, closure});
            });
        });
    }

    void refresh_pawns(double now) {
        deliveries_.update(now);
        const Room& room = session_->room();
        std::erase_if(pawns, [&](const PawnView& pawn) { return !room.players().contains(pawn.id); });
        auto next = pawns.begin();
        for (const auto& [id, player] : room.players()) {
            const bool is_listed = next != pawns.end() && next->id == id;
            if (player.samples.empty()) {
                if (is_listed) next = pawns.erase(next);
                continue;
            }
            if (!is_listed) next = pawns.insert(next, {.id = id, .own = id == session_->own_pawn()});
            PawnView& pawn = *next++;
            pawn.name = player.row.name;
            pawn.color = unpack_color(player.row.color);
            const game::PawnState state = pawn.own ? session_->own_state() : room.interpolate(player, now);
            pawn.feet = state.feet;
            pawn.velocity = state.velocity;
            pawn.yaw = state.yaw;
            pawn.pitch = state.pitch;
            pawn.on_ground = state.on_ground;
            dress(pawn, player.asset);
        }
    }

    void dress(PawnView& pawn, game::AssetIndex index) {
        const Room::Asset* asset = session_->room().find_asset(index);
        // The table and the snapshots travel apart, so for a moment they may disagree.
        pawn.loading = index != game::no_asset && asset == nullptr;
        if (pawn.loading) return;

        pawn.avatar = asset != nullptr ? asset->row.barcode : "";
        pawn.fingerprint = asset != nullptr ? own_fingerprint(*asset) : std::nullopt;
        if (asset == nullptr || asset->row.state == game::AssetState::missing) {
            pawn.figure = {};
            pawn.outdated = false;
        } else if (!asset->members) {
            pawn.loading = true;
            pawn.outdated = pawn.figure.model != nullptr;
        } else {
            const Deliveries::Progress& progress = deliveries_.ask(*asset, session_->content());
            pawn.loading = progress.loading;
            pawn.outdated = pawn.figure.model && !progress.figure.model;
            if (!pawn.outdated) pawn.figure = progress.figure;
        }
        pawn.fit = game::fit_of(pawn.figure.eye_height);
    }

    [[nodiscard]] std::size_t count_models() const {
        const bool own_is_current = joined() && lookups_finished_ == lookups_started_ && session_->look_answered() &&
                                    chosen_ == options_.settings.avatar();
        return std::ranges::count_if(pawns, [&](const PawnView& pawn) {
            return pawn.figure.model && !pawn.loading && !pawn.outdated && (own_is_current || !pawn.own);
        });
    }

    [[nodiscard]] Json status() const {
        Json players = Json::array();
        for (const PawnView& pawn : pawns) players.push(describe_pawn(pawn));
        return Json::object({
            {"players", players},
            {"bytes", Json::object({{"contentIn", desk_->bytes_in.load()}, {"contentOut", desk_->bytes_out.load()}})},
            {"notices", Json::array_of(notices)},
        });
    }

    Result<> run_avatar(Arguments arguments) {
        const Preference<std::string>& avatar = options_.settings.avatar;
        if (!arguments.empty()) {
            if (arguments.front().empty()) return error("usage", "write \"avatar none\" to take it off");
            const std::string barcode = arguments.front() == "none" ? "" : arguments.front();
            DH_TRY(game::check_avatar(barcode));
            DH_TRY(options_.settings.preferences.set(avatar.name(), barcode, Preferences::Keep::always));
            // Even for the same barcode, whose pallets may have been rebuilt.
            look_up_avatar();
            console.wait_until(
                [this] { return !joined() || (lookups_finished_ == lookups_started_ && session_->look_answered()); });
        }
        console.print("avatar = " + (avatar().empty() ? "none" : avatar()));
        return {};
    }

    void add_verbs() {
        console.add_count("players", [this] { return pawns.size(); });
        console.add_count("avatars", [this] { return count_models(); });
        console.add_count("notices", [this] { return notice_count; });
        console.add_verb("avatar [BARCODE|none]", "Wears an avatar from now on, takes it off, or says which it is",
                         [this](Arguments arguments) { return run_avatar(arguments); });
        console.add_verb("connect ADDRESS [PASSWORD]", "Joins the server at HOST[:PORT][#KEY]",
                         [this](Arguments arguments) -> Result<> {
                             DH_TRY(connect(arguments[0], arguments.size() > 1 ? arguments[1] : ""));
                             console.wait_until([this] {
                                 if (!session_) console.note_failure();
                                 return !joining();
                             });
                             return {};
                         });
        console.add_verb("disconnect", "Leaves the server", [this](Arguments) -> Result<> {
            disconnect();
            return {};
        });
        console.add_verb("status", "Prints the players, the bytes moved and the notices, as one line of JSON",
                         [this](Arguments) -> Result<> {
                             console.print(status().compact());
                             return {};
                         });
    }

    Options options_;
    net::TlsContext tls_;
    std::uint32_t key_color_;
    std::shared_ptr<net::ContentDesk> desk_ = std::make_shared<net::ContentDesk>(transfer::Reach::whole);
    Deliveries deliveries_;
    std::unique_ptr<Session> session_;
    bool has_joined_ = false;
    /// The barcode of the latest lookup.
    std::string chosen_;
    std::uint64_t lookups_started_ = 0;
    std::uint64_t lookups_finished_ = 0;
    Mailbox mailbox_;
    WorkerPool lookup_worker_{1};
};

Client::Client(Options options) : state_(std::make_unique<State>(std::move(options))) {}

Client::~Client() = default;

Result<> Client::connect(std::string_view address, std::string password) {
    return state_->connect(address, std::move(password));
}

void Client::disconnect() {
    state_->disconnect();
}

void Client::update(double now, const Controls& controls) {
    state_->update(now, controls);
}

bool Client::joined() const {
    return state_->joined();
}

std::span<const PawnView> Client::pawns() const {
    return state_->pawns;
}

const PawnView* Client::own_pawn() const {
    const auto found = std::ranges::find_if(state_->pawns, &PawnView::own);
    return found == state_->pawns.end() ? nullptr : &*found;
}

std::span<const std::string> Client::notices() const {
    return state_->notices;
}

std::size_t Client::notice_count() const {
    return state_->notice_count;
}

void Client::notify(std::string_view text) {
    state_->notify(text);
}

game::Console& Client::console() {
    return state_->console;
}

bool Client::idle() const {
    return !state_->joining() && state_->console.idle();
}

std::optional<int> Client::exit_status() const {
    if (state_->failed) return 1;
    return state_->console.quitting() ? std::optional(state_->console.exit_status()) : std::nullopt;
}

}  // namespace dh::client
