#pragma once

// Turns the rows of a server's asset table into figures. Each takes two jobs, the stand-in and then the model, and the
// second joins the back of the queue, so a full room is all silhouettes before it is models.

#include "avatar/loader.h"
#include "client/room.h"
#include "client/settings.h"
#include "net/content_link.h"
#include "pallet/content_store.h"
#include "pallet/workspace.h"

namespace dh::client {

class Deliveries {
public:
    struct Progress {
        avatar::Figure figure;
        /// False once the model is here, or will never be.
        bool loading = true;
    };

    Deliveries(const fs::path& store, pallet::Workspace workspace, pallet::PalletPtr core, Settings settings,
               std::function<void(std::string_view)> notify);
    ~Deliveries();

    /// The avatar that this machine offers, which is read where it lies even if its files have since been rebuilt.
    void set_own(std::optional<pallet::Closure> closure) { own_ = std::move(closure).value_or(pallet::Closure()); }
    /// Takes in finished work. Forgets every avatar that was not asked for since the last update.
    void update(double now);
    /// How far an avatar that the server can serve has come; starts on it if need be.
    [[nodiscard]] const Progress& ask(const Room::Asset& asset, net::ContentLink& server);
    /// Forgets them all, since another server's indices mean other things.
    void clear();

private:
    enum class Stage : std::uint8_t { stand_in, model };

    /// What a worker is given. Only `cancelled` changes.
    struct Order {
        game::AssetIndex index;
        std::string barcode;
        std::vector<pallet::Advert> members;
        pallet::Closure own;
        std::atomic<bool> cancelled = false;
    };

    struct Delivery {
        std::shared_ptr<Order> order;
        Progress progress;
        Stage stage = Stage::stand_in;
        bool running = false;
        bool asked_for = true;
        int failures = 0;
        double retry_at = 0;
    };

    void start(Delivery& delivery, net::ContentLink& server);
    void finish(Delivery& delivery, Result<avatar::Figure> figure);
    /// On a worker.
    [[nodiscard]] Result<avatar::Figure> load(const Order& order, Stage stage, transfer::Pipe& server,
                                              const pallet::PalletFinder& installed) const;
    [[nodiscard]] Result<avatar::Figure> load_or_mend(const Order& order, Stage stage, transfer::Pipe& server) const;

    pallet::ContentStore store_;
    pallet::Workspace workspace_;
    pallet::PalletPtr core_;
    Settings settings_;
    std::function<void(std::string_view)> notify_;
    pallet::Closure own_;
    std::map<game::AssetIndex, Delivery> deliveries_;
    double now_ = 0;
    Mailbox mailbox_;
    /// Last, so that its threads end before the rest goes.
    WorkerPool workers_;
};

}  // namespace dh::client
