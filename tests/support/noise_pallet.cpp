#include "support/noise_pallet.h"

#include "pallet/writer.h"
#include "support/places.h"

namespace dh::test {

pallet::PalletPtr noise_pallet(const fs::path& folder, const std::string& id, std::uint64_t seed, std::size_t size,
                               std::uint32_t epoch) {
    const std::vector<pallet::NewEntry> entries = {{"a.dh-obj", noise(100, seed)},
                                                   {"m.glb.dh-mesh", noise(size, seed)},
                                                   {"t.png.color.dh-mips", noise(1000, seed)},
                                                   {"m.glb", noise(5000, seed)}};
    const File file = must(File::open_writable(folder / fmt::format("{}-{}.pallet", id, seed)));
    return must(pallet::write_pallet(file, {.id = id, .name = id, .version = "1.0.0"}, entries, {}, epoch));
}

}  // namespace dh::test
