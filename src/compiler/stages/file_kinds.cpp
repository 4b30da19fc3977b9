#include "compiler/stages/file_kinds.h"

#include <fnmatch.h>

#include <algorithm>

#include "asset/schemas.h"
#include "base/text.h"
#include "pallet/barcode.h"
#include "pallet/header.h"

namespace dh::compiler {
namespace {

/// `list` is words between spaces.
bool is_among(std::string_view word, std::string_view list) {
    for (std::size_t at = list.find(word); at != std::string_view::npos && !word.empty();
         at = list.find(word, at + 1)) {
        if (list[at + word.size()] == ' ') return true;
    }
    return false;
}

constexpr std::string_view editors_files =
    ".kra .xcf .psb .clip .sai .sai2 .afphoto .afdesign .ase .aseprite .pdn .procreate .spp .sbs .vroid "
    ".vroidcustomitem "
    ".ma .mb .max .c4d .ztl .zpr .zprj .hip .hiplc .unitypackage .unity .prefab .meta .uasset "
    ".zip .7z .rar .tar .gz .tgz .bz2 .xz .zst .pallet .bak .old .orig .tmp .swp .swx .crdownload .part ";

/// Also under a further extension, as a lock or one part of an archive is: "sources.zip.001".
bool is_editors_file(std::string_view path) {
    const std::string_view extension = pallet::extension_of(path);
    const std::string_view stem = pallet::stem_of(path);
    const bool backup =
        path.ends_with('~') || path.ends_with('#') || stem.starts_with("~$") || extension.contains("___jb_");
    const bool suffix = extension.find_first_not_of(".0123456789") == std::string_view::npos || extension == ".lock";
    const std::string kind = lower_ascii(suffix ? pallet::extension_of(stem) : extension);
    return backup || kind.starts_with(".blend") || kind == ".psd" || is_among(kind, editors_files);
}

}  // namespace

std::string canonical_path(std::string_view path) {
    return composed(pallet::with_extension(path, lower_ascii(pallet::extension_of(path))));
}

FileKind file_kind(std::string_view path) {
    using asset::DefinitionKind;
    const std::string_view extension = pallet::extension_of(path);
    if (const auto kind = asset::definition_kind(path); kind && *kind != DefinitionKind::manifest) {
        if (*kind == DefinitionKind::texture) return FileKind::recipe;
        return asset::definition_type(*kind).packed() ? FileKind::definition : FileKind::sidecar;
    }
    if (is_among(extension, ".png .jpg .jpeg .tga .webp .bmp ")) return FileKind::image;
    if (extension == ".psd") return FileKind::layered_image;
    if (is_among(extension, ".glb .gltf .vrm .fbx ")) return FileKind::model;
    const pallet::EntryKind packed = pallet::entry_kind(path);
    const bool companion = packed != pallet::EntryKind::portable && packed != pallet::EntryKind::definition;
    return companion || is_editors_file(path) ? FileKind::left_out : FileKind::plain;
}

std::string packed_path(std::string_view path) {
    const FileKind kind = file_kind(path);
    if (kind == FileKind::model) return pallet::with_extension(path, ".glb");
    const bool picture = kind == FileKind::image || kind == FileKind::layered_image || kind == FileKind::recipe;
    return picture && !asset::fits_target(path, pallet::Target::texture) ? pallet::with_extension(path, ".png")
                                                                         : std::string(path);
}

bool is_system_file(std::string_view name) {
    const std::string lower = lower_ascii(name);
    return name.starts_with('.') || lower == "thumbs.db" || lower == "desktop.ini" || lower == "__macosx" ||
           lower == "icon\r" || lower.ends_with(":zone.identifier");
}

bool matches_glob(std::string_view pattern, std::string_view path) {
    std::string glob = folded(pattern);
    std::ranges::replace(glob, '\\', '/');
    if (glob.ends_with('/')) glob.pop_back();
    if (!glob.contains('/')) glob.insert(0, "**/");
    const std::string subject = folded(path);
    const std::vector<std::string_view> names = split(subject, '/');

    // `reached[n]` is whether the pattern so far can match the first n names.
    std::vector<bool> reached(names.size() + 1);
    reached[0] = true;
    for (const std::string_view part : split(glob, '/')) {
        if (part.empty() || part == ".") continue;
        if (part == "**") {
            std::fill(std::find(reached.begin(), reached.end(), true), reached.end(), true);
            continue;
        }
        for (std::size_t n = names.size(); n > 0; --n) {
            reached[n] =
                reached[n - 1] && fnmatch(std::string(part).c_str(), std::string(names[n - 1]).c_str(), 0) == 0;
        }
        reached[0] = false;
    }
    return reached.back();
}

}  // namespace dh::compiler
