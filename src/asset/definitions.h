#pragma once

#include <optional>

#include "base/json.h"
#include "pallet/closure.h"

namespace dh::asset {

inline constexpr std::uint64_t max_definition_size = 4 * mib;
inline constexpr std::size_t max_definition_values = 400'000;
inline constexpr std::size_t max_inheritance_depth = 32;

/// What loading reads from: a closure, or a build in progress. Safe to share between threads.
class Content {
public:
    explicit Content(pallet::Closure closure) : closure_(std::move(closure)) {}
    virtual ~Content() = default;

    /// One level of a definition, checked against its schema, in canonical form, every reference a full barcode.
    [[nodiscard]] virtual Result<Json> definition(const pallet::Barcode& barcode) const;
    /// An entry's decoded size, whether or not its bytes are here yet; nothing if there is no such entry.
    [[nodiscard]] virtual std::optional<std::uint64_t> size_of(const pallet::Barcode& entry) const;
    [[nodiscard]] virtual Result<Bytes> read(const pallet::Barcode& entry) const;
    /// The entry that holds a companion: its own, or a copy that a dependent pallet made. Its own if there is neither.
    [[nodiscard]] virtual pallet::Barcode locate(const pallet::Barcode& companion) const;

    [[nodiscard]] const pallet::Closure& closure() const { return closure_; }

private:
    pallet::Closure closure_;
};

/// Lays `over` on `base`: objects merge by key, `children` by `path`, `components` by `$type` and `id`, and other
/// values replace. A null stays as a mark, so that it still removes if the result is laid on something else.
[[nodiscard]] Json fold(Json base, const Json& over);
[[nodiscard]] Json without_nulls(Json value);

/// The definition with its whole `inherits` chain folded in. Nulls are still there, and read as absent.
[[nodiscard]] Result<Json> load_definition(const Content& content, const pallet::Barcode& barcode);

/// Checks a packed definition of the pallet `owner.pallet`, and makes its references full barcodes.
[[nodiscard]] Result<Json> anchor_definition(Json definition, const pallet::Barcode& owner);

/// Checks a model slot's material as `Content::definition` checks a `.dh-mat`. Its "#N" textures stay as they are.
[[nodiscard]] Result<Json> check_slot_material(Json material);

}  // namespace dh::asset
