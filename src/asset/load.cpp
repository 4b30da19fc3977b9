#include "asset/load.h"

#include <algorithm>
#include <atomic>

#include "asset/assembly/passes.h"
#include "base/jobs.h"

namespace dh::asset {
namespace {

using assembly::Draft;
using assembly::Loading;
using assembly::Plan;
using pallet::Barcode;

/// Reads and parses cooked entries on all cores, once all of them are known to fit.
template <class T>
std::vector<Result<T>> read_cooked(Loading& loading, std::span<const Barcode> entries, Result<T> (*parse)(Bytes)) {
    std::vector<std::pair<std::uint64_t, std::size_t>> by_size;
    for (const Barcode& entry : entries) {
        if (!loading.reserve(entry)) return {};
        by_size.emplace_back(loading.content.size_of(entry).value_or(0), by_size.size());
    }
    // Largest first, so that no core is left with one big entry at the end.
    std::sort(by_size.rbegin(), by_size.rend());
    std::vector<Result<T>> results(entries.size());
    std::atomic<std::size_t> next = 0;
    parallel_for(entries.size(), [&](std::size_t) {
        const std::size_t index = by_size[next++].second;
        Result<Bytes> bytes = loading.content.read(entries[index]);
        results[index] = bytes ? parse(*std::move(bytes)) : std::unexpected(std::move(bytes.error()));
        if (!results[index] && results[index].error().file.empty()) results[index].error().file = entries[index].text();
    });
    return results;
}

std::vector<Barcode> model_entries(const Content& content, const Plan& plan) {
    std::vector<Barcode> entries;
    entries.reserve(plan.models.size());
    for (const assembly::PlannedModel& model : plan.models)
        entries.push_back(content.locate(cooked_model_of(model.file)));
    return entries;
}

std::vector<Barcode> texture_entries(const Content& content, const Object& object) {
    std::vector<Barcode> entries;
    entries.reserve(object.texture_uses.size());
    for (const TextureUse& use : object.texture_uses) entries.push_back(content.locate(cooked_texture_of(use)));
    return entries;
}

void add_existing(const Content& content, std::span<const Barcode> entries, std::vector<Barcode>& list) {
    for (const Barcode& entry : entries) {
        if (content.size_of(entry)) list.push_back(entry);
    }
}

/// Null for each that does not exist, unless that is all of them: such an object would load and be invisible.
Result<std::vector<std::shared_ptr<const Model>>> read_models(Loading& loading, const Plan& plan) {
    std::vector<Result<Model>> read = read_cooked(loading, model_entries(loading.content, plan), read_model);
    if (!read.empty() && std::none_of(read.begin(), read.end(), [](const auto& model) { return model.has_value(); })) {
        return std::move(read[0].error()).at(plan.models[0].named_at);
    }
    std::vector<std::shared_ptr<const Model>> models(read.size());
    for (std::size_t index = 0; index < read.size(); ++index) {
        if (read[index]) {
            models[index] = std::make_shared<const Model>(*std::move(read[index]));
        } else {
            loading.report_unread(std::move(read[index].error()), plan.models[index].named_at);
        }
    }
    DH_TRY(loading.status());
    return models;
}

Origin origin_of_texture(const Object& object, std::uint32_t texture) {
    for (std::size_t material = 0; material < object.materials.size(); ++material) {
        for (std::size_t channel = 0; channel < channels.size(); ++channel) {
            if (object.materials[material].bindings[channel].texture != texture) continue;
            return (*object.material_sources[material].definition)[channels[channel].key].origin;
        }
    }
    return {};
}

Result<> read_textures(Loading& loading, Object& object) {
    std::vector<Result<Texture>> read = read_cooked(loading, texture_entries(loading.content, object), read_texture);
    for (std::uint32_t index = 0; index < read.size(); ++index) {
        if (read[index]) {
            object.textures[index] = std::make_shared<const Texture>(*std::move(read[index]));
        } else if (loading.spend(object.materials.size())) {
            loading.report_unread(std::move(read[index].error()), origin_of_texture(object, index));
        }
    }
    return loading.status();
}

/// Everything but the textures' bytes.
Result<Object> assemble(Loading& loading, const Barcode& barcode, Plan plan) {
    auto models = DH_TRY(read_models(loading, plan));
    Draft draft(loading, std::move(plan), std::move(models));
    using namespace assembly;
    for (const auto edit : {grow_nodes, map_bones, apply_records, gather_meshes, apply_renderers, link_armatures}) {
        edit(draft);
        DH_TRY(loading.status());
    }
    const Json& definition = *draft.plan.definition;
    Object object{.barcode = barcode,
                  .name = std::string(definition["name"].text(pallet::stem_of(barcode.path))),
                  .definition = without_nulls(definition),
                  .license = std::move(draft.plan.license)};
    for (const auto write : {write_tree, write_materials, write_motion, write_controls}) {
        write(draft, object);
        DH_TRY(loading.status());
    }
    add_existing(loading.content, model_entries(loading.content, draft.plan), object.entries);
    add_existing(loading.content, texture_entries(loading.content, object), object.entries);
    return object;
}

Result<Object> load(Loading& loading, const Barcode& barcode, bool textures) {
    Plan plan = DH_TRY(assembly::make_plan(loading, barcode));
    Object object = DH_TRY(assemble(loading, barcode, std::move(plan)));
    if (textures) DH_TRY(read_textures(loading, object));
    if (object.is_avatar()) {
        const float stated = stated_eye_height(object.definition);
        object.eye_height = stated > 0 ? stated : measure_eye_height(object);
    }
    return object;
}

}  // namespace

Result<Object> load_object(const Content& content, const Barcode& barcode, Diagnostics& problems,
                           const LoadOptions& options) {
    Loading loading(content, options.limits, problems);
    Result<Object> object = load(loading, barcode, options.textures);
    if (!object && object.error().origin.document == 0) return std::move(object.error()).in_file(barcode.text());
    return object;
}

Result<std::vector<Barcode>> entries_to_draw(const Content& content, const Barcode& barcode, const LoadLimits& limits) {
    Diagnostics ignored;
    Loading loading(content, limits, ignored);
    Plan plan = DH_TRY(assembly::make_plan(loading, barcode));
    std::vector<Barcode> models;
    add_existing(content, model_entries(content, plan), models);
    Result<Object> object = assemble(loading, barcode, std::move(plan));
    if (!object && object.error().code == "notHereYet") return models;
    if (!object) return std::move(object.error());
    for (const Barcode& texture : texture_entries(content, *object)) loading.reserve(texture);
    DH_TRY(loading.status());
    return std::move(object->entries);
}

}  // namespace dh::asset
