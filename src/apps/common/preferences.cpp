#include "apps/common/preferences.h"

#include "base/log.h"

namespace dh::apps {

Result<> load_preferences(Preferences& preferences, const fs::path& home, std::span<const std::string> assignments) {
    Diagnostics warnings;
    preferences.load(home, warnings);
    for (const Diagnostic& problem : warnings) log_diagnostic(problem);
    return preferences.set_for_launch(assignments);
}

}  // namespace dh::apps
