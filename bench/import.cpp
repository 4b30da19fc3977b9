#include "bench.h"

namespace dh::bench {
namespace {

constexpr int runs = 3;

std::vector<fs::path> vrm_and_glb_avatars() {
    std::vector<fs::path> avatars;
    for (const fs::path& folder : list_folder(corpus() / "avatars")) {
        for (const fs::path& file : list_folder(folder)) {
            if (file.extension() == ".vrm" || file.extension() == ".glb") avatars.push_back(file);
        }
    }
    return avatars;
}

/// Ours is the whole process, from an empty workspace to a built pallet. The peer's leaves out Node's start.
void import_speed() {
    for (const fs::path& avatar : vrm_and_glb_avatars()) {
        const double theirs = median_of(runs, [&] {
            const test::TempFolder folder;
            return succeeded(run_peer("optimize.mjs", {avatar, folder / "optimized.glb"})).json()["seconds"].number();
        });
        const double ours = median_of(runs, [&] {
            const test::TempFolder folder;
            return succeeded(test::run_dh(folder.path(), {"import", avatar})).seconds;
        });
        expect_at_least(fmt::format("dh import {}, times faster than glTF-Transform", avatar.filename().string()),
                        fmt::format("{:.0f} ms against {:.0f} ms", 1000 * ours, 1000 * theirs), theirs / ours, 2);
    }
}

void download_size() {
    double sources = 0;
    double downloads = 0;
    for (const fs::path& avatar : vrm_and_glb_avatars()) {
        const test::TempFolder folder;
        const Json imported = succeeded(test::run_dh(folder.path(), {"import", avatar, "--json"})).json();
        const std::string barcode(imported["barcode"].text());
        const double download = succeeded(test::run_dh(folder.path(), {"inspect", barcode, "--json"}))
                                    .json()["cost"]["downloadBytes"]
                                    .number();
        const auto source = static_cast<double>(fs::file_size(avatar));
        report(fmt::format("download of {}", avatar.filename().string()),
               fmt::format("{:.0f} KiB of {:.0f} KiB", download / kib, source / kib));
        sources += source;
        downloads += download;
    }
    expect_at_most("what a viewer downloads, over the source files",
                   fmt::format("{:.0f} KiB of {:.0f} KiB", downloads / kib, sources / kib), downloads / sources, 0.5);
}

const Benchmark speed("import", import_speed);
const Benchmark size("import-size", download_size);

}  // namespace
}  // namespace dh::bench
