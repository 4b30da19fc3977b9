#include "compiler/export/redistribution.h"

#include <algorithm>

#include "asset/schemas.h"
#include "base/json_reader.h"

namespace dh::compiler {
namespace {

using pallet::Barcode;

bool is_received(const pallet::Workspace& workspace, const pallet::Pallet* pallet) {
    return pallet != nullptr && pallet->file() != nullptr && is_inside(pallet->file()->path(), workspace.received());
}

Diagnostic refusal(const Barcode& definition) {
    return error("notRedistributable", "{} came from another player, and its license does not allow passing it on",
                 definition.text())
        .with_remedy("ask its author for a copy");
}

/// Fails at the first definition that forbids redistribution and that `applies`.
Result<> check_definitions(const pallet::Pallet& pallet, const std::function<bool(const Json&)>& applies) {
    for (const pallet::Entry& entry : pallet.header().entries) {
        if (!asset::is_loadable(entry.path)) continue;
        // One this large never loads, so nothing was ever worn under it.
        if (entry.size > asset::max_definition_size) continue;
        const Bytes bytes = DH_TRY(pallet.read(entry));
        const Barcode barcode{pallet.id(), entry.path};
        const Json definition = DH_TRY(asset::anchor_definition(DH_TRY(parse_json(text_of(bytes))), barcode));
        if (asset::forbids_redistribution(definition) && applies(definition)) return refusal(barcode);
    }
    return {};
}

}  // namespace

Result<> check_redistribution(const pallet::Workspace& workspace, const pallet::Pallet& pallet) {
    if (!is_received(workspace, &pallet)) return {};
    return check_definitions(pallet, [](const Json&) { return true; });
}

Result<> check_redistribution(const pallet::Workspace& workspace, const asset::Content& content,
                              const asset::Object& object) {
    for (const Barcode& definition : object.license.withheld_by) {
        if (is_received(workspace, content.closure().find(definition.pallet))) return refusal(definition);
    }
    // Naming the model rather than its avatar must not be a way around the avatar's license.
    const auto owns_a_model = [&](const Json& definition) {
        const Result<Barcode> model = Barcode::parse(definition["model"].text(definition["geometry"].text()));
        return model && std::ranges::count(object.model_files, *model) > 0;
    };
    for (const pallet::PalletPtr& member : content.closure().members()) {
        const bool used = std::ranges::count(object.model_files, member->id(), &Barcode::pallet) > 0;
        if (used && is_received(workspace, member.get())) DH_TRY(check_definitions(*member, owns_a_model));
    }
    return {};
}

}  // namespace dh::compiler
