#pragma once

#include <thread>

#include "server/server.h"

namespace dh::server {

/// A server on a thread of its own, inside a client, so that a slow frame delays nobody else.
class HostedWorld {
public:
    [[nodiscard]] static Result<std::unique_ptr<HostedWorld>> start(Options options);
    HostedWorld(std::unique_ptr<Server> server, const Hash& key);

    [[nodiscard]] net::Address address() const { return address_; }
    /// What a client on this machine connects to: "HOST:PORT#KEY".
    [[nodiscard]] std::string local_invite() const;

private:
    net::Address address_;
    Hash key_;
    std::jthread thread_;
};

}  // namespace dh::server
