#pragma once

#include "base/json.h"

namespace dh::apps {

/// Prints the report of `dh inspect` for people. With `everything`, no list is cut short and the definition follows.
void print_inspection(const Json& report, bool everything);

}  // namespace dh::apps
