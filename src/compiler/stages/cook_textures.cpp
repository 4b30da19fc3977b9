#include "asset/material.h"
#include "compiler/stages/image_graph.h"
#include "cook/cook.h"

namespace dh::compiler {
namespace {

using asset::TextureRole;
using asset::TextureUse;

cook::TextureSettings read_settings(const Json& json) {
    cook::TextureSettings settings{.compress = json["compress"].boolean(true)};
    if (json["colorSpace"].is_string()) settings.srgb = json["colorSpace"].text() == "srgb";
    settings.filter = asset::read_filter(json["filter"]).value_or(settings.filter);
    settings.wrap = asset::read_wrap(json["wrap"]).value_or(settings.wrap);
    return settings;
}

/// A dependency's sidecar is gone, but what it said of sampling is in each texture that was cooked with it.
cook::TextureSettings inherited_settings(const pallet::Closure& closure, const pallet::Barcode& image) {
    for (const TextureRole role : {TextureRole::color, TextureRole::data, TextureRole::normal}) {
        const auto texture = asset::read_texture(
            closure.read(asset::cooked_texture_of({.file = image, .role = role})).value_or(Bytes()));
        if (texture) return {.filter = texture->filter, .wrap = texture->wrap};
    }
    return {};
}

/// All that is made from one image, which is decoded at most once.
struct ImageWork {
    /// Null for a dependency's image.
    const SourceFile* file = nullptr;
    pallet::Barcode barcode;
    std::vector<TextureUse> uses;
    Origin named_at;
};

class ImageCook {
public:
    ImageCook(Job& job, ImageGraph& graph, const ImageWork& work)
        : job_(job),
          graph_(graph),
          work_(work),
          name_(work.file != nullptr ? '/' + work.file->path : work.barcode.text()) {}

    Result<> run() {
        key_ = DH_TRY(graph_.key_of(name_));
        const SourceFile* file = work_.file;
        if (file != nullptr && graph_.needs_converting(*file)) {
            const bool png = file->packed.ends_with(".png");
            DH_TRY(add(file->packed, png ? "png" : "jpeg", png ? cook::encode_png : cook::encode_jpeg));
        } else if (file != nullptr) {
            job_.add_verbatim(*file);
        }
        const auto settings = file != nullptr ? read_settings(job_.settings_of(*file))
                                              : inherited_settings(job_.draft.closure(), work_.barcode);
        for (const TextureUse& use : work_.uses) {
            const std::string variant =
                fmt::format("{} {} {} {}", int(use.role), int(use.channel), int(settings.filter), int(settings.wrap));
            DH_TRY(add(job_.draft.path_for(cooked_texture_of(use)), variant,
                       [&](const cook::Image& image) { return cook_use(image, use, settings); }));
        }
        return {};
    }

private:
    Result<> add(std::string path, std::string_view variant, const std::function<Bytes(const cook::Image&)>& encode) {
        const Hash key = start_key("texture").add(key_.bytes).add_field(variant).finish();
        Artifact artifact = DH_TRY(job_.run.cache.find_or_make("textures", key, [&]() -> Result<Artifact> {
            if (!pixels_) pixels_ = DH_TRY(graph_.pixels_of(name_));
            Artifact made;
            made.entries.push_back({"texture", encode(*pixels_)});
            return made;
        }));
        job_.add(std::move(path), std::move(artifact.entries.front()));
        return {};
    }

    Job& job_;
    ImageGraph& graph_;
    const ImageWork& work_;
    std::string name_;
    Hash key_;
    std::optional<cook::Image> pixels_;
};

void cook_image(Job& job, ImageGraph& graph, const ImageWork& work) {
    Result<> done = ImageCook(job, graph, work).run();
    if (done) return;
    Diagnostic problem = std::move(done.error());
    const SourceFile* file = work.file;
    if (file == nullptr) {
        problem.message = fmt::format("\"{}\": {}", work.barcode.text(), problem.message);
        problem.origin = work.named_at;
    } else if (!job.named_images.contains(file) && !graph.needs_converting(*file) &&
               (problem.code == "damagedImage" || problem.code == "unknownImageFormat")) {
        // It is packed all the same, and nothing here needs its pixels.
        problem.severity = Severity::warning;
    }
    job.report(std::move(problem), file);
}

std::map<pallet::Barcode, ImageWork> plan(const Job& job) {
    std::set<const SourceFile*> pictures;
    for (const auto& [definition, picture] : job.thumbnails) pictures.insert(picture);

    std::map<pallet::Barcode, ImageWork> work;
    for (const SourceFile& file : job.tree.files()) {
        const bool named = job.named_images.contains(&file);
        const bool always =
            file.kind == FileKind::recipe || (file.kind == FileKind::image && !pictures.contains(&file));
        const pallet::Barcode barcode{job.manifest.id, file.packed};
        if ((named || always) && !file.replaced) work[barcode] = {&file, barcode};
    }
    for (const auto& [use, origin] : job.texture_uses) {
        if (use.file.pallet != job.manifest.id && job.draft.size_of(job.draft.locate(cooked_texture_of(use)))) continue;
        work.try_emplace(use.file, ImageWork{nullptr, use.file, {}, origin}).first->second.uses.push_back(use);
    }
    // An image that nothing here names is there for other pallets, which should share one cooked copy.
    for (auto& [barcode, each] : work) {
        if (each.file == nullptr || job.named_images.contains(each.file)) continue;
        const Json& settings = job.settings_of(*each.file);
        const bool data = settings["colorSpace"].text(settings["pack"].is_null() ? "srgb" : "linear") == "linear";
        each.uses.push_back({.file = barcode, .role = data ? TextureRole::data : TextureRole::color});
    }
    return work;
}

}  // namespace

Bytes cook_use(const cook::Image& image, const TextureUse& use, cook::TextureSettings settings) {
    settings.role = use.role;
    return use.channel != 0 ? cook_texture(channel_as_gray(image, use.channel), settings)
                            : cook_texture(image, settings);
}

std::vector<std::function<void()>> texture_tasks(Job& job) {
    const auto graph = std::make_shared<ImageGraph>(job);
    std::vector<std::function<void()>> tasks;
    for (auto& [barcode, work] : plan(job)) {
        tasks.emplace_back([&job, graph, each = std::move(work)] { cook_image(job, *graph, each); });
    }
    return tasks;
}

}  // namespace dh::compiler
