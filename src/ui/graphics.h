#pragma once

#include "base/file.h"
#include "render/renderer.h"
#include "render/uploader.h"
#include "ui/window.h"

namespace dh::ui {

/// A window and what draws in it. It must outlive every object that its uploader gives out.
struct Graphics {
    std::unique_ptr<Window> window;
    render::Renderer renderer;
    render::Uploader uploader;

    [[nodiscard]] static Result<Graphics> open(Window::Kind kind);

    /// Draws the scene and writes it as a PNG.
    [[nodiscard]] Result<> save_picture(const render::Scene& scene, render::Size size, const fs::path& file);
};

}  // namespace dh::ui
