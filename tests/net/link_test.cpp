#include "net/link.h"

#include <gmock/gmock.h>

#include "net/known_servers.h"
#include "support/places.h"

namespace dh::net {
namespace {

using test::code_of;
using test::must;
using testing::HasSubstr;

Result<> deliver_handshake(Link& from, Link& to) {
    for (const Bytes& packet : from.take_handshake()) DH_TRY(to.receive(Channel::control, packet));
    return {};
}

struct Pair {
    Pair() {
        for (int flight = 0; flight < 2; ++flight) {
            must(deliver_handshake(client, server));
            must(deliver_handshake(server, client));
        }
    }
    Bytes seal(Channel channel) { return client.seal(channel, bytes_of("a secret")); }
    bool opens(Channel channel, ByteView packet) {
        const auto message = server.receive(channel, packet);
        return message && *message && text_of(**message) == "a secret";
    }

    Identity player = Identity::generate();
    Identity host = Identity::generate();
    Link client{TlsContext(player), Role::client};
    Link server{TlsContext(host), Role::server};
};

TEST(Link, EachEndLearnsTheOthersKeyAndATicketOfThisLinkAlone) {
    const Pair pair;
    ASSERT_TRUE(pair.client.established() && pair.server.established());
    EXPECT_EQ(pair.client.credentials().key, pair.host.fingerprint());
    EXPECT_EQ(pair.server.credentials().key, pair.player.fingerprint());
    EXPECT_EQ(pair.client.credentials().ticket, pair.server.credentials().ticket);
    EXPECT_NE(pair.client.credentials().ticket, Pair().client.credentials().ticket);
}

TEST(Link, AnotherProtocolIsRefusedByName) {
    const TlsContext tls(Identity::generate());
    Link client(tls, Role::client);
    Link server(tls, Role::server, "DigitalHeaven/99");
    const Result<> refused = deliver_handshake(server, client);
    ASSERT_EQ(code_of(refused), "otherProtocol");
    EXPECT_THAT(refused.error().message, AllOf(HasSubstr("DigitalHeaven/99"), HasSubstr(protocol_name)));
    EXPECT_EQ(code_of(deliver_handshake(client, server)), "otherProtocol");
}

TEST(Link, NoiseInPlaceOfAHandshakeEndsIt) {
    Link server(TlsContext(Identity::generate()), Role::server);
    EXPECT_FALSE(must(server.receive(Channel::state, test::noise(50, 1))));
    must(server.receive(Channel::control, bytes_of(protocol_name)));
    EXPECT_EQ(code_of(server.receive(Channel::control, test::noise(500, 1))), "tlsFailed");
}

TEST(Link, AnyChangedBitOrTruncationFailsToOpenAndSpoilsNothing) {
    Pair pair;
    for (const Channel channel : {Channel::control, Channel::content, Channel::state}) {
        const Bytes packet = pair.seal(channel);
        EXPECT_FALSE(text_of(packet).contains("secret"));
        for (std::size_t bit = 0; bit < packet.size() * 8; ++bit) {
            Bytes changed = packet;
            changed[bit / 8] ^= std::byte{1} << bit % 8;
            EXPECT_FALSE(pair.opens(channel, changed));
            EXPECT_FALSE(pair.opens(channel, ByteView(packet).first(bit / 8)));
        }
        EXPECT_TRUE(pair.opens(channel, packet));
    }
}

TEST(Link, AReliableChannelDemandsTheNextMessage) {
    Pair pair;
    const Bytes first = pair.seal(Channel::control);
    EXPECT_EQ(code_of(pair.server.receive(Channel::control, pair.seal(Channel::control))), "forgedMessage");
    EXPECT_TRUE(pair.opens(Channel::control, first));
    EXPECT_EQ(code_of(pair.server.receive(Channel::control, first)), "forgedMessage");
}

TEST(Link, AnUnreliableMessageOpensOnceInAnyOrderWithinTheWindow) {
    Pair pair;
    std::vector<Bytes> packets(200);
    for (Bytes& packet : packets) packet = pair.seal(Channel::state);
    for (const std::size_t fresh : {5, 0, 6, 100, 37, 99}) {
        EXPECT_TRUE(pair.opens(Channel::state, packets[fresh])) << fresh;
        EXPECT_FALSE(must(pair.server.receive(Channel::state, packets[fresh]))) << fresh;
    }
    EXPECT_FALSE(pair.opens(Channel::state, packets[100 - Seal::replay_window]));
}

TEST(Link, AMessageOpensOnlyInItsOwnDirectionChannelAndLink) {
    Pair pair;
    const Bytes packet = pair.seal(Channel::control);
    EXPECT_FALSE(pair.client.receive(Channel::control, packet));
    EXPECT_FALSE(pair.opens(Channel::content, packet));
    EXPECT_FALSE(Pair().opens(Channel::control, packet));
}

TEST(Identity, IsMadeOnceAndReadableByItsOwnerAlone) {
    const test::TempFolder home;
    EXPECT_EQ(must(Identity::load(home.path())).fingerprint(), must(Identity::load(home.path())).fingerprint());
    EXPECT_EQ(fs::status(home / "identity.key").permissions(), fs::perms::owner_read | fs::perms::owner_write);
    for (const char* damage : {"not a key", ""}) {
        test::put_file(home / "identity.key", damage);
        EXPECT_EQ(code_of(Identity::load(home.path())), "damagedIdentity");
    }
}

TEST(KnownServers, AChangedKeyIsRefusedUntilAnInviteNamesIt) {
    const test::TempFolder home;
    const KnownServers known(home.path());
    Diagnostics warnings;
    const Hash first = sha256(bytes_of("first"));
    const Hash second = sha256(bytes_of("second"));
    const Invite plain = must(Invite::parse("localhost:5"));
    EXPECT_EQ(code_of(known.check(plain, first, warnings)), "");
    EXPECT_EQ(code_of(known.check(plain, second, warnings)), "changedKey");
    EXPECT_EQ(code_of(known.check(must(Invite::parse("localhost:6")), second, warnings)), "");

    const Invite named = must(Invite::parse("localhost:5#" + second.hex()));
    EXPECT_EQ(code_of(known.check(named, first, warnings)), "wrongKey");
    EXPECT_EQ(code_of(known.check(named, second, warnings)), "");
    EXPECT_EQ(code_of(known.check(plain, second, warnings)), "");
}

TEST(Invite, NeedsAHostAndRefusesABadPortOrKey) {
    EXPECT_EQ(must(Invite::parse("localhost")).place(), "localhost:27967");
    for (const char* bad : {"", ":5", "a:", "a:0", "a:65536", "a:5x", "a:5#12", "::1"}) {
        EXPECT_EQ(code_of(Invite::parse(bad)), "badAddress") << bad;
    }
}

}  // namespace
}  // namespace dh::net
