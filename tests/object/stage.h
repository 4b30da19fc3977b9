#pragma once

#include <gmock/gmock.h>

#include <map>
#include <mutex>
#include <set>

#include "asset/load.h"
#include "object/figures.h"

namespace dh::test {

/// The pallet "t.t" in memory, with body.glb, coat.glb, hat.glb, body.dh-rig and body.dh-avatar. Definitions are taken
/// as they are given, so they must be canonical.
class Stage final : public asset::Content {
public:
    Stage();

    void define(const std::string& path, std::string_view text);
    void add_model(const std::string& path, const Figure& figure);
    /// A color texture.
    void add_texture(const std::string& path);

    /// Loads "t.t:`path`", leaving what it reports in `problems`.
    Result<asset::Object> load(const std::string& path, const asset::LoadOptions& options = {});
    /// Loads a child of body.dh-avatar that has these members; throws on failure.
    asset::Object dress(std::string_view members);
    [[nodiscard]] std::vector<std::string> codes() const;

    [[nodiscard]] Result<Json> definition(const pallet::Barcode& barcode) const override;
    [[nodiscard]] std::optional<std::uint64_t> size_of(const pallet::Barcode& entry) const override;
    [[nodiscard]] Result<Bytes> read(const pallet::Barcode& entry) const override;
    [[nodiscard]] pallet::Barcode locate(const pallet::Barcode& companion) const override { return companion; }

    std::map<std::string, Bytes> entries;
    /// Paths that answer `notHereYet`.
    std::set<std::string> absent;
    /// Every path read but definitions, once for each time.
    mutable std::vector<std::string> reads;
    Diagnostics problems;

private:
    [[nodiscard]] Result<Bytes> find(const pallet::Barcode& entry) const;

    mutable std::mutex reads_mutex_;
};

/// These throw if there is none.
[[nodiscard]] std::uint32_t node_named(const asset::Object& object, std::string_view name);
[[nodiscard]] const asset::Drawable& drawable_named(const asset::Object& object, std::string_view name);

[[nodiscard]] Vec3 position_of(const asset::Object& object, std::string_view node);
/// Around one drawable, in the stored pose.
[[nodiscard]] Bounds bounds_of(const asset::Object& object, std::string_view drawable);

/// Within a millimeter.
[[nodiscard]] testing::AssertionResult is_near(Vec3 actual, Vec3 expected);

}  // namespace dh::test
