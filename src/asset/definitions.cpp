#include "asset/definitions.h"

#include <algorithm>

#include "asset/companions.h"
#include "asset/schemas.h"
#include "base/json_reader.h"
#include "base/text.h"

namespace dh::asset {
namespace {

using pallet::Barcode;

Result<Json> checked(Json value, DefinitionKind kind, const pallet::ReferenceResolver& resolve) {
    Diagnostics problems;
    check_value(value, definition_type(kind).type(), resolve, problems);
    for (Diagnostic& problem : problems) {
        if (problem.severity == Severity::error) return std::move(problem);
    }
    return value;
}

}  // namespace

Result<Json> anchor_definition(Json definition, const Barcode& owner) {
    const std::optional<DefinitionKind> kind = definition_kind(owner.path);
    if (!kind || !definition_type(*kind).packed())
        return error("wrongKind", "\"{}\" is not a definition", owner.text());
    const auto anchor = [&](std::string_view reference, pallet::Target target) -> Result<std::string> {
        std::string full = reference.starts_with('/') ? fmt::format("{}:{}", owner.pallet, reference.substr(1))
                                                      : std::string(reference);
        const Barcode barcode =
            DH_TRY(Barcode::parse(target == pallet::Target::texture ? split_channel(full).first : full));
        if (!fits_target(barcode.path, target))
            return error("wrongKind", "\"{}\" is the wrong kind of file here", full);
        return full;
    };
    return checked(std::move(definition), *kind, anchor);
}

Result<Json> check_slot_material(Json material) {
    if (material.is_null()) return Json::object();
    const auto own_image = [](std::string_view reference, pallet::Target target) -> Result<std::string> {
        const std::string_view name = split_channel(reference).first;
        if (target == pallet::Target::texture && name.size() >= 2 && name.size() <= 7 && name[0] == '#' &&
            name.find_first_not_of("0123456789", 1) == std::string_view::npos) {
            return std::string(reference);
        }
        return error("badReference", "a model's own material names \"{}\", which is not one of its images", reference);
    };
    return checked(std::move(material), DefinitionKind::material, own_image);
}

Result<Json> Content::definition(const Barcode& barcode) const {
    const Bytes bytes = DH_TRY(closure_.read(barcode, max_definition_size));
    Result<Json> json = parse_json(text_of(bytes), {.max_values = max_definition_values});
    if (json) json = anchor_definition(*std::move(json), barcode);
    if (!json) return std::move(json.error()).in_file(barcode.text());
    return json;
}

std::optional<std::uint64_t> Content::size_of(const Barcode& entry) const {
    const pallet::Entry* found = closure_.find_entry(entry);
    return found != nullptr ? std::optional(found->size) : std::nullopt;
}

Result<Bytes> Content::read(const Barcode& entry) const {
    return closure_.read(entry);
}

Barcode Content::locate(const Barcode& companion) const {
    // A copy is no substitute for an asset that is gone.
    if (size_of(companion) || closure_.find(companion.pallet) == nullptr) return companion;
    const std::string path = borrowed_path(companion);
    for (const pallet::PalletPtr& member : closure_.members()) {
        if (member->header().find(path) != nullptr) return {member->id(), path};
    }
    return companion;
}

Result<Json> load_definition(const Content& content, const Barcode& barcode) {
    std::vector<std::string> names{barcode.text()};
    std::vector<Json> levels;
    levels.push_back(DH_TRY(content.definition(barcode)));
    while (levels.back()["inherits"].is_string()) {
        const Json& parent = levels.back()["inherits"];
        const Origin origin = levels.front()["inherits"].origin;
        const bool repeats = std::ranges::find(names, parent.text()) != names.end();
        names.emplace_back(parent.text());
        if (repeats)
            return error("inheritanceCycle", "inheritance goes in a circle: {}", joined(names, " -> ")).at(origin);
        if (levels.size() > max_inheritance_depth) {
            return error("tooDeep", "\"{}\" inherits through more than {} levels", names.front(), max_inheritance_depth)
                .at(origin);
        }
        levels.push_back(DH_TRY(content.definition(DH_TRY(Barcode::parse(parent.text())))));
    }

    Json folded = std::move(levels.back());
    for (levels.pop_back(); !levels.empty(); levels.pop_back()) {
        // It was detected for the parent's model, which the child may have replaced.
        if (levels.back().find("detectedRig") != nullptr) folded.erase("detectedRig");
        folded = fold(std::move(folded), levels.back());
    }
    return folded;
}

}  // namespace dh::asset
