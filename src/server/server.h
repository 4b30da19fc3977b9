#pragma once

#include "base/identity.h"
#include "game/console.h"
#include "net/address.h"
#include "pallet/workspace.h"
#include "server/settings.h"

namespace dh::server {

struct Options {
    fs::path home;
    pallet::Workspace workspace;
    pallet::PalletPtr core;
    Identity identity;
    Settings settings;
    std::string bind = "0.0.0.0";
    /// 0 picks a free one.
    std::uint16_t port = net::default_port;
    /// A private world admits only its own identity, and logs no comings and goings.
    bool private_world = false;
};

/// One world and its players. One thread owns it.
class Server {
public:
    /// Listens, or says why it cannot.
    [[nodiscard]] static Result<std::unique_ptr<Server>> start(Options options);
    /// Says goodbye to the players, and stops what is under way.
    ~Server();

    [[nodiscard]] net::Address address() const;
    /// Adds `status` and `wait players`. The console must be run by the server's thread.
    void add_verbs(game::Console& console);
    /// Handles what has arrived and runs the ticks that are due. Then sleeps for what is left of a few milliseconds.
    void update_and_rest();

private:
    class State;
    explicit Server(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace dh::server
