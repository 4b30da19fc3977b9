#include <algorithm>

#include "asset/material.h"
#include "base/jobs.h"
#include "compiler/import/file_finder.h"
#include "compiler/model_file.h"
#include "compiler/stages/job.h"
#include "compiler/stages/model_edits.h"
#include "cook/cook.h"

namespace dh::compiler {
namespace {

using pallet::Barcode;

/// A cached model's entries are named as if the model were called this, so that renaming it costs nothing.
const Barcode cached_name{"", "model"};

/// Cooks each of the model's own images for each way that its materials use it.
void cook_own_textures(const cook::Scene& scene, Artifact& artifact) {
    std::map<std::size_t, std::set<asset::TextureUse>> by_image;
    for (const asset::Slot& slot : scene.slots) {
        for (const asset::ChannelInfo& channel : asset::channels) {
            const auto use = texture_use(slot.material, channel, cached_name);
            const auto image = use ? static_cast<std::size_t>(use->embedded) : scene.images.size();
            if (image < scene.images.size() && !scene.images[image].bytes.empty()) by_image[image].insert(*use);
        }
    }
    const std::vector<std::pair<std::size_t, std::set<asset::TextureUse>>> work(by_image.begin(), by_image.end());
    std::vector<Artifact> parts(work.size());
    parallel_for(work.size(), [&](std::size_t index) {
        const cook::SceneImage& source = scene.images[work[index].first];
        const Result<cook::Image> image = cook::decode_image(source.bytes);
        if (!image) {
            parts[index].remarks.push_back(
                warning("unreadableImage", "its image \"{}\" is left out: {}", source.name, image.error().message));
            return;
        }
        for (const asset::TextureUse& use : work[index].second) {
            parts[index].entries.push_back({cooked_texture_of(use).path, cook_use(*image, use, {})});
        }
    });
    for (Artifact& part : parts) {
        std::ranges::move(part.entries, std::back_inserter(artifact.entries));
        std::ranges::move(part.remarks, std::back_inserter(artifact.remarks));
    }
}

/// The model as a stand-in's maker sees it: a key for its content, and a way to have its scene if the cache misses.
void add_stand_in(Job& job, const Barcode& model, const Hash& key,
                  const std::function<Result<const cook::Scene*>()>& scene, const SourceFile* about) {
    const cook::StandInLimits limits{job.run.workspace.config.proxy_triangles, job.run.workspace.config.proxy_bytes};
    const Hash full_key =
        start_key("stand-in").add(key.bytes).add_field(fmt::format("{} {}", limits.triangles, limits.bytes)).finish();
    Result<Artifact> made = job.run.cache.find_or_make("proxy-cache", full_key, [&]() -> Result<Artifact> {
        Artifact artifact;
        Result<Bytes> bytes = cook::cook_stand_in(*DH_TRY(scene()), limits, artifact.remarks);
        if (bytes) {
            artifact.entries.push_back({"stand-in", *std::move(bytes)});
        } else {
            artifact.remarks.push_back(warning("noStandIn", "it gets no stand-in: {}", bytes.error().message));
        }
        return artifact;
    });
    if (!made) return job.report(std::move(made.error()), about);
    for (Diagnostic& remark : made->remarks) {
        remark.message = fmt::format("\"{}\": {}", about != nullptr ? about->path : model.text(), remark.message);
        job.report(std::move(remark), about);
    }
    for (pallet::NewEntry& entry : made->entries)
        job.add(job.draft.path_for(asset::stand_in_of(model)), std::move(entry));
}

class ModelCook {
public:
    ModelCook(Job& job, const SourceFile& file) : job_(job), file_(file), edits_(job.settings_of(file)) {}

