#include "ui/window.h"

#include <SDL.h>

namespace dh::ui {
namespace {

constexpr render::Size first_size{1280, 720};
constexpr render::Size smallest_size{320, 200};

Diagnostic no_display(std::string_view cause) {
    return error("noDisplay", "there is no display to open a window on: {}", cause)
        .with_remedy("run this on a desktop, or use --render --out FILE.png or --headless");
}

Diagnostic no_open_gl() {
    return error("noOpenGl", "OpenGL 4.1 is not available: {}", SDL_GetError())
        .with_remedy("install a graphics driver (on Debian: libgl1 libegl1 libgl1-mesa-dri), or use --headless");
}

}  // namespace

Result<std::unique_ptr<Window>> Window::open(Kind kind) {
    const bool offscreen = kind == Kind::offscreen;
    std::unique_ptr<Window> result(new Window);
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    if (offscreen) SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return offscreen ? no_open_gl() : no_display(SDL_GetError());
    // Finding no display, SDL settles for a window that nobody can see.
    if (!SDL_GetHint(SDL_HINT_VIDEODRIVER) && std::string_view(SDL_GetCurrentVideoDriver()) == "offscreen") {
        return no_display("neither X11 nor Wayland answers");
    }

    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 1);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_FLAGS, SDL_GL_CONTEXT_FORWARD_COMPATIBLE_FLAG);
    for (const SDL_GLattr bits : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE}) SDL_GL_SetAttribute(bits, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);

    const render::Size size = offscreen ? smallest_size : first_size;
    result->window_ =
        SDL_CreateWindow("DigitalHeaven", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.width, size.height,
                         SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!result->window_) return no_open_gl();
    result->context_ = SDL_GL_CreateContext(result->window_);
    if (!result->context_) return no_open_gl();

    SDL_SetWindowMinimumSize(result->window_, smallest_size.width, smallest_size.height);
    SDL_GL_SetSwapInterval(1);
    // Or an input method would swallow the movement keys.
    SDL_StopTextInput();
    return result;
}

Window::~Window() {
    if (context_) SDL_GL_DeleteContext(context_);
    if (window_) SDL_DestroyWindow(window_);
    SDL_Quit();
}

render::Size Window::size() const {
    render::Size size;
    if ((SDL_GetWindowFlags(window_) & SDL_WINDOW_MINIMIZED) == 0) {
        SDL_GL_GetDrawableSize(window_, &size.width, &size.height);
    }
    return size;
}

void Window::set_title(const std::string& title) const {
    SDL_SetWindowTitle(window_, title.c_str());
}

void Window::swap() const {
    SDL_GL_SwapWindow(window_);
}

}  // namespace dh::ui
