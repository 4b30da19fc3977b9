#include "avatar/loader.h"

#include <set>

namespace dh::avatar {
namespace {

bool is_outline(const pallet::Header&, const pallet::Entry& entry) {
    return pallet::entry_kind(entry.path) <= pallet::EntryKind::stand_in;
}

}  // namespace

Result<Figure> load_silhouette(const pallet::Barcode& barcode, const Fetch& fetch) {
    const asset::Content content(DH_TRY(fetch(is_outline)));
    Figure figure{.eye_height = asset::stated_eye_height(DH_TRY(asset::load_definition(content, barcode)))};
    // A stand-in is only a courtesy: whatever is wrong with it, the model may still load.
    Diagnostics ignored;
    Result<asset::StandIn> stand_in = asset::load_stand_in(content, barcode, ignored);
    if (stand_in && !stand_in->bounds.empty()) figure.stand_in = std::make_shared<asset::StandIn>(std::move(*stand_in));
    return figure;
}

Result<Figure> load_model(const pallet::Barcode& barcode, const Fetch& fetch, const asset::LoadLimits& limits,
                          Diagnostics& problems) {
    std::set<pallet::Barcode> needed;
    const auto is_needed = [&](const pallet::Header& header, const pallet::Entry& entry) {
        return is_outline(header, entry) || needed.contains({header.manifest.id, entry.path});
    };
    while (true) {
        const asset::Content content(DH_TRY(fetch(is_needed)));
        const std::size_t known = needed.size();
        const std::vector<pallet::Barcode> entries = DH_TRY(asset::entries_to_draw(content, barcode, limits));
        needed.insert(entries.begin(), entries.end());
        if (needed.size() > known) continue;

        auto model = std::make_shared<asset::Object>(DH_TRY(asset::load_object(content, barcode, problems, {limits})));
        return Figure{.model = model, .eye_height = model->eye_height};
    }
}

}  // namespace dh::avatar
