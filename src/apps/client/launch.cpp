#include "apps/client/launch.h"

#include "apps/common/core.h"
#include "apps/common/preferences.h"
#include "base/log.h"

namespace dh::apps {

void WorldFlags::declare(Command command) {
    command.option("--connect", connect, "Join the server at HOST[:PORT][#KEY]")
        .option("--password", password, "The server's password")
        .option("--name", name, "Your name, for this launch")
        .option("--avatar", avatar, "The barcode to wear for this launch, or none")
        .option("--set", assignments, "Set a preference for this launch: KEY=VALUE")
        .option("--exec", script, "Console lines to run once joined, separated by ;")
        .flag("--host", host, "Open your world to others")
        .option("--bind", bind, "With --host, the address to listen on")
        .option("--port", port, 0, 65535, "With --host, the port; 0 picks a free one");
}

Result<Launch> launch(const Program& program, const WorldFlags& flags, Preferences& preferences,
                      std::function<void(std::string_view)> output) {
    const fs::path home = DH_TRY(program.home());
    const pallet::Workspace workspace = DH_TRY(program.workspace());
    const Identity identity = DH_TRY(Identity::load(home));

    const client::Settings client_settings(preferences);
    const server::Settings server_settings(preferences);
    std::vector<std::string> assignments = flags.assignments;
    if (!flags.name.empty()) assignments.push_back("client.name=" + flags.name);
    if (!flags.avatar.empty()) assignments.push_back("client.avatar=" + (flags.avatar == "none" ? "" : flags.avatar));
    if (flags.host && !flags.password.empty()) assignments.push_back("server.password=" + flags.password);
    DH_TRY(load_preferences(preferences, home, assignments));

    Launch result;
    if (flags.connect.empty()) {
        result.world = DH_TRY(server::HostedWorld::start({
            .home = home,
            .workspace = workspace,
            .core = core_pallet(),
            .identity = identity,
            .settings = server_settings,
            .bind = flags.host ? flags.bind : "127.0.0.1",
            .port = static_cast<std::uint16_t>(flags.host ? flags.port : 0),
            .private_world = !flags.host,
        }));
        if (flags.host) {
            log("this server's key is {}", identity.fingerprint().hex());
            print_line("listening on " + result.world->address().text());
        }
    }

    result.client = std::make_unique<client::Client>(
        client::Options{home, workspace, core_pallet(), identity, client_settings, std::move(output)});
    result.client->console().submit_script(flags.script);
    DH_TRY(result.world ? result.client->connect(result.world->local_invite(), server_settings.password())
                        : result.client->connect(flags.connect, flags.password));
    return result;
}

}  // namespace dh::apps
