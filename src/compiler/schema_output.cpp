#include "compiler/schema_output.h"

#include <algorithm>

#include "asset/schemas.h"
#include "pallet/workspace.h"

namespace dh::compiler {
namespace {

using pallet::Field;
using pallet::Type;
using Kind = Type::Kind;

struct FileType {
    std::string glob;
    const Type* type;
};

std::vector<FileType> file_types() {
    std::vector<FileType> files{{std::string(pallet::Workspace::config_name), &pallet::config_type()},
                                {"pallet.dh", &asset::definition_type(asset::DefinitionKind::manifest).type()}};
    for (const asset::DefinitionType& each : asset::definition_types()) {
        if (each.kind != asset::DefinitionKind::manifest)
            files.push_back({fmt::format("*{}", each.extension), &each.type()});
    }
    return files;
}

Json schema_of(const Type& type);

Json typed(std::string_view name, const Json& more = Json::object()) {
    Json schema = Json::object({{"type", name}});
    for (const JsonMember& member : more.members()) schema.set(member.key, member.value);
    return schema;
}

/// A null removes an inherited value, so it may stand for any member.
Json member_schema(const Type& type) {
    return Json::object({{"anyOf", Json::array({schema_of(type), typed("null")})}});
}

Json record_schema(const Type& type) {
    Json schema = typed("object", Json::object({{"description", type.help}, {"additionalProperties", false}}));
    for (const Field& field : type.fields) {
        Json member = field.required ? schema_of(*field.type) : member_schema(*field.type);
        if (!field.help.empty()) member.set("markdownDescription", field.help);
        if (!field.alias.empty()) schema.edit("properties").set(field.alias, member);
        schema.edit("properties").set(field.key, std::move(member));
        if (field.required) schema.edit("required").push(field.key);
    }
    return schema;
}

Json schema_of(const Type& type) {
    switch (type.kind) {
    case Kind::anything:
        return Json::object();
    case Kind::boolean:
        return typed("boolean");
    case Kind::number:
    case Kind::integer:
        return typed(type.kind == Kind::number ? "number" : "integer",
                     Json::object({{"minimum", type.min}, {"maximum", type.max}}));
    case Kind::text:
    case Kind::reference:
        return typed("string");
    case Kind::choice:
        return Json::object({{"enum", Json::array_of(type.choices)}});
    case Kind::color: {
        const Json hex =
            typed("string", Json::object({{"pattern", "^#([0-9a-fA-F]{2}){3,4}$"}, {"format", "color-hex"}}));
        return Json::object(
            {{"anyOf", Json::array({hex, schema_of(*pallet::types::list(pallet::types::number(0, 1), 3, 4))})}});
    }
    case Kind::list: {
        Json schema = typed("array", Json::object({{"items", schema_of(*type.parts[0])}}));
        if (type.min > 0) schema.set("minItems", type.min);
        if (type.max < Type().max) schema.set("maxItems", type.max);
        return schema;
    }
    case Kind::map:
        return typed("object", Json::object({{"additionalProperties", member_schema(*type.parts[0])}}));
    case Kind::record:
        return record_schema(type);
    case Kind::either:
    case Kind::tagged: {
        Json options = Json::array();
        for (const pallet::TypePtr& part : type.parts) options.push(schema_of(*part));
        if (type.kind == Kind::tagged) {
            const Json foreign = typed("string", Json::object({{"pattern", "^(?!dh\\.).+\\."}}));
            options.push(typed("object", Json::object({{"required", Json::array({"$type"})},
                                                       {"properties", Json::object({{"$type", foreign}})}})));
        }
        return Json::object({{"anyOf", std::move(options)}});
    }
    }
    std::unreachable();
}

class ReferenceWriter {
public:
    std::string text;

    void write(const Type& type, std::string_view heading) {
        if (type.kind == Kind::record) {
            if (std::ranges::count(written_, type.name) > 0) return;
            written_.push_back(type.name);
            write_record(type, heading);
        }
        for (const Field& field : type.fields) write(*field.type, {});
        for (const pallet::TypePtr& part : type.parts) write(*part, {});
    }

private:
    void write_record(const Type& type, std::string_view heading) {
        text += heading.empty() ? fmt::format("\n### {}\n\n", type.name) : fmt::format("\n## `{}`\n\n", heading);
        text += fmt::format("{}\n\n", type.help);
        // Keys with nothing to tell them apart, such as the bones, read better as a list.
        if (type.fields.front().help.empty()) {
            for (const Field& field : type.fields)
                text += fmt::format("{}`{}`", &field == type.fields.data() ? "" : ", ", field.key);
            text += fmt::format(": each is {}.\n", describe_type(*type.fields.front().type));
            return;
        }
        text += "| Key | Value | Meaning |\n|---|---|---|\n";
        for (const Field& field : type.fields) {
            if (field.key == "$schema") continue;
            const std::string alias = field.alias.empty() ? "" : fmt::format(" or `{}`", field.alias);
            text += fmt::format("| `{}`{} | {} | {}{} |\n", field.key, alias, describe_type(*field.type),
                                field.required ? "Required. " : "", field.help);
        }
    }

    std::vector<std::string_view> written_;
};

}  // namespace

std::vector<EditorSchema> editor_schemas() {
    std::vector<EditorSchema> schemas;
    for (const auto& [glob, type] : file_types()) {
        Json schema =
            Json::object({{"$schema", "http://json-schema.org/draft-07/schema#"}, {"allowTrailingCommas", true}});
        const Json body = schema_of(*type);
        for (const JsonMember& member : body.members()) schema.set(member.key, member.value);
        const std::string stem = glob.starts_with('*') ? glob.substr(2) : glob.substr(0, glob.find('.'));
        schemas.push_back({stem + ".schema.json", glob, std::move(schema)});
    }
    return schemas;
}

std::string key_reference() {
    ReferenceWriter writer;
    writer.text =
        "# Source formats\n\n"
        "Every key of every file that you type; `dh reference` prints this page. [Authoring](authoring.md) has the "
        "rules that\n"
        "they share. Lengths are meters and angles degrees; Y is up and an asset faces +Z.\n";
    for (const auto& [glob, type] : file_types()) writer.write(*type, glob);
    return writer.text;
}

}  // namespace dh::compiler
