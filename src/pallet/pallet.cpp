#include "pallet/pallet.h"

#include <zstd.h>

#include <algorithm>
#include <atomic>

#include "base/jobs.h"
#include "base/system.h"

namespace dh::pallet {
namespace {

constexpr std::size_t piece_size = 256 * kib;
/// Bounds the memory that a frame can demand of a streaming reader: 8 MiB.
constexpr int max_window_log = 23;

using Decoder = std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)>;

Decoder make_decoder() {
    Decoder decoder(ZSTD_createDCtx(), ZSTD_freeDCtx);
    ZSTD_DCtx_setParameter(decoder.get(), ZSTD_d_windowLogMax, max_window_log);
    return decoder;
}

struct Frames {
    ByteView stored;
    std::span<std::byte> content;
};

// Splits off the large leading frames that state their size, so that each can be decoded on a core of its own.
std::vector<Frames> split_frames(Frames rest) {
    std::vector<Frames> parts;
    while (true) {
        const std::size_t stored = ZSTD_findFrameCompressedSize(rest.stored.data(), rest.stored.size());
        const std::uint64_t size = ZSTD_getFrameContentSize(rest.stored.data(), rest.stored.size());
        if (stored >= rest.stored.size() || size >= rest.content.size() || size < piece_size) break;
        parts.push_back({rest.stored.first(stored), rest.content.first(size)});
        rest = {rest.stored.subspan(stored), rest.content.subspan(size)};
    }
    parts.push_back(rest);
    return parts;
}

bool decode(const Frames& frames) {
    thread_local const Decoder decoder = make_decoder();
    prepare_to_fill(frames.content);
    return ZSTD_decompressDCtx(decoder.get(), frames.content.data(), frames.content.size(), frames.stored.data(),
                               frames.stored.size()) == frames.content.size();
}

}  // namespace

Result<PalletPtr> Pallet::open(const fs::path& path) {
    Pallet pallet;
    pallet.file_ = std::make_shared<const File>(DH_TRY(File::open(path)));
    const std::uint64_t size = pallet.file_->size();
    Result<PalletPtr> opened = finish_opening(std::move(pallet), size);
    if (!opened) return std::move(opened.error()).in_file(path);
    return opened;
}

Result<PalletPtr> Pallet::open_memory(ByteView bytes) {
    Pallet pallet;
    pallet.memory_ = bytes;
    return finish_opening(std::move(pallet), bytes.size());
}

Result<PalletPtr> Pallet::finish_opening(Pallet pallet, std::uint64_t size) {
    const auto wrong_length = [size](std::uint64_t expected) {
        return error("damagedPallet", "this pallet is {}: it has {} bytes where its header calls for {}",
                     size < expected ? "cut short" : "too long", size, expected)
            .with_remedy("build it or download it again");
    };
    Bytes bytes(std::min<std::uint64_t>(size, preamble_size));
    DH_TRY(pallet.read_raw(0, bytes));
    const Preamble preamble = DH_TRY(read_preamble(bytes));
    if (preamble_size + preamble.header_size > size) return wrong_length(preamble_size + preamble.header_size);

    bytes.resize(preamble.header_size);
    DH_TRY(pallet.read_raw(preamble_size, bytes));
    pallet.header_ = std::make_shared<const Header>(DH_TRY(read_header(preamble, bytes)));
    if (pallet.header_->file_size != size) return wrong_length(pallet.header_->file_size);
    return std::make_shared<const Pallet>(std::move(pallet));
}

PalletPtr Pallet::sparse(std::vector<bool> held) const {
    DH_ASSERT(held.size() == header_->entries.size());
    auto copy = std::make_shared<Pallet>(*this);
    copy->held_ = std::move(held);
    return copy;
}

bool Pallet::holds(const Entry& entry) const {
    return held_.empty() || held_[static_cast<std::size_t>(&entry - header_->entries.data())];
}

