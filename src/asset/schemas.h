#pragma once

// The description of every kind of source file, and of what may name what.

#include <optional>

#include "pallet/schema.h"

namespace dh::asset {

enum class DefinitionKind : std::uint8_t {
    object,
    avatar,
    material,
    rig,
    look,
    map,
    // The build consumes the rest; they are never packed.
    texture,
    texture_settings,
    model_settings,
    manifest,
};

struct DefinitionType {
    DefinitionKind kind;
    std::string_view extension;
    const pallet::Type& (*type)();

    [[nodiscard]] bool packed() const { return kind <= DefinitionKind::map; }
};

/// In the order of `DefinitionKind`.
[[nodiscard]] std::span<const DefinitionType> definition_types();
[[nodiscard]] const DefinitionType& definition_type(DefinitionKind kind);
/// By the extension, which must be in lowercase.
[[nodiscard]] std::optional<DefinitionKind> definition_kind(std::string_view path);

/// Whether the path is an object's, an avatar's or a map's: a definition that loads as an `Object`.
[[nodiscard]] bool is_loadable(std::string_view path);

/// Whether a reference to `target` may name this path of a compiled pallet.
[[nodiscard]] bool fits_target(std::string_view path, pallet::Target target);

inline constexpr std::array<std::string_view, 4> built_in_looks{"day", "dusk", "night", "studio"};

}  // namespace dh::asset
