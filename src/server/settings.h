#pragma once

#include "base/preferences.h"

namespace dh::server {

/// The `server.*` preferences.
struct Settings {
    /// Declares them.
    explicit Settings(Preferences& owner);

    Preferences& preferences;
    Preference<std::int64_t> max_players;
    Preference<std::string> password;
    Preference<bool> custom_avatars;
    Preference<std::int64_t> upload_max_bytes;
    Preference<std::int64_t> max_decoded_bytes;
    Preference<std::int64_t> max_triangles;
    Preference<bool> bulk;
    Preference<double> stall_timeout;
    Preference<double> writer_poll;
};

}  // namespace dh::server
