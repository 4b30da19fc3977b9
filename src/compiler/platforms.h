#pragma once

#include "base/result.h"

namespace dh::compiler {

/// The ID of a platform named by its alias or its ID, in any letter case.
[[nodiscard]] Result<std::string> platform_id(std::string_view name);
[[nodiscard]] std::vector<std::string> platform_aliases();

}  // namespace dh::compiler
