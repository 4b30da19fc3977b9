#pragma once

#include "base/file.h"
#include "base/hash.h"

struct evp_pkey_st;

namespace dh {

/// Who a user or a server is: an Ed25519 key. Others know it by its fingerprint.
class Identity {
public:
    /// The key in `home`, made on first use and readable by its owner alone.
    [[nodiscard]] static Result<Identity> load(const fs::path& home);
    /// A key that is kept nowhere.
    [[nodiscard]] static Identity generate();

    [[nodiscard]] Hash fingerprint() const { return *fingerprint_of(key_.get()); }
    [[nodiscard]] evp_pkey_st* key() const { return key_.get(); }

    /// The SHA-256 of the raw public key; nothing for a key of another kind.
    [[nodiscard]] static std::optional<Hash> fingerprint_of(const evp_pkey_st* key);

private:
    explicit Identity(evp_pkey_st* key);

    std::shared_ptr<evp_pkey_st> key_;
};

}  // namespace dh
