#pragma once

// What the files that describe the definitions share.

#include "asset/schemas.h"

namespace dh::asset::schema {

using pallet::Field;
using pallet::Target;
using pallet::Type;
using pallet::TypePtr;

[[nodiscard]] TypePtr unit();
[[nodiscard]] TypePtr vector(double size, double reach = 1e6);
[[nodiscard]] TypePtr angles();
[[nodiscard]] TypePtr scale();
[[nodiscard]] TypePtr one_or_many(const TypePtr& item);
[[nodiscard]] TypePtr texture_filter();
[[nodiscard]] TypePtr texture_wrap();

/// A whole file's record: `fields` after the keys that every definition has.
[[nodiscard]] TypePtr definition(std::string_view name, std::string_view help, Target inherits,
                                 std::vector<Field> fields, void (*finish)(Json&, Diagnostics&) = nullptr);

[[nodiscard]] TypePtr license();
[[nodiscard]] std::vector<Field> rig_fields();

const Type& object();
const Type& avatar();
const Type& rig();
const Type& material();
const Type& texture();
const Type& texture_settings();
const Type& model_settings();
const Type& look();
const Type& map();
const Type& manifest();

}  // namespace dh::asset::schema
