#include "net/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

namespace dh::net {
namespace {

using Certificate = std::unique_ptr<X509, decltype(&X509_free)>;

/// TLS wants a certificate. This one carries the key and nothing else, and nobody reads its dates.
Certificate certificate_for(EVP_PKEY* key) {
    Certificate certificate(X509_new(), X509_free);
    X509_gmtime_adj(X509_getm_notBefore(certificate.get()), 0);
    X509_gmtime_adj(X509_getm_notAfter(certificate.get()), 0);
    DH_ASSERT(X509_set_pubkey(certificate.get(), key) == 1 && X509_sign(certificate.get(), key, nullptr) > 0);
    return certificate;
}

int accept_any_identity(X509_STORE_CTX* chain, void*) {
    return Identity::fingerprint_of(X509_get0_pubkey(X509_STORE_CTX_get0_cert(chain))) ? 1 : 0;
}

Diagnostic tls_failure() {
    const char* reason = ERR_reason_error_string(ERR_get_error());
    return error("tlsFailed", "the secure connection failed: {}", reason != nullptr ? reason : "it was closed");
}

}  // namespace

TlsContext::TlsContext(const Identity& identity) : context_(SSL_CTX_new(TLS_method()), SSL_CTX_free) {
    SSL_CTX* context = context_.get();
    DH_ASSERT(context);
    DH_ASSERT(SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION) == 1);
    DH_ASSERT(SSL_CTX_set_ciphersuites(context, "TLS_AES_128_GCM_SHA256") == 1);
    DH_ASSERT(SSL_CTX_use_certificate(context, certificate_for(identity.key()).get()) == 1);
    DH_ASSERT(SSL_CTX_use_PrivateKey(context, identity.key()) == 1);
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
    SSL_CTX_set_cert_verify_callback(context, accept_any_identity, nullptr);
    SSL_CTX_set_max_cert_list(context, 4 * kib);
    SSL_CTX_set_mode(context, SSL_MODE_NO_AUTO_CHAIN);
    // A ticket would arrive after the handshake, when a game link has stopped speaking TLS.
    SSL_CTX_set_num_tickets(context, 0);
}

Tls::Tls(const TlsContext& context, Role role) : session_(SSL_new(context.context_.get()), SSL_free) {
    DH_ASSERT(session_);
    SSL_set_bio(session_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    (role == Role::client ? SSL_set_connect_state : SSL_set_accept_state)(session_.get());
}

void Tls::feed(ByteView received) {
    BIO_write(SSL_get_rbio(session_.get()), received.data(), static_cast<int>(received.size()));
}

Bytes Tls::drain() {
    BIO* outgoing = SSL_get_wbio(session_.get());
    Bytes bytes(BIO_ctrl_pending(outgoing));
    if (!bytes.empty()) BIO_read(outgoing, bytes.data(), static_cast<int>(bytes.size()));
    return bytes;
}

Result<bool> Tls::handshake() {
    ERR_clear_error();
    const int outcome = SSL_do_handshake(session_.get());
    if (outcome == 1) return true;
    if (SSL_get_error(session_.get(), outcome) == SSL_ERROR_WANT_READ) return false;
    return tls_failure();
}

Hash Tls::peer_key() const {
    return Identity::fingerprint_of(X509_get0_pubkey(SSL_get0_peer_certificate(session_.get()))).value();
}

Hash Tls::export_secret(std::string_view label) const {
    Hash secret;
    DH_ASSERT(SSL_export_keying_material(session_.get(), reinterpret_cast<unsigned char*>(secret.bytes.data()),
                                         secret.bytes.size(), label.data(), label.size(), nullptr, 0, 0) == 1);
    return secret;
}

Result<std::size_t> Tls::read(std::span<std::byte> into) {
    ERR_clear_error();
    std::size_t size = 0;
    if (SSL_read_ex(session_.get(), into.data(), into.size(), &size) == 1) return size;
    if (SSL_get_error(session_.get(), 0) == SSL_ERROR_WANT_READ) return 0;
    return tls_failure();
}

Result<> Tls::write(ByteView bytes) {
    ERR_clear_error();
    std::size_t size = 0;
    if (SSL_write_ex(session_.get(), bytes.data(), bytes.size(), &size) != 1) return tls_failure();
    return {};
}

}  // namespace dh::net
