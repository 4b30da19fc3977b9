#pragma once

#include "base/file.h"
#include "net/address.h"

namespace dh::net {

/// The key that each server had when this user first joined it: one small file each, under the home folder.
class KnownServers {
public:
    explicit KnownServers(const fs::path& home) : folder_(home / "known-servers") {}

    /// Refuses a key other than the remembered one, unless the invite names it. Remembers what it accepts, or warns
    /// that it cannot.
    [[nodiscard]] Result<> check(const Invite& invite, const Hash& key, Diagnostics& warnings) const;

private:
    fs::path folder_;
};

/// Refuses a key other than the invite's, if that has one.
[[nodiscard]] Result<> check_invited_key(const Invite& invite, const Hash& key);

}  // namespace dh::net
