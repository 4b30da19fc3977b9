#include "net/tcp.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/clock.h"
#include "transfer/pipe.h"

namespace dh::net {
namespace {

constexpr int socket_flags = SOCK_NONBLOCK | SOCK_CLOEXEC;

sockaddr_in native_of(const Address& address) {
    return {.sin_family = AF_INET, .sin_port = htons(address.port), .sin_addr = {address.ip}};
}

void turn_on(int descriptor, int level, int option) {
    const int on = 1;
    setsockopt(descriptor, level, option, &on, sizeof on);
}

Diagnostic broken(int cause) {
    return error("transferBroken", "the transfer broke off: {}", std::generic_category().message(cause));
}

bool should_retry() {
    return errno == EAGAIN || errno == EINTR;
}

}  // namespace

Result<> Patience::check(double start) const {
    if (cancelled()) return transfer::cancelled();
    if (steady_seconds() - start > seconds) return error("transferStalled", "the transfer stalled for {} s", seconds);
    return {};
}

TcpSocket::TcpSocket(int descriptor) : descriptor_(descriptor) {
    if (descriptor >= 0) turn_on(descriptor, IPPROTO_TCP, TCP_NODELAY);
}

TcpSocket& TcpSocket::operator=(TcpSocket&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
}

TcpSocket::~TcpSocket() {
    if (descriptor_ >= 0) close(descriptor_);
}

Result<TcpSocket> TcpSocket::listen(const Address& address) {
    TcpSocket listener(socket(AF_INET, SOCK_STREAM | socket_flags, 0));
    if (listener.descriptor_ < 0) return cannot_listen(address, errno);
    // Else a restarted server would find its port held by the connections of the last one.
    turn_on(listener.descriptor_, SOL_SOCKET, SO_REUSEADDR);
    const sockaddr_in local = native_of(address);
    if (bind(listener.descriptor_, reinterpret_cast<const sockaddr*>(&local), sizeof local) != 0 ||
        ::listen(listener.descriptor_, SOMAXCONN) != 0) {
        return cannot_listen(address, errno);
    }
    return listener;
}

Result<TcpSocket> TcpSocket::connect(const Address& address, const Patience& patience) {
    TcpSocket connection(socket(AF_INET, SOCK_STREAM | socket_flags, 0));
    const sockaddr_in remote = native_of(address);
    if (connection.descriptor_ < 0 ||
        (::connect(connection.descriptor_, reinterpret_cast<const sockaddr*>(&remote), sizeof remote) != 0 &&
         errno != EINPROGRESS)) {
        return broken(errno);
    }
    DH_TRY(connection.wait_for(POLLOUT, patience, steady_seconds()));
    int cause = 0;
    socklen_t size = sizeof cause;
    getsockopt(connection.descriptor_, SOL_SOCKET, SO_ERROR, &cause, &size);
    if (cause != 0) return broken(cause);
    return connection;
}

Result<TcpSocket> TcpSocket::accept(Address& from, const Patience& patience) const {
    DH_TRY(wait_for(POLLIN, patience, steady_seconds()));
    sockaddr_in remote{};
    socklen_t size = sizeof remote;
    const int accepted = accept4(descriptor_, reinterpret_cast<sockaddr*>(&remote), &size, socket_flags);
    if (accepted < 0) return broken(errno);
    from = {remote.sin_addr.s_addr, ntohs(remote.sin_port)};
    return TcpSocket(accepted);
}

Result<> TcpSocket::send(ByteView bytes, const Patience& patience, double start) const {
    while (!bytes.empty()) {
        DH_TRY(wait_for(POLLOUT, patience, start));
        const ssize_t sent = ::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0 && !should_retry()) return broken(errno);
        if (sent > 0) bytes = bytes.subspan(sent);
    }
    return {};
}

Result<std::size_t> TcpSocket::receive(std::span<std::byte> into, const Patience& patience, double start) const {
    while (true) {
        DH_TRY(wait_for(POLLIN, patience, start));
        const ssize_t received = recv(descriptor_, into.data(), into.size(), 0);
        if (received > 0) return received;
        if (received == 0) return broken(ECONNRESET);
        if (!should_retry()) return broken(errno);
    }
}

Result<> TcpSocket::wait_for(short events, const Patience& patience, double start) const {
    pollfd request{.fd = descriptor_, .events = events};
    do {
        DH_TRY(patience.check(start));
    } while (poll(&request, 1, static_cast<int>(Patience::poll_seconds * 1000)) <= 0);
    return {};
}

}  // namespace dh::net
