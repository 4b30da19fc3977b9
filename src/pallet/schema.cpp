#include "pallet/schema.h"

namespace dh::pallet {
namespace {

using Kind = Type::Kind;

TypePtr share(Type type) {
    return std::make_shared<const Type>(std::move(type));
}

std::string_view describe_target(Target target) {
    switch (target) {
    case Target::texture:
        return "an image or a .dh-tex";
    case Target::model:
        return "a model";
    case Target::object:
        return "a .dh-obj or .dh-avatar";
    case Target::object_or_model:
        return "a model, .dh-obj or .dh-avatar";
    case Target::material:
        return "a .dh-mat";
    case Target::rig:
        return "a .dh-rig";
    case Target::look:
        return "a .dh-look or a built-in look";
    case Target::map:
        return "a .dh-map";
    case Target::texture_recipe:
        return "a .dh-tex";
    }
    std::unreachable();
}

}  // namespace

namespace types {

TypePtr anything() {
    return share({});
}

TypePtr boolean() {
    return share({.kind = Kind::boolean});
}

TypePtr number(double min, double max) {
    return share({.kind = Kind::number, .min = min, .max = max});
}

TypePtr integer(double min, double max) {
    return share({.kind = Kind::integer, .min = min, .max = max});
}

TypePtr text() {
    return share({.kind = Kind::text});
}

TypePtr choice(std::vector<std::string_view> choices) {
    return share({.kind = Kind::choice, .choices = std::move(choices)});
}

TypePtr color() {
    return share({.kind = Kind::color});
}

TypePtr reference(Target target) {
    return share({.kind = Kind::reference, .target = target});
}

TypePtr list(TypePtr item, double min, double max) {
    return share({.kind = Kind::list, .min = min, .max = max, .parts = {std::move(item)}});
}

TypePtr map(TypePtr value) {
    return share({.kind = Kind::map, .parts = {std::move(value)}});
}

TypePtr record(std::string_view name, std::string_view help, std::vector<Field> fields,
               void (*finish)(Json&, Diagnostics&)) {
    return share({.kind = Kind::record, .name = name, .help = help, .fields = std::move(fields), .finish = finish});
}

TypePtr either(TypePtr first, TypePtr second) {
    return share({.kind = Kind::either, .parts = {std::move(first), std::move(second)}});
}

TypePtr tagged(std::vector<TypePtr> records) {
    return share({.kind = Kind::tagged, .parts = std::move(records)});
}

}  // namespace types

std::string describe_type(const Type& type) {
    switch (type.kind) {
    case Kind::anything:
        return "any value";
    case Kind::boolean:
        return "true or false";
    case Kind::number:
    case Kind::integer:
        return fmt::format("a {}number from {} to {}", type.kind == Kind::integer ? "whole " : "", type.min, type.max);
    case Kind::text:
        return "text";
    case Kind::choice: {
        std::string text;
        for (const std::string_view& choice : type.choices) {
            if (!text.empty()) text += &choice == &type.choices.back() ? " or " : ", ";
            text += fmt::format("\"{}\"", choice);
        }
        return text;
    }
    case Kind::color:
        return R"(a color: "#rrggbb[aa]", or [r, g, b, a] from 0 to 1)";
    case Kind::reference:
        return fmt::format("the path of {}", describe_target(type.target));
    case Kind::list:
        return fmt::format("a list{}, each {}", type.min == type.max ? fmt::format(" of {}", type.min) : "",
                           describe_type(*type.parts[0]));
    case Kind::map:
        return "an object of names, each to " + describe_type(*type.parts[0]);
    case Kind::record:
        return fmt::format("an object ({})", type.name);
    case Kind::either:
        return describe_type(*type.parts[0]) + ", or " + describe_type(*type.parts[1]);
    case Kind::tagged:
        return "a component";
    }
    std::unreachable();
}

}  // namespace dh::pallet
