#pragma once

// The three ways to be in a world. Each runs until it is done, and gives the exit status.

#include "apps/client/launch.h"
#include "apps/client/picture.h"
#include "ui/world_view.h"

namespace dh::apps {

[[nodiscard]] Result<int> run_window(const Program& program, const WorldFlags& flags, ui::View view);
[[nodiscard]] Result<int> run_render(const Program& program, const WorldFlags& flags, ui::View view,
                                     const Picture& picture);
[[nodiscard]] Result<int> run_headless(const Program& program, const WorldFlags& flags);

}  // namespace dh::apps
