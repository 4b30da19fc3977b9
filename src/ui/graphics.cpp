#include "ui/graphics.h"

#include "cook/image.h"

namespace dh::ui {

Result<Graphics> Graphics::open(Window::Kind kind) {
    std::unique_ptr<Window> window = DH_TRY(Window::open(kind));
    render::Renderer renderer = DH_TRY(render::Renderer::create());
    return Graphics{std::move(window), std::move(renderer)};
}

Result<> Graphics::save_picture(const render::Scene& scene, render::Size size, const fs::path& file) {
    DH_TRY(renderer.draw(scene, size));
    cook::Image image;
    image.width = size.width;
    image.height = size.height;
    image.bytes = renderer.canvas().read();
    return write_file(file, cook::encode_png(image), {.durable = false});
}

}  // namespace dh::ui