    Result<> run() {
        const Hash own_key = start_key("model")
                                 .add(DH_TRY(job_.hash_of(file_.disk)).bytes)
                                 .add_field(pallet::extension_of(file_.path))
                                 .add_field(edits_.compact())
                                 .finish();
        key_ = own_key;
        std::optional<Artifact> artifact = job_.run.cache.find("models", key_);
        if (const auto listing = artifact ? std::nullopt : job_.run.cache.find("models", listing_key(own_key))) {
            key_ = key_with_reads(own_key, listing->facts).value_or(Hash());
            artifact = job_.run.cache.find("models", key_);
        }
        if (!artifact) {
            DH_TRY(read());
            if (!model_) return {};
            artifact = DH_TRY(make(own_key));
        }

        for (Diagnostic& remark : artifact->remarks) job_.report(std::move(remark), &file_);
        for (pallet::NewEntry& entry : artifact->entries) {
            std::string path = file_.packed + entry.path.substr(cached_name.path.size());
            job_.add(std::move(path), std::move(entry));
        }
        if (artifact->facts["verbatim"].boolean()) job_.add_verbatim(file_);
        for (const Json& name : artifact->facts["reads"].items())
            note_embedded(fs::path(name.text()).lexically_normal().native());

        const Barcode barcode{job_.manifest.id, file_.packed};
        const auto scene = [&]() -> Result<const cook::Scene*> {
            if (!model_) DH_TRY(read());
            if (!model_) return error("alreadyReported", "the model is unreadable");
            return &model_->scene;
        };
        if (job_.placed_models.contains(barcode)) add_stand_in(job_, barcode, key_, scene, &file_);
        return {};
    }

private:
    /// Of the item that lists the other files that the model read. A copy in another folder reads others.
    [[nodiscard]] Hash listing_key(const Hash& own_key) const {
        return start_key("model's files").add(own_key.bytes).add_field(file_.disk.name).finish();
    }

    /// The images in an excluded folder, which a model may read though the build does not scan it.
    void add_unscanned_images(Hasher& key, const std::string& folder) {
        std::set<std::string> names;
        std::error_code ignored;
        for (fs::recursive_directory_iterator item(job_.tree.folder() / folder, ignored), end; item != end;
             item.increment(ignored)) {
            if (is_image_name(item->path().native())) names.insert(item->path().lexically_relative(job_.tree.folder()));
        }
        for (const std::string& name : names) key.add_field(name);
        // A folder has no stamp, so the next build looks again.
        job_.borrow({folder});
    }

    Result<Hash> key_with_reads(const Hash& own_key, const Json& listing) {
        Hasher key = start_key("model with files").add(listing_key(own_key).bytes).add_field(listing.compact());
        for (const Json& name : listing["reads"].items()) {
            const std::optional<DiskFile> file = DiskFile::look_at(job_.tree.folder(), std::string(name.text()));
            if (!file) return error("fileChanged", "\"{}\" went away during the build", name.text());
            key.add(DH_TRY(job_.hash_of(*file)).bytes);
            job_.borrow(*file);
        }
        // Images are found by name, so a new one may mend a missing texture or be a better match.
        for (const SourceFile& other : job_.tree.files()) {
            if (is_image_name(other.path)) key.add_field(other.disk.name);
        }
        for (const std::string& name : job_.tree.left_out()) {
            if (is_image_name(name)) key.add_field(name);
            if (name.ends_with('/') && listing["lacksTexture"].boolean()) add_unscanned_images(key, name);
        }
        return key.finish();
    }

    /// The packed model holds its own copy of this file, as it is on disk.
    void note_embedded(std::string_view name) {
        const SourceFile* file = job_.tree.find(job_.tree.universal_path(name));
        if (file == nullptr) return;
        if (!is_image_name(name) && file->kind == FileKind::plain) return job_.embed(*file);
        const bool changed = job_.settings.contains(file) || file->disk.name != name;
        if (!changed || job_.named_images.contains(file)) return;
        job_.report(
            warning("unusedChange", R"("{}" reads "{}" as it is, without its sidecar or override)", file_.path, name)
                .with_remedy("name the image in a .dh-mat, and give that to the model's slot"),
            file);
    }

