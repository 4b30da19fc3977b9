#include "transfer/pull.h"

#include <gtest/gtest.h>

#include <random>

#include "pallet/validator.h"
#include "support/noise_pallet.h"
#include "support/places.h"
#include "transfer/offer.h"

namespace dh::transfer {
namespace {

using pallet::Advert;
using pallet::Holding;
using pallet::PalletPtr;
using test::code_of;
using test::must;

/// Sends one pallet whatever is asked for, in small pieces, and can break off or garble a byte.
struct FakePipe final : Pipe {
    explicit FakePipe(PalletPtr sends) : pallet(std::move(sends)) {}

    Result<> read(const Hash&, std::span<const Range> ranges, const Sink& sink) override {
        for (const Range& range : ranges) {
            for (std::uint64_t at = range.offset; at < range.offset + range.size;) {
                if (sent == breaks_after) return error("transferBroken", "broken");
                Bytes piece(std::min({range.offset + range.size - at, breaks_after - sent, std::uint64_t{7000}}));
                DH_TRY(pallet->read_raw(at, piece));
                if (garbles_at - at < piece.size()) piece[garbles_at - at] ^= std::byte{1};
                at += piece.size();
                sent += piece.size();
                DH_TRY(sink(piece));
            }
        }
        return {};
    }

    PalletPtr pallet;
    std::uint64_t sent = 0;
    std::uint64_t breaks_after = UINT64_MAX;
    std::uint64_t garbles_at = UINT64_MAX;
};

bool definitions(const pallet::Header&, const pallet::Entry& entry) {
    return pallet::entry_kind(entry.path) == pallet::EntryKind::definition;
}

struct Pull : testing::Test {
    Result<PalletPtr> pull(Pipe& pipe, const Wanted& wanted = everything) {
        const auto find = [this](std::string_view) { return installed; };
        return Puller{store, pipe, find, [this] { return on_wait(); }}.pull(advert, wanted);
    }

