#include "net/address.h"

#include <netdb.h>
#include <netinet/in.h>

#include <cerrno>
#include <charconv>
#include <system_error>

namespace dh::net {

Result<Address> Address::resolve(const std::string& host, std::uint16_t port) {
    const addrinfo hints{.ai_family = AF_INET, .ai_socktype = SOCK_DGRAM};
    addrinfo* found = nullptr;
    if (const int problem = getaddrinfo(host.c_str(), nullptr, &hints, &found); problem != 0) {
        return error("unknownHost", "\"{}\" has no IPv4 address: {}", host, gai_strerror(problem));
    }
    const Address address{reinterpret_cast<const sockaddr_in*>(found->ai_addr)->sin_addr.s_addr, port};
    freeaddrinfo(found);
    return address;
}

std::string Address::text() const {
    return fmt::format("{}.{}.{}.{}:{}", ip & 0xFF, ip >> 8 & 0xFF, ip >> 16 & 0xFF, ip >> 24, port);
}

Result<Invite> Invite::parse(std::string_view text) {
    const auto refuse = [&](std::string_view why) {
        return error("badAddress", "\"{}\" {}", text, why).with_remedy("write HOST, HOST:PORT or HOST:PORT#KEY");
    };
    Invite invite;
    std::string_view rest = text;
    if (const std::size_t mark = rest.find('#'); mark != std::string_view::npos) {
        invite.key = Hash::from_hex(rest.substr(mark + 1));
        if (!invite.key) return refuse("has a key that is not 64 hexadecimal digits");
        rest = rest.substr(0, mark);
    }
    if (const std::size_t colon = rest.find(':'); colon != std::string_view::npos) {
        const auto [end, problem] = std::from_chars(rest.begin() + colon + 1, rest.end(), invite.port);
        if (problem != std::errc() || end != rest.end() || invite.port == 0)
            return refuse("has no port from 1 to 65535");
        rest = rest.substr(0, colon);
    }
    if (rest.empty()) return refuse("names no host");
    invite.host = rest;
    return invite;
}

std::string Invite::place() const {
    return fmt::format("{}:{}", host, port);
}

Diagnostic cannot_listen(const Address& address, int cause) {
    if (cause == EADDRINUSE) {
        return error("portInUse", "cannot listen on {}: the port is already in use", address.text())
            .with_remedy("stop the program that has it, or choose another with --port (0 picks a free one)");
    }
    return error("cannotListen", "cannot listen on {}: {}", address.text(), std::generic_category().message(cause))
        .with_remedy("give --bind an address of this machine, and --port a number above 1023");
}

}  // namespace dh::net
