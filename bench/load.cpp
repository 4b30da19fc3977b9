// How soon a cooked avatar is ready for the GPU, beside a glTF loader on its source file.

#include "asset/load.h"

#include <algorithm>

#include "bench.h"
#include "pallet/workspace.h"

namespace dh::bench {
namespace {

constexpr int samples = 9;
/// As many as the peer takes.
constexpr int warm_up_runs = 5;

/// Opens the pallets afresh and checks each entry's hash, which is more than the peer does: its file is in memory.
void load_once(const fs::path& root, const pallet::Barcode& barcode) {
    Diagnostics problems;
    const pallet::Workspace workspace{root};
    const asset::Content content(test::must(workspace.open_closure(barcode.pallet, nullptr, problems)));
    const asset::Object object = test::must(asset::load_object(content, barcode, problems));
    if (object.drawables.empty() || std::ranges::count(object.textures, nullptr) > 0) {
        throw std::runtime_error(barcode.text() + " did not load whole");
    }
}

void run() {
    const test::TempFolder folder;
    double our_total = 0;
    double peer_total = 0;
    for (const char* file : {"vrm0-godette/Godette_vrm_v4.vrm", "vrm0-coolbanana/CoolBanana.vrm",
                             "glb-sintel/human-sintel.glb", "glb-valid/Black_F_1_Casual.glb"}) {
        const fs::path source = corpus() / "avatars" / file;
        const auto dh = [&](const char* verb, const std::string& subject) {
            return succeeded(test::run_dh(folder.path(), {verb, subject, "--json"})).json();
        };
        const std::string text(dh("import", source)["barcode"].text());
        const pallet::Barcode barcode = test::must(pallet::Barcode::parse(text));

        const double peer =
            median_of(samples, [&] { return succeeded(run_peer("load.mjs", {source})).json()["ms"].number(); });
        const auto load = [&] { load_once(folder / "workspace", barcode); };
        for (int run = 0; run < warm_up_runs; ++run) load();
        const double ours = 1000 * median_of(samples, [&] { return seconds_of(load); });
        const double cold = median_of(samples, [&] { return dh("inspect", text)["loadMs"].number(); });
        expect_at_least(source.stem().string(),
                        fmt::format("{:.2f} ms ({:.2f} in a new process), peer {:.1f} ms", ours, cold, peer),
                        peer / ours, 2);
        our_total += ours;
        peer_total += peer;
    }
    expect_at_least("all four", fmt::format("{:.2f} ms, peer {:.1f} ms", our_total, peer_total), peer_total / our_total,
                    5);
}

const Benchmark benchmark("load", run);

}  // namespace
}  // namespace dh::bench
