#include "pallet/content_store.h"

#include <algorithm>

namespace dh::pallet {
namespace {

// A record is 64-bit words: whether the pallet is drawable, then the bytes landed of each entry.
constexpr std::uint64_t word_size = sizeof(std::uint64_t);
/// A record is cut to this size once removed, which tells a writer that had already opened it to open the path again.
constexpr std::uint64_t removed_record_size = 3;

fs::path whole_path(const fs::path& stem) {
    return stem.string() + ".pallet";
}

fs::path partial_path(const fs::path& stem) {
    return stem.string() + ".partial";
}

fs::path record_path(const fs::path& stem) {
    return stem.string() + ".held";
}

void remove_file(const fs::path& path) {
    std::error_code ignored;
    fs::remove(path, ignored);
}

Result<> write_word(const File& record, std::size_t index, std::uint64_t word) {
    return record.write_at(index * word_size, std::as_bytes(std::span(&word, 1)));
}

PalletPtr open_as(const fs::path& path, const Hash& fingerprint) {
    const Result<PalletPtr> pallet = Pallet::open(path);
    return pallet && (*pallet)->fingerprint() == fingerprint ? *pallet : nullptr;
}

/// Nothing if the record is not one for this header.
std::optional<std::vector<std::uint64_t>> read_landed(const File& record, const Header& header) {
    std::vector<std::uint64_t> landed(header.entries.size());
    if (!record.read_at(word_size, std::as_writable_bytes(std::span(landed)))) return std::nullopt;
    if (!std::ranges::equal(landed, header.entries, std::less_equal(), {}, &Entry::stored_size)) return std::nullopt;
    return landed;
}

PalletPtr sparse_view(const Pallet& pallet, std::span<const std::uint64_t> landed) {
    std::vector<bool> held(landed.size());
    for (std::size_t i = 0; i < held.size(); ++i) held[i] = landed[i] == pallet.header().entries[i].stored_size;
    return pallet.sparse(std::move(held));
}

}  // namespace

Result<> Intake::reopen(const Hash& fingerprint) {
    const PalletPtr pallet = open_as(partial_path(stem_), fingerprint);
    auto landed = pallet ? read_landed(record_, pallet->header()) : std::nullopt;
    if (!landed) return {};
    data_ = DH_TRY(File::open_writable(partial_path(stem_)));
    pallet_ = pallet;
    landed_ = std::move(*landed);
    return {};
}

Result<> Intake::put_header(ByteView head, std::uint64_t file_size) {
    DH_TRY(record_.resize(0));
    remove_file(partial_path(stem_));
    data_ = DH_TRY(File::open_writable(partial_path(stem_)));
    DH_TRY(data_.write_at(0, head));
    DH_TRY(data_.resize(file_size));
    pallet_ = DH_TRY(Pallet::open(partial_path(stem_)));
    landed_.assign(header()->entries.size(), 0);
    return record_.resize((1 + landed_.size()) * word_size);
}

Result<> Intake::hash_landed(const Entry& entry) {
    hasher_ = Hasher();
    const std::uint64_t size = landed(entry);
    Bytes piece;
    for (std::uint64_t done = 0; done < size; done += piece.size()) {
        piece.resize(std::min(size - done, mib));
        DH_TRY(data_.read_at(entry.offset + done, piece));
        hasher_.add(piece);
    }
    hashing_ = &entry;
    resumed_ = size > 0;
    return {};
}

Result<> Intake::record(const Entry& entry, std::uint64_t landed) {
    landed_[index_of(entry)] = landed;
    return write_word(record_, 1 + index_of(entry), landed);
}

Result<> Intake::append(const Entry& entry, ByteView bytes) {
    const std::uint64_t start = landed(entry);
    const std::uint64_t end = start + bytes.size();
    DH_ASSERT(end <= entry.stored_size);
    if (hashing_ != &entry) DH_TRY(hash_landed(entry));
    DH_TRY(data_.write_at(entry.offset + start, bytes));
    hasher_.add(bytes);
    if (end < entry.stored_size) return record(entry, end);

    hashing_ = nullptr;
    if (hasher_.finish() == entry.hash) return record(entry, end);
    DH_TRY(record(entry, 0));
    return error(resumed_ ? "staleBytes" : "wrongBytes", "\"{}\" of {} failed its integrity check", entry.path,
                 pallet_->id());
}

void Intake::abandon() && {
    remove_file(partial_path(stem_));
    remove_file(record_path(stem_));
    std::ignore = record_.resize(removed_record_size);
    record_ = File();
}

Result<PalletPtr> Intake::finish() && {
    if (!std::ranges::equal(landed_, header()->entries, {}, {}, &Entry::stored_size)) {
        return sparse_view(*pallet_, landed_);
    }
    std::error_code problem;
    fs::rename(partial_path(stem_), whole_path(stem_), problem);
    if (problem) return error("cannotWrite", "cannot store {}: {}", pallet_->id(), problem.message());
    PalletPtr whole = pallet_;
    std::move(*this).abandon();
    return whole;
}

PalletPtr ContentStore::find(const Hash& fingerprint) const {
    const fs::path stem = stem_for(fingerprint);
    if (PalletPtr whole = open_as(whole_path(stem), fingerprint)) return whole;
    const PalletPtr partial = open_as(partial_path(stem), fingerprint);
    const Result<File> record = File::open(record_path(stem));
    const auto landed = partial && record ? read_landed(*record, partial->header()) : std::nullopt;
    return landed ? sparse_view(*partial, *landed) : nullptr;
}

Holding ContentStore::holding(const Hash& fingerprint) const {
    const fs::path stem = stem_for(fingerprint);
    if (path_exists(whole_path(stem))) return Holding::whole;
    const Result<File> record = File::open(record_path(stem));
    if (!record) return Holding::nothing;
    std::uint64_t drawable = 0;
    std::ignore = record->read_at(0, std::as_writable_bytes(std::span(&drawable, 1)));
    return drawable != 0 ? Holding::drawable : Holding::partial;
}

Result<std::optional<Intake>> ContentStore::try_begin(const Hash& fingerprint) const {
    DH_TRY(make_folder(folder_));
    const fs::path stem = stem_for(fingerprint);
    File record = DH_TRY(File::open_writable(record_path(stem)));
    if (!record.try_lock() || record.size() == removed_record_size) return std::nullopt;
    Intake intake(stem, std::move(record));
    DH_TRY(intake.reopen(fingerprint));
    return intake;
}

void ContentStore::mark_drawable(const Hash& fingerprint) const {
    if (holding(fingerprint) != Holding::partial) return;
    const Result<File> record = File::open_writable(record_path(stem_for(fingerprint)));
    if (record) std::ignore = write_word(*record, 0, 1);
}

void ContentStore::discard(const Hash& fingerprint) const {
    if (holding(fingerprint) == Holding::nothing) return;
    Result<std::optional<Intake>> intake = try_begin(fingerprint);
    if (!intake || !*intake) return;
    remove_file(whole_path(stem_for(fingerprint)));
    std::move(**intake).abandon();
}

void ContentStore::sweep(std::chrono::hours untouched) const {
    for (const fs::path& path : list_folder(folder_)) {
        const std::optional<Hash> fingerprint = Hash::from_hex(path.stem().string());
        if (path.extension() != ".held" || !fingerprint || holding(*fingerprint) != Holding::partial) continue;
        std::error_code problem;
        const fs::file_time_type written = fs::last_write_time(path, problem);
        if (!problem && written + untouched <= fs::file_time_type::clock::now()) discard(*fingerprint);
    }
}

}  // namespace dh::pallet