bool Pallet::whole() const {
    return std::find(held_.begin(), held_.end(), false) == held_.end();
}

Result<> Pallet::check_held(const Entry& entry) const {
    if (holds(entry)) return {};
    return error("notHereYet", "\"{}:{}\" has not arrived yet", id(), entry.path);
}

Diagnostic Pallet::damaged(const Entry& entry, std::string_view how) const {
    return error("damagedPallet", "the pallet {} is damaged: \"{}\" {}", id(), entry.path, how)
        .with_remedy("build it or download it again")
        .in_file(file_ ? file_->path().string() : "");
}

Result<> Pallet::read_raw(std::uint64_t offset, std::span<std::byte> into) const {
    if (file_) return file_->read_at(offset, into);
    if (offset > memory_.size() || into.size() > memory_.size() - offset) {
        return error("damagedPallet", "this pallet ends sooner than expected");
    }
    std::ranges::copy(memory_.subspan(offset, into.size()), into.begin());
    return {};
}

Result<Bytes> Pallet::read(const Entry& entry) const {
    DH_TRY(check_held(entry));
    Bytes stored(entry.stored_size);
    prepare_to_fill(stored);
    DH_TRY(read_raw(entry.offset, stored));
    const bool compressed = entry.codec == Codec::zstd;
    Bytes content(compressed ? entry.size : 0);
    const std::vector<Frames> parts = compressed ? split_frames({stored, content}) : std::vector<Frames>();
    bool intact = false;
    std::atomic<bool> decoded = true;
    const auto work = [&](std::size_t index) {
        if (index == parts.size()) {
            intact = sha256(stored) == entry.hash;
        } else if (!decode(parts[index])) {
            decoded = false;
        }
    };
    if (entry.size > piece_size) {
        parallel_for(parts.size() + 1, work);
    } else {
        for (std::size_t index = 0; index <= parts.size(); ++index) work(index);
    }
    if (!intact) return damaged(entry, "does not match its checksum");
    if (!decoded) return damaged(entry, "does not decode to its stated size");
    return compressed ? std::move(content) : std::move(stored);
}

Result<> Pallet::stream(const Entry& entry, const std::function<Result<>(ByteView)>& sink) const {
    DH_TRY(check_held(entry));
    const Decoder decoder = entry.codec == Codec::zstd ? make_decoder() : Decoder(nullptr, ZSTD_freeDCtx);
    Bytes stored(std::min<std::uint64_t>(entry.stored_size, piece_size));
    Bytes content(decoder ? std::min<std::uint64_t>(entry.size + 1, piece_size) : 0);
    Hasher hasher;
    std::uint64_t decoded = 0;
    std::size_t frame_left = 0;
    bool decodes = true;

    for (std::uint64_t done = 0; done < entry.stored_size; done += piece_size) {
        const std::span piece(stored.data(), std::min<std::uint64_t>(piece_size, entry.stored_size - done));
        DH_TRY(read_raw(entry.offset + done, piece));
        hasher.add(piece);
        if (!decoder) {
            decoded += piece.size();
            DH_TRY(sink(piece));
            continue;
        }
        ZSTD_inBuffer input{piece.data(), piece.size(), 0};
        for (bool more = decodes; more;) {
            ZSTD_outBuffer output{content.data(), content.size(), 0};
            frame_left = ZSTD_decompressStream(decoder.get(), &output, &input);
            decoded += output.pos;
            decodes = ZSTD_isError(frame_left) == 0 && decoded <= entry.size;
            if (decodes) DH_TRY(sink(ByteView(content.data(), output.pos)));
            more = decodes && (input.pos < input.size || (output.pos == output.size && frame_left != 0));
        }
    }
    if (hasher.finish() != entry.hash) return damaged(entry, "does not match its checksum");
    if (frame_left != 0 || decoded != entry.size) return damaged(entry, "does not decode to its stated size");
    return {};
}

}  // namespace dh::pallet
