#include "apps/client/launch.h"
#include "base/clock.h"
#include "base/line_input.h"
#include "base/log.h"
#include "base/system.h"

namespace dh::apps {
namespace {

constexpr double headless_frame_seconds = 0.004;

int run_headless(client::Client& client) {
    LineInput input;
    while (!stop_requested()) {
        for (const std::string& line : input.take()) client.console().submit(line);
        client.update(steady_seconds());
        if (const auto status = client.exit_status()) return *status;
        if (input.ended() && client.idle()) break;
        sleep_seconds(headless_frame_seconds);
    }
    return client.console().exit_status();
}

int run(int count, const char* const* arguments) {
    Program program("dh-client", "Wear an avatar among other people");
    WorldFlags flags;
    bool headless = false;
    flags.declare(program.command());
    program.command().flag("--headless", headless, "No window and no GPU; reads console lines from standard input");
    if (const auto status = program.parse(count, arguments)) return *status;
    if (flags.host && !flags.connect.empty()) {
        log_diagnostic(error("usage", "--host opens your own world, so it cannot go with --connect"));
        return 2;
    }

    catch_stop_signals();
    Preferences preferences;
    const Result<Launch> launched = launch(program, flags, preferences, print_line);
    if (!launched) return exit_status(std::unexpected(launched.error()));
    return run_headless(*launched->client);
}

}  // namespace
}  // namespace dh::apps

int main(int count, char** arguments) {
    return dh::apps::run(count, arguments);
}
