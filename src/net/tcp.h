#pragma once

#include <functional>

#include "net/address.h"

namespace dh::net {

/// How long a blocking call may wait.
struct Patience {
    /// For each call, or each piece of a transfer.
    double seconds = 0;
    /// Asked every `poll_seconds` of a wait.
    std::function<bool()> cancelled;

    static constexpr double poll_seconds = 0.05;

    /// Fails with `cancelled`, or with `transferStalled` if a wait that began at `start` has lasted too long.
    [[nodiscard]] Result<> check(double start) const;
};

/// A TCP connection or listener whose calls block, and so belong on a worker thread.
class TcpSocket {
public:
    TcpSocket(TcpSocket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
    TcpSocket& operator=(TcpSocket&& other) noexcept;
    ~TcpSocket();

    [[nodiscard]] static Result<TcpSocket> listen(const Address& address);
    [[nodiscard]] static Result<TcpSocket> connect(const Address& address, const Patience& patience);
    /// Waits for a connection, and fills in where it is from.
    [[nodiscard]] Result<TcpSocket> accept(Address& from, const Patience& patience) const;

    /// `start` is when the wait that these are part of began, in `steady_seconds`.
    [[nodiscard]] Result<> send(ByteView bytes, const Patience& patience, double start) const;
    /// Gives at least one byte.
    [[nodiscard]] Result<std::size_t> receive(std::span<std::byte> into, const Patience& patience, double start) const;

private:
    explicit TcpSocket(int descriptor);
    [[nodiscard]] Result<> wait_for(short events, const Patience& patience, double start) const;

    int descriptor_;
};

}  // namespace dh::net
