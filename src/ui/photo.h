#pragma once

#include "render/scene.h"

namespace dh::ui {

/// Aims the scene's camera along `yaw` (radians) so that the subjects fill the picture, from higher up the deeper the
/// group is. Shadows are spent on the subjects, and fog is thinned until it cannot hide them.
void compose_photo(render::Scene& scene, std::span<const render::Subject> subjects, float yaw, float aspect);

/// Turns the sun with the camera, so that whatever faces the camera is lit as an asset that faces +Z would be.
void light_from_camera(render::Scene& scene);

}  // namespace dh::ui
