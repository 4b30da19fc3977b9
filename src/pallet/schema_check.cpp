#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "base/text.h"
#include "pallet/schema.h"

namespace dh::pallet {
namespace {

using Kind = Type::Kind;

/// Past this many, a file is not a person's slips, and finding suggestions for it would only take time.
constexpr std::size_t max_problems = 200;

bool same_but_for_case(std::string_view a, std::string_view b) {
    return a.size() == b.size() && (a == b || lower_ascii(a) == lower_ascii(b));
}

bool has_json_type(const Json& value, const Type& type) {
    switch (type.kind) {
    case Kind::anything:
        return true;
    case Kind::boolean:
        return value.is_bool();
    case Kind::number:
    case Kind::integer:
        return value.is_number();
    case Kind::text:
    case Kind::choice:
    case Kind::reference:
        return value.is_string();
    case Kind::color:
        return value.is_string() || value.is_array();
    case Kind::list:
        return value.is_array();
    case Kind::map:
    case Kind::record:
    case Kind::tagged:
        return value.is_object();
    case Kind::either:
        return has_json_type(value, *type.parts[0]) || has_json_type(value, *type.parts[1]);
    }
    std::unreachable();
}

bool is_color(const Json& value) {
    if (value.is_array()) {
        return (value.items().size() == 3 || value.items().size() == 4) &&
               std::ranges::all_of(value.items(),
                                   [](const Json& part) { return part.number(-1) >= 0 && part.number() <= 1; });
    }
    const std::string_view text = value.text();
    return (text.size() == 7 || text.size() == 9) && text[0] == '#' &&
           text.find_first_not_of("0123456789abcdefABCDEF", 1) == std::string_view::npos;
}

std::string summary(const Json& value) {
    constexpr std::size_t longest = 40;
    if (value.is_object()) return "an object";
    const std::string text = value.compact();
    return count_characters(text) > longest ? text.substr(0, offset_of_character(text, longest)) + "..." : text;
}

/// For a key that one of the record's own records takes with this value: says where it goes.
std::string proper_place(const JsonMember& member, const Type& record) {
    for (const Field& outer : record.fields) {
        for (const Field& inner : outer.type->fields) {
            if (same_but_for_case(inner.key, member.key) && has_json_type(member.value, *inner.type))
                return fmt::format(R"(write "{}": {{ "{}": ... }})", outer.key, inner.key);
        }
    }
    return {};
}

class Checker {
public:
    Checker(const ReferenceResolver& resolve, Diagnostics& problems)
        : resolve_(resolve), problems_(problems), limit_(problems.size() + max_problems) {}

    /// False if the value must be dropped. `key` names it in messages.
    bool check(Json& value, const Type& type, std::string_view key) {
        if (!has_json_type(value, type)) return mismatch("wrongType", value, type, key);
        switch (type.kind) {
        case Kind::boolean:
        case Kind::text:
            return true;
        case Kind::anything:
            for (std::size_t i = 0; i < value.items().size(); ++i) check(value.edit_items()[i], type, key);
            return !value.is_object() || check_map(value, type);
        case Kind::number:
        case Kind::integer:
            if (type.kind == Kind::integer && value.number() != std::trunc(value.number())) {
                return mismatch("wrongType", value, type, key);
            }
            return (value.number() >= type.min && value.number() <= type.max) ||
                   mismatch("outOfRange", value, type, key);
        case Kind::choice:
            return check_choice(value, type, key);
        case Kind::color:
            if (value.is_string()) replace(value, lower_ascii(value.text()));
            return is_color(value) || mismatch("outOfRange", value, type, key);
        case Kind::reference:
            return check_reference(value, type);
        case Kind::list:
            return check_list(value, type, key);
        case Kind::map:
            return check_map(value, *type.parts[0]);
        case Kind::record:
            return check_record(value, type);
        case Kind::either:
            return check(value, *type.parts[has_json_type(value, *type.parts[0]) ? 0 : 1], key);
        case Kind::tagged:
            return check_tagged(value, type);
        }
        std::unreachable();
    }

private:
    [[nodiscard]] bool full() const { return problems_.size() >= limit_; }

    bool report(Diagnostic problem, Origin origin) {
        // However many warnings came first, an error must still be heard.
        const bool first_error = problem.severity == Severity::error && !std::exchange(failed_, true);
        if (!full() || first_error) problems_.push_back(std::move(problem).at(origin));
        return false;
    }

    bool mismatch(const char* code, const Json& value, const Type& type, std::string_view key,
                  std::string remedy = {}) {
        const std::string subject = key.empty() ? "this" : fmt::format("\"{}\"", key);
        return report(error(code, "{} must be {}, not {}", subject, describe_type(type), summary(value))
                          .with_remedy(std::move(remedy)),
                      value.origin);
    }

    static void replace(Json& value, Json with) {
        with.origin = value.origin;
        value = std::move(with);
    }

    [[nodiscard]] std::string suggest(std::string_view name, std::span<const std::string_view> known) const {
        return full() ? "" : did_you_mean(name, std::vector<std::string>(known.begin(), known.end()));
    }

