#include "compiler/stages/references.h"

#include <algorithm>

#include "asset/companions.h"
#include "asset/schemas.h"
#include "base/text.h"

namespace dh::compiler {
namespace {

using pallet::Target;

/// The path from the pallet's root. `folder` is empty or ends in a slash.
Result<std::string> from_root(std::string_view written, std::string_view folder) {
    const std::string whole = std::string(written.starts_with('/') ? "" : folder).append(written);
    std::vector<std::string> names;
    for (const std::string_view name : split(whole, '/')) {
        if (name == ".." && names.empty()) {
            return error("outsidePallet", "\"{}\" leads out of the pallet", written)
                .with_remedy("name another pallet's file by its barcode: pallet.id:path");
        }
        if (name == "..") {
            names.pop_back();
        } else if (!name.empty() && name != ".") {
            names.emplace_back(name);
        }
    }
    return joined(names, "/");
}

/// JSON reads the backslash of "textures\body.png" as a control character, which no path may hold.
std::string with_slashes(std::string_view reference) {
    std::string path;
    for (const char letter : reference) {
        const std::size_t escape = std::string_view("\b\f\n\r\t").find(letter);
        path += letter == '\\' || escape != std::string_view::npos ? '/' : letter;
        if (escape != std::string_view::npos) path += "bfnrt"[escape];
    }
    return path;
}

Diagnostic wrong_kind(std::string_view written, Target target) {
    return error("wrongKind", "this must be {}, and \"{}\" is not", describe_type(*pallet::types::reference(target)),
                 written);
}

std::string_view leaf_of(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

/// Files of the same name elsewhere, if there are any, or else those of a similar path.
std::vector<std::string> likely_paths(std::string_view path, const std::vector<std::string>& candidates) {
    std::vector<std::string> moved;
    const std::string stem = folded(pallet::stem_of(path));
    for (const std::string& candidate : candidates) {
        if (moved.size() < 3 && folded(pallet::stem_of(candidate)) == stem) moved.push_back(candidate);
    }
    return moved.empty() ? nearest_names(path, candidates) : moved;
}

std::string ask_about(const std::vector<std::string>& paths) {
    return paths.empty() ? "" : fmt::format("did you mean \"{}\"?", joined(paths, "\" or \""));
}

}  // namespace

std::string Resolved::text() const {
    std::string result = file != nullptr ? '/' + barcode.path : barcode.text();
    if (channel != 0) result += {'@', channel};
    return result;
}

std::string References::suggest_local(const std::string& path, Target target, std::string_view folder) const {
    const std::string wanted = folded(path);
    for (const std::string& name : tree_.left_out()) {
        if (folded(name) == wanted || (name.ends_with('/') && wanted.starts_with(folded(name)))) {
            return "it is there, but is left out of the pallet as an editor's file or by \"exclude\"";
        }
    }
    std::vector<std::string> candidates;
    for (const SourceFile& file : tree_.files()) {
        if (candidates.size() < max_suggestion_candidates && asset::fits_target(file.packed, target))
            candidates.push_back(file.path);
    }
    std::vector<std::string> paths = likely_paths(path, candidates);
    const std::string_view here = tree_.universal_path(folder);
    for (std::string& likely : paths) likely = likely.starts_with(here) ? likely.substr(here.size()) : '/' + likely;
    if (paths.empty() && target == Target::look) return "the built-in looks are day, dusk, night and studio";
    return ask_about(paths);
}

Result<Resolved> References::resolve_local(std::string_view written, Target target, std::string_view folder) {
    const std::string path(tree_.universal_path(DH_TRY(from_root(written, folder))));
    const SourceFile* file = tree_.find(path);
    if (file == nullptr) {
        return error("missingReference", "no file \"{}\"", written)
            .with_remedy(++misses_ > max_suggestions ? "" : suggest_local(path, target, folder));
    }
    const bool fits =
        target == Target::texture_recipe ? file->kind == FileKind::recipe : asset::fits_target(file->packed, target);
    if (!fits) return wrong_kind(written, target);
    return Resolved{file, {manifest_.id, file->packed}};
}

Result<Resolved> References::resolve_foreign(std::string_view id, std::string_view written, Target target) {
    const bool declared =
        std::ranges::find(manifest_.dependencies, id, &pallet::Dependency::id) != manifest_.dependencies.end();
    if (!declared && id != pallet::core_id) {
        std::vector<std::string> known{manifest_.id, std::string(pallet::core_id)};
        for (const pallet::Dependency& dependency : manifest_.dependencies) known.push_back(dependency.id);
        const std::string near = did_you_mean(id, known);
        return error("undeclaredPallet", "the pallet {} is not among this one's dependencies", id)
            .with_remedy(near.empty() ? fmt::format(R"(add "{}": "*" to "dependencies" in pallet.dh)", id) : near);
    }
    const pallet::Pallet* owner = dependencies_.find(id);
    if (owner == nullptr) return error("alreadyReported", "the pallet {} is not available", id);
    if (target == Target::texture_recipe) {
        return error("wrongKind", "a .dh-tex inherits only from one in its own pallet, since only the image is packed")
            .with_remedy("name it as \"source\" instead");
    }

    const std::string path = packed_path(canonical_path(DH_TRY(from_root(written, ""))));
    auto& paths = folded_paths_[std::string(id)];
    if (paths.empty()) {
        for (const pallet::Entry& entry : owner->header().entries) paths.emplace(folded(entry.path), entry.path);
    }
    if (const auto found = paths.find(folded(path)); found != paths.end()) {
        if (!asset::fits_target(found->second, target)) return wrong_kind(written, target);
        return Resolved{nullptr, {std::string(id), std::string(found->second)}};
    }
    Diagnostic missing = error("missingReference", "the pallet {} has no \"{}\"", id, written);
    if (++misses_ > max_suggestions) return std::unexpected(std::move(missing));
    std::vector<std::string> candidates;
    for (const pallet::Entry& entry : owner->header().entries) {
        if (candidates.size() < max_suggestion_candidates && asset::fits_target(entry.path, target))
            candidates.push_back(entry.path);
    }
    return std::move(missing).with_remedy(ask_about(likely_paths(path, candidates)));
}

Result<Resolved> References::resolve(std::string_view reference, Target target, std::string_view from) {
    std::string text(trimmed(with_slashes(reference)));
    if (target == Target::look && std::ranges::count(asset::built_in_looks, lower_ascii(text)) > 0) {
        text = fmt::format("{}:looks/{}.dh-look", pallet::core_id, text);
    }
    const auto [name, channel] =
        target == Target::texture ? asset::split_channel(text) : std::pair(std::string_view(text), '\0');
    if (name.size() > pallet::max_id_length + pallet::max_path_length)
        return error("tooLarge", "this reference is too long");

    const std::size_t colon = name.find(':');
    if (colon == 1 || name.substr(std::min(colon, name.size())).starts_with("://")) {
        return error("outsidePallet", "\"{}\" is outside the pallet", reference)
            .with_remedy("copy the file into the pallet, and name it from this file's folder");
    }
    const std::string id = colon == std::string_view::npos ? manifest_.id : lower_ascii(name.substr(0, colon));
    const std::string_view written = name.substr(colon + 1);
    const std::string_view folder =
        colon == std::string_view::npos ? from.substr(0, from.size() - leaf_of(from).size()) : "";
    Resolved resolved =
        DH_TRY(id == manifest_.id ? resolve_local(written, target, folder) : resolve_foreign(id, written, target));
    resolved.channel = channel;
    return resolved;
}

}  // namespace dh::compiler
