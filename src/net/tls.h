#pragma once

#include "base/identity.h"

struct ssl_ctx_st;
struct ssl_st;

namespace dh::net {

enum class Role : std::uint8_t { client, server };

/// An identity, ready for handshakes. Copies share it, on any thread.
class TlsContext {
public:
    explicit TlsContext(const Identity& identity);

private:
    friend class Tls;
    std::shared_ptr<ssl_ctx_st> context_;
};

/// One end of a TLS 1.3 session in which both ends prove an Ed25519 key. It is handed bytes, and has no socket. It
/// accepts any such key: the caller judges `peer_key`.
class Tls {
public:
    Tls(const TlsContext& context, Role role);

    void feed(ByteView received);
    /// What is to be sent to the peer.
    [[nodiscard]] Bytes drain();
    /// Goes as far as what was fed allows. True once it is complete; what follows needs that.
    [[nodiscard]] Result<bool> handshake();

    [[nodiscard]] Hash peer_key() const;
    /// A secret that both ends derive, unrelated to that of any other label.
    [[nodiscard]] Hash export_secret(std::string_view label) const;
    /// Gives the bytes read, or 0 if more must be fed.
    [[nodiscard]] Result<std::size_t> read(std::span<std::byte> into);
    [[nodiscard]] Result<> write(ByteView bytes);

private:
    std::unique_ptr<ssl_st, void (*)(ssl_st*)> session_;
};

}  // namespace dh::net
