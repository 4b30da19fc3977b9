#pragma once

#include <set>

#include "server/pawn.h"
#include "server/wardrobe.h"

namespace dh::server {

/// The admitted players: their pawns, their looks and what each is told. It is handed messages and ticks, and has no
/// socket and no clock.
class World {
public:
    using Send = std::function<void(game::PawnId, net::Channel, ByteView)>;
    /// Given what an operator may want to know.
    using Announce = std::function<void(std::string_view)>;

    World(Installer& installer, transfer::Offer& offer, Settings settings, Send send, Announce announce);

    /// `bulk` says whether the server has a bulk channel.
    void add_player(game::PawnId pawn, const game::ClientInfo& info, std::shared_ptr<net::ContentLink> link, bool bulk);
    void remove_player(game::PawnId pawn);
    /// An error means that the sender should be dropped.
    [[nodiscard]] Result<> receive(game::PawnId pawn, net::Channel channel, ByteView message);
    void tick();

    [[nodiscard]] std::size_t player_count() const { return players_.size(); }
    [[nodiscard]] std::uint32_t tick_count() const { return tick_; }
    /// Each one's `name`, `avatar` and `scale`.
    [[nodiscard]] Json describe_players() const;

private:
    struct Player {
        game::RosterRow row;
        Pawn pawn;
        std::uint32_t appearance_serial = 0;
        /// Where the last snapshot left off, in a crowd too large for one.
        std::size_t next_record = 0;
    };

    void handle(Player& player, const game::ClientAppearance& appearance);
    void handle(Player& player, const game::WornPallets& offered);
    void notify(game::PawnId pawn, std::string text);
    void broadcast(const std::vector<Bytes>& messages);
    void publish_roster();
    void send_snapshots();
    void send_snapshot(Player& player, std::size_t own_record, std::span<const game::PawnRecord> records);

    Send send_;
    Announce announce_;
    game::MoveVars vars_;
    std::map<game::PawnId, Player> players_;
    /// Who came, changed or left since the last tick.
    std::set<game::PawnId> roster_changes_;
    std::uint32_t tick_ = 0;
    Wardrobe wardrobe_;
};

}  // namespace dh::server
