#include "net/host.h"

#include <gmock/gmock.h>

#include "base/clock.h"
#include "support/places.h"

namespace dh::net {
namespace {

using test::must;
using testing::ElementsAre;

struct End final : HostEvents {
    explicit End(Result<std::unique_ptr<Host>> opened) : host(must(std::move(opened))) {}

    Result<> connected(PeerId peer, const Address&, const Credentials&) override {
        newest = peer;
        return {};
    }
    Result<> received(PeerId, Channel, ByteView message) override {
        if (text_of(message) == "throw") throw std::runtime_error("a handler's fault");
        heard.emplace_back(text_of(message));
        return {};
    }
    void closed(PeerId, const Address&, const Diagnostic& why) override { heard.push_back(why.code); }
    void say(std::string_view text) const { host->send(newest, Channel::control, bytes_of(text)); }

    std::unique_ptr<Host> host;
    PeerId newest = 0;
    std::vector<std::string> heard;
};

TEST(Host, AFaultWhileHandlingOnePeerDropsThatPeerAlone) {
    const TlsContext tls(Identity::generate());
    End server(Host::listen(must(Address::resolve("127.0.0.1", 0)), 4, tls));
    End faulty(Host::connect(server.host->address(), tls));
    End bystander(Host::connect(server.host->address(), tls));
    const auto run_until = [&](const std::function<bool()>& done) {
        for (int step = 0; step < 10'000 && !done(); ++step) {
            for (End* end : {&server, &faulty, &bystander}) end->host->service(0, *end);
            sleep_seconds(0.001);
        }
    };
    run_until([&] { return faulty.newest != 0 && bystander.newest != 0; });
    faulty.say("throw");
    faulty.say("never handled");
    run_until([&] { return !faulty.heard.empty(); });
    bystander.say("still here");
    run_until([&] { return server.heard.size() > 1; });

    EXPECT_THAT(server.heard, ElementsAre("internalFault", "still here"));
    EXPECT_THAT(faulty.heard, ElementsAre("left"));
    EXPECT_THAT(bystander.heard, ElementsAre());
}

}  // namespace
}  // namespace dh::net
