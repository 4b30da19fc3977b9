#include "compiler/stages/draft.h"

#include "asset/companions.h"
#include "compiler/stages/cache.h"

namespace dh::compiler {

using pallet::Barcode;

Result<Json> Draft::definition(const Barcode& barcode) const {
    if (barcode.pallet != id_) return Content::definition(barcode);
    const auto found = definitions.find(barcode.path);
    if (found == definitions.end() || found->second.is_null())
        return error("alreadyReported", "\"{}\" has errors", barcode.path);
    return asset::anchor_definition(found->second, barcode);
}

std::optional<std::uint64_t> Draft::size_of(const Barcode& entry) const {
    if (entry.pallet != id_) return Content::size_of(entry);
    if (definitions.contains(entry.path)) return 0;
    const auto found = entries.find(entry.path);
    return found != entries.end() ? std::optional(found->second.size()) : std::nullopt;
}

Result<Bytes> Draft::read(const Barcode& entry) const {
    if (entry.pallet != id_) return Content::read(entry);
    const auto found = entries.find(entry.path);
    if (found == entries.end()) return error("missingAsset", "this pallet has no \"{}\"", entry.path);
    return read_content(found->second);
}

Barcode Draft::locate(const Barcode& companion) const {
    const std::string path = path_for(companion);
    return entries.contains(path) ? Barcode{id_, path} : Content::locate(companion);
}

std::string Draft::path_for(const Barcode& companion) const {
    return companion.pallet == id_ ? companion.path : asset::borrowed_path(companion);
}

}  // namespace dh::compiler
