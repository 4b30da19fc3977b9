#pragma once

// One description of each kind of file that people type. The checks, the editors' JSON Schemas and the reference page
// all come from it.

#include <functional>
#include <limits>
#include <memory>

#include "base/json.h"

namespace dh::pallet {

struct Field;
struct Type;
using TypePtr = std::shared_ptr<const Type>;

/// What a reference may name.
enum class Target : std::uint8_t { texture, model, object, object_or_model, material, rig, look, map, texture_recipe };

struct Type {
    enum class Kind : std::uint8_t {
        anything,
        boolean,
        number,
        integer,
        text,
        /// One of `choices`.
        choice,
        /// `[r, g, b]`, `[r, g, b, a]` or "#rrggbb[aa]".
        color,
        reference,
        /// From `min` to `max` of `parts[0]`.
        list,
        /// Any keys, each a `parts[0]`.
        map,
        record,
        /// Whichever of `parts` has the value's JSON type.
        either,
        /// Whichever record of `parts` is named by the value's `$type`.
        tagged,
    };

    Kind kind = Kind::anything;
    /// Of a record. One whose name starts with "dh." takes that as its `$type`.
    std::string_view name;
    std::string_view help;
    double min = std::numeric_limits<double>::lowest();
    double max = std::numeric_limits<double>::max();
    std::vector<std::string_view> choices;
    Target target = Target::texture;
    std::vector<TypePtr> parts;
    std::vector<Field> fields;
    /// Given a record whose fields are checked: brings other spellings to the canonical one, and checks what spans
    /// fields.
    void (*finish)(Json& record, Diagnostics& problems) = nullptr;
};

struct Field {
    std::string_view key;
    TypePtr type;
    std::string_view help;
    /// Another spelling of the key.
    std::string_view alias;
    bool required = false;
};

namespace types {

[[nodiscard]] TypePtr anything();
[[nodiscard]] TypePtr boolean();
[[nodiscard]] TypePtr number(double min, double max);
[[nodiscard]] TypePtr integer(double min, double max);
[[nodiscard]] TypePtr text();
[[nodiscard]] TypePtr choice(std::vector<std::string_view> choices);
[[nodiscard]] TypePtr color();
[[nodiscard]] TypePtr reference(Target target);
[[nodiscard]] TypePtr list(TypePtr item, double min = 0, double max = std::numeric_limits<double>::max());
[[nodiscard]] TypePtr map(TypePtr value);
[[nodiscard]] TypePtr record(std::string_view name, std::string_view help, std::vector<Field> fields,
                             void (*finish)(Json&, Diagnostics&) = nullptr);
[[nodiscard]] TypePtr either(TypePtr first, TypePtr second);
[[nodiscard]] TypePtr tagged(std::vector<TypePtr> records);

}  // namespace types

/// Gives the form in which a reference is kept, or why it cannot stand.
using ReferenceResolver = std::function<Result<std::string>(std::string_view reference, Target target)>;

/// Checks `value` and rewrites it in canonical form: keys and choices in their own letter case, no alias, references
/// resolved. Every problem is reported, at its origin. A value in error is dropped, so what remains is safe to read.
void check_value(Json& value, const Type& type, const ReferenceResolver& resolve, Diagnostics& problems);

/// What a value of the type looks like, in a few words: "a number from 0 to 1".
[[nodiscard]] std::string describe_type(const Type& type);

}  // namespace dh::pallet