    test::TempFolder folder;
    pallet::ContentStore store{folder / "store"};
    PalletPtr source = test::noise_pallet(folder.path(), "dev.example.one");
    const pallet::Entry& mesh = *source->header().find("m.glb.dh-mesh");
    Advert advert = pallet::advert_of(*source);
    FakePipe honest{source};
    PalletPtr installed;
    std::function<Result<>()> on_wait = []() -> Result<> { return cancelled(); };
};

TEST_F(Pull, MovesEachByteOnceAndStoresTheSameFile) {
    EXPECT_TRUE(must(pull(honest))->whole());
    must(pull(honest));
    EXPECT_EQ(honest.sent, advert.size);
    EXPECT_EQ(store.holding(advert.fingerprint), Holding::whole);
    const std::vector<fs::path> files = list_folder(folder / "store");
    ASSERT_EQ(files.size(), 1);
    EXPECT_TRUE(must(read_file(files[0])) == must(read_file(source->file()->path())));
}

TEST_F(Pull, TakesOnlyTheWantedEntriesAndTheRestAreNotHereYet) {
    const PalletPtr sparse = must(pull(honest, definitions));
    EXPECT_EQ(honest.sent, source->header().data_offset + source->header().entries[0].stored_size);
    EXPECT_TRUE(must(sparse->read(*sparse->header().find("a.dh-obj"))) == test::noise(100, 1));
    EXPECT_EQ(code_of(sparse->read(*sparse->header().find("m.glb"))), "notHereYet");
    EXPECT_EQ(store.holding(advert.fingerprint), Holding::partial);

    must(pull(honest));
    EXPECT_EQ(honest.sent, advert.size);
}

TEST_F(Pull, ResumesMidEntryWhereverItBrokeOff) {
    std::mt19937 random(7);
    must(pull(honest, definitions));
    Result<PalletPtr> pulled;
    int tries = 0;
    do {
        honest.breaks_after = honest.sent + 1 + random() % 9000;
        pulled = pull(honest);
        ++tries;
    } while (code_of(pulled) == "transferBroken");
    EXPECT_GT(tries, 20);
    EXPECT_EQ(code_of(pallet::validate(*must(pulled))), "");
    EXPECT_EQ(honest.sent, advert.size);
}

TEST_F(Pull, AWrongByteAnywhereIsRefusedAndNeverResumedFrom) {
    for (const std::uint64_t at :
         {std::uint64_t{0}, std::uint64_t{60}, std::uint64_t{120}, mesh.offset, advert.size - 1}) {
        FakePipe liar(source);
        liar.garbles_at = at;
        EXPECT_FALSE(pull(liar)) << at;
        EXPECT_NE(store.holding(advert.fingerprint), Holding::whole);
        EXPECT_EQ(code_of(pallet::validate(*must(pull(honest)))), "");
        store.discard(advert.fingerprint);
    }
}

TEST_F(Pull, AnHonestSenderIsNotBlamedForWhatALiarLeftHalfDone) {
    FakePipe liar(source);
    liar.garbles_at = mesh.offset + 10;
    liar.breaks_after = mesh.offset + 1000;
    EXPECT_EQ(code_of(pull(liar)), "transferBroken");
    EXPECT_EQ(code_of(pallet::validate(*must(pull(honest)))), "");
}

TEST_F(Pull, AnotherPalletThanWasAdvertisedLeavesNothingBehind) {
    FakePipe other(test::noise_pallet(folder.path(), "dev.example.one", 2));
    EXPECT_EQ(code_of(pull(other)), "wrongBytes");
    advert.id = "dev.example.two";
    EXPECT_EQ(code_of(pull(honest)), "falseAdvert");
    advert = {source->id(), source->fingerprint(), source->header().file_size - 1};
    EXPECT_EQ(code_of(pull(honest)), "falseAdvert");
    EXPECT_TRUE(list_folder(folder / "store").empty());
}

TEST_F(Pull, AFalseAdvertIsRefusedEvenForAPalletThatIsHeld) {
    must(pull(honest));
    advert.id = "dev.example.two";
    EXPECT_EQ(code_of(pull(honest)), "falseAdvert");
}

TEST_F(Pull, AnotherEpochIsRefusedBeforeAnyEntryMoves) {
    FakePipe old(test::noise_pallet(folder.path(), "dev.example.old", 1, 1000, pallet::companion_epoch + 1));
    advert = pallet::advert_of(*old.pallet);
    EXPECT_EQ(code_of(pull(old)), "otherEpoch");
    EXPECT_EQ(old.sent, old.pallet->header().data_offset);
}

TEST_F(Pull, AnInstalledPalletCountsOnlyWithTheSameFingerprint) {
    installed = source;
    EXPECT_EQ(must(pull(honest)), source);
    EXPECT_EQ(honest.sent, 0);
    installed = test::noise_pallet(folder.path(), "dev.example.one", 2);
    EXPECT_EQ(must(pull(honest))->fingerprint(), advert.fingerprint);
}

TEST_F(Pull, WaitsForAnotherWriterAndTakesWhatItLanded) {
    std::optional<pallet::Intake> writer = must(store.try_begin(advert.fingerprint));
    ASSERT_TRUE(writer);
    EXPECT_EQ(code_of(pull(honest)), "cancelled");

    FakePipe first(source);
    on_wait = [&]() -> Result<> {
        writer.reset();
        must(pull(first));
        return {};
    };
    EXPECT_TRUE(must(pull(honest))->whole());
    EXPECT_EQ(honest.sent, 0);
}

TEST_F(Pull, ADamagedRecordOrPartialOnlyCostsTheDownload) {
    for (const char* extension : {".held", ".partial"}) {
        must(pull(honest, definitions));
        test::put_file(folder / "store" / (advert.fingerprint.hex() + extension), test::noise(64, 3));
        EXPECT_EQ(code_of(pallet::validate(*must(pull(honest)))), "");
        store.discard(advert.fingerprint);
    }
}

TEST_F(Pull, ASweepTakesAbandonedPartialsAndLeavesDrawableOnes) {
    must(pull(honest, definitions));
    store.sweep();
    EXPECT_EQ(store.holding(advert.fingerprint), Holding::partial);
    store.sweep(std::chrono::hours(0));
    EXPECT_TRUE(list_folder(folder / "store").empty());

    must(pull(honest, definitions));
    store.mark_drawable(advert.fingerprint);
    store.sweep(std::chrono::hours(0));
    EXPECT_EQ(store.holding(advert.fingerprint), Holding::drawable);
}

TEST_F(Pull, AdvertsAreJudgedBeforeAnythingMoves) {
    const auto judge = [](const std::vector<Advert>& adverts) { return code_of(check_adverts(adverts, 100)); };
    EXPECT_EQ(judge({{"a.b", {}, 60}, {"a.c", {}, 40}}), "");
    EXPECT_EQ(judge({{"a.b", {}, 60}, {"a.c", {}, 41}}), "tooLarge");
    EXPECT_EQ(judge({{"a.b", {}, 60}, {"a.c", {}, UINT64_MAX - 10}}), "tooLarge");
    EXPECT_EQ(judge({{"a.b"}, {"a.b"}}), "falseAdvert");
    EXPECT_EQ(judge({{"core"}}), "falseAdvert");
    EXPECT_NE(judge({{"../a.b"}}), "");
}

TEST_F(Pull, AnOfferServesTheNewestCopyOfAPallet) {
    Offer offer(Reach::whole);
    const Offer::Lease first = offer.add({{source}, nullptr});
    const PalletPtr rebuilt = must(pallet::Pallet::open(source->file()->path()));
    const Offer::Lease second = offer.add({{rebuilt}, nullptr});
    EXPECT_EQ(offer.find(advert.fingerprint, {}), rebuilt);
}

TEST_F(Pull, AnOfferEndsWithItsLeaseAndAtItsReach) {
    Offer offer(Reach::drawing);
    const auto offers = [&](Range range) { return offer.find(advert.fingerprint, {&range, 1}) != nullptr; };
    const std::uint64_t portable = source->header().find("m.glb")->offset;
    EXPECT_FALSE(offers({0, 1}));
    Offer::Lease first = offer.add({{source}, nullptr});
    Offer::Lease second = offer.add({{source}, nullptr});
    first.reset();
    EXPECT_TRUE(offers({0, portable}));
    EXPECT_FALSE(offers({portable, 1}));
    EXPECT_FALSE(offers({1, UINT64_MAX}));
    second.reset();
    EXPECT_FALSE(offers({0, 1}));
}

}  // namespace
}  // namespace dh::transfer
