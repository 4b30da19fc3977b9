#pragma once

#include <map>

#include "asset/definitions.h"
#include "pallet/writer.h"

namespace dh::compiler {

/// A pallet that is not packed yet, readable by the engine's loader. Its definitions still know their lines.
class Draft : public asset::Content {
public:
    Draft(std::string id, pallet::Closure dependencies) : Content(std::move(dependencies)), id_(std::move(id)) {}

    [[nodiscard]] Result<Json> definition(const pallet::Barcode& barcode) const override;
    [[nodiscard]] std::optional<std::uint64_t> size_of(const pallet::Barcode& entry) const override;
    [[nodiscard]] Result<Bytes> read(const pallet::Barcode& entry) const override;
    [[nodiscard]] pallet::Barcode locate(const pallet::Barcode& companion) const override;

    /// The path in this pallet for a companion: its own, or that of a copy if its asset is in another pallet.
    [[nodiscard]] std::string path_for(const pallet::Barcode& companion) const;

    /// In packed form, by path. Null for one too broken to load, which has been reported.
    std::map<std::string, Json> definitions;
    /// All but the definitions, by path.
    std::map<std::string, pallet::NewEntry> entries;

private:
    std::string id_;
};

}  // namespace dh::compiler
