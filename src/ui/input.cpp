#include "ui/input.h"

#include <SDL.h>

#include <bitset>

namespace dh::ui {

Input read_input(float sensitivity) {
    Input input;
    // A tap that begins and ends within one frame still counts.
    std::bitset<SDL_NUM_SCANCODES> pressed;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        switch (event.type) {
        case SDL_QUIT:
            input.close = true;
            break;
        case SDL_KEYDOWN:
            if (event.key.repeat == 0) pressed.set(event.key.keysym.scancode);
            if (event.key.keysym.sym == SDLK_ESCAPE) SDL_SetRelativeMouseMode(SDL_FALSE);
            break;
        case SDL_MOUSEBUTTONDOWN:
            SDL_SetRelativeMouseMode(SDL_TRUE);
            break;
        case SDL_MOUSEMOTION:
            if (!SDL_GetRelativeMouseMode()) break;
            input.controls.turn -= sensitivity * float(event.motion.xrel);
            input.controls.tilt -= sensitivity * float(event.motion.yrel);
            break;
        case SDL_MOUSEWHEEL:
            input.zoom += event.wheel.preciseY;
            break;
        case SDL_WINDOWEVENT:
            if (event.window.event == SDL_WINDOWEVENT_FOCUS_LOST) SDL_SetRelativeMouseMode(SDL_FALSE);
            break;
        default:
            break;
        }
    }

    // Scancodes name places on the keyboard, so these keys lie the same way in every layout.
    const Uint8* held = SDL_GetKeyboardState(nullptr);
    const auto down = [&](auto... keys) { return (... || (held[keys] != 0 || pressed[keys])); };
    input.controls.forward = float(down(SDL_SCANCODE_W, SDL_SCANCODE_UP) - down(SDL_SCANCODE_S, SDL_SCANCODE_DOWN));
    input.controls.right = float(down(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT) - down(SDL_SCANCODE_A, SDL_SCANCODE_LEFT));
    input.controls.jump = down(SDL_SCANCODE_SPACE);
    input.controls.sprint = down(SDL_SCANCODE_LSHIFT, SDL_SCANCODE_RSHIFT);
    input.next_view = pressed[SDL_SCANCODE_V];
    input.mouse_taken = SDL_GetRelativeMouseMode() == SDL_TRUE;
    return input;
}

}  // namespace dh::ui
