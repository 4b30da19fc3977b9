#include "support/places.h"

#include <cstdlib>
#include <random>

#include "base/system.h"

namespace dh::test {

TempFolder::TempFolder() : folder_(must(ScratchFolder::create())) {}

void put_file(const fs::path& path, std::string_view text) {
    put_file(path, bytes_of(text));
}

void put_file(const fs::path& path, ByteView bytes) {
    must(write_file(path, bytes, {.durable = false}));
}

std::string file_text(const fs::path& path) {
    return std::string(text_of(must(read_file(path))));
}

fs::path source_root() {
    return DH_SOURCE_DIR;
}

std::string program(std::string_view name) {
    return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "bin" / name;
}

std::optional<fs::path> corpus() {
    const fs::path folder = environment("DH_CORPUS").value_or(source_root() / "../shared/corpus");
    if (!path_exists(folder)) return std::nullopt;
    return fs::canonical(folder);
}

Bytes noise(std::size_t size, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    Bytes bytes(size + 8);
    for (std::size_t at = 0; at < size; at += 8) {
        const std::uint64_t word = random();
        std::memcpy(bytes.data() + at, &word, 8);
    }
    bytes.resize(size);
    return bytes;
}

}  // namespace dh::test
