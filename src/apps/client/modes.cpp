#include "apps/client/modes.h"

#include <algorithm>

#include "base/clock.h"
#include "base/line_input.h"
#include "base/log.h"
#include "base/system.h"
#include "ui/graphics.h"
#include "ui/input.h"
#include "ui/photo.h"

namespace dh::apps {
namespace {

/// Where no display sets the pace, frames are no shorter than this.
constexpr double shortest_frame_seconds = 0.004;
/// How long a `--render` with no script of its own waits for avatars to arrive.
constexpr double patience_seconds = 30;

/// Declared in every mode, so that a kept value is never an unknown name.
struct WindowSettings {
    explicit WindowSettings(Preferences& owner)
        : upload_budget_ms(owner.add_number("client.avatar.transferBudgetMs", 2, 0, 1000,
                                            "Milliseconds of each frame spent sending avatars to the GPU")),
          sensitivity(owner.add_number("client.mouseSensitivity", 0.12, 0.001, 10,
                                       "Degrees that the view turns for each count of the mouse")) {}

    Preference<double> upload_budget_ms;
    Preference<double> sensitivity;
};

/// A launched client, with the preferences that it reads.
struct Session {
    Preferences preferences;
    WindowSettings settings{preferences};
    Launch launched;

    /// `screenshot` writes a picture to the file that it is given.
    Result<> start(const Program& program, const WorldFlags& flags,
                   std::function<Result<>(const fs::path&)> screenshot) {
        launched = DH_TRY(launch(program, flags, preferences, print_line));
        client().console().add_verb(
            "screenshot FILE", "Write what you see as a PNG",
            [write = std::move(screenshot)](game::Console::Arguments arguments) { return write(arguments[0]); });
        return {};
    }
    [[nodiscard]] client::Client& client() const { return *launched.client; }
};

/// The scene with every loaded avatar on the GPU, however long that takes.
render::Scene& settled_scene(ui::Graphics& graphics, ui::WorldView& view, const client::Client& client,
                             render::Size size) {
    view.update(client.pawns());
    graphics.uploader.upload_all();
    view.update(client.pawns());
    return view.scene(client.pawns(), size.aspect());
}

Result<> draw_frame(ui::Graphics& graphics, ui::WorldView& view, const Session& session) {
    const std::span<const client::PawnView> pawns = session.client().pawns();
    view.update(pawns);
    graphics.uploader.upload(std::chrono::nanoseconds(std::llround(session.settings.upload_budget_ms() * 1e6)));

    const render::Size size = graphics.window->size();
    if (size.width == 0 || size.height == 0) return {};
    DH_TRY(graphics.renderer.draw(view.scene(pawns, size.aspect()), size));
    graphics.renderer.canvas().copy_to_window();
    graphics.window->swap();
    return {};
}

std::string title_for(const client::Client& client, const ui::Input& input) {
    if (!client.joined()) return client.idle() ? "DigitalHeaven - not connected" : "DigitalHeaven - joining";
    return fmt::format("DigitalHeaven - {}, WASD to walk, Space to jump, Shift to run, V for the view",
                       input.mouse_taken ? "Esc to free the mouse" : "click to look around");
}

}  // namespace

Result<int> run_window(const Program& program, const WorldFlags& flags, ui::View first_view) {
    ui::Graphics graphics = DH_TRY(ui::Graphics::open(ui::Window::Kind::desktop));
    ui::WorldView view(graphics.uploader, first_view);
    Session session;
    DH_TRY(session.start(program, flags, [&](const fs::path& file) -> Result<> {
        const render::Size size = graphics.window->size();
        if (size.width == 0 || size.height == 0) return error("noPicture", "the window is minimized");
        return graphics.save_picture(settled_scene(graphics, view, session.client(), size), size, file);
    }));

    client::Client& client = session.client();
    LineInput lines;
    while (!stop_requested()) {
        const double now = steady_seconds();
        const ui::Input input = ui::read_input(float(session.settings.sensitivity()));
        if (input.close) break;
        if (input.next_view) view.next_view();
        view.zoom(input.zoom);
        for (const std::string& line : lines.take()) client.console().submit(line);
        client.update(now, input.controls);
        if (const auto status = client.exit_status()) return *status;

        graphics.window->set_title(title_for(client, input));
        DH_TRY(draw_frame(graphics, view, session));
        sleep_seconds(std::max(now + shortest_frame_seconds - steady_seconds(), 0.0));
    }
    return client.console().exit_status();
}

Result<int> run_render(const Program& program, const WorldFlags& flags, ui::View chosen_view, const Picture& picture) {
    ui::Graphics graphics = DH_TRY(ui::Graphics::open(ui::Window::Kind::offscreen));
    ui::WorldView view(graphics.uploader, chosen_view);
    Session session;
    const auto photograph = [&](const fs::path& file) {
        render::Scene& scene = settled_scene(graphics, view, session.client(), picture.size);
        ui::light_from_camera(scene);
        return graphics.save_picture(scene, picture.size, file);
    };
    DH_TRY(session.start(program, flags, photograph));

    client::Client& client = session.client();
    const double patient_until = steady_seconds() + (flags.script.empty() ? patience_seconds : 0);
    for (;; sleep_seconds(shortest_frame_seconds)) {
        if (stop_requested()) return error("interrupted", "stopped before {} was written", picture.file.string());
        const double now = steady_seconds();
        client.update(now);
        if (client.exit_status()) break;
        const bool arriving = now < patient_until && std::ranges::any_of(client.pawns(), &client::PawnView::loading);
        if (client.idle() && !arriving) break;
    }

    // A wait that timed out still gets its picture, which shows what had arrived.
    const int status = client.exit_status().value_or(client.console().exit_status());
    if (client.joined()) {
        DH_TRY(photograph(picture.file));
    } else if (status == 0) {
        return error("notConnected", "{} was not written, since the client is in no world", picture.file.string());
    }
    return status;
}

Result<int> run_headless(const Program& program, const WorldFlags& flags) {
    Session session;
    DH_TRY(session.start(program, flags, [](const fs::path&) -> Result<> {
        return error("noPicture", "--headless draws nothing").with_remedy("use --render, or the window");
    }));

    client::Client& client = session.client();
    LineInput lines;
    while (!stop_requested()) {
        for (const std::string& line : lines.take()) client.console().submit(line);
        client.update(steady_seconds());
        if (const auto status = client.exit_status()) return *status;
        if (lines.ended() && client.idle()) break;
        sleep_seconds(shortest_frame_seconds);
    }
    return client.console().exit_status();
}

}  // namespace dh::apps
