#include "pallet/closure.h"

#include <map>

#include "base/text.h"
#include "pallet/version.h"

namespace dh::pallet {
namespace {

struct Opener {
    const PalletFinder& find;
    Diagnostics& warnings;
    /// Null for one that is missing.
    std::map<std::string, PalletPtr, std::less<>> seen;
    std::vector<PalletPtr> members;

    Result<> add(const PalletPtr& pallet) {
        for (const auto& [id, range] : pallet->header().manifest.dependencies) {
            if (id == core_id) continue;
            if (!seen.contains(id)) {
                Result<PalletPtr> found = find(id);
                if (!found && found.error().code != "missingPallet") return std::move(found.error());
                seen[id] = found.value_or(nullptr);
                if (found) DH_TRY(add(*found));
            }
            if (const PalletPtr& dependency = seen[id]; !dependency) {
                warnings.push_back(
                    warning("missingDependency", "{} depends on {}, which is not installed", pallet->id(), id));
            } else if (const std::string& version = dependency->header().manifest.version;
                       !version_satisfies(version, range)) {
                warnings.push_back(warning("versionMismatch", "{} wants {} {}, but version {} is installed",
                                           pallet->id(), id, range, version));
            }
        }
        members.push_back(pallet);
        return {};
    }
};

}  // namespace

const Pallet* Closure::find(std::string_view id) const {
    if (id == core_id) return core_.get();
    for (const PalletPtr& member : members_) {
        if (member->id() == id) return member.get();
    }
    return nullptr;
}

const Entry* Closure::find_entry(const Barcode& barcode) const {
    const Pallet* pallet = find(barcode.pallet);
    return pallet != nullptr ? pallet->header().find(barcode.path) : nullptr;
}

Result<Bytes> Closure::read(const Barcode& barcode, std::uint64_t limit) const {
    const Pallet* pallet = find(barcode.pallet);
    if (pallet == nullptr) {
        return error("missingPallet", "\"{}\" is in the pallet {}, which is not installed", barcode.path,
                     barcode.pallet);
    }
    const Entry* entry = pallet->header().find(barcode.path);
    if (entry == nullptr) {
        std::vector<std::string> alike;
        for (const Entry& other : pallet->header().entries) {
            if (entry_kind(other.path) == entry_kind(barcode.path) && alike.size() < 1000) alike.push_back(other.path);
        }
        return error("missingAsset", "the pallet {} has no \"{}\"", barcode.pallet, barcode.path)
            .with_remedy(did_you_mean(barcode.path, alike));
    }
    if (entry->size > limit) {
        return error("tooLarge", "\"{}\" is {}; the limit is {}", barcode.text(), size_text(entry->size),
                     size_text(limit));
    }
    return pallet->read(*entry);
}

Result<Closure> open_closure(std::string_view id, const PalletFinder& find, PalletPtr core, Diagnostics& warnings) {
    Opener opener{find, warnings};
    if (id != core_id) {
        const PalletPtr root = DH_TRY(find(id));
        opener.seen.emplace(id, root);
        DH_TRY(opener.add(root));
    }
    return Closure(std::move(opener.members), std::move(core));
}

}  // namespace dh::pallet
