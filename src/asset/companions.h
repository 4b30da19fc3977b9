#pragma once

// Where a build puts what it derives from an asset.

#include "asset/texture.h"
#include "pallet/barcode.h"

namespace dh::asset {

/// An image as a material uses it.
struct TextureUse {
    /// An image, or the model that embeds one.
    pallet::Barcode file;
    /// Which of the model's images, or -1.
    std::int32_t embedded = -1;
    /// 'r', 'g', 'b' or 'a' to take that channel as gray; 0 for all.
    char channel = 0;
    TextureRole role = TextureRole::color;

    auto operator<=>(const TextureUse&) const = default;
};

/// Splits "body.png@r" into "body.png" and 'r'; the channel is 0 where there is none.
[[nodiscard]] std::pair<std::string_view, char> split_channel(std::string_view reference);

/// "body.glb.dh-mesh"
[[nodiscard]] pallet::Barcode cooked_model_of(const pallet::Barcode& model);
/// "body.png.color.dh-mips", "orm.png.data-r.dh-mips", "body.glb.3.normal.dh-mips"
[[nodiscard]] pallet::Barcode cooked_texture_of(const TextureUse& use);
/// "body.glb.dh-proxy"
[[nodiscard]] pallet::Barcode stand_in_of(const pallet::Barcode& model);
/// "nova.dh-avatar.dh-mapthumb"
[[nodiscard]] pallet::Barcode thumbnail_of(const pallet::Barcode& definition);

/// Where a pallet keeps a companion that it needs and that the asset's own pallet lacks: ".for/<id>/<path>".
[[nodiscard]] std::string borrowed_path(const pallet::Barcode& companion);

}  // namespace dh::asset
