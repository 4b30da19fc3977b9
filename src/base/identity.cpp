#include "base/identity.h"

#include <openssl/evp.h>
#include <openssl/pem.h>

namespace dh {
namespace {

using Buffer = std::unique_ptr<BIO, decltype(&BIO_free)>;

Result<> write_key(const fs::path& path, const EVP_PKEY* key) {
    const Buffer pem(BIO_new(BIO_s_mem()), BIO_free);
    DH_ASSERT(PEM_write_bio_PrivateKey(pem.get(), key, nullptr, nullptr, 0, nullptr, nullptr) == 1);
    char* text = nullptr;
    const auto size = static_cast<std::size_t>(BIO_get_mem_data(pem.get(), &text));
    return write_file(path, bytes_of({text, size}), {.owner_only = true});
}

int no_passphrase(char*, int, int, void*) {
    return -1;
}

}  // namespace

Identity::Identity(EVP_PKEY* key) : key_(key, EVP_PKEY_free) {}

Identity Identity::generate() {
    EVP_PKEY* key = EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519");
    DH_ASSERT(key);
    return Identity(key);
}

Result<Identity> Identity::load(const fs::path& home) {
    const fs::path path = home / "identity.key";
    if (!path_exists(path)) {
        // Programs that start together must end up with one key.
        DH_TRY(make_folder(home));
        const File guard = DH_TRY(File::open_writable(home / ".identity.lock"));
        guard.lock();
        if (!path_exists(path)) DH_TRY(write_key(path, generate().key()));
    }

    const Bytes text = DH_TRY(read_file(path, 16 * kib));
    const Buffer pem(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free);
    Identity identity(pem ? PEM_read_bio_PrivateKey(pem.get(), nullptr, no_passphrase, nullptr) : nullptr);
    if (!fingerprint_of(identity.key())) {
        return error("damagedIdentity", "this is not an Ed25519 private key")
            .in_file(path.string())
            .with_remedy("restore it from a backup, or remove it to start over as someone new");
    }
    return identity;
}

std::optional<Hash> Identity::fingerprint_of(const EVP_PKEY* key) {
    if (key == nullptr || EVP_PKEY_get_id(key) != EVP_PKEY_ED25519) return std::nullopt;
    std::array<unsigned char, 32> raw{};
    std::size_t size = raw.size();
    if (EVP_PKEY_get_raw_public_key(key, raw.data(), &size) != 1) return std::nullopt;
    return sha256(std::as_bytes(std::span(raw)));
}

}  // namespace dh
