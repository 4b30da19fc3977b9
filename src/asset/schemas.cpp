#include "asset/schemas.h"

#include "asset/schema_parts.h"
#include "pallet/barcode.h"

namespace dh::asset {

std::span<const DefinitionType> definition_types() {
    using enum DefinitionKind;
    static constexpr std::array<DefinitionType, 10> types{{
        {object, ".dh-obj", schema::object},
        {avatar, ".dh-avatar", schema::avatar},
        {material, ".dh-mat", schema::material},
        {rig, ".dh-rig", schema::rig},
        {look, ".dh-look", schema::look},
        {map, ".dh-map", schema::map},
        {texture, ".dh-tex", schema::texture},
        {texture_settings, ".dh-tex-settings", schema::texture_settings},
        {model_settings, ".dh-model", schema::model_settings},
        {manifest, ".dh", schema::manifest},
    }};
    return types;
}

const DefinitionType& definition_type(DefinitionKind kind) {
    return definition_types()[static_cast<std::size_t>(kind)];
}

std::optional<DefinitionKind> definition_kind(std::string_view path) {
    const std::string_view extension = pallet::extension_of(path);
    for (const DefinitionType& type : definition_types()) {
        if (type.extension == extension) return type.kind;
    }
    return std::nullopt;
}

bool fits_target(std::string_view path, pallet::Target target) {
    using enum pallet::Target;
    const std::string_view extension = pallet::extension_of(path);
    switch (target) {
    case texture:
    case texture_recipe:
        return extension == ".png" || extension == ".jpg" || extension == ".jpeg";
    case model:
        return extension == ".glb";
    case object:
        return extension == ".dh-obj" || extension == ".dh-avatar";
    case object_or_model:
        return fits_target(path, object) || fits_target(path, model);
    case material:
        return extension == ".dh-mat";
    case rig:
        return extension == ".dh-rig";
    case look:
        return extension == ".dh-look";
    case map:
        return extension == ".dh-map";
    }
    std::unreachable();
}

bool is_loadable(std::string_view path) {
    return fits_target(path, pallet::Target::object) || fits_target(path, pallet::Target::map);
}

namespace schema {

using namespace pallet::types;

TypePtr unit() {
    return number(0, 1);
}

TypePtr vector(double size, double reach) {
    return list(number(-reach, reach), size, size);
}

TypePtr angles() {
    return vector(3, 3600);
}

TypePtr scale() {
    return either(number(1e-6, 1e6), vector(3));
}

TypePtr one_or_many(const TypePtr& item) {
    return either(item, list(item));
}

TypePtr definition(std::string_view name, std::string_view help, Target inherits, std::vector<Field> fields,
                   void (*finish)(Json&, Diagnostics&)) {
    fields.insert(fields.begin(), {
                                      {"$schema", text(), "For editors."},
                                      {"$type", choice({name}), "Optional: the extension decides."},
                                      {"name", text(), "What people see it called."},
                                      {"description", text(), "A line or two about it."},
                                      {"inherits", reference(inherits), "The definition that this one changes."},
                                  });
    return record(name, help, std::move(fields), finish);
}

const Type& manifest() {
    static const TypePtr type = record(
        "pallet.dh", "A pallet's manifest.",
        {
            {"$schema", text(), "For editors."},
            {"$type", text(), "Ignored."},
            {.key = "id",
             .type = text(),
             .help = "The pallet's ID, such as `dev.example.avatars.nova`.",
             .required = true},
            {"name", text(), "What people see it called. Default: the ID."},
            {"version", text(), "Three numbers, such as `1.0.0`. Default `0.0.0`."},
            {"author", text(), "Who made it."},
            {"description", text(), "A line or two about it."},
            {"dependencies", pallet::types::map(text()), "The pallets that it may name, each with a version range."},
            {"look", reference(Target::look), "The look under every map in the pallet."},
            {"exclude", list(text()), "Globs of files to leave out. One with no slash matches at any depth."},
        });
    return *type;
}

const Type& model_settings() {
    static const TypePtr type = record("dh.model", "Edits to the model that it is named after: `robot.fbx.dh-model`.",
                                       {
                                           {"$schema", text(), "For editors."},
                                           {"$type", text(), "Ignored."},
                                           {"scale", scale(), "Multiplies the model's size."},
                                           {"rotation", angles(), "Turns the model: degrees about Z, then X, then Y."},
                                           {"rename", pallet::types::map(text()), "New names, by node."},
                                           {"remove", list(text()), "Nodes to drop, with all below them."},
                                       });
    return *type;
}

}  // namespace schema
}  // namespace dh::asset
