#include <gtest/gtest.h>

#include "pallet/validator.h"
#include "pallet/workspace.h"
#include "pallet/writer.h"
#include "support/places.h"

namespace dh::pallet {
namespace {

using namespace test;

Bytes repetitive(std::size_t size) {
    Bytes bytes = noise(size, 3);
    for (std::byte& each : bytes) each &= std::byte{3};
    return bytes;
}

class Container : public testing::Test {
protected:
    Result<PalletPtr> pack(const std::vector<NewEntry>& entries, const Manifest& manifest = {"a.b", "", "1.0.0"},
                           std::uint32_t epoch = companion_epoch) {
        const fs::path path = folder / fmt::format("Pallets/{}.pallet", count++);
        must(make_folder(path.parent_path()));
        return write_pallet(must(File::open_writable(path)), manifest, entries, {}, epoch);
    }

    Bytes small_pallet() {
        return must(read_file(
            must(pack({{"a.dh-mat", repetitive(300)}, {"b.png", noise(60, 1)}, {"empty", Bytes()}}))->file()->path()));
    }

    static Result<> check(ByteView bytes) { return validate(*DH_TRY(Pallet::open_memory(bytes))); }

    /// A pallet whose hashes are all right, whatever its one entry says.
    static Bytes forged(Entry entry, ByteView stored) {
        entry.stored_size = stored.size();
        entry.hash = sha256(stored);
        Bytes bytes = write_header({.manifest = {"a.b", "", "1.0.0"}, .entries = {entry}});
        bytes.append(stored);
        return bytes;
    }

