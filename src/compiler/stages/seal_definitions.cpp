#include <algorithm>

#include "asset/schemas.h"
#include "asset/thumbnail.h"
#include "base/text.h"
#include "compiler/stages/job.h"

namespace dh::compiler {
namespace {

std::string folder_of(std::string_view path) {
    return std::string(path.substr(0, path.rfind('/') + 1));
}

/// The image of this path and any extension; null if there is none.
const SourceFile* find_picture(const SourceTree& tree, const std::string& stem) {
    for (const char* extension : {".png", ".jpg", ".jpeg"}) {
        const SourceFile* file = tree.find(stem + extension);
        if (file != nullptr && file->kind == FileKind::image) return file;
    }
    return nullptr;
}

/// Renaming a definition must not lose its picture without a word.
void warn_of_orphans(Job& job) {
    std::set<const SourceFile*> used = job.named_images;
    for (const auto& [definition, picture] : job.thumbnails) used.insert(picture);
    for (const SourceFile& file : job.tree.files()) {
        const std::string_view stem = pallet::stem_of(file.path);
        if (file.kind != FileKind::image || !lower_ascii(stem).ends_with(".thumbnail") || used.contains(&file))
            continue;
        job.report(warning("orphanThumbnail", "this is the picture of nothing")
                       .with_remedy("name it after one avatar, object or map in its folder"),
                   &file);
    }
}

Result<Artifact> shrink_picture(const Job& job, const SourceFile& picture) {
    cook::Image image = DH_TRY(cook::decode_upright_image(DH_TRY(job.read(picture.disk))));
    const auto [width, height] = cook::fit_within({image.width, image.height}, asset::max_thumbnail_side);
    if (width != image.width || height != image.height) image = resize_image(image, width, height, true);
    return Artifact{
        {{"picture", encode_png(image)}}, {}, Json::object({{"width", image.width}, {"height", image.height}})};
}

Result<asset::Thumbnail> make_thumbnail(Job& job, const SourceFile& picture) {
    const Hash key = start_key("thumbnail").add(DH_TRY(job.hash_of(picture.disk)).bytes).finish();
    const Artifact small =
        DH_TRY(job.run.cache.find_or_make("textures", key, [&] { return shrink_picture(job, picture); }));
    const auto side = [&](std::string_view name) { return static_cast<std::uint32_t>(small.facts[name].integer()); };
    return asset::Thumbnail{side("width"), side("height"), {}, DH_TRY(read_content(small.entries.front()))};
}

}  // namespace

void find_thumbnails(Job& job) {
    // By folder, who could claim a plain "thumbnail.png": its avatars, or its maps if it has none.
    std::map<std::string, std::array<std::vector<std::string>, 2>> claims;
    for (const auto& [path, definition] : job.draft.definitions) {
        if (!asset::is_loadable(path)) continue;
        if (const SourceFile* own = find_picture(job.tree, pallet::with_extension(path, ".thumbnail")))
            job.thumbnails[path] = own;
        const asset::DefinitionKind kind = *asset::definition_kind(path);
        if (kind != asset::DefinitionKind::object)
            claims[folder_of(path)][kind == asset::DefinitionKind::map ? 1 : 0].push_back(path);
    }
    for (const auto& [folder, kinds] : claims) {
        const SourceFile* shared = find_picture(job.tree, folder + "thumbnail");
        if (shared == nullptr) continue;
        const std::vector<std::string>& rivals = kinds[kinds[0].empty() ? 1 : 0];
        if (rivals.size() == 1) {
            job.thumbnails.emplace(rivals.front(), shared);
        } else {
            job.report(warning("ambiguousThumbnail", "this could be the picture of any of: {}", joined(rivals, ", "))
                           .with_remedy(fmt::format("name it after one, such as \"{}.thumbnail.png\"",
                                                    pallet::stem_of(rivals.front()))),
                       shared);
        }
    }
    warn_of_orphans(job);
}

std::vector<std::function<void()>> thumbnail_tasks(Job& job) {
    std::vector<std::function<void()>> tasks;
    for (const auto& [definition, picture] : job.thumbnails) {
        tasks.emplace_back(
            [&job, file = picture, &made = job.made_thumbnails[definition]] { made = make_thumbnail(job, *file); });
    }
    return tasks;
}

void seal_definitions(Job& job) {
    for (const auto& [path, definition] : job.draft.definitions) {
        std::string text = definition.pretty();
        if (text.size() > asset::max_definition_size) text = definition.compact();
        job.add(path, {{}, Bytes(bytes_of(text))});

        const auto picture = job.thumbnails.find(path);
        if (picture == job.thumbnails.end()) continue;
        if (Result<asset::Thumbnail>& thumbnail = job.made_thumbnails[path]) {
            thumbnail->source = sha256(bytes_of(text));
            job.add(asset::thumbnail_of({job.manifest.id, path}).path, {{}, write_thumbnail(*thumbnail)});
        } else {
            const Diagnostic cause = job.explain_unreadable(*picture->second, std::move(thumbnail.error()));
            job.report(warning("unreadableThumbnail", "\"{}\" gets no picture: {}", path, cause.message)
                           .with_remedy(cause.remedy),
                       picture->second);
        }
    }
}

}  // namespace dh::compiler
