#include "apps/dh/subject.h"

#include <algorithm>

#include "apps/common/core.h"
#include "asset/schemas.h"
#include "base/text.h"

namespace dh::apps {
namespace {

/// What to type instead: the nearest of the pallet's assets, else its first few objects.
std::string suggestion(const pallet::Pallet& pallet, std::string_view path) {
    constexpr std::size_t listed = 5;
    std::vector<std::string> paths;
    std::vector<std::string> objects;
    for (const pallet::Entry& entry : pallet.header().entries) {
        const std::string_view extension = pallet::extension_of(entry.path);
        if (pallet::entry_kind(entry.path) == pallet::EntryKind::definition || extension == ".glb")
            paths.push_back(entry.path);
        if (asset::is_loadable(entry.path) && objects.size() < listed)
            objects.push_back(fmt::format("{}:{}", pallet.id(), entry.path));
    }
    std::string near = path.empty() ? "" : did_you_mean(path, paths);
    if (!near.empty()) return near;
    return objects.empty() ? fmt::format("`dh info {}` lists what it holds", pallet.id())
                           : "it has " + joined(objects, ", ");
}

}  // namespace

Result<Subject> open_subject(const pallet::Workspace& workspace, std::string_view barcode, Diagnostics& warnings) {
    Result<pallet::Barcode> parsed = pallet::Barcode::parse(barcode);
    if (!parsed) {
        const Result<pallet::PalletPtr> pallet = workspace.open_pallet(barcode);
        if (pallet) parsed.error().remedy = suggestion(**pallet, "");
        return std::move(parsed.error());
    }
    for (const std::string_view authored : {".gltf", ".vrm", ".fbx"}) {
        if (lower_ascii(parsed->path).ends_with(authored)) parsed->path = pallet::with_extension(parsed->path, ".glb");
    }
    pallet::Closure closure = DH_TRY(workspace.open_closure(parsed->pallet, core_pallet(), warnings));
    if (closure.find_entry(*parsed) == nullptr) {
        return error("missingAsset", "the pallet {} has no \"{}\"", parsed->pallet, parsed->path)
            .with_remedy(suggestion(*closure.find(parsed->pallet), parsed->path));
    }
    return Subject{*std::move(parsed), asset::Content(std::move(closure))};
}

void soften(Diagnostics& problems) {
    for (Diagnostic& problem : problems) problem.severity = std::min(problem.severity, Severity::warning);
}

}  // namespace dh::apps
