#pragma once

#include "apps/client/picture.h"

namespace dh::apps {

/// The flags that put an asset on show, with no world around it.
struct SpawnFlags {
    /// Each `--spawn` given, so that an empty one is not mistaken for none.
    std::vector<std::string> barcodes;
    std::string view = "body";
    int count = 1;
    double scale = 1;

    void declare(Command command);
    bool operator==(const SpawnFlags&) const = default;
};

/// Loads the avatar, object or map, photographs it if `picture` is given, and prints one line of JSON.
[[nodiscard]] Result<> run_spawn(const Program& program, const SpawnFlags& flags,
                                 const std::optional<Picture>& picture);

}  // namespace dh::apps
