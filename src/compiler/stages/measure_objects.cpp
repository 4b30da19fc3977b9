#include <algorithm>

#include "asset/load.h"
#include "asset/schemas.h"
#include "compiler/rig_detection.h"
#include "compiler/stages/job.h"
#include "compiler/stages/model_edits.h"

namespace dh::compiler {
namespace {

using asset::DefinitionKind;
using pallet::Barcode;

std::optional<asset::Model> read_named_model(const Draft& draft, const Json& reference) {
    const Result<Barcode> barcode = Barcode::parse(reference.text());
    if (!barcode) return std::nullopt;
    Result<asset::Model> model = asset::read_model(draft.read(asset::cooked_model_of(*barcode)).value_or(Bytes()));
    return model ? std::optional(*std::move(model)) : std::nullopt;
}

void add_detected_rig(Job& job, const Json& folded, Json& definition, const SourceFile* file) {
    const std::optional<asset::Model> model = read_named_model(job.draft, folded["model"]);
    if (folded["rig"].is_string() || !model) return;
    std::vector<std::string> shapes;
    for (const asset::Mesh& mesh : model->meshes) {
        for (const asset::Shape& shape : mesh.shapes) shapes.push_back(shape.name);
    }
    Diagnostics notes;
    definition.set("detectedRig", detect_rig(model->nodes, model->skins, shapes, notes));
    for (Diagnostic& each : notes) job.report(std::move(each), file);
}

/// The standard bones of a garment that has no rig to name them; null otherwise.
Json detect_roles(const Draft& draft, const Json& source) {
    Json reference = source;
    if (const Result<Barcode> barcode = Barcode::parse(source.text());
        barcode && asset::definition_kind(barcode->path)) {
        const Json garment = load_definition(draft, *barcode).value_or(Json());
        reference = garment["rig"].is_string() ? Json() : garment["model"];
    }
    const std::optional<asset::Model> model = read_named_model(draft, reference);
    if (!model) return {};
    Diagnostics partial_skeletons_are_usual;
    const asset::BoneMap bones = detect_bones(model->nodes, model->skins, partial_skeletons_are_usual);
    const std::vector<std::string> paths = node_paths(model->nodes);
    Json roles = Json::object();
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        // A null clears the role that a parent's other garment had.
        roles.set(asset::bone_name(static_cast<asset::Bone>(bone)),
                  bones[bone] != asset::none ? Json(paths[bones[bone]]) : Json());
    }
    return roles;
}

const Json* find_link(const Json& record) {
    const auto components = record["components"].items();
    const auto link =
        std::ranges::find_if(components, [](const Json& each) { return each["$type"].text() == "dh.armatureLink"; });
    return link != components.end() ? &*link : nullptr;
}

void add_garment_roles(const Draft& draft, const Json& folded, Json& definition) {
    if (!definition["children"].is_array()) return;
    for (Json& record : definition.edit("children").edit_items()) {
        if (record["source"].is_null() && find_link(record) == nullptr) continue;
        const auto whole = std::ranges::find_if(folded["children"].items(),
                                                [&](const Json& each) { return each["path"] == record["path"]; });
        const Json* link = whole != folded["children"].items().end() ? find_link(*whole) : nullptr;
        const Json roles = link != nullptr ? detect_roles(draft, (*whole)["source"]) : Json();
        if (roles.is_null()) continue;
        Json update = Json::object({{"$type", "dh.armatureLink"},
                                    {"roles", folded["inherits"].is_null() ? asset::without_nulls(roles) : roles}});
        if ((*link)["id"].is_string()) update.set("id", (*link)["id"]);
        update.origin = link->origin;
        Json change = Json::object({{"components", Json::array({update})}});
        change.origin = record.origin;
        record = asset::fold(std::move(record), change);
    }
}

void measure(Job& job, const Barcode& barcode, Json& definition) {
    const SourceFile* file = job.tree.find(barcode.path);
    Diagnostics problems;
    const Result<asset::Object> object = load_object(job.draft, barcode, problems, {.textures = false});
    if (!object) problems.push_back(object.error());
    for (Diagnostic& problem : problems) {
        // Every reference was found, so what is missing is a model that could not be read, and that has had its
        // warning.
        if (problem.code != "missingAsset") job.report(std::move(problem), file);
    }
    if (!object || asset::definition_kind(barcode.path) == DefinitionKind::map) return;
    if (object->is_avatar() && object->definition["model"].is_null() && object->definition["children"].items().empty())
        job.report(note("noModel", "this avatar has no \"model\", so whoever wears it is invisible"), file);
    if (object->is_avatar()) definition.set("measuredEyeHeight", std::clamp(measure_eye_height(*object), 1e-5F, 1e5F));
    if (Json placements = measured_placements(*object); !placements.is_null())
        definition.set("measuredPlacements", std::move(placements));
}

}  // namespace

void measure_objects(Job& job) {
    std::vector<std::pair<Barcode, Json*>> objects;
    for (auto& [path, definition] : job.draft.definitions) {
        const Barcode barcode{job.manifest.id, path};
        const Json folded = asset::is_loadable(path) ? load_definition(job.draft, barcode).value_or(Json()) : Json();
        if (folded.is_null()) continue;
        if (asset::definition_kind(path) == DefinitionKind::avatar)
            add_detected_rig(job, folded, definition, job.tree.find(path));
        add_garment_roles(job.draft, folded, definition);
        objects.emplace_back(barcode, &definition);
    }
    // Each works on a copy, since the others are reading the draft meanwhile.
    std::vector<Json> measured(objects.size());
    job.for_each("checking", objects.size(), [&](std::size_t index) {
        measured[index] = *objects[index].second;
        measure(job, objects[index].first, measured[index]);
    });
    for (std::size_t index = 0; index < objects.size(); ++index) *objects[index].second = std::move(measured[index]);
}

}  // namespace dh::compiler
