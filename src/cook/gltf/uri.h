#pragma once

#include <optional>
#include <string>

#include "base/bytes.h"

namespace dh::cook::gltf {

[[nodiscard]] bool is_data_uri(std::string_view uri);
/// Nothing if the URI is malformed.
[[nodiscard]] std::optional<Bytes> data_of(std::string_view uri);
/// A "%" that starts no escape stands for itself.
[[nodiscard]] std::string percent_decoded(std::string_view text);

}  // namespace dh::cook::gltf
