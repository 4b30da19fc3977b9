#pragma once

#include <atomic>

#include "base/workers.h"
#include "net/bulk.h"
#include "net/content_messages.h"

namespace dh::net {

/// What all of a program's links share: what it offers, and how much content has moved.
struct ContentDesk {
    explicit ContentDesk(transfer::Reach reach) : offer(reach) {}

    transfer::Offer offer;
    std::atomic<std::uint64_t> bytes_in = 0;
    std::atomic<std::uint64_t> bytes_out = 0;
};

/// Moves content both ways for one game link: over the bulk channel, or as chunks on the link itself where that is off
/// or blocked. The link's owner carries its messages, and workers do everything else.
class ContentLink : public std::enable_shared_from_this<ContentLink> {
public:
    ContentLink(std::shared_ptr<ContentDesk> desk, const Credentials& peer);

    [[nodiscard]] const Credentials& peer() const { return peer_; }
    /// Call one of these, if the server has a bulk channel, before anything else: the first on the client.
    void dial_bulk_at(const Address& server, TlsContext tls);
    void expect_bulk();

    /// Handles a message of the content channel. `workers` do the reading that it asks for.
    [[nodiscard]] Result<> receive(ByteView message, WorkerPool& workers);
    /// Messages to send on the content channel.
    [[nodiscard]] std::vector<Bytes> take_outgoing();
    /// The game link has ended, so every transfer is cancelled.
    void close() { closed_ = true; }

    /// A pipe from the peer, for one worker. It connects when first read.
    [[nodiscard]] std::unique_ptr<transfer::Pipe> open_pipe(Patience patience);
    /// On the server: takes a connection that presented this link's ticket. If the client is to read, this serves it
    /// until it ends.
    [[nodiscard]] Result<> adopt(BulkConnection connection, Role reader, const std::function<bool()>& cancelled);

private:
    class LinkPipe;
    struct Dialing {
        Address server;
        TlsContext tls;
    };

    [[nodiscard]] Result<> handle(const BlobRequest& request, WorkerPool& workers);
    [[nodiscard]] Result<> handle(BlobChunk chunk, WorkerPool& workers);
    [[nodiscard]] Result<> handle(BulkWanted wanted, WorkerPool& workers);
    [[nodiscard]] Result<> handle(BulkUnavailable unavailable, WorkerPool& workers);
    void post(Bytes message);
    [[nodiscard]] Patience while_open(double seconds, std::function<bool()> cancelled) const;
    [[nodiscard]] Result<> wait_until(std::unique_lock<std::mutex>& lock, const Patience& patience,
                                      const std::function<bool()>& done);

    /// Nothing where chunks must do.
    [[nodiscard]] std::optional<BulkConnection> connect_bulk(const Patience& patience);
    [[nodiscard]] Result<BulkConnection> await_bulk(const Patience& patience);
    [[nodiscard]] Result<> serve_bulk(BulkConnection& connection, const std::function<bool()>& cancelled);
    [[nodiscard]] Result<> read_chunks(const Hash& fingerprint, std::span<const transfer::Range> ranges,
                                       const transfer::Pipe::Sink& sink, const Patience& patience);

    std::shared_ptr<ContentDesk> desk_;
    Credentials peer_;
    std::optional<Dialing> dialing_;
    bool bulk_ = false;
    std::atomic<bool> closed_ = false;
    /// Until when, in `steady_seconds`, the bulk channel is taken to be blocked.
    std::atomic<double> blocked_until_ = 0;
    std::atomic<int> chunks_being_read_ = 0;
    std::atomic<int> connections_served_ = 0;

    std::mutex mutex_;
    std::condition_variable arrived_;
    std::vector<Bytes> outgoing_;
    /// By request ID, for each chunk that a pipe still waits for.
    std::map<std::uint32_t, std::optional<Bytes>> chunks_;
    std::uint32_t next_request_ = 0;
    std::optional<BulkConnection> dialed_;
    bool dial_failed_ = false;
};

}  // namespace dh::net
