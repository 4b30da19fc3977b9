#include "client/deliveries.h"

#include <cmath>

#include "base/clock.h"
#include "transfer/pull.h"

namespace dh::client {
namespace {

constexpr std::size_t concurrent_loads = 4;
constexpr double writer_poll_seconds = 0.02;
constexpr double first_retry_seconds = 0.25;
constexpr double max_retry_seconds = 30;
/// For a server that sends wrong bytes, or no longer offers what its table lists.
constexpr int max_retries_of_refusal = 2;

}  // namespace

Deliveries::Deliveries(const fs::path& store, pallet::Workspace workspace, pallet::PalletPtr core, Settings settings,
                       std::function<void(std::string_view)> notify)
    : store_(store),
      workspace_(std::move(workspace)),
      core_(std::move(core)),
      settings_(std::move(settings)),
      notify_(std::move(notify)),
      workers_(concurrent_loads) {
    workers_.submit([this] { store_.sweep(); });
}

Deliveries::~Deliveries() {
    clear();
}

void Deliveries::clear() {
    for (const auto& [index, delivery] : deliveries_) delivery.order->cancelled = true;
    deliveries_.clear();
}

void Deliveries::update(double now) {
    now_ = now;
    for (auto& [index, delivery] : deliveries_) delivery.order->cancelled = !std::exchange(delivery.asked_for, false);
    std::erase_if(deliveries_, [](const auto& item) { return item.second.order->cancelled.load(); });
    mailbox_.deliver();
}

const Deliveries::Progress& Deliveries::ask(const Room::Asset& asset, net::ContentLink& server) {
    Delivery& delivery = deliveries_[asset.row.index];
    if (!delivery.order)
        delivery.order = std::make_shared<Order>(asset.row.index, asset.row.barcode, *asset.members, own_);
    delivery.asked_for = true;
    if (delivery.progress.loading && !delivery.running && now_ >= delivery.retry_at) start(delivery, server);
    return delivery.progress;
}

void Deliveries::start(Delivery& delivery, net::ContentLink& server) {
    delivery.running = true;
    const std::shared_ptr<Order>& order = delivery.order;
    auto pipe = server.open_pipe({settings_.stall_timeout(), [order] { return order->cancelled.load(); }});
    workers_.submit([this, order, stage = delivery.stage, source = std::move(pipe)] {
        Result<avatar::Figure> figure = isolated([&] { return load_or_mend(*order, stage, *source); });
        mailbox_.post([this, order, outcome = std::move(figure)]() mutable {
            if (!order->cancelled) finish(deliveries_.at(order->index), std::move(outcome));
        });
    });
}

void Deliveries::finish(Delivery& delivery, Result<avatar::Figure> figure) {
    delivery.running = false;
    if (figure) {
        delivery.progress = {std::move(*figure), delivery.stage == Stage::stand_in};
        delivery.stage = Stage::model;
        return;
    }
    const Diagnostic& why = figure.error();
    const bool refused = why.code == "notOffered" || why.code == "wrongBytes";
    if (transfer::is_passing(why) || (refused && delivery.failures < max_retries_of_refusal)) {
        delivery.retry_at = now_ + std::min(std::ldexp(first_retry_seconds, delivery.failures++), max_retry_seconds);
        return;
    }
    delivery.progress.loading = false;
    if (why.code != "cancelled")
        notify_(fmt::format("{} cannot be shown: {}", delivery.order->barcode, game::one_line(why)));
}

Result<avatar::Figure> Deliveries::load_or_mend(const Order& order, Stage stage, transfer::Pipe& server) const {
    const auto installed = [&](std::string_view id) -> Result<pallet::PalletPtr> {
        for (const pallet::PalletPtr& member : order.own.members()) {
            if (member->id() == id) return member;
        }
        return workspace_.open_pallet(id);
    };
    Result<avatar::Figure> figure = load(order, stage, server, installed);
    if (figure || figure.error().code != "damagedPallet") return figure;
    for (const pallet::Advert& member : order.members) store_.discard(member.fingerprint);
    return load(order, stage, server, {});
}

Result<avatar::Figure> Deliveries::load(const Order& order, Stage stage, transfer::Pipe& server,
                                        const pallet::PalletFinder& installed) const {
    const pallet::Barcode barcode = DH_TRY(pallet::Barcode::parse(order.barcode));
    DH_TRY(transfer::check_adverts(order.members, settings_.max_download_bytes()));
    const auto check_wanted = [&]() -> Result<> {
        if (order.cancelled) return transfer::cancelled();
        return {};
    };
    const transfer::Puller puller{
        .store = store_,
        .pipe = server,
        .installed = installed,
        .wait_for_writer =
            [&] {
                sleep_seconds(writer_poll_seconds);
                return check_wanted();
            },
    };
    const avatar::Fetch fetch = [&](const avatar::EntryFilter& wanted) -> Result<pallet::Closure> {
        DH_TRY(check_wanted());
        return puller.pull(order.members, wanted, core_);
    };
    if (stage == Stage::stand_in) return avatar::load_silhouette(barcode, fetch);

    const asset::LoadLimits limits{.decoded_bytes = static_cast<std::uint64_t>(settings_.max_decoded_bytes()),
                                   .triangles = static_cast<std::uint64_t>(settings_.max_triangles())};
    // What an avatar lacks is its author's to hear of, from the build.
    Diagnostics ignored;
    avatar::Figure figure = DH_TRY(avatar::load_model(barcode, fetch, limits, ignored));
    for (const pallet::Advert& member : order.members) store_.mark_drawable(member.fingerprint);
    return figure;
}

}  // namespace dh::client
