#pragma once

// Who wears what. An avatar is a barcode and its closure, and each one that somebody wears is a row of the asset table.
// Players who ask for the same avatar share one installation: the first is asked for its bytes while the others wait,
// and if that one leaves or fails, the next carries on from what has landed.

#include "game/messages.h"
#include "net/content_link.h"
#include "server/installer.h"

namespace dh::server {

class Wardrobe {
public:
    using Notify = std::function<void(game::PawnId, std::string)>;

    /// What is installed goes on `offer` for as long as somebody wears it.
    Wardrobe(Installer& installer, transfer::Offer& offer, Settings settings, Notify notify);
    ~Wardrobe();

    void add_player(game::PawnId pawn, std::shared_ptr<net::ContentLink> link);
    void remove_player(game::PawnId pawn);
    void choose(game::PawnId pawn, const game::ClientAppearance& appearance);
    void offer(game::PawnId pawn, game::WornPallets offered);

    [[nodiscard]] game::AssetIndex index_of(game::PawnId pawn) const;
    [[nodiscard]] std::string barcode_of(game::PawnId pawn) const;

    /// Takes in finished installations. Gives the messages that bring every player's table up to date.
    [[nodiscard]] std::vector<Bytes> update();
    /// The messages that give a newcomer the table as the last update left it.
    [[nodiscard]] std::vector<Bytes> table() const;

private:
    struct Row {
        game::AssetRow row;
        std::vector<pallet::Advert> members;
        transfer::Offer::Lease lease;
        bool published = false;
    };
    using RowPtr = std::shared_ptr<Row>;

    struct Wearer {
        std::shared_ptr<net::ContentLink> link;
        /// The barcode last asked for, whatever came of it.
        std::string chosen;
        std::optional<AvatarRequest> awaited;
        RowPtr shown;
        /// What a refusal goes back to.
        RowPtr settled;
    };

    struct Installation {
        /// In order of asking.
        std::vector<game::PawnId> waiters;
        game::PawnId sender = 0;
        std::shared_ptr<std::atomic<bool>> cancelled;
    };

    void request(game::PawnId pawn, AvatarRequest avatar);
    void stop_waiting(game::PawnId pawn);
    void start(const AvatarRequest& avatar, Installation& installation);
    void finish(const AvatarRequest& avatar, const Result<pallet::Closure>& closure);
    void settle(game::PawnId pawn, RowPtr row);
    void refuse(game::PawnId pawn, const Diagnostic& why);
    [[nodiscard]] RowPtr row_for(game::AssetState state, const AvatarRequest& avatar);
    [[nodiscard]] static std::vector<Bytes> messages_for(std::span<const Row* const> rows,
                                                         std::vector<game::AssetIndex> gone);

    Installer& installer_;
    transfer::Offer& offer_;
    Settings settings_;
    Notify notify_;
    std::map<game::PawnId, Wearer> wearers_;
    std::map<std::pair<game::AssetState, AvatarRequest>, RowPtr> rows_;
    std::map<AvatarRequest, Installation> installations_;
    game::AssetIndex last_index_ = game::no_asset;
    Mailbox mailbox_;
    /// Last, so that its threads end before the rest goes.
    WorkerPool workers_;
};

}  // namespace dh::server
