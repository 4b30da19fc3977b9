#pragma once

#include <memory>

#include "base/result.h"
#include "render/camera.h"

struct SDL_Window;

namespace dh::ui {

/// A window with a current OpenGL 4.1 core context. A program has one at a time.
class Window {
public:
    /// An offscreen one is never seen, and needs no display.
    enum class Kind : std::uint8_t { desktop, offscreen };

    [[nodiscard]] static Result<std::unique_ptr<Window>> open(Kind kind);
    Window(Window&&) = delete;
    ~Window();

    /// In pixels, of which a dense display has several to a point. Nothing can be seen of a window with none.
    [[nodiscard]] render::Size size() const;
    void set_title(const std::string& title) const;
    /// Shows what was drawn, in step with the display.
    void swap() const;

private:
    Window() = default;

    SDL_Window* window_ = nullptr;
    void* context_ = nullptr;
};

}  // namespace dh::ui
