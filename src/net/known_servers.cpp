#include "net/known_servers.h"

#include <cctype>

#include "base/text.h"

namespace dh::net {
namespace {

std::string file_name_of(const Invite& invite) {
    std::string name = lower_ascii(invite.place());
    for (char& letter : name) {
        if (std::isalnum(static_cast<unsigned char>(letter)) == 0 && letter != '.' && letter != '-') letter = '_';
    }
    return name;
}

}  // namespace

Result<> check_invited_key(const Invite& invite, const Hash& key) {
    if (!invite.key || *invite.key == key) return {};
    return error("wrongKey", "its key is {}, and the invite names {}", key.hex(), invite.key->hex())
        .with_remedy("ask its owner for a new invite; someone else may be answering at that address");
}

Result<> KnownServers::check(const Invite& invite, const Hash& key, Diagnostics& warnings) const {
    DH_TRY(check_invited_key(invite, key));
    const fs::path path = folder_ / file_name_of(invite);
    const Result<Bytes> text = read_file(path, kib);
    const std::optional<Hash> known = text ? Hash::from_hex(trimmed(text_of(*text))) : std::nullopt;
    if (known == key) return {};
    if (known && !invite.key) {
        return error("changedKey", "its key has changed from {} to {}: it was set up anew, or someone is posing as it",
                     known->hex(), key.hex())
            .with_remedy(
                fmt::format("if its owner confirms the new key, connect once to {}#{}", invite.place(), key.hex()));
    }
    if (const Result<> kept = write_file(path, bytes_of(key.hex() + '\n'), {.durable = false}); !kept) {
        warnings.push_back(warning("keyNotKept", "this server's key will not be remembered: {}", kept.error().message));
    }
    return {};
}

}  // namespace dh::net
