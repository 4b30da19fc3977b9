#pragma once

#include "apps/common/command_line.h"
#include "render/camera.h"

namespace dh::apps {

/// What `--render` is to write.
struct Picture {
    fs::path file;
    render::Size size;
};

struct PictureFlags {
    bool render = false;
    std::string file;
    std::string size;

    void declare(Command command);
    /// Nothing without `--render`. Fails on wrong usage.
    [[nodiscard]] Result<std::optional<Picture>> read() const;
};

}  // namespace dh::apps
