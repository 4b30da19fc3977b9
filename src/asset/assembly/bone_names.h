#pragma once

#include "asset/model.h"

namespace dh::asset::assembly {

/// For each of a garment's bones, the index of the wearer's that has the same name once normalized, or `none`. Letter
/// case, separators, a namespace, and where and how the side is written never matter. Failing that, words that most of
/// one skeleton has and the other lacks are dropped, wherever they stand, and so are the words of `garment_name`;
/// failing that, a copy's ".001". None of the wearer's is given twice, nor any that `taken` marks.
[[nodiscard]] std::vector<std::uint32_t> match_bone_names(std::span<const std::string_view> garment,
                                                          std::string_view garment_name,
                                                          std::span<const std::string_view> wearer,
                                                          std::vector<bool> taken);

}  // namespace dh::asset::assembly
