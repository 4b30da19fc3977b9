#include "apps/common/command_line.h"
#include "apps/common/core.h"
#include "apps/common/preferences.h"
#include "base/clock.h"
#include "base/line_input.h"
#include "base/log.h"
#include "base/system.h"
#include "server/server.h"

namespace dh::apps {
namespace {

struct Flags {
    std::string bind = "0.0.0.0";
    int port = net::default_port;
    std::vector<std::string> assignments;
    std::string script;
};

Result<int> serve(const Program& program, const Flags& flags) {
    catch_stop_signals();
    const fs::path home = DH_TRY(program.home());
    const pallet::Workspace workspace = DH_TRY(program.workspace());
    const Identity identity = DH_TRY(Identity::load(home));
    Preferences preferences;
    const server::Settings settings(preferences);
    DH_TRY(load_preferences(preferences, home, flags.assignments));

    const std::unique_ptr<server::Server> server = DH_TRY(server::Server::start(
        {home, workspace, core_pallet(), identity, settings, flags.bind, static_cast<std::uint16_t>(flags.port)}));
    log("this server's key is {}", identity.fingerprint().hex());
    print_line("listening on " + server->address().text());

    game::Console console(preferences, print_line);
    server->add_verbs(console);
    console.submit_script(flags.script);
    LineInput input;
    while (!stop_requested() && !console.quitting()) {
        server->update_and_rest();
        for (const std::string& line : input.take()) console.submit(line);
        console.update(steady_seconds());
    }
    return console.exit_status();
}

int run(int count, const char* const* arguments) {
    Program program("dh-server", "Hosts a world, and passes its players' avatars between them");
    Flags flags;
    program.command()
        .option("--bind", flags.bind, "The address to listen on; by default, all of them")
        .option("--port", flags.port, 0, 65535, "The UDP and TCP port; 0 picks a free one")
        .option("--set", flags.assignments, "Set a preference for this launch: KEY=VALUE")
        .option("--exec", flags.script, "Console lines to run, separated by ;");
    if (const auto status = program.parse(count, arguments)) return *status;
    const Result<int> status = serve(program, flags);
    return status ? *status : exit_status(std::unexpected(status.error()));
}

}  // namespace
}  // namespace dh::apps

int main(int count, char** arguments) {
    return dh::apps::run(count, arguments);
}
