#pragma once

#include "apps/common/command_line.h"
#include "client/client.h"
#include "server/hosted_world.h"

namespace dh::apps {

/// The flags that say which world to be in, and as whom.
struct WorldFlags {
    std::string connect;
    std::string password;
    std::string name;
    std::string avatar;
    std::vector<std::string> assignments;
    std::string script;
    bool host = false;
    std::string bind = "0.0.0.0";
    int port = net::default_port;

    void declare(Command command);
};

/// A client that has started to join its world, and that world if it runs here.
struct Launch {
    std::unique_ptr<server::HostedWorld> world;
    std::unique_ptr<client::Client> client;
};

/// Declares the client's and the server's preferences beside those already in `preferences`, loads them, and applies
/// the flags. `output` is given the console's answers.
[[nodiscard]] Result<Launch> launch(const Program& program, const WorldFlags& flags, Preferences& preferences,
                                    std::function<void(std::string_view)> output);

}  // namespace dh::apps
