#include "client/room.h"

#include <algorithm>
#include <cmath>

#include "net/host.h"

namespace dh::client {
namespace {

/// Two snapshots and some jitter, so that one may be lost unseen.
constexpr double interpolation_delay = 0.12;
constexpr std::size_t max_samples = 8;
constexpr double clock_easing = 0.05;
constexpr double max_eased_clock_error = 0.5;
/// A player holds two rows during a swap, and new rows may come before old ones go.
constexpr std::size_t max_assets = 4 * net::max_peers;

}  // namespace

Result<> Room::apply(const game::Roster& roster) {
    for (const game::PawnId pawn : roster.gone) players_.erase(pawn);
    for (const game::RosterRow& row : roster.rows) players_[row.pawn].row = row;
    if (players_.size() > 2 * net::max_peers) return error("flood", "the server lists too many players");
    return {};
}

Result<> Room::apply(const game::AssetTable& table) {
    for (const game::AssetIndex index : table.gone) assets_.erase(index);
    for (const game::AssetRow& row : table.rows) assets_.try_emplace(row.index, Asset{row});
    if (assets_.size() > max_assets) return error("flood", "the server lists too many avatars");
    return {};
}

Result<> Room::apply(const game::WornPallets& worn) {
    const auto found = assets_.find(worn.index);
    if (found == assets_.end() || found->second.row.barcode != worn.barcode || found->second.members) {
        return error("badMessage", "the server advertised an avatar that is not a new row of its table");
    }
    found->second.members = worn.members;
    return {};
}

void Room::apply(const game::Snapshot& snapshot, double now) {
    const double offset = snapshot.tick * game::tick_seconds - now;
    const bool eases = clock_offset_ && std::abs(offset - *clock_offset_) < max_eased_clock_error;
    clock_offset_ = eases ? std::lerp(*clock_offset_, offset, clock_easing) : offset;

    for (const game::PawnRecord& record : snapshot.records) {
        const auto found = players_.find(record.pawn);
        if (found == players_.end()) continue;
        std::vector<Sample>& samples = found->second.samples;
        if (!samples.empty() && samples.back().tick >= snapshot.tick) continue;
        if (samples.size() == max_samples) samples.erase(samples.begin());
        samples.push_back({snapshot.tick, {record.feet, Vec3(0), record.yaw, record.pitch, record.on_ground}});
        found->second.asset = record.asset;
    }
}

const Room::Asset* Room::find_asset(game::AssetIndex index) const {
    const auto found = assets_.find(index);
    return found == assets_.end() ? nullptr : &found->second;
}

game::PawnState Room::interpolate(const Player& player, double now) const {
    const double tick = (now + *clock_offset_ - interpolation_delay) * game::tick_rate;
    const auto after = std::ranges::find_if(player.samples, [&](const Sample& sample) { return sample.tick > tick; });
    if (after == player.samples.begin()) return after->state;
    const Sample& before = after[-1];
    if (after == player.samples.end()) return before.state;

    const game::PawnState& from = before.state;
    const game::PawnState& to = after->state;
    const auto ticks = static_cast<float>(after->tick - before.tick);
    const auto share = static_cast<float>(tick - before.tick) / ticks;
    return {
        .feet = from.feet + (to.feet - from.feet) * share,
        .velocity = (to.feet - from.feet) * (game::tick_rate / ticks),
        .yaw = game::wrap_degrees(from.yaw + game::wrap_degrees(to.yaw - from.yaw) * share),
        .pitch = std::lerp(from.pitch, to.pitch, share),
        .on_ground = from.on_ground && to.on_ground,
    };
}

}  // namespace dh::client
