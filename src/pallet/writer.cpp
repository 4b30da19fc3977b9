// The header comes first in the file but is known last. Its length is fixed beforehand from the entries' sizes, so the
// data is written once, where it stays. Entries are cut into chunks, each its own zstd frame, which lets every core
// compress and keeps the output the same however many there are.

#include "pallet/writer.h"

#include <zstd.h>

#include <algorithm>
#include <atomic>

#include "base/jobs.h"
#include "base/text.h"
#include "pallet/barcode.h"

namespace dh::pallet {
namespace {

constexpr std::uint64_t chunk_size = mib;
constexpr std::uint64_t flush_interval = 8 * mib;
constexpr std::size_t max_window = 48;
constexpr int compression_level = 3;

void compress(ByteView bytes, Bytes& into) {
    thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> encoder(ZSTD_createCCtx(), ZSTD_freeCCtx);
    into.resize(ZSTD_compressBound(bytes.size()));
    const std::size_t size =
        ZSTD_compressCCtx(encoder.get(), into.data(), into.size(), bytes.data(), bytes.size(), compression_level);
    DH_ASSERT(ZSTD_isError(size) == 0);
    into.resize(size);
}

bool worth_decoding(std::uint64_t compressed, std::uint64_t plain) {
    return compressed < plain - plain / 32;
}

struct Chunk {
    std::size_t entry = 0;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    bool last = false;
};

struct Buffer {
    Bytes stored;
    Bytes spare;
    Result<> outcome;
};

class Packer {
public:
    Packer(const File& file, Header header, std::vector<const NewEntry*> sources)
        : file_(file), header_(std::move(header)), sources_(std::move(sources)) {}

    Result<> run(const PackProgress& progress) {
        DH_TRY(plan());
        std::vector<Buffer> buffers(std::clamp<std::size_t>(chunks_.size(), 1, std::min(4 * core_count(), max_window)));
        const auto buffer = [&](std::size_t index) -> Buffer& { return buffers[index % buffers.size()]; };
        Result<> outcome;
        std::atomic<bool> failed = false;
        std::uint64_t done = 0;

        const auto prepare_step = [&](std::size_t index) {
            if (!failed) buffer(index).outcome = prepare(chunks_[index], buffer(index));
        };
        const auto hash_step = [&](std::size_t index) {
            if (!failed) hash(chunks_[index], buffer(index).stored);
        };
        const auto write_step = [&](std::size_t index) {
            if (failed) return;
            outcome = buffer(index).outcome ? append(buffer(index).stored) : buffer(index).outcome;
            failed = !outcome;
            done += chunks_[index].size;
            if (progress) progress(done, total_);
        };
        run_pipeline(chunks_.size(), buffers.size(), prepare_step, {hash_step, write_step});
        DH_TRY(outcome);
        DH_TRY(write(pending_));
        return file_.write_at(0, write_header(header_));
    }

private:
    [[nodiscard]] const StoredContent* stored(std::size_t entry) const {
        return std::get_if<StoredContent>(&sources_[entry]->content);
    }

    Result<> plan() {
        for (std::size_t i = 0; i < sources_.size(); ++i) {
            Entry& entry = header_.entries[i];
            // Room for the widest number that the stored size can be.
            entry.stored_size = entry.size > chunk_size ? 2 * entry.size : entry.size;
            const std::uint64_t size = stored(i) != nullptr ? stored(i)->entry.stored_size : entry.size;
            for (std::uint64_t offset = 0; offset == 0 || offset < size; offset += chunk_size) {
                chunks_.push_back({i, offset, std::min(chunk_size, size - offset), offset + chunk_size >= size});
            }
            total_ += size;
        }
        header_.data_offset = write_header(header_).size();
        if (header_.data_offset > max_header_size) {
            return error("tooLarge", "the list of this pallet's files takes {}; the limit is {}",
                         size_text(header_.data_offset), size_text(max_header_size));
        }
        written_ = flushed_ = header_.data_offset;

        parallel_for(sources_.size(), [&](std::size_t i) {
            Entry& entry = header_.entries[i];
            entry.stored_size = 0;
            if (stored(i) != nullptr) {
                entry = stored(i)->entry;
                entry.path = sources_[i]->path;
            } else if (entry.size > chunk_size && samples_shrink(i)) {
                entry.codec = Codec::zstd;
            }
        });
        return {};
    }