    bool check_choice(Json& value, const Type& type, std::string_view key) {
        for (const std::string_view choice : type.choices) {
            if (!same_but_for_case(choice, value.text())) continue;
            replace(value, choice);
            return true;
        }
        return mismatch("outOfRange", value, type, key, suggest(value.text(), type.choices));
    }

    bool check_reference(Json& value, const Type& type) {
        if (full() && failed_) return false;
        Result<std::string> resolved = resolve_(value.text(), type.target);
        if (!resolved) return report(std::move(resolved.error()), value.origin);
        replace(value, *std::move(resolved));
        return true;
    }

    bool check_list(Json& value, const Type& type, std::string_view key) {
        const auto size = static_cast<double>(value.items().size());
        if (size < type.min || size > type.max) return mismatch("wrongType", value, type, key);
        Json::Array kept;
        for (Json& item : value.edit_items()) {
            if (check(item, *type.parts[0], key)) kept.push_back(std::move(item));
        }
        value.edit_items() = std::move(kept);
        return static_cast<double>(value.items().size()) >= type.min;
    }

    /// Keeps the members that are not repeats and that `check_member` passes. That may respell the key.
    void check_members(Json& object, const std::function<bool(JsonMember&)>& check_member) {
        Json::Object kept;
        std::unordered_set<std::string> seen;
        for (JsonMember& member : object.edit_members()) {
            const bool good = check_member(member);
            if (!seen.insert(member.key).second) {
                report(error("duplicateKey", "\"{}\" is given twice", member.key).with_remedy("keep one of them"),
                       member.origin);
            } else if (good) {
                kept.push_back(std::move(member));
            }
        }
        object.edit_members() = std::move(kept);
    }

    bool check_map(Json& value, const Type& item) {
        check_members(
            value, [&](JsonMember& member) { return member.value.is_null() || check(member.value, item, member.key); });
        return true;
    }

    bool check_field(JsonMember& member, const Type& type) {
        const auto field = std::ranges::find_if(type.fields, [&](const Field& known) {
            return same_but_for_case(known.key, member.key) ||
                   (!known.alias.empty() && same_but_for_case(known.alias, member.key));
        });
        if (field != type.fields.end()) {
            member.key = field->key;
            if (!member.value.is_null() && !has_json_type(member.value, *field->type))
                return mismatch("wrongType", member.value, *field->type, member.key, proper_place(member, type));
            return member.value.is_null() || check(member.value, *field->type, member.key);
        }
        std::vector<std::string_view> keys;
        for (const Field& known : type.fields) keys.push_back(known.key);
        const std::string place = proper_place(member, type);
        report(warning("unknownKey", "\"{}\" is not a key of {}, so it does nothing", member.key, type.name)
                   .with_remedy(place.empty() ? suggest(member.key, keys) : place),
               member.origin);
        return check(member.value, Type(), member.key);
    }

    bool check_record(Json& value, const Type& type) {
        bool whole = true;
        for (const Field& field : type.fields) {
            if (!field.required || std::ranges::any_of(value.members(), [&](const JsonMember& member) {
                    return same_but_for_case(member.key, field.key) && !member.value.is_null();
                })) {
                continue;
            }
            whole = report(
                error("missingKey", "this {} has no \"{}\"", type.name, field.key).with_remedy(std::string(field.help)),
                value.origin);
        }
        check_members(value, [&](JsonMember& member) { return check_field(member, type); });
        for (const Field& field : type.fields) whole = whole && !(field.required && value[field.key].is_null());
        if (whole && type.finish != nullptr) type.finish(value, problems_);
        return whole;
    }

    bool check_tagged(Json& value, const Type& type) {
        const auto tag = std::ranges::find_if(value.members(), [](const JsonMember& member) {
            return same_but_for_case(member.key, "$type") && member.value.is_string();
        });
        if (tag == value.members().end()) {
            return report(error("missingKey", "this component has no \"$type\"")
                              .with_remedy(fmt::format(R"(add one, such as "$type": "{}")", type.parts[0]->name)),
                          value.origin);
        }
        std::vector<std::string_view> names;
        for (const TypePtr& record : type.parts) {
            if (same_but_for_case(record->name, tag->value.text())) return check_record(value, *record);
            names.push_back(record->name);
        }
        // Games add components of their own, in their own namespaces.
        const std::string_view name = tag->value.text();
        if (!name.contains('.') || lower_ascii(name).starts_with("dh.")) {
            report(warning("unknownComponent", "\"{}\" is not a known component; it is kept, and does nothing", name)
                       .with_remedy(suggest(name, names)),
                   tag->value.origin);
        }
        return check(value, Type(), {});
    }

    const ReferenceResolver& resolve_;
    Diagnostics& problems_;
    std::size_t limit_;
    bool failed_ = false;
};

}  // namespace

void check_value(Json& value, const Type& type, const ReferenceResolver& resolve, Diagnostics& problems) {
    if (!Checker(resolve, problems).check(value, type, {})) value = Json::object();
}

}  // namespace dh::pallet
