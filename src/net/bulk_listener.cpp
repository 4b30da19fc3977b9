#include "net/bulk_listener.h"

#include "base/clock.h"

namespace dh::net {
namespace {

/// A client that finds no seat carries on with chunks.
constexpr std::size_t max_connections = 256;
constexpr std::size_t max_connections_per_address = 32;
constexpr double handshake_seconds = 5;

}  // namespace

BulkListener::BulkListener(TcpSocket socket, TlsContext tls)
    : socket_(std::move(socket)), tls_(std::move(tls)), workers_(max_connections + 1) {
    workers_.submit([this] { accept_all(); });
}

BulkListener::~BulkListener() {
    stopping_ = true;
}

void BulkListener::enroll(const std::shared_ptr<ContentLink>& link) {
    link->expect_bulk();
    const std::scoped_lock lock(mutex_);
    std::erase_if(links_, [](const auto& item) { return item.second.expired(); });
    links_[link->peer().ticket] = link;
}

void BulkListener::accept_all() {
    const Patience forever{std::numeric_limits<double>::infinity(), [this] { return stopping_.load(); }};
    while (!stopping_) {
        Address from;
        Result<TcpSocket> socket = socket_.accept(from, forever);
        // Out of descriptors, accepting fails at once and would spin.
        if (!socket && !stopping_) sleep_seconds(Patience::poll_seconds);
        if (!socket || !take_seat(from)) continue;
        workers_.submit([this, from, accepted = std::move(*socket)]() mutable {
            // Every connection ends in an error, if only because its client has hung up.
            std::ignore = isolated([&] { return handle(std::move(accepted)); });
            leave_seat(from);
        });
    }
}

bool BulkListener::take_seat(const Address& from) {
    const std::scoped_lock lock(mutex_);
    if (seats_taken_ == max_connections) return false;
    std::size_t& of_address = seats_[from.ip];
    if (of_address == max_connections_per_address && !from.is_loopback()) return false;
    ++of_address;
    ++seats_taken_;
    return true;
}

void BulkListener::leave_seat(const Address& from) {
    const std::scoped_lock lock(mutex_);
    --seats_taken_;
    if (--seats_[from.ip] == 0) seats_.erase(from.ip);
}

Result<> BulkListener::handle(TcpSocket socket) {
    const Patience patience{handshake_seconds, [this] { return stopping_.load(); }};
    BulkHello hello;
    BulkConnection connection = DH_TRY(BulkConnection::accept(std::move(socket), tls_, hello, patience));
    std::shared_ptr<ContentLink> link;
    {
        const std::scoped_lock lock(mutex_);
        if (const auto found = links_.find(hello.ticket); found != links_.end()) link = found->second.lock();
    }
    if (!link || link->peer().key != connection.peer_key()) return error("wrongKey", "it belongs to no game link");
    return link->adopt(std::move(connection), hello.reader, patience.cancelled);
}

}  // namespace dh::net