    /// Leaves `model_` empty, with a warning, if the file is not a model that we can read.
    Result<> read() {
        std::mutex mutex;
        const auto on_read = [&](const fs::path& path) {
            const std::scoped_lock lock(mutex);
            if (auto file = DiskFile::look_at(job_.tree.folder(), path.lexically_proximate(job_.tree.folder())))
                reads_.push_back(*std::move(file));
        };
        Result<ModelFile> model = read_model_file(job_.location(file_), {{job_.tree.folder()}, on_read}, remarks_);
        DH_TRY(job_.check_unchanged(file_.disk));
        if (!model) {
            Diagnostic cause = job_.explain_unreadable(file_, std::move(model.error()));
            job_.report(
                warning("unreadableModel", "\"{}\" is packed as it is, with no stand-in, and will not be drawn: {}",
                        file_.path, cause.message)
                    .with_remedy(cause.remedy),
                &file_);
            job_.add(file_.packed, {{}, pallet::FileContent{job_.location(file_), file_.disk.stamp.size}});
            return {};
        }
        Diagnostics problems;
        if (!edits_.members().empty()) apply_model_edits(model->scene, edits_, problems);
        for (const Diagnostic& problem : problems) job_.report(problem, &file_);
        if (problems.empty()) model_ = *std::move(model);
        return {};
    }

    Result<Artifact> make(const Hash& own_key) {
        const bool verbatim = model_->portable && edits_.members().empty();
        Artifact artifact{.remarks = remarks_, .facts = Json::object({{"verbatim", verbatim}})};
        for (Diagnostic& remark : artifact.remarks) remark.file.clear();
        Result<Bytes> cooked;
        Result<Bytes> portable;
        parallel_run({[&] { cooked = cook::cook_model(model_->scene); },
                      [&] { cook_own_textures(model_->scene, artifact); },
                      [&] { portable = verbatim ? Bytes() : cook::write_glb(model_->scene); }});
        artifact.entries.push_back({asset::cooked_model_of(cached_name).path, DH_TRY(std::move(cooked))});
        if (!verbatim) artifact.entries.push_back({cached_name.path, DH_TRY(std::move(portable))});

        key_ = own_key;
        if (!model_->portable) {
            std::set<std::string> names;
            for (const DiskFile& file : reads_) names.insert(file.name);
            const Json& reads = artifact.facts.set("reads", Json::array_of(names));
            const bool lacks_texture = std::ranges::count(remarks_, "missingTexture", &Diagnostic::code) > 0;
            const Json listing = Json::object({{"reads", reads}, {"lacksTexture", lacks_texture}});
            key_ = DH_TRY(key_with_reads(own_key, listing));
            for (const DiskFile& file : reads_) DH_TRY(job_.check_unchanged(file));
            DH_TRY(job_.run.cache.store("models", listing_key(own_key), {.facts = listing}));
        }
        return job_.run.cache.store("models", key_, std::move(artifact));
    }

    Job& job_;
    const SourceFile& file_;
    const Json& edits_;
    Hash key_;
    std::optional<ModelFile> model_;
    std::vector<DiskFile> reads_;
    Diagnostics remarks_;
};

/// For a dependency's model that nothing in its own pallet places.
void borrow_stand_in(Job& job, const Barcode& model) {
    std::optional<cook::Gltf> gltf;
    const auto scene = [&]() -> Result<const cook::Scene*> {
        Diagnostics told_at_its_own_build;
        const auto no_files = [](std::string_view path) -> Result<Bytes> {
            return error("missingFile", "no file \"{}\"", path);
        };
        gltf = DH_TRY(cook::read_gltf(DH_TRY(job.draft.closure().read(model)), no_files, told_at_its_own_build));
        return &gltf->scene;
    };
    add_stand_in(job, model, job.draft.closure().find_entry(model)->hash, scene, nullptr);
}

}  // namespace

std::vector<std::function<void()>> model_tasks(Job& job) {
    std::vector<std::function<void()>> tasks;
    for (const SourceFile& file : job.tree.files()) {
        if (file.kind != FileKind::model || file.replaced) continue;
        // Without its sidecar's edits, the model would bring errors that are not the author's.
        if (job.settings.contains(&file) && job.settings_of(file).is_null()) continue;
        tasks.emplace_back([&job, &file] {
            if (Result<> done = ModelCook(job, file).run(); !done) job.report(std::move(done.error()), &file);
        });
    }
    for (const Barcode& model : job.placed_models) {
        const bool readable = model.pallet != job.manifest.id && job.draft.size_of(asset::cooked_model_of(model));
        if (readable && !job.draft.size_of(job.draft.locate(asset::stand_in_of(model)))) {
            tasks.emplace_back([&job, &model] { borrow_stand_in(job, model); });
        }
    }
    return tasks;
}

}  // namespace dh::compiler
