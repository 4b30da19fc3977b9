#include "server/world.h"

namespace dh::server {
namespace {

using game::PawnId;
using net::Channel;

constexpr std::uint32_t ticks_per_snapshot = 3;
/// What one player is told of the others at a time, which bounds their bandwidth. In a larger crowd pawns take turns.
constexpr std::size_t max_others_per_snapshot = 2 * game::max_records_per_snapshot - 1;

}  // namespace

World::World(Installer& installer, transfer::Offer& offer, Settings settings, Send send, Announce announce)
    : send_(std::move(send)),
      announce_(std::move(announce)),
      wardrobe_(installer, offer, std::move(settings),
                [this](PawnId pawn, std::string text) { notify(pawn, std::move(text)); }) {}

void World::add_player(PawnId pawn, const game::ClientInfo& info, std::shared_ptr<net::ContentLink> link, bool bulk) {
    std::vector<Vec3> occupied;
    game::Roster roster;
    for (const auto& [id, other] : players_) {
        occupied.push_back(other.pawn.state().feet);
        roster.rows.push_back(other.row);
    }
    roster.rows.push_back({pawn, info.name, info.appearance.color});
    Player& player = players_.emplace(pawn, Player{roster.rows.back(), Pawn(find_spawn(occupied))}).first->second;
    roster_changes_.insert(pawn);
    wardrobe_.add_player(pawn, std::move(link));

    for (const Bytes& message : game::encode_table(roster)) send_(pawn, Channel::control, message);
    for (const Bytes& message : wardrobe_.table()) send_(pawn, Channel::control, message);
    send_(pawn, Channel::control, encode(game::Welcome{pawn, bulk}));
    handle(player, info.appearance);
}

void World::remove_player(PawnId pawn) {
    wardrobe_.remove_player(pawn);
    if (players_.erase(pawn) > 0) roster_changes_.insert(pawn);
}

Result<> World::receive(PawnId pawn, Channel channel, ByteView message) {
    Player& player = players_.at(pawn);
    if (channel == Channel::state) {
        player.pawn.receive(DH_TRY(decode<game::Inputs>(message)));
        return {};
    }
    return dispatch<game::ClientAppearance, game::WornPallets>(message, [&](const auto& decoded) -> Result<> {
        handle(player, decoded);
        return {};
    });
}

void World::handle(Player& player, const game::ClientAppearance& appearance) {
    if (std::exchange(player.row.color, appearance.color) != appearance.color) roster_changes_.insert(player.row.pawn);
    player.appearance_serial = appearance.serial;
    wardrobe_.choose(player.row.pawn, appearance);
}

void World::handle(Player& player, const game::WornPallets& offered) {
    wardrobe_.offer(player.row.pawn, offered);
}

void World::tick() {
    ++tick_;
    for (auto& [id, player] : players_) player.pawn.tick(vars_);
    publish_roster();
    broadcast(wardrobe_.update());
    send_snapshots();
}

void World::notify(PawnId pawn, std::string text) {
    announce_(fmt::format("told {}: {}", players_.at(pawn).row.name, text));
    send_(pawn, Channel::control, encode(game::ClientNotice{std::move(text)}));
}

void World::broadcast(const std::vector<Bytes>& messages) {
    for (const Bytes& message : messages) {
        for (const auto& [id, player] : players_) send_(id, Channel::control, message);
    }
}

void World::publish_roster() {
    game::Roster roster;
    for (const PawnId pawn : std::exchange(roster_changes_, {})) {
        if (const auto found = players_.find(pawn); found != players_.end()) {
            roster.rows.push_back(found->second.row);
        } else {
            roster.gone.push_back(pawn);
        }
    }
    broadcast(game::encode_table(roster));
}

void World::send_snapshots() {
    std::vector<game::PawnRecord> records;
    records.reserve(players_.size());
    for (const auto& [id, player] : players_) {
        const game::PawnState& state = player.pawn.state();
        records.push_back({id, state.feet, state.yaw, state.pitch, state.on_ground, wardrobe_.index_of(id)});
    }
    std::size_t own_record = 0;
    for (auto& [id, player] : players_) {
        // Players take different ticks, which spreads the work.
        if ((tick_ + id) % ticks_per_snapshot == 0) send_snapshot(player, own_record, records);
        ++own_record;
    }
}

void World::send_snapshot(Player& player, std::size_t own_record, std::span<const game::PawnRecord> records) {
    game::Snapshot snapshot{tick_, player.pawn.state(), player.pawn.acknowledged(), player.appearance_serial};
    const auto flush = [&] {
        send_(player.row.pawn, Channel::state, encode(snapshot));
        snapshot.records.clear();
    };
    snapshot.records.push_back(records[own_record]);
    for (std::size_t left = std::min(records.size() - 1, max_others_per_snapshot); left > 0;) {
        const std::size_t index = player.next_record++ % records.size();
        if (index == own_record) continue;
        if (snapshot.records.size() == game::max_records_per_snapshot) flush();
        snapshot.records.push_back(records[index]);
        --left;
    }
    flush();
}

Json World::describe_players() const {
    Json players = Json::array();
    for (const auto& [id, player] : players_) {
        players.push(Json::object({{"name", player.row.name}, {"avatar", wardrobe_.barcode_of(id)}, {"scale", 1}}));
    }
    return players;
}

}  // namespace dh::server
