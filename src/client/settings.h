#pragma once

#include "base/preferences.h"

namespace dh::client {

/// The `client.*` preferences of the layers below the window.
struct Settings {
    /// Declares them.
    explicit Settings(Preferences& owner);

    Preferences& preferences;
    Preference<std::string> name;
    Preference<std::string> color;
    Preference<std::string> avatar;
    Preference<std::int64_t> max_download_bytes;
    Preference<std::int64_t> max_decoded_bytes;
    Preference<std::int64_t> max_triangles;
    Preference<bool> bulk;
    Preference<double> connect_timeout;
    Preference<double> stall_timeout;
};

}  // namespace dh::client
