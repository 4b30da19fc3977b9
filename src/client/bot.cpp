#include "client/bot.h"

#include <algorithm>

#include "base/log.h"
#include "game/appearance.h"
#include "net/known_servers.h"

namespace dh::client {
namespace {

constexpr double connect_timeout = 5;
constexpr double first_rest_seconds = 1.5;
constexpr float roaming_radius = 2;
constexpr float arrival_distance = 0.4F;
constexpr float turn_degrees_per_second = 270;
constexpr float strolling_pace = 0.5F;

}  // namespace

Result<Bot> Bot::join(const net::Invite& invite, const std::string& password, std::size_t number, Look look) {
    DH_TRY(game::check_password(password));
    const Identity identity = Identity::generate();
    const std::string name = fmt::format("Bot {}", number);
    std::unique_ptr<Session> session = DH_TRY(Session::open({
        .invite = invite,
        .tls = net::TlsContext(identity),
        .trust = [invite](const Hash& key) { return net::check_invited_key(invite, key); },
        .name = name,
        .password = password,
        .desk = std::make_shared<net::ContentDesk>(transfer::Reach::whole),
        .notify = [name](std::string_view text) { log("{}: {}", name, text); },
        .connect_timeout = connect_timeout,
        .watches_room = false,
    }));
    look.color = color_for(identity.fingerprint());
    session->wear(std::move(look));
    Bot bot(std::move(session), number);
    // Neighboring seeds begin alike.
    bot.random_.discard(8);
    return bot;
}

void Bot::update(double now) {
    session_->update(now, session_->joined() ? steer(now) : Controls());
    last_update_ = now;
}

Controls Bot::steer(double now) {
    const auto between = [this](float low, float high) { return std::uniform_real_distribution(low, high)(random_); };
    const game::PawnState pawn = session_->own_state();
    if (!home_) {
        home_ = goal_ = pawn.feet;
        next_choice_ = now + first_rest_seconds;
    }
    Controls controls;
    if (now >= next_choice_) {
        next_choice_ = now + between(1.5F, 4);
        const float heading = between(-180, 180);
        goal_ = *home_ + game::look_direction(heading) * between(1, roaming_radius);
        sprinting_ = between(0, 1) < 0.2F;
        controls.jump = between(0, 1) < 0.25F;
    }

    const Vec3 way(goal_.x - pawn.feet.x, 0, goal_.z - pawn.feet.z);
    const bool arrived = glm::length(way) < arrival_distance;
    // At rest it faces the middle of the world, as it spawned.
    const float off_course = game::wrap_degrees(game::yaw_toward(arrived ? -pawn.feet : way) - pawn.yaw);
    const float max_turn = turn_degrees_per_second * static_cast<float>(now - last_update_);
    controls.turn = std::clamp(off_course, -max_turn, max_turn);
    controls.forward = arrived || std::abs(off_course) > 60 ? 0 : strolling_pace;
    controls.sprint = sprinting_;
    return controls;
}

}  // namespace dh::client
