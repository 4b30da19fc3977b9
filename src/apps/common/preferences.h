#pragma once

#include "base/preferences.h"

namespace dh::apps {

/// Loads the user's preferences, logging what is wrong with them, then applies each `--set`.
[[nodiscard]] Result<> load_preferences(Preferences& preferences, const fs::path& home,
                                        std::span<const std::string> assignments);

}  // namespace dh::apps
