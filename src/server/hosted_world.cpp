#include "server/hosted_world.h"

namespace dh::server {

Result<std::unique_ptr<HostedWorld>> HostedWorld::start(Options options) {
    const Hash key = options.identity.fingerprint();
    return std::make_unique<HostedWorld>(DH_TRY(Server::start(std::move(options))), key);
}

HostedWorld::HostedWorld(std::unique_ptr<Server> server, const Hash& key)
    : address_(server->address()), key_(key), thread_([server = std::move(server)](const std::stop_token& stop) {
          while (!stop.stop_requested()) server->update_and_rest();
      }) {}

std::string HostedWorld::local_invite() const {
    const std::string place = address_.ip == 0 ? fmt::format("127.0.0.1:{}", address_.port) : address_.text();
    return place + '#' + key_.hex();
}

}  // namespace dh::server
