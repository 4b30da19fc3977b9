#pragma once

#include "net/content_link.h"

namespace dh::net {

/// The server's end of the bulk channel, on threads of its own. It hands each connection to the link whose ticket and
/// key it presents, and closes any other.
class BulkListener {
public:
    BulkListener(TcpSocket socket, TlsContext tls);
    ~BulkListener();

    /// Admits the link's connections for as long as it lives.
    void enroll(const std::shared_ptr<ContentLink>& link);

private:
    void accept_all();
    [[nodiscard]] bool take_seat(const Address& from);
    void leave_seat(const Address& from);
    [[nodiscard]] Result<> handle(TcpSocket socket);

    TcpSocket socket_;
    TlsContext tls_;
    std::atomic<bool> stopping_ = false;
    std::mutex mutex_;
    std::map<Hash, std::weak_ptr<ContentLink>> links_;
    /// Open connections, by IP address.
    std::map<std::uint32_t, std::size_t> seats_;
    std::size_t seats_taken_ = 0;
    /// Last, so that its threads end before the rest goes.
    WorkerPool workers_;
};

}  // namespace dh::net
