#include "net/bulk.h"

#include <algorithm>

#include "base/clock.h"
#include "base/wire.h"

namespace dh::net {
namespace {

using transfer::Range;

constexpr std::size_t max_ranges = 1024;

struct Hello : BulkHello {
    static constexpr std::uint8_t kind = 40;

    void describe(Wire& wire) {
        wire.hash(ticket);
        wire.choice(reader, Role::server);
    }
};

struct Request {
    static constexpr std::uint8_t kind = 41;
    Hash fingerprint;
    std::vector<Range> ranges;

    void describe(Wire& wire) {
        wire.hash(fingerprint);
        wire.list(ranges, max_ranges, [&](Range& range) {
            wire.number(range.offset);
            wire.number(range.size);
        });
    }
};

/// To a hello, and to a request. The bytes of a granted request follow.
struct Answer {
    static constexpr std::uint8_t kind = 42;
    bool granted = false;

    void describe(Wire& wire) { wire.flag(granted); }
};

/// Calls `handle` with the offset of each piece of the ranges, and a buffer of its size.
template <class Handle>
Result<> for_each_piece(std::span<const Range> ranges, const Handle& handle) {
    Bytes piece;
    for (const Range& range : ranges) {
        for (std::uint64_t done = 0; done < range.size; done += piece.size()) {
            piece.resize(std::min<std::uint64_t>(range.size - done, bulk_piece_size));
            DH_TRY(handle(range.offset + done, std::span<std::byte>(piece)));
        }
    }
    return {};
}

}  // namespace

BulkConnection::BulkConnection(TcpSocket socket, const TlsContext& tls, Role role)
    : socket_(std::move(socket)), tls_(tls, role) {}

template <class Message>
Result<> BulkConnection::send_message(const Message& message, const Patience& patience) {
    const Bytes bytes = encode(message);
    ByteWriter frame;
    frame.put(static_cast<std::uint16_t>(bytes.size()));
    frame.put_bytes(bytes);
    return send(frame.take(), patience);
}

template <class Message>
Result<Message> BulkConnection::receive_message(const Patience& patience) {
    std::uint16_t size = 0;
    DH_TRY(receive(std::as_writable_bytes(std::span(&size, 1)), patience));
    Bytes bytes(size);
    DH_TRY(receive(bytes, patience));
    return decode<Message>(bytes);
}

Result<BulkConnection> BulkConnection::dial(const Address& server, const TlsContext& tls, const Credentials& link,
                                            Role reader, const Patience& patience) {
    BulkConnection connection(DH_TRY(TcpSocket::connect(server, patience)), tls, Role::client);
    DH_TRY(connection.handshake(patience));
    if (connection.peer_key() != link.key) return error("wrongKey", "another server answered on the bulk channel");
    DH_TRY(connection.send_message(Hello{{link.ticket, reader}}, patience));
    DH_TRY(connection.receive_message<Answer>(patience));
    return connection;
}

Result<BulkConnection> BulkConnection::accept(TcpSocket socket, const TlsContext& tls, BulkHello& hello,
                                              const Patience& patience) {
    BulkConnection connection(std::move(socket), tls, Role::server);
    DH_TRY(connection.handshake(patience));
    hello = DH_TRY(connection.receive_message<Hello>(patience));
    return connection;
}

Result<> BulkConnection::admit(const Patience& patience) {
    return send_message(Answer{true}, patience);
}

Result<> BulkConnection::read(const Hash& fingerprint, std::span<const Range> ranges, const transfer::Pipe::Sink& sink,
                              const Patience& patience) {
    while (!ranges.empty()) {
        const std::span<const Range> batch = ranges.first(std::min(ranges.size(), max_ranges));
        ranges = ranges.subspan(batch.size());
        DH_TRY(send_message(Request{fingerprint, {batch.begin(), batch.end()}}, patience));
        if (!DH_TRY(receive_message<Answer>(patience)).granted) return transfer::not_offered();
        DH_TRY(for_each_piece(batch, [&](std::uint64_t, std::span<std::byte> piece) -> Result<> {
            Result<> received = receive(piece, patience);
            return received ? sink(piece) : received;
        }));
    }
    return {};
}

Result<> BulkConnection::serve(const transfer::Offer& offer, const std::function<void(std::size_t)>& sent,
                               const Patience& patience) {
    const Request request = DH_TRY(receive_message<Request>(patience));
    const pallet::PalletPtr pallet = offer.find(request.fingerprint, request.ranges);
    DH_TRY(send_message(Answer{pallet != nullptr}, patience));
    if (!pallet) return {};
    return for_each_piece(request.ranges, [&](std::uint64_t offset, std::span<std::byte> piece) -> Result<> {
        DH_TRY(pallet->read_raw(offset, piece));
        sent(piece.size());
        return send(piece, patience);
    });
}

Result<> BulkConnection::handshake(const Patience& patience) {
    const double start = steady_seconds();
    while (true) {
        const bool complete = DH_TRY(tls_.handshake());
        DH_TRY(socket_.send(tls_.drain(), patience, start));
        if (complete) return {};
        DH_TRY(feed(patience, start));
    }
}

Result<> BulkConnection::feed(const Patience& patience, double start) {
    const std::size_t size = DH_TRY(socket_.receive(incoming_, patience, start));
    tls_.feed(ByteView(incoming_).first(size));
    return {};
}

Result<> BulkConnection::send(ByteView bytes, const Patience& patience) {
    DH_TRY(tls_.write(bytes));
    return socket_.send(tls_.drain(), patience, steady_seconds());
}

Result<> BulkConnection::receive(std::span<std::byte> into, const Patience& patience) {
    const double start = steady_seconds();
    while (!into.empty()) {
        const std::size_t size = DH_TRY(tls_.read(into));
        if (size == 0) DH_TRY(feed(patience, start));
        into = into.subspan(size);
    }
    return {};
}

}  // namespace dh::net
