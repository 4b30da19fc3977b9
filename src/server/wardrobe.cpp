#include "server/wardrobe.h"

#include "game/appearance.h"

namespace dh::server {
namespace {

using game::AssetState;
using game::PawnId;

constexpr std::size_t concurrent_uploads = 16;

}  // namespace

Wardrobe::Wardrobe(Installer& installer, transfer::Offer& offer, Settings settings, Notify notify)
    : installer_(installer),
      offer_(offer),
      settings_(std::move(settings)),
      notify_(std::move(notify)),
      workers_(concurrent_uploads) {
    workers_.submit([this] { installer_.sweep(); });
}

Wardrobe::~Wardrobe() {
    for (const auto& [avatar, installation] : installations_) *installation.cancelled = true;
}

void Wardrobe::add_player(PawnId pawn, std::shared_ptr<net::ContentLink> link) {
    wearers_[pawn].link = std::move(link);
}

void Wardrobe::remove_player(PawnId pawn) {
    if (!wearers_.contains(pawn)) return;
    stop_waiting(pawn);
    wearers_.erase(pawn);
}

void Wardrobe::choose(PawnId pawn, const game::ClientAppearance& appearance) {
    Wearer& wearer = wearers_.at(pawn);
    // The same barcode is looked for again, since it may have been built since. An offer does that by itself.
    if (appearance.recolored || (appearance.offered && appearance.avatar == wearer.chosen)) return;
    if (const Result<> valid = game::check_avatar(appearance.avatar); !valid) {
        return notify_(pawn, "Your avatar was refused: " + game::one_line(valid.error()));
    }
    wearer.chosen = appearance.avatar;
    if (wearer.chosen.empty()) return settle(pawn, nullptr);
    if (!appearance.offered) return request(pawn, {wearer.chosen});
    stop_waiting(pawn);
    wearer.shown = row_for(AssetState::pending, {wearer.chosen});
}

void Wardrobe::offer(PawnId pawn, game::WornPallets offered) {
    // Any other goes with a choice that was refused.
    if (offered.barcode.empty() || offered.barcode != wearers_.at(pawn).chosen) return;
    request(pawn, {std::move(offered.barcode), std::move(offered.members)});
}

void Wardrobe::request(PawnId pawn, AvatarRequest avatar) {
    Wearer& wearer = wearers_.at(pawn);
    if (wearer.awaited == avatar) return;
    stop_waiting(pawn);
    if (const auto held = rows_.find({AssetState::ready, avatar}); held != rows_.end())
        return settle(pawn, held->second);

    wearer.shown = row_for(AssetState::pending, {avatar.barcode});
    const auto [installation, is_new] = installations_.try_emplace(avatar);
    installation->second.waiters.push_back(pawn);
    if (is_new) start(avatar, installation->second);
    wearer.awaited = std::move(avatar);
}

void Wardrobe::stop_waiting(PawnId pawn) {
    const std::optional<AvatarRequest> awaited = std::exchange(wearers_.at(pawn).awaited, std::nullopt);
    if (!awaited) return;
    Installation& installation = installations_.at(*awaited);
    std::erase(installation.waiters, pawn);
    if (installation.sender == pawn) *installation.cancelled = true;
}

void Wardrobe::start(const AvatarRequest& avatar, Installation& installation) {
    installation.sender = installation.waiters.front();
    installation.cancelled = std::make_shared<std::atomic<bool>>(false);
    const net::Patience patience{settings_.stall_timeout(), [flag = installation.cancelled] { return flag->load(); }};
    workers_.submit([this, avatar, patience, pipe = wearers_.at(installation.sender).link->open_pipe(patience)] {
        Result<pallet::Closure> closure =
            isolated([&] { return installer_.install(avatar, *pipe, patience.cancelled); });
        mailbox_.post([this, avatar, outcome = std::move(closure)] { finish(avatar, outcome); });
    });
}

void Wardrobe::finish(const AvatarRequest& avatar, const Result<pallet::Closure>& closure) {
    Installation& installation = installations_.at(avatar);
    if (closure) {
        const RowPtr row = row_for(AssetState::ready, {avatar.barcode, pallet::adverts_of(*closure)});
        row->lease = offer_.add(*closure);
        while (!installation.waiters.empty()) settle(installation.waiters.back(), row);
    } else if (!*installation.cancelled) {
        refuse(installation.sender, closure.error());
    }
    if (installation.waiters.empty()) {
        installations_.erase(avatar);
    } else {
        start(avatar, installation);
    }
}

void Wardrobe::settle(PawnId pawn, RowPtr row) {
    stop_waiting(pawn);
    Wearer& wearer = wearers_.at(pawn);
    wearer.shown = wearer.settled = std::move(row);
}

void Wardrobe::refuse(PawnId pawn, const Diagnostic& why) {
    const Wearer& wearer = wearers_.at(pawn);
    settle(pawn, why.code == "nobodyHasIt" ? row_for(AssetState::missing, {wearer.chosen}) : wearer.settled);
    const bool is_model = wearer.shown && wearer.shown->row.state == AssetState::ready;
    notify_(pawn, game::one_line(error("avatarRefused", "{} cannot be worn: {}. Others see you as {}", wearer.chosen,
                                       game::one_line(why), is_model ? wearer.shown->row.barcode : "a box")));
}

Wardrobe::RowPtr Wardrobe::row_for(AssetState state, const AvatarRequest& avatar) {
    RowPtr& row = rows_[{state, avatar}];
    if (!row) row = std::make_shared<Row>(Row{{++last_index_, avatar.barcode, state}, avatar.members});
    return row;
}

game::AssetIndex Wardrobe::index_of(PawnId pawn) const {
    const RowPtr& shown = wearers_.at(pawn).shown;
    return shown ? shown->row.index : game::no_asset;
}

std::string Wardrobe::barcode_of(PawnId pawn) const {
    const RowPtr& shown = wearers_.at(pawn).shown;
    return shown ? shown->row.barcode : "";
}

std::vector<Bytes> Wardrobe::update() {
    mailbox_.deliver();
    std::vector<const Row*> added;
    std::vector<game::AssetIndex> gone;
    std::erase_if(rows_, [&](const auto& item) {
        Row& row = *item.second;
        const bool worn = item.second.use_count() > 1;
        if (!worn && row.published) gone.push_back(row.row.index);
        if (worn && !std::exchange(row.published, true)) added.push_back(&row);
        return !worn;
    });
    return messages_for(added, std::move(gone));
}

std::vector<Bytes> Wardrobe::table() const {
    std::vector<const Row*> published;
    for (const auto& [key, row] : rows_) {
        if (row->published) published.push_back(row.get());
    }
    return messages_for(published, {});
}

std::vector<Bytes> Wardrobe::messages_for(std::span<const Row* const> rows, std::vector<game::AssetIndex> gone) {
    game::AssetTable table{.gone = std::move(gone)};
    for (const Row* row : rows) table.rows.push_back(row->row);
    std::vector<Bytes> messages = game::encode_table(table);
    for (const Row* row : rows) {
        if (row->row.state != AssetState::ready) continue;
        messages.push_back(encode(game::WornPallets{row->row.index, row->row.barcode, row->members}));
    }
    return messages;
}

}  // namespace dh::server
