#pragma once

#include "base/hash.h"
#include "base/result.h"

namespace dh::net {

inline constexpr std::uint16_t default_port = 27967;

/// An IPv4 address and a port.
struct Address {
    /// In network byte order; 0 stands for every interface.
    std::uint32_t ip = 0;
    std::uint16_t port = 0;

    /// `host` is dotted numbers, or a name, which may take a while to look up.
    [[nodiscard]] static Result<Address> resolve(const std::string& host, std::uint16_t port);
    [[nodiscard]] bool is_loopback() const { return (ip & 0xFF) == 127; }
    [[nodiscard]] std::string text() const;
    bool operator==(const Address&) const = default;
};

/// A server as a user names it: "HOST[:PORT][#KEY]".
struct Invite {
    std::string host;
    std::uint16_t port = default_port;
    std::optional<Hash> key;

    [[nodiscard]] static Result<Invite> parse(std::string_view text);
    /// "HOST:PORT"
    [[nodiscard]] std::string place() const;
};

/// Why a socket could not be bound, from `errno`.
[[nodiscard]] Diagnostic cannot_listen(const Address& address, int cause);

}  // namespace dh::net
