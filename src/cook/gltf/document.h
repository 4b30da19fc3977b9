#pragma once

#include <atomic>
#include <set>

#include "cook/gltf.h"
#include "cook/gltf/accessor.h"

namespace dh::cook::gltf {

struct GlbHeader {
    std::array<char, 4> magic{'g', 'l', 'T', 'F'};
    std::uint32_t version = 2;
    std::uint32_t length = 0;
};

struct GlbChunk {
    static constexpr std::uint32_t json = 0x4E4F534A;
    static constexpr std::uint32_t binary = 0x004E4942;

    std::uint32_t length = 0;
    std::uint32_t type = 0;
};

[[nodiscard]] Diagnostic invalid(std::string_view cause);
[[nodiscard]] Diagnostic too_large(std::string_view what, std::uint64_t value, std::uint64_t limit);

/// The index that `value` holds, or `none` unless it is below `count`.
[[nodiscard]] std::uint32_t index_in(const Json& value, std::size_t count);

/// A glTF file's JSON, and checked access to the data that it describes. Buffers are fetched and unpacked on first use.
class Document {
public:
    explicit Document(const FileSource& files) : files_(files) {}

    /// `bytes` must outlive the document.
    [[nodiscard]] Result<> open(ByteView bytes);

    [[nodiscard]] const Json& json() const { return json_; }
    [[nodiscard]] Json take_json() { return std::move(json_); }
    [[nodiscard]] bool is_glb() const { return is_glb_; }

    /// Checks an index into one of the file's top-level lists.
    [[nodiscard]] Result<std::uint32_t> index_of(std::string_view list, const Json& index) const;
    [[nodiscard]] Result<Bytes> fetch(std::string_view uri);
    [[nodiscard]] Result<ByteView> view(const Json& index);
    [[nodiscard]] Result<Accessor> accessor(const Json& index);

    /// Each row as a vector or matrix of floats; what a row lacks is taken from `fill`. Any thread may call these.
    template <class Value>
    [[nodiscard]] std::vector<Value> values(const Rows& rows, const Value& fill = Value(0)) {
        std::vector<Value> result(rows.count, fill);
        if (!rows.to_floats(reinterpret_cast<float*>(result.data()), sizeof(Value) / sizeof(float))) mended_ = true;
        return result;
    }
    template <class Value>
    [[nodiscard]] std::vector<Value> values(const Accessor& from, const Value& fill = Value(0)) {
        std::vector<Value> result = values(from.rows, fill);
        const std::vector<Value> replacements = values(from.replacements, fill);
        for (std::size_t row = 0; row < replacements.size(); ++row) result[from.replaced[row]] = replacements[row];
        return result;
    }

    /// Counts memory about to be taken against what a file of this size can honestly describe.
    [[nodiscard]] Result<> spend(std::uint64_t bytes);

    /// Says each thing once, however often it is found.
    void tell(Diagnostic diagnostic);
    [[nodiscard]] Diagnostics take_warnings();

private:
    [[nodiscard]] Result<ByteView> split_glb(ByteView bytes);
    [[nodiscard]] Result<ByteView> buffer(const Json& index);
    [[nodiscard]] Result<ByteView> buffer_range(const Json& range);
    [[nodiscard]] Result<Bytes> unpack_meshopt(const Json& packing);
    [[nodiscard]] Result<Rows> place_rows(Rows rows, const Json& place, bool may_interleave);

    const FileSource& files_;
    Json json_;
    bool is_glb_ = false;
    ByteView binary_;
    std::vector<std::optional<Bytes>> buffers_;
    std::vector<std::optional<Bytes>> unpacked_views_;
    std::uint64_t bytes_given_ = 0;
    std::uint64_t bytes_spent_ = 0;
    std::atomic<bool> mended_ = false;
    Diagnostics warnings_;
    std::set<std::string> told_;
};

}  // namespace dh::cook::gltf
