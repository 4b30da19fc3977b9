#include "net/content_link.h"

#include <algorithm>

#include "base/clock.h"

namespace dh::net {
namespace {

using transfer::Pipe;
using transfer::Range;

constexpr double dial_seconds = 3;
/// A dial is three waits, and the server must outwait them.
constexpr double await_dial_seconds = 4 * dial_seconds;
constexpr double blocked_seconds = 60;
/// How long a served connection may sit unused.
constexpr double idle_seconds = 30;
constexpr int max_connections_served = 8;
/// Twice what ENet keeps in flight, so that it never runs dry.
constexpr std::size_t chunk_window = 4;
/// Far past what an honest peer's pipes ask for at once.
constexpr int max_chunks_being_read = 256;

}  // namespace

class ContentLink::LinkPipe final : public Pipe {
public:
    LinkPipe(std::shared_ptr<ContentLink> link, Patience patience)
        : link_(std::move(link)), patience_(link_->while_open(patience.seconds, std::move(patience.cancelled))) {}

    Result<> read(const Hash& fingerprint, std::span<const Range> ranges, const Sink& sink) override {
        const Sink counted = [&](ByteView piece) {
            link_->desk_->bytes_in += piece.size();
            return sink(piece);
        };
        // The other end hangs up on a connection that sits unused.
        if (!bulk_ || steady_seconds() - last_used_ > idle_seconds / 2) bulk_ = link_->connect_bulk(patience_);
        if (!bulk_) return link_->read_chunks(fingerprint, ranges, counted, patience_);
        Result<> done = bulk_->read(fingerprint, ranges, counted, patience_);
        last_used_ = steady_seconds();
        if (!done) bulk_.reset();
        return done;
    }

private:
    std::shared_ptr<ContentLink> link_;
    Patience patience_;
    std::optional<BulkConnection> bulk_;
    double last_used_ = 0;
};

ContentLink::ContentLink(std::shared_ptr<ContentDesk> desk, const Credentials& peer)
    : desk_(std::move(desk)), peer_(peer) {}

void ContentLink::dial_bulk_at(const Address& server, TlsContext tls) {
    dialing_ = Dialing{server, std::move(tls)};
    bulk_ = true;
}

void ContentLink::expect_bulk() {
    bulk_ = true;
}

std::unique_ptr<Pipe> ContentLink::open_pipe(Patience patience) {
    return std::make_unique<LinkPipe>(shared_from_this(), std::move(patience));
}

Result<> ContentLink::receive(ByteView message, WorkerPool& workers) {
    return dispatch<BlobChunk, BlobRequest, BulkWanted, BulkUnavailable>(
        message, [&](auto decoded) { return handle(std::move(decoded), workers); });
}

std::vector<Bytes> ContentLink::take_outgoing() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(outgoing_, {});
}

void ContentLink::post(Bytes message) {
    const std::scoped_lock lock(mutex_);
    outgoing_.push_back(std::move(message));
}

Patience ContentLink::while_open(double seconds, std::function<bool()> cancelled) const {
    return {seconds, [this, cancelled = std::move(cancelled)] { return closed_ || (cancelled && cancelled()); }};
}

Result<> ContentLink::wait_until(std::unique_lock<std::mutex>& lock, const Patience& patience,
                                 const std::function<bool()>& done) {
    const double start = steady_seconds();
    do {
        DH_TRY(patience.check(start));
    } while (!arrived_.wait_for(lock, std::chrono::duration<double>(Patience::poll_seconds), done));
    return {};
}

Result<> ContentLink::handle(const BlobRequest& request, WorkerPool& workers) {
    if (++chunks_being_read_ > max_chunks_being_read) return error("flood", "too many chunks were asked for at once");
    workers.submit([link = shared_from_this(), request] {
        const Range range{request.offset, request.size};
        const pallet::PalletPtr pallet = link->desk_->offer.find(request.fingerprint, {&range, 1});
        BlobChunk chunk{request.id, Bytes(request.size)};
        if (!pallet || !pallet->read_raw(request.offset, chunk.bytes)) chunk.bytes.clear();
        link->desk_->bytes_out += chunk.bytes.size();
        --link->chunks_being_read_;
        link->post(encode(chunk));
    });
    return {};
}

Result<> ContentLink::handle(BlobChunk chunk, WorkerPool&) {
    const std::scoped_lock lock(mutex_);
    // One that nobody waits for may answer a cancelled read, so it is no offense.
    if (const auto asked = chunks_.find(chunk.id); asked != chunks_.end()) asked->second = std::move(chunk.bytes);
    arrived_.notify_all();
    return {};
}