    // A large entry's codec must be chosen before its first chunk is written.
    [[nodiscard]] bool samples_shrink(std::size_t entry) const {
        constexpr std::uint64_t sample_size = 32 * kib;
        const std::uint64_t size = header_.entries[entry].size;
        const std::uint64_t count = std::clamp<std::uint64_t>(size / (8 * mib), 4, 32);
        Buffer buffer;
        std::uint64_t compressed = 0;
        for (std::uint64_t i = 0; i < count; ++i) {
            // An unreadable file fails again, by name, when it is packed.
            if (!read({entry, (size - sample_size) * i / (count - 1), sample_size}, buffer.spare)) return false;
            compress(buffer.spare, buffer.stored);
            compressed += buffer.stored.size();
        }
        return worth_decoding(compressed, count * sample_size);
    }

    Result<> read(const Chunk& chunk, Bytes& into) const {
        into.resize(chunk.size);
        const NewEntry& source = *sources_[chunk.entry];
        if (const StoredContent* old = stored(chunk.entry)) {
            return DH_TRY(File::open(old->pallet_file)).read_at(old->entry.offset + chunk.offset, into);
        }
        if (const auto* bytes = std::get_if<Bytes>(&source.content)) {
            std::ranges::copy(ByteView(*bytes).subspan(chunk.offset, chunk.size), into.begin());
            return {};
        }
        const auto& content = std::get<FileContent>(source.content);
        const File file = DH_TRY(File::open(content.path));
        if (file.size() != content.size) {
            return error("fileChanged", "\"{}\" changed while it was being packed", content.path.string())
                .with_remedy("build again");
        }
        return file.read_at(chunk.offset, into);
    }

    Result<> prepare(const Chunk& chunk, Buffer& buffer) {
        DH_TRY(read(chunk, buffer.stored));
        if (stored(chunk.entry) != nullptr) return {};
        Entry& entry = header_.entries[chunk.entry];
        const bool whole = entry.size <= chunk_size;
        if (!whole && entry.codec == Codec::none) return {};

        compress(buffer.stored, buffer.spare);
        if (whole && worth_decoding(buffer.spare.size(), entry.size)) entry.codec = Codec::zstd;
        if (entry.codec == Codec::zstd) std::swap(buffer.stored, buffer.spare);
        return {};
    }

    void hash(const Chunk& chunk, ByteView bytes) {
        if (stored(chunk.entry) != nullptr) return;
        Entry& entry = header_.entries[chunk.entry];
        entry.stored_size += bytes.size();
        hasher_.add(bytes);
        if (chunk.last) entry.hash = hasher_.finish();
    }

    // Small entries are gathered, so that each does not cost a system call.
    Result<> append(ByteView bytes) {
        const bool small = bytes.size() < chunk_size / 8;
        if (small) pending_.append(bytes);
        if (small && pending_.size() < chunk_size) return {};
        DH_TRY(write(pending_));
        pending_.clear();
        return small ? Result<>() : write(bytes);
    }

    Result<> write(ByteView bytes) {
        DH_TRY(file_.write_at(written_, bytes));
        written_ += bytes.size();
        if (written_ - flushed_ >= flush_interval) {
            file_.start_flush(flushed_, written_ - flushed_);
            flushed_ = written_;
        }
        return {};
    }

    const File& file_;
    Header header_;
    std::vector<const NewEntry*> sources_;
    std::vector<Chunk> chunks_;
    std::uint64_t total_ = 0;
    Hasher hasher_;
    Bytes pending_;
    std::uint64_t written_ = 0;
    std::uint64_t flushed_ = 0;
};

}  // namespace

std::uint64_t NewEntry::size() const {
    if (const auto* bytes = std::get_if<Bytes>(&content)) return bytes->size();
    if (const auto* file = std::get_if<FileContent>(&content)) return file->size;
    return std::get<StoredContent>(content).entry.size;
}

Result<PalletPtr> write_pallet(const File& file, const Manifest& manifest, std::span<const NewEntry> entries,
                               const PackProgress& progress, std::uint32_t epoch) {
    if (entries.size() > max_entries) {
        return error("tooLarge", "this pallet has {} entries; the limit is {}", entries.size(), max_entries);
    }
    std::vector<const NewEntry*> sources;
    for (const NewEntry& entry : entries) sources.push_back(&entry);
    std::ranges::sort(sources, lies_before, &NewEntry::path);

    Header header{manifest, epoch};
    for (const NewEntry* source : sources) {
        DH_TRY(check_path(source->path));
        header.entries.push_back({source->path, source->size()});
        if (header.entries.back().size > max_entry_size) {
            return error("tooLarge", "\"{}\" is {}; a file in a pallet must be under 2 GiB", source->path,
                         size_text(header.entries.back().size));
        }
    }
    DH_TRY(Packer(file, std::move(header), std::move(sources)).run(progress));
    return Pallet::open(file.path());
}

}  // namespace dh::pallet
