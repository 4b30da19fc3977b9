#include "server/installer.h"

#include "asset/load.h"
#include "base/clock.h"
#include "base/log.h"
#include "base/text.h"
#include "game/worn_closure.h"
#include "pallet/validator.h"

namespace dh::server {
namespace {

using pallet::Closure;
using pallet::PalletPtr;

/// Stands in for a wearer who may not upload, so that what is already here can still be worn.
class ClosedPipe final : public transfer::Pipe {
public:
    explicit ClosedPipe(Result<> refusal) : refusal_(std::move(refusal)) {}

    Result<> read(const Hash&, std::span<const transfer::Range>, const Sink&) override { return refusal_; }

private:
    Result<> refusal_;
};

/// An offer may hold only what the avatar depends on, or a server would carry any files that a player liked.
Result<> check_members_belong(std::string_view barcode, const Closure& offered, const PalletPtr& core) {
    const auto find = [&](std::string_view id) -> Result<PalletPtr> {
        for (const PalletPtr& member : offered.members()) {
            if (member->id() == id) return member;
        }
        return error("missingPallet", "{} was not offered", id);
    };
    Diagnostics ignored;
    if (DH_TRY(game::open_worn_closure(barcode, find, core, ignored)).members().size() != offered.members().size()) {
        return error("falseAdvert", "the offer holds a pallet that the avatar does not depend on");
    }
    return {};
}

Diagnostic uploads_off() {
    return error("uploadsOff", "this server only allows avatars it already has");
}

/// A fault of this machine's disk names its paths, so that goes to the log alone.
Diagnostic for_the_wearer(Diagnostic fault) {
    if (fault.code == "wrongBytes") return std::move(fault).with_remedy("your copy is damaged, so build it again");
    const bool full = fault.code == "diskFull";
    if (!full && fault.code != "fileError" && fault.code != "missingFile") return fault;
    log_diagnostic(fault);
    return error("cannotStore", "the server cannot store it{}", full ? ": its disk is full" : "");
}

}  // namespace

Installer::Installer(const fs::path& store, pallet::Workspace workspace, PalletPtr core, Settings settings)
    : store_(store), workspace_(std::move(workspace)), core_(std::move(core)), settings_(std::move(settings)) {}

Result<Closure> Installer::install(const AvatarRequest& request, transfer::Pipe& wearer,
                                   const std::function<bool()>& cancelled) {
    if (cancelled()) return transfer::cancelled();
    const auto gather = [&](const pallet::PalletFinder& installed) -> Result<Closure> {
        Closure closure =
            DH_TRY(request.members.empty() ? open_own(request) : pull(request, wearer, installed, cancelled));
        DH_TRY(validate(closure));
        return closure;
    };
    Result<Closure> closure = gather(in_workspace());
    // A copy here had rotted. The store's is gone now, and the workspace's is passed over.
    if (!closure && closure.error().code == "damagedPallet") closure = gather({});
    if (!closure) return for_the_wearer(std::move(closure.error()));

    const std::scoped_lock turn(load_turn_);
    if (cancelled()) return transfer::cancelled();
    DH_TRY(check_load(request, *closure));
    return closure;
}

Result<Closure> Installer::open_own(const AvatarRequest& request) const {
    Diagnostics ignored;
    Result<Closure> closure = game::open_worn_closure(request.barcode, in_workspace(), core_, ignored);
    if (!closure && !settings_.custom_avatars()) return uploads_off();
    if (!closure) return error("nobodyHasIt", "it is built in neither your workspace nor the server's");
    DH_TRY(transfer::check_adverts(pallet::adverts_of(*closure), UINT64_MAX));
    return closure;
}

pallet::PalletFinder Installer::in_workspace() const {
    return [this](std::string_view id) { return workspace_.open_pallet(id); };
}

Result<Closure> Installer::pull(const AvatarRequest& request, transfer::Pipe& wearer,
                                const pallet::PalletFinder& installed, const std::function<bool()>& cancelled) const {
    DH_TRY(transfer::check_adverts(request.members, UINT64_MAX));
    const Result<> allowed = check_upload_allowed(request);
    ClosedPipe closed(allowed);
    const transfer::Puller puller{
        .store = store_,
        .pipe = allowed ? wearer : closed,
        .installed = installed,
        .wait_for_writer = [&]() -> Result<> {
            sleep_seconds(settings_.writer_poll());
            if (cancelled()) return transfer::cancelled();
            return {};
        },
    };
    Closure closure = DH_TRY(puller.pull(request.members, transfer::everything, core_));
    DH_TRY(check_members_belong(request.barcode, closure, core_));
    return closure;
}

Result<> Installer::check_upload_allowed(const AvatarRequest& request) const {
    if (!settings_.custom_avatars()) return uploads_off();
    return transfer::check_adverts(request.members, settings_.upload_max_bytes());
}

Result<> Installer::validate(const Closure& closure) const {
    std::uint64_t decoded = 0;
    for (const PalletPtr& member : closure.members()) {
        for (const pallet::Entry& entry : member->header().entries) decoded += entry.size;
    }
    if (const std::uint64_t limit = settings_.max_decoded_bytes(); decoded > limit) {
        return error("tooLarge", "it unpacks to {}, and the limit is {}", size_text(decoded), size_text(limit));
    }
    Result<> outcome;
    for (const PalletPtr& member : closure.members()) {
        Result<> intact = pallet::validate(*member);
        if (intact) continue;
        store_.discard(member->fingerprint());
        outcome = std::move(intact);
    }
    return outcome;
}

Result<> Installer::check_load(const AvatarRequest& request, const Closure& closure) const {
    const asset::LoadLimits limits{.decoded_bytes = static_cast<std::uint64_t>(settings_.max_decoded_bytes()),
                                   .triangles = static_cast<std::uint64_t>(settings_.max_triangles())};
    const pallet::Barcode barcode = DH_TRY(pallet::Barcode::parse(request.barcode));
    Diagnostics ignored;
    const asset::Object avatar = DH_TRY(asset::load_object(asset::Content(closure), barcode, ignored, {limits}));
    if (avatar.license.author_only && request.members.empty()) {
        return error("authorOnly", "its license lets only those who have its pallets wear it");
    }
    return {};
}

}  // namespace dh::server
