#include "transfer/pull.h"

#include <algorithm>

#include "base/text.h"

namespace dh::transfer {
namespace {

using pallet::Advert;
using pallet::Entry;
using pallet::Header;
using pallet::Intake;
using pallet::PalletPtr;

Result<> check_header(const Header& header, const Advert& advert) {
    if (header.manifest.id != advert.id) {
        return error("falseAdvert", "the pallet offered as {} says that it is {}", advert.id, header.manifest.id);
    }
    if (header.file_size != advert.size) {
        return error("falseAdvert", "{} was offered as {} bytes and has {}", advert.id, advert.size, header.file_size);
    }
    if (header.epoch != pallet::companion_epoch) {
        return error("otherEpoch", "{} was built by another release (companion epoch {}, not {})", advert.id,
                     header.epoch, pallet::companion_epoch)
            .with_remedy("build it again with this release of dh");
    }
    return {};
}

bool satisfies(const pallet::Pallet& pallet, const Wanted& wanted) {
    return std::ranges::all_of(pallet.header().entries, [&](const Entry& entry) {
        return pallet.holds(entry) || !wanted(pallet.header(), entry);
    });
}

/// Lengthens `head`, the start of the file, to `size`.
Result<> pull_head(Pipe& pipe, const Advert& advert, std::uint64_t size, Bytes& head) {
    if (size > advert.size) return error("falseAdvert", "{} was offered as smaller than its header", advert.id);
    const Range range{head.size(), size - head.size()};
    return pipe.read(advert.fingerprint, {&range, 1}, [&](ByteView piece) -> Result<> {
        head.append(piece);
        return {};
    });
}

Result<> pull_header(Pipe& pipe, const Advert& advert, Intake& intake) {
    Bytes head;
    DH_TRY(pull_head(pipe, advert, pallet::preamble_size, head));
    const pallet::Preamble preamble = DH_TRY(pallet::read_preamble(head));
    if (preamble.fingerprint != advert.fingerprint) {
        return error("wrongBytes", "{} failed its integrity check: it is not the pallet that was offered", advert.id);
    }
    DH_TRY(pull_head(pipe, advert, pallet::preamble_size + preamble.header_size, head));
    const Header header = DH_TRY(pallet::read_header(preamble, ByteView(head).subspan(pallet::preamble_size)));
    DH_TRY(check_header(header, advert));
    return intake.put_header(head, header.file_size);
}

Result<> pull_entries(Pipe& pipe, const Wanted& wanted, Intake& intake) {
    const Header& header = *intake.header();
    std::vector<const Entry*> missing;
    std::vector<Range> ranges;
    for (const Entry& entry : header.entries) {
        const std::uint64_t landed = intake.landed(entry);
        if (landed == entry.stored_size || !wanted(header, entry)) continue;
        missing.push_back(&entry);
        const std::uint64_t start = entry.offset + landed;
        if (ranges.empty() || ranges.back().offset + ranges.back().size != start) ranges.push_back({start, 0});
        ranges.back().size += entry.stored_size - landed;
    }
    if (missing.empty()) return {};

    auto next = missing.begin();
    return pipe.read(header.fingerprint, ranges, [&](ByteView piece) -> Result<> {
        while (!piece.empty()) {
            DH_ASSERT(next != missing.end());
            const Entry& entry = **next;
            const std::uint64_t lacking = entry.stored_size - intake.landed(entry);
            const std::uint64_t size = std::min<std::uint64_t>(lacking, piece.size());
            DH_TRY(intake.append(entry, piece.first(size)));
            piece = piece.subspan(size);
            if (size == lacking) ++next;
        }
        return {};
    });
}

Result<PalletPtr> fill(Pipe& pipe, const Advert& advert, const Wanted& wanted, Intake intake) {
    if (intake.header() == nullptr) {
        if (Result<> pulled = pull_header(pipe, advert, intake); !pulled) {
            std::move(intake).abandon();
            return std::move(pulled.error());
        }
    }
    DH_TRY(check_header(*intake.header(), advert));
    Result<> pulled = pull_entries(pipe, wanted, intake);
    // What an earlier sender left was wrong, and is gone now.
    while (!pulled && pulled.error().code == "staleBytes") pulled = pull_entries(pipe, wanted, intake);
    DH_TRY(pulled);
    return std::move(intake).finish();
}

}  // namespace

Result<> check_adverts(std::span<const Advert> adverts, std::uint64_t max_bytes) {
    if (adverts.size() > max_closure_members) {
        return error("tooLarge", "it is made of {} pallets, and the limit is {}", adverts.size(), max_closure_members);
    }
    std::uint64_t total = 0;
    for (const Advert& advert : adverts) {
        DH_TRY(pallet::check_id(advert.id));
        if (advert.id == pallet::core_id) return error("falseAdvert", "the core pallet never travels");
        if (std::ranges::count(adverts, advert.id, &Advert::id) > 1) {
            return error("falseAdvert", "{} is offered twice", advert.id);
        }
        total += std::min(advert.size, UINT64_MAX - total);
    }
    if (total > max_bytes) {
        return error("tooLarge", "its pallets take {}, and the limit is {}", size_text(total), size_text(max_bytes));
    }
    return {};
}

Result<PalletPtr> Puller::pull(const Advert& advert, const Wanted& wanted) const {
    PalletPtr held = store.find(advert.fingerprint);
    if (installed && (!held || !satisfies(*held, wanted))) {
        const PalletPtr own = installed(advert.id).value_or(nullptr);
        if (own && own->fingerprint() == advert.fingerprint) held = own;
    }
    while (!held || !satisfies(*held, wanted)) {
        std::optional<Intake> intake = DH_TRY(store.try_begin(advert.fingerprint));
        if (!intake) DH_TRY(wait_for_writer());
        held = store.find(advert.fingerprint);
        if (!intake) continue;
        if (intake->header() != nullptr || !held) return fill(pipe, advert, wanted, std::move(*intake));
        // Another writer made it whole just before this one began.
        std::move(*intake).abandon();
    }
    DH_TRY(check_header(held->header(), advert));
    return held;
}

Result<pallet::Closure> Puller::pull(std::span<const Advert> adverts, const Wanted& wanted, PalletPtr core) const {
    std::vector<PalletPtr> members;
    for (const Advert& advert : adverts) members.push_back(DH_TRY(pull(advert, wanted)));
    return pallet::Closure(std::move(members), std::move(core));
}

}  // namespace dh::transfer
