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

/// Reads and parses cooked entries, each once.
class CookedReader {
public:
    explicit CookedReader(Loading& loading) : loading_(loading) {}

    /// Reads those not read yet on all cores, once all of them are known to fit.
    Result<> read(std::span<const Barcode> model_list, std::span<const Barcode> texture_list) {
        std::vector<Job> jobs;
        add_jobs(model_list, models, read_model, jobs);
        add_jobs(texture_list, textures, read_texture, jobs);
        DH_TRY(loading_.status());
        // Largest first, so that no core is left with one big entry at the end.
        std::ranges::sort(jobs, std::greater(), &Job::size);
        std::atomic<std::size_t> next = 0;
        parallel_for(jobs.size(), [&](std::size_t) { jobs[next++].run(); });
        return {};
    }

    template <class T>
    using Read = std::map<Barcode, Result<std::shared_ptr<const T>>>;
    Read<Model> models;
    Read<Texture> textures;

private:
    struct Job {
        std::uint64_t size = 0;
        std::function<void()> run;
    };

    template <class T>
    void add_jobs(std::span<const Barcode> entries, Read<T>& results, Result<T> (*parse)(Bytes),
                  std::vector<Job>& jobs) {
        const Content& content = loading_.content;
        for (const Barcode& entry : entries) {
            const auto [place, fresh] = results.try_emplace(entry);
            if (!fresh || !loading_.reserve(entry)) continue;
            jobs.push_back({content.size_of(entry).value_or(0), [&content, &entry, &result = place->second, parse] {
                                Result<Bytes> bytes = content.read(entry);
                                Result<T> parsed =
                                    bytes ? parse(*std::move(bytes)) : std::unexpected(std::move(bytes.error()));
                                if (parsed) {
                                    result = std::make_shared<const T>(*std::move(parsed));
                                } else {
                                    result = std::unexpected(std::move(parsed.error()).in_file(entry.text()));
                                }
                            }});
        }
    }

    Loading& loading_;
};

std::vector<Barcode> model_entries(const Content& content, const Plan& plan) {
    std::vector<Barcode> entries;
    entries.reserve(plan.models.size());
    for (const assembly::PlannedModel& model : plan.models)
        entries.push_back(content.locate(cooked_model_of(model.file)));
    return entries;
}

std::vector<Barcode> texture_entries(const Content& content, std::span<const TextureUse> uses) {
    std::vector<Barcode> entries;
    entries.reserve(uses.size());
    for (const TextureUse& use : uses) entries.push_back(content.locate(cooked_texture_of(use)));
    return entries;
}

void add_existing(const Content& content, std::span<const Barcode> entries, std::vector<Barcode>& list) {
    for (const Barcode& entry : entries) {
        if (content.size_of(entry)) list.push_back(entry);
    }
}

/// Null for each that does not exist, unless that is all of them: such an object would load and be invisible.
Result<std::vector<std::shared_ptr<const Model>>> read_models(Loading& loading, CookedReader& reader,
                                                              const Plan& plan) {
    const std::vector<Barcode> entries = model_entries(loading.content, plan);
    DH_TRY(reader.read(entries, {}));
    for (std::size_t index = 0; index < entries.size(); ++index) {
        auto& model = reader.models[entries[index]];
        const Barcode& file = plan.models[index].file;
        if (model || model.error().code != "missingAsset" || !loading.content.size_of(file)) continue;
        model = error("missingAsset", "{} could not be read when its pallet was built, so it is not drawn", file.text())
                    .with_remedy("`dh build` gives the cause");
    }
    if (!entries.empty() &&
        std::ranges::none_of(reader.models, [](const auto& read) { return read.second.has_value(); })) {
        return Diagnostic(reader.models[entries[0]].error()).at(plan.models[0].named_at);
    }
    std::vector<std::shared_ptr<const Model>> models;
    for (std::size_t index = 0; index < entries.size(); ++index) {
        const auto& model = reader.models[entries[index]];
        if (!model) loading.report_unread(model.error(), plan.models[index].named_at);
        models.push_back(model.value_or(nullptr));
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

Result<> read_textures(Loading& loading, CookedReader& reader, Object& object) {
    const std::vector<Barcode> entries = texture_entries(loading.content, object.texture_uses);
    DH_TRY(reader.read({}, entries));
    for (std::uint32_t index = 0; index < entries.size(); ++index) {
        const auto& texture = reader.textures[entries[index]];
        object.textures[index] = texture.value_or(nullptr);
        if (!texture && loading.spend(object.materials.size())) {
            loading.report_unread(texture.error(), origin_of_texture(object, index));
        }
    }
    return loading.status();
}

/// Everything but the textures' bytes.
Result<Object> assemble(Loading& loading, CookedReader& reader, const Barcode& barcode, Plan plan) {
    auto models = DH_TRY(read_models(loading, reader, plan));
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
    add_existing(loading.content, texture_entries(loading.content, object.texture_uses), object.entries);
    return object;
}

Result<Object> load(Loading& loading, const Barcode& barcode, bool textures) {
    Plan plan = DH_TRY(assembly::make_plan(loading, barcode));
    CookedReader reader(loading);
    if (textures) {
        // Most avatars have one model, which would leave every other core idle while it is read.
        DH_TRY(reader.read(model_entries(loading.content, plan),
                           texture_entries(loading.content, assembly::foreseen_textures(loading, plan))));
    }
    Object object = DH_TRY(assemble(loading, reader, barcode, std::move(plan)));
    if (textures) DH_TRY(read_textures(loading, reader, object));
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
    CookedReader reader(loading);
    Result<Object> object = assemble(loading, reader, barcode, std::move(plan));
    if (!object && object.error().code == "notHereYet") return models;
    if (!object) return std::move(object.error());
    for (const Barcode& texture : texture_entries(content, object->texture_uses)) loading.reserve(texture);
    DH_TRY(loading.status());
    return std::move(object->entries);
}

}  // namespace dh::asset
