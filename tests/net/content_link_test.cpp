#include <gtest/gtest.h>

#include "base/clock.h"
#include "net/bulk_listener.h"
#include "net/host.h"
#include "support/noise_pallet.h"
#include "support/places.h"

namespace dh::net {
namespace {

using test::code_of;
using test::must;
using transfer::Range;

/// The two ends of a link. Its content channel is carried in memory, and its bulk channel over loopback.
struct Content : testing::Test {
    void open_bulk() {
        const auto udp = must(Host::listen(must(Address::resolve("127.0.0.1", 0)), 1, server_tls));
        Result<TcpSocket> socket = TcpSocket::listen(udp->address());
        if (code_of(socket) == "portInUse") return open_bulk();
        address = udp->address();
        listener.emplace(must(std::move(socket)), server_tls);
        listener->enroll(server);
        client->dial_bulk_at(address, client_tls);
    }

    Result<Bytes> read(ContentLink& reader, std::vector<Range> ranges, double patience = 20) {
        Bytes bytes;
        Result<> outcome;
        std::atomic<bool> done = false;
        workers.submit([&] {
            outcome =
                reader.open_pipe({patience})->read(pallet->fingerprint(), ranges, [&](ByteView piece) -> Result<> {
                    bytes.append(piece);
                    return {};
                });
            done = true;
        });
        for (; !done; sleep_seconds(0.001)) {
            carry(*client, *server);
            carry(*server, *client);
        }
        DH_TRY(outcome);
        return bytes;
    }

    void carry(ContentLink& from, ContentLink& to) {
        for (const Bytes& message : from.take_outgoing()) {
            carried += message.size();
            if (!silent) must(to.receive(message, workers));
        }
    }

    void expect_both_ways() {
        const Bytes file = must(read_file(pallet->file()->path()));
        for (const auto& [reader, desk] : {std::pair(client, server_desk), std::pair(server, client_desk)}) {
            EXPECT_EQ(code_of(read(*reader, {{0, 10}})), "notOffered");
            const transfer::Offer::Lease lease = desk->offer.add({{pallet}, nullptr});
            EXPECT_TRUE(must(read(*reader, {{0, 100}, {100, file.size() - 100}})) == file);
            EXPECT_EQ(desk->bytes_out, file.size());
            EXPECT_EQ(code_of(read(*reader, {{file.size() - 1, 2}})), "notOffered");
        }
    }

    void TearDown() override { client->close(); }

    test::TempFolder folder;
    pallet::PalletPtr pallet = test::noise_pallet(folder.path(), "dev.example.one");
    Identity player = Identity::generate();
    Identity host = Identity::generate();
    TlsContext client_tls{player};
    TlsContext server_tls{host};
    Hash ticket = sha256(bytes_of("ticket"));
    std::shared_ptr<ContentDesk> client_desk = std::make_shared<ContentDesk>(transfer::Reach::whole);
    std::shared_ptr<ContentDesk> server_desk = std::make_shared<ContentDesk>(transfer::Reach::whole);
    std::shared_ptr<ContentLink> client =
        std::make_shared<ContentLink>(client_desk, Credentials{host.fingerprint(), ticket});
    std::shared_ptr<ContentLink> server =
        std::make_shared<ContentLink>(server_desk, Credentials{player.fingerprint(), ticket});
    Address address;
    std::optional<BulkListener> listener;
    std::size_t carried = 0;
    bool silent = false;
    WorkerPool workers{8};
};

TEST_F(Content, ChunksCarryWhatIsOfferedAndNothingElse) {
    expect_both_ways();
    EXPECT_GT(carried, 2 * pallet->header().file_size);
}

TEST_F(Content, TheBulkChannelCarriesWhatIsOfferedAndNothingElse) {
    open_bulk();
    expect_both_ways();
    EXPECT_LT(carried, 100);
}

TEST_F(Content, ChunksTakeOverWhereTcpIsBlocked) {
    open_bulk();
    listener.reset();
    expect_both_ways();
}

TEST_F(Content, ACancelledPipeLeavesTheConnectionToItsSuccessor) {
    open_bulk();
    const transfer::Offer::Lease lease = client_desk->offer.add({{pallet}, nullptr});
    std::atomic<bool> swapped = false;
    const std::jthread replaced([&] {
        const Range range{0, 10};
        const auto pipe = server->open_pipe({20, [&] { return swapped.load(); }});
        EXPECT_EQ(code_of(pipe->read(pallet->fingerprint(), {&range, 1}, {})), "cancelled");
    });
    while (server->take_outgoing().empty()) sleep_seconds(0.001);
    swapped = true;
    EXPECT_EQ(must(read(*server, {{0, 1000}})).size(), 1000);
    EXPECT_LT(carried, 100);
}

TEST_F(Content, ABulkConnectionNeedsTheLinksTicketAndBothItsKeys) {
    open_bulk();
    const auto dials = [&](const TlsContext& tls, const Credentials& link) {
        return BulkConnection::dial(address, tls, link, Role::client, {20, [] { return false; }}).has_value();
    };
    EXPECT_FALSE(dials(client_tls, {host.fingerprint(), Hash()}));
    EXPECT_FALSE(dials(TlsContext(Identity::generate()), {host.fingerprint(), ticket}));
    EXPECT_FALSE(dials(client_tls, {player.fingerprint(), ticket}));
    EXPECT_TRUE(dials(client_tls, {host.fingerprint(), ticket}));
}

TEST_F(Content, ASilentSenderStallsAndAClosedLinkCancels) {
    silent = true;
    EXPECT_EQ(code_of(read(*server, {{0, 10}}, 0.05)), "transferStalled");
    server->close();
    EXPECT_EQ(code_of(read(*server, {{0, 10}})), "cancelled");
}

TEST_F(Content, AnUnaskedChunkIsIgnoredAndAnOversizedRequestIsAnError) {
    EXPECT_EQ(code_of(server->receive(encode(BlobChunk{0, test::noise(10, 1)}), workers)), "");
    EXPECT_EQ(code_of(server->receive(encode(BlobRequest{.size = max_chunk_size + 1}), workers)), "badMessage");
    expect_both_ways();
}

}  // namespace
}  // namespace dh::net
