#include <algorithm>

#include "apps/client/modes.h"
#include "apps/client/spawn.h"
#include "base/log.h"
#include "base/system.h"

namespace dh::apps {
namespace {

struct Flags {
    WorldFlags world;
    PictureFlags picture;
    SpawnFlags spawn;
    std::string view;
    bool headless = false;

    void declare(Command command) {
        world.declare(command);
        command.flag("--headless", headless, "No window and no GPU; reads console lines from standard input")
            .choice("--view", view, {ui::view_names.begin(), ui::view_names.end()},
                    "The camera; third in the window and others with --render, unless given");
        picture.declare(command);
        spawn.declare(command);
    }

    [[nodiscard]] Result<> check() const {
        if (world.host && !world.connect.empty()) {
            return error("usage", "--host opens your own world, so it cannot go with --connect");
        }
        if (headless && picture.render)
            return error("usage", "--headless draws nothing, so it cannot go with --render");
        if (!picture.render && ui::is_photograph(view_or(ui::View::third))) {
            return error("usage", "--view {} goes with --render", view);
        }
        if (spawn.barcodes.empty()) {
            if (spawn != SpawnFlags()) return error("usage", "--spawnView, --count and --spawnScale go with --spawn");
        } else if (spawn.barcodes.size() > 1) {
            return error("usage", "--spawn takes one barcode; --count makes copies of it");
        } else if (!headless && !picture.render) {
            return error("usage", "--spawn needs --render --out FILE.png, or --headless");
        } else if (world.host || !world.connect.empty() || !world.script.empty()) {
            return error("usage", "--spawn has no world, so it cannot go with --connect, --host or --exec");
        }
        return {};
    }

    [[nodiscard]] ui::View view_or(ui::View fallback) const {
        return view.empty() ? fallback : ui::View(std::ranges::find(ui::view_names, view) - ui::view_names.begin());
    }
};

Result<int> run_world(const Program& program, const Flags& flags, const std::optional<Picture>& picture) {
    catch_stop_signals();
    if (picture) return run_render(program, flags.world, flags.view_or(ui::View::others), *picture);
    if (flags.headless) return run_headless(program, flags.world);
    return run_window(program, flags.world, flags.view_or(ui::View::third));
}

int run(int count, const char* const* arguments) {
    Program program("dh-client", "Wear an avatar among other people");
    Flags flags;
    flags.declare(program.command());
    if (const auto status = program.parse(count, arguments)) return *status;
    const Result<> usage = flags.check();
    const Result<std::optional<Picture>> picture = flags.picture.read();
    if (!usage || !picture) {
        log_diagnostic(usage ? picture.error() : usage.error());
        return 2;
    }

    if (!flags.spawn.barcodes.empty()) return exit_status(run_spawn(program, flags.spawn, *picture));
    const Result<int> status = run_world(program, flags, *picture);
    return status ? *status : exit_status(std::unexpected(status.error()));
}

}  // namespace
}  // namespace dh::apps

int main(int count, char** arguments) {
    return dh::apps::run(count, arguments);
}