Result<> ContentLink::read_chunks(const Hash& fingerprint, std::span<const Range> ranges, const Pipe::Sink& sink,
                                  const Patience& patience) {
    std::deque<BlobRequest> asked;
    const auto take_oldest = [&]() -> Result<> {
        std::unique_lock lock(mutex_);
        const BlobRequest request = asked.front();
        DH_TRY(wait_until(lock, patience, [&] { return chunks_[request.id].has_value(); }));
        const Bytes bytes = std::move(*chunks_.extract(request.id).mapped());
        asked.pop_front();
        lock.unlock();
        if (bytes.empty()) return transfer::not_offered();
        if (bytes.size() != request.size) return error("wrongBytes", "a chunk came with another size than was asked");
        return sink(bytes);
    };
    const auto take_all = [&]() -> Result<> {
        for (const Range& range : ranges) {
            for (std::uint64_t done = 0; done < range.size; done += max_chunk_size) {
                if (asked.size() == chunk_window) DH_TRY(take_oldest());
                const auto size = static_cast<std::uint32_t>(std::min(range.size - done, max_chunk_size));
                const std::scoped_lock lock(mutex_);
                asked.push_back({next_request_++, fingerprint, range.offset + done, size});
                chunks_.emplace(asked.back().id, std::nullopt);
                outgoing_.push_back(encode(asked.back()));
            }
        }
        while (!asked.empty()) DH_TRY(take_oldest());
        return {};
    };

    Result<> done = take_all();
    const std::scoped_lock lock(mutex_);
    for (const BlobRequest& request : asked) chunks_.erase(request.id);
    return done;
}

std::optional<BulkConnection> ContentLink::connect_bulk(const Patience& patience) {
    if (!bulk_ || steady_seconds() < blocked_until_) return std::nullopt;
    Result<BulkConnection> connection = dialing_
                                            ? BulkConnection::dial(dialing_->server, dialing_->tls, peer_, Role::client,
                                                                   {dial_seconds, patience.cancelled})
                                            : await_bulk({await_dial_seconds, patience.cancelled});
    if (connection) return std::move(*connection);
    if (!patience.cancelled()) blocked_until_ = steady_seconds() + blocked_seconds;
    return std::nullopt;
}

Result<BulkConnection> ContentLink::await_bulk(const Patience& patience) {
    std::unique_lock lock(mutex_);
    dialed_.reset();
    dial_failed_ = false;
    outgoing_.push_back(encode(BulkWanted()));
    // A cancelled pipe must leave the connection to the pipe that has replaced it.
    DH_TRY(wait_until(lock, patience, [&] { return (dialed_ || dial_failed_) && !patience.cancelled(); }));
    if (!dialed_) return error("transferBroken", "the client cannot reach the bulk channel");
    return *std::exchange(dialed_, std::nullopt);
}

Result<> ContentLink::handle(BulkWanted, WorkerPool& workers) {
    if (!dialing_ || connections_served_ >= max_connections_served) {
        post(encode(BulkUnavailable()));
        return {};
    }
    ++connections_served_;
    workers.submit([link = shared_from_this()] {
        Result<BulkConnection> connection = BulkConnection::dial(
            link->dialing_->server, link->dialing_->tls, link->peer_, Role::server, link->while_open(dial_seconds, {}));
        if (connection) {
            std::ignore = link->serve_bulk(*connection, {});
        } else {
            link->post(encode(BulkUnavailable()));
        }
        --link->connections_served_;
    });
    return {};
}

Result<> ContentLink::handle(BulkUnavailable, WorkerPool&) {
    const std::scoped_lock lock(mutex_);
    dial_failed_ = true;
    arrived_.notify_all();
    return {};
}

Result<> ContentLink::adopt(BulkConnection connection, Role reader, const std::function<bool()>& cancelled) {
    if (reader == Role::server) {
        DH_TRY(connection.admit(while_open(dial_seconds, cancelled)));
        const std::scoped_lock lock(mutex_);
        dialed_ = std::move(connection);
        arrived_.notify_all();
        return {};
    }
    Result<> served = error("flood", "too many bulk connections for one link");
    if (++connections_served_ <= max_connections_served) {
        served = connection.admit(while_open(dial_seconds, cancelled));
        if (served) served = serve_bulk(connection, cancelled);
    }
    --connections_served_;
    return served;
}

Result<> ContentLink::serve_bulk(BulkConnection& connection, const std::function<bool()>& cancelled) {
    const Patience patience = while_open(idle_seconds, cancelled);
    const auto count = [this](std::size_t size) { desk_->bytes_out += size; };
    while (true) DH_TRY(connection.serve(desk_->offer, count, patience));
}

}  // namespace dh::net