    TempFolder folder;
    int count = 0;
};

TEST_F(Container, EntriesOfEverySizeComeBackByBothWaysOfReading) {
    std::vector<NewEntry> entries;
    for (const std::size_t size : {std::size_t{0}, std::size_t{1}, 256 * kib, mib, mib + 1, 3 * mib}) {
        entries.push_back({fmt::format("noise/{}", size), noise(size, size)});
        entries.push_back({fmt::format("text/{}", size), repetitive(size)});
    }
    const PalletPtr pallet = must(pack(entries));
    for (const NewEntry& given : entries) {
        const Entry& entry = *pallet->header().find(given.path);
        Bytes streamed;
        must(pallet->stream(entry, [&](ByteView piece) { return streamed.append(piece), Result<>(); }));
        EXPECT_TRUE(streamed == std::get<Bytes>(given.content) && must(pallet->read(entry)) == streamed) << given.path;
        EXPECT_EQ(entry.codec == Codec::zstd, given.path.starts_with("text") && entry.size > 1) << given.path;
    }
}

TEST_F(Container, EntriesLieByKindWithNoGaps) {
    const std::vector<std::string> order{"z.dh-avatar",   "m.glb.dh-proxy", "z.dh-avatar.dh-mapthumb",
                                         "m.glb.dh-mesh", "a.png",          "m.glb"};
    std::vector<NewEntry> entries;
    for (const std::string& path : order) entries.insert(entries.begin(), {path, noise(10, 1)});
    const Header header = must(pack(entries))->header();
    for (std::size_t i = 0; i < order.size(); ++i) {
        EXPECT_EQ(header.entries[i].path, order[i]);
        EXPECT_EQ(header.entries[i].offset, header.data_offset + 10 * i);
    }
}

TEST_F(Container, TheSameContentGivesTheSameFingerprintFromMemoryFileOrAnotherPallet) {
    const Bytes content = repetitive(2 * mib + 5);
    put_file(folder / "file", content);
    const PalletPtr first = must(pack({{"x", content}}));
    EXPECT_EQ(must(pack({{"x", FileContent{folder / "file", content.size()}}}))->fingerprint(), first->fingerprint());
    EXPECT_EQ(must(pack({{"x", StoredContent{first->file()->path(), first->header().entries[0]}}}))->fingerprint(),
              first->fingerprint());
    EXPECT_EQ(code_of(pack({{"x", FileContent{folder / "file", 5}}})), "fileChanged");
}

TEST_F(Container, TheEpochIsInTheFingerprintAndAnotherEpochStillValidates) {
    const PalletPtr other = must(pack({}, {"a.b", "", "1.0.0"}, companion_epoch + 1));
    EXPECT_NE(other->fingerprint(), must(pack({}))->fingerprint());
    EXPECT_TRUE(validate(*other));
}

TEST_F(Container, AnyFlippedByteCutOrExtraByteIsRefused) {
    Bytes bytes = small_pallet();
    ASSERT_TRUE(check(bytes));
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        bytes[at] ^= std::byte{0x10};
        EXPECT_FALSE(check(bytes)) << at;
        bytes[at] ^= std::byte{0x10};
        EXPECT_FALSE(check(ByteView(bytes).first(at))) << at;
    }
    bytes.append(bytes_of("x"));
    EXPECT_FALSE(check(bytes));
}

TEST_F(Container, AnotherVersionIsNamedAndAHugeHeaderIsNotRead) {
    Bytes bytes = small_pallet();
    bytes[16] = std::byte{1};
    EXPECT_EQ(code_of(check(bytes)), "tooLarge");
    bytes[8] = std::byte{7};
    EXPECT_TRUE(check(bytes).error().message.contains("version 7"));
}

TEST_F(Container, RightHashesDoNotExcuseAWrongSizeOrPath) {
    const PalletPtr honest = must(pack({{"x", repetitive(5000)}}));
    Entry entry = honest->header().entries[0];
    Bytes stored(entry.stored_size);
    must(honest->read_raw(entry.offset, stored));
    ASSERT_TRUE(check(forged(entry, stored)));
    EXPECT_EQ(code_of(check(forged(entry, ByteView(stored).first(stored.size() - 1)))), "damagedPallet");
    for (const std::uint64_t size : {std::uint64_t{4999}, std::uint64_t{5001}, 3 * gib}) {
        EXPECT_EQ(code_of(check(forged({"x", size, 0, 0, Codec::zstd}, stored))), "damagedPallet") << size;
    }
    entry.path = "../x";
    EXPECT_EQ(code_of(check(forged(entry, stored))), "badPath");
}

TEST_F(Container, PathsThatSomeSystemCannotTellApartAreRefused) {
    for (const char* other : {"é.png", "É.PNG", "e\xCC\x81.png", "é.png/x"}) {
        EXPECT_EQ(code_of(pack({{"é.png", Bytes()}, {other, Bytes()}})), "pathClash") << other;
    }
    EXPECT_EQ(code_of(validate(*must(pack({}, {"core", "", "1.0.0"})))), "reservedId");
}

TEST_F(Container, SizesAndOffsetsPassFourGibibytes) {
    Header header{.manifest = {"a.b", "", "1.0.0"}};
    for (const char* path : {"a", "b", "c"}) header.entries.push_back({path, max_entry_size, max_entry_size});
    header.entries.push_back({"d", 3, 3, 0, Codec::none, sha256(bytes_of("end"))});
    const Bytes front = write_header(header);
    const File file = must(File::open_writable(folder / "big"));
    must(file.write_at(0, front));
    must(file.write_at(front.size() + 3 * max_entry_size, bytes_of("end")));
    const PalletPtr pallet = must(Pallet::open(folder / "big"));
    EXPECT_EQ(text_of(must(pallet->read(pallet->header().entries[3]))), "end");
}

TEST_F(Container, ASparsePalletAnswersNotHereYet) {
    const PalletPtr pallet = must(pack({{"a", noise(5, 1)}, {"b", noise(5, 2)}}))->sparse({true, false});
    EXPECT_TRUE(pallet->read(pallet->header().entries[0]));
    EXPECT_EQ(code_of(pallet->read(pallet->header().entries[1])), "notHereYet");
    EXPECT_FALSE(pallet->whole());
}

TEST_F(Container, AClosureOpensTransitivelyAndNamesWhoDeclaredWhatIsWrong) {
    must(pack({}, {.id = "a.top", .version = "1.0.0", .dependencies = {{"a.middle", "^1.0.0"}}}));
    must(pack({}, {.id = "a.middle",
                   .version = "1.0.0",
                   .dependencies = {{"a.gone", "*"}, {"a.base", "^2.0.0"}, {"a.top", "*"}}}));
    must(pack({}, {.id = "a.base", .version = "1.0.0"}));
    Diagnostics warnings;
    const Closure closure = must(Workspace{folder.path()}.open_closure("a.top", nullptr, warnings));
    ASSERT_EQ(closure.members().size(), 3);
    EXPECT_EQ(closure.members()[0]->id(), "a.base");
    ASSERT_EQ(warnings.size(), 2);
    EXPECT_EQ(warnings[0].message, "a.middle depends on a.gone, which is not installed");
    EXPECT_EQ(warnings[1].code, "versionMismatch");
    EXPECT_TRUE(closure.read({"a.gone", "x"}).error().message.contains("a.gone"));
}

}  // namespace
}  // namespace dh::pallet
