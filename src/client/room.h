#pragma once

#include <map>

#include "game/messages.h"

namespace dh::client {

/// The players and avatars that the server has told of. It is handed messages and the time.
class Room {
public:
    struct Sample {
        std::uint32_t tick = 0;
        game::PawnState state;
    };

    struct Player {
        game::RosterRow row;
        /// From the newest snapshot: an identity is never blended.
        game::AssetIndex asset = game::no_asset;
        /// Oldest first. Empty until a snapshot has placed it.
        std::vector<Sample> samples;
    };

    struct Asset {
        game::AssetRow row;
        /// Set once the server can serve it.
        std::optional<std::vector<pallet::Advert>> members;
    };

    /// These refuse a room larger than any server holds.
    [[nodiscard]] Result<> apply(const game::Roster& roster);
    [[nodiscard]] Result<> apply(const game::AssetTable& table);
    [[nodiscard]] Result<> apply(const game::WornPallets& worn);
    void apply(const game::Snapshot& snapshot, double now);

    [[nodiscard]] const std::map<game::PawnId, Player>& players() const { return players_; }
    /// Null for a row that has not landed yet, or has gone.
    [[nodiscard]] const Asset* find_asset(game::AssetIndex index) const;
    /// Where a placed player was a moment ago, between the two snapshots around that moment.
    [[nodiscard]] game::PawnState interpolate(const Player& player, double now) const;

private:
    std::map<game::PawnId, Player> players_;
    std::map<game::AssetIndex, Asset> assets_;
    /// The server's clock minus ours, as of a snapshot's arrival.
    std::optional<double> clock_offset_;
};

}  // namespace dh::client
