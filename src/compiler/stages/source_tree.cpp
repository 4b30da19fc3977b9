#include "compiler/stages/source_tree.h"

#include <algorithm>

#include "base/text.h"
#include "compiler/platforms.h"

namespace dh::compiler {
namespace {

constexpr std::string_view platforms_folder = "platforms/";

/// The `<name>` of `platforms/<name>/...`, or empty.
std::string_view platform_folder_of(std::string_view path) {
    const std::size_t end = path.find('/', platforms_folder.size());
    if (end == std::string_view::npos || lower_ascii(path.substr(0, platforms_folder.size())) != platforms_folder)
        return {};
    return path.substr(platforms_folder.size(), end - platforms_folder.size());
}

/// Universal files come first, then those under the platform's alias, then those under its ID.
int layer_of(std::string_view name) {
    const std::string_view platform = platform_folder_of(name);
    return platform.empty() ? 0 : (platform.contains('.') ? 2 : 1);
}

bool is_typed(FileKind kind) {
    return kind == FileKind::definition || kind == FileKind::recipe || kind == FileKind::sidecar;
}

bool holds_manifest(const fs::path& folder) {
    return std::ranges::any_of(list_folder(folder), [](const fs::path& path) {
        return lower_ascii(path.filename().string()) == manifest_name;
    });
}

Result<> check_link(const fs::path& link, const fs::path& root) {
    std::error_code failed;
    const fs::path target = fs::canonical(link, failed);
    if (failed) return error("brokenLink", "this link leads nowhere: {}", failed.message());
    if (!is_inside(target, root)) {
        return error("linkOutside", "this link leads out of the pallet, to \"{}\"", target.string())
            .with_remedy("copy the file in, or put it in a pallet that this one depends on");
    }
    for (fs::path above = link.parent_path(); above != root.parent_path(); above = above.parent_path()) {
        if (is_inside(above, target)) return error("brokenLink", "this link leads to a folder that holds it");
    }
    return {};
}

Result<> check_packable(const DiskFile& file, std::string_view path) {
    if (Result<> legal = pallet::check_path(path); !legal) return std::move(legal.error()).with_remedy("rename it");
    if (file.stamp.size <= pallet::max_entry_size) return {};
    return error("tooLarge", "\"{}\" is {}; a file in a pallet must be under 2 GiB", path, size_text(file.stamp.size))
        .with_remedy("split it, or list it under \"exclude\" in the manifest");
}

}  // namespace

std::optional<DiskFile> DiskFile::look_at(const fs::path& folder, std::string name) {
    const std::optional<FileStamp> stamp = stamp_of(folder / name);
    if (!stamp) return std::nullopt;
    return DiskFile{std::move(name), *stamp, stamp->settled()};
}

SourceTree::SourceTree(const SourcePallet& source, std::string platform, Diagnostics& problems)
    : folder_(source.folder()), platform_(std::move(platform)) {
    std::vector<DiskFile> found;
    walk("", source.json["exclude"], found, problems);
    std::ranges::sort(left_out_);
    if (found.size() > pallet::max_entries) {
        problems.push_back(error("tooLarge", "this pallet has more than {} files", pallet::max_entries)
                               .with_remedy("split it in two"));
        return;
    }
    merge(std::move(found), problems);
    index_packed(problems);
}

bool SourceTree::enters(const std::string& name, Diagnostics& problems) const {
    const std::string inside = name + '/';
    const std::string_view platform = platform_folder_of(inside);
    if (platform.empty() || !name.ends_with(platform) || std::ranges::count(name, '/') > 1)
        return !holds_manifest(folder_ / name);
    Result<std::string> id = platform_id(platform);
    if (!id) problems.push_back(std::move(id.error()).as(Severity::warning).in_file(name));
    return id && *id == platform_;
}

void SourceTree::walk(const std::string& prefix, const Json& exclude, std::vector<DiskFile>& found,
                      Diagnostics& problems) {
    std::error_code failed;
    for (fs::directory_iterator item(folder_ / prefix, failed), end; item != end && found.size() <= pallet::max_entries;
         item.increment(failed)) {
        const std::string leaf = item->path().filename();
        std::string name = prefix + leaf;
        if (is_system_file(leaf) || lower_ascii(name) == manifest_name) continue;
        std::error_code ignored;
        const bool is_folder = item->is_directory(ignored);
        const auto excludes = [&](const Json& pattern) { return matches_glob(pattern.text(), name); };
        if (std::ranges::any_of(exclude.items(), excludes) ||
            (!is_folder && file_kind(canonical_path(leaf)) == FileKind::left_out)) {
            left_out_.push_back(is_folder ? name + '/' : name);
        } else if (Result<> link = item->is_symlink(ignored) ? check_link(item->path(), folder_) : Result<>(); !link) {
            problems.push_back(std::move(link.error()).in_file(name));
        } else if (is_folder) {
            if (enters(name, problems)) walk(name + '/', exclude, found, problems);
        } else if (std::optional<DiskFile> file = DiskFile::look_at(folder_, name)) {
            found.push_back(*std::move(file));
        } else {
            problems.push_back(error("fileError", "this is not a regular file, so it cannot be packed").in_file(name));
        }
    }
    if (failed) problems.push_back(error("fileError", "cannot read this folder: {}", failed.message()).in_file(prefix));
}

void SourceTree::merge(std::vector<DiskFile> found, Diagnostics& problems) {
    std::ranges::sort(found, {},
                      [](const DiskFile& file) { return std::pair(layer_of(file.name), std::string_view(file.name)); });
    for (DiskFile& disk : found) {
        std::string path = canonical_path(universal_path(disk.name));
        const FileKind kind = file_kind(path);
        if (Result<> packable = check_packable(disk, path); !packable && kind != FileKind::layered_image) {
            problems.push_back(std::move(packable.error()).in_file(disk.name));
            continue;
        }
        const auto [place, fresh] = by_path_.emplace(folded(path), files_.size());
        if (fresh) {
            files_.push_back({path, packed_path(path), kind, std::move(disk)});
            continue;
        }
        SourceFile& held = files_[place->second];
        DiskFile& top = held.overlay ? *held.overlay : held.disk;
        if (layer_of(top.name) == layer_of(disk.name)) {
            problems.push_back(
                error("pathClash", R"("{}" and "{}" differ only in letter case or Unicode form)", top.name, disk.name)
                    .with_remedy("rename or remove one of them")
                    .in_file(disk.name));
        } else if (layer_of(top.name) > 0) {
            problems.push_back(warning("duplicateOverride", R"("{}" is used in place of "{}")", disk.name, top.name)
                                   .with_remedy("keep one of them")
                                   .in_file(disk.name));
            top = std::move(disk);
        } else if (is_typed(kind)) {
            held.overlay = std::move(disk);
        } else {
            held.disk = std::move(disk);
        }
    }
}

void SourceTree::index_packed(Diagnostics& problems) {
    // Recipes go first, so that one may take the name of the image that it is made from.
    for (const bool recipes : {true, false}) {
        for (std::size_t index = 0; index < files_.size(); ++index) {
            SourceFile& file = files_[index];
            if ((file.kind == FileKind::recipe) != recipes || file.packed == file.path) continue;
            const auto [place, fresh] = by_path_.emplace(folded(file.packed), index);
            if (fresh) continue;
            SourceFile& other = files_[place->second];
            if (other.kind == FileKind::layered_image) {
                other.replaced = true;
                place->second = index;
            } else if (file.kind == FileKind::layered_image || (other.kind == FileKind::recipe && !recipes)) {
                file.replaced = true;
            } else {
                problems.push_back(error("pathClash", R"("{}" and "{}" would both be packed as "{}")", other.disk.name,
                                         file.disk.name, file.packed)
                                       .with_remedy("rename one of them, or list it under \"exclude\" in the manifest")
                                       .in_file(file.disk.name));
                file.replaced = true;
            }
        }
    }
}

const SourceFile* SourceTree::find(std::string_view path) const {
    const auto found = by_path_.find(folded(path));
    return found != by_path_.end() ? &files_[found->second] : nullptr;
}

std::string_view SourceTree::universal_path(std::string_view path) const {
    const std::string_view folder = platform_folder_of(path);
    if (folder.empty() || platform_id(folder).value_or("?") != platform_) return path;
    return path.substr(platforms_folder.size() + folder.size() + 1);
}

}  // namespace dh::compiler
