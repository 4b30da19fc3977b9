#include <gtest/gtest.h>
#include <sys/resource.h>

#include <algorithm>

#include "support/places.h"

namespace dh {
namespace {

std::uint64_t peak_memory() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<std::uint64_t>(usage.ru_maxrss) * kib;
}

TEST(Bytes, GrowingKeepsTheContentAtEverySize) {
    const Bytes whole = test::noise(5 * mib, 1);
    Bytes grown;
    for (std::size_t step = 1; grown.size() < whole.size(); step *= 3) {
        grown.append(ByteView(whole).subspan(grown.size(), std::min(step, whole.size() - grown.size())));
        ASSERT_EQ(reinterpret_cast<std::uintptr_t>(grown.data()) % 16, 0);
    }
    EXPECT_TRUE(grown == whole);
}

TEST(Bytes, LargeBuffersAmongSmallOnesGiveTheirMemoryBack) {
    const std::uint64_t before = peak_memory();
    std::vector<Bytes> kept;
    for (std::size_t round = 0; round < 200; ++round) {
        Bytes large((1 + round % 5) * mib);
        std::ranges::fill(large, std::byte{1});
        kept.emplace_back(1000);
    }
    EXPECT_LT(peak_memory() - before, 32 * mib);
}

}  // namespace
}  // namespace dh
