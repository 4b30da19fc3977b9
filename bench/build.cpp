#include <thread>

#include "base/text.h"
#include "bench.h"
#include "samples/samples.h"

namespace dh::bench {
namespace {

using test::put_file;
using test::TempFolder;

test::Outcome dh(const TempFolder& folder, std::vector<std::string> arguments) {
    return succeeded(test::run_dh(folder.path(), std::move(arguments)));
}

/// So that one run's writes are not billed to the next.
void drain_disk() {
    succeeded(test::run({"sync"}));
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

test::Outcome cold_build(const TempFolder& folder, const std::string& id) {
    dh(folder, {"clean"});
    fs::remove(folder / "workspace/Pallets" / (id + ".pallet"));
    drain_disk();
    return dh(folder, {"build", id});
}

void rebuild() {
    const TempFolder folder;
    put_file(folder / "heavy.vrm", samples::heavy_vrm());
    dh(folder, {"import", folder / "heavy.vrm", "--id", "bench.heavy"});
    const double cold = median_of(5, [&] { return cold_build(folder, "bench.heavy").seconds; });
    const double unchanged = median_of(9, [&] { return dh(folder, {"build"}).seconds; });
    expect_at_least("unchanged, heavy avatar", fmt::format("{:.1f} ms, cold {:.0f} ms", unchanged * 1e3, cold * 1e3),
                    cold / unchanged, 20);

    const fs::path material = list_folder(folder / "workspace/Source/bench.heavy/materials").front();
    const std::string text = test::file_text(material);
    int order = 0;
    const double edited = median_of(9, [&] {
        put_file(material,
                 std::string(text).insert(text.find('{') + 1, fmt::format("\n  \"renderOrder\": {},", ++order)));
        drain_disk();
        const test::Outcome outcome = dh(folder, {"build"});
        if (!outcome.out.starts_with("built")) throw std::runtime_error("the edit rebuilt nothing");
        return outcome.seconds;
    });
    expect_at_least("one-line material edit", fmt::format("{:.0f} ms, cold {:.0f} ms", edited * 1e3, cold * 1e3),
                    cold / edited, 5);
}

void crowded_workspace() {
    const std::array<TempFolder, 2> folders;
    for (const TempFolder& folder : folders) {
        put_file(folder / "small.vrm", samples::fixture_vrm());
        dh(folder, {"import", folder / "small.vrm", "--id", "bench.small"});
    }
    for (int i = 0; i < 200; ++i)
        dh(folders[1], {"import", folders[1] / "small.vrm", "--id", fmt::format("bench.others.p{}", i)});
    drain_disk();
    std::array<std::vector<double>, 2> times;
    for (int run = 0; run < 2 * 41; ++run)
        times[run % 2].push_back(dh(folders[run % 2], {"build", "bench.small", "--clean"}).seconds);
    const double alone = median(times[0]);
    const double crowded = median(times[1]);
    // A tenth is allowed for noise: two runs of the same build differ by about that.
    expect_at_most("one pallet among 200 others", fmt::format("{:.1f} ms, alone {:.1f} ms", crowded * 1e3, alone * 1e3),
                   crowded / alone, 1.1);
}

/// Bytes with `bits` of entropy each.
Bytes content(std::size_t size, std::uint64_t seed, unsigned bits) {
    Bytes bytes = test::noise(size, seed);
    for (std::byte& each : bytes) each &= static_cast<std::byte>((1U << bits) - 1);
    return bytes;
}

void pack_three_gibibytes(std::string_view what, unsigned bits_in_odd_files) {
    const TempFolder folder;
    dh(folder, {"new", "bench.big"});
    const fs::path sources = folder / "workspace/Source/bench.big";
    for (std::uint64_t i = 0; i < 48; ++i)
        put_file(sources / fmt::format("{}.bin", i), content(64 * mib, i, i % 2 == 0 ? 8 : bits_in_odd_files));
    std::vector<double> ours;
    std::vector<double> theirs;
    std::uint64_t memory = 0;
    for (int run = 0; run < 3; ++run) {
        const test::Outcome outcome = cold_build(folder, "bench.big");
        ours.push_back(outcome.seconds);
        memory = std::max(memory, outcome.peak_memory);
        fs::remove(folder / "out.zst");
        drain_disk();
        theirs.push_back(succeeded(test::run({"sh", "-c", R"(tar -C "$0" -c . | zstd -q -3 -T0 -o "$1" && sync "$1")",
                                              sources, folder / "out.zst"}))
                             .seconds);
    }
    expect_at_least(what, fmt::format("{:.2f} s, tar | zstd {:.2f} s", median(ours), median(theirs)),
                    median(theirs) / median(ours), 1);
    expect_at_most("  peak memory, MiB", size_text(memory), static_cast<double>(memory) / mib, 300);
}

void big_pallet() {
    pack_three_gibibytes("3 GiB, incompressible", 8);
    pack_three_gibibytes("3 GiB, half of it compressible", 4);
}

double pack_small_files(std::uint64_t count) {
    const TempFolder folder;
    dh(folder, {"new", "bench.many"});
    for (std::uint64_t i = 0; i < count; ++i) {
        put_file(folder / fmt::format("workspace/Source/bench.many/{}/{}.bin", i / 500, i),
                 content(500 + i % 1000, i, 5));
    }
    return median_of(7, [&] { return cold_build(folder, "bench.many").seconds; });
}

void many_files() {
    const double few = pack_small_files(5'000);
    const double many = pack_small_files(50'000);
    expect_at_most("50,000 small files", fmt::format("{:.0f} ms, 5,000 {:.0f} ms", many * 1e3, few * 1e3), many / few,
                   12);
}

const Benchmark rebuild_benchmark("rebuild", rebuild);
const Benchmark workspace_benchmark("workspace", crowded_workspace);
const Benchmark big_benchmark("big-pallet", big_pallet);
const Benchmark many_benchmark("many-files", many_files);

}  // namespace
}  // namespace dh::bench
