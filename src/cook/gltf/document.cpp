#include "cook/gltf/document.h"

#include <meshoptimizer.h>

#include <algorithm>

#include "base/json_reader.h"
#include "base/text.h"
#include "cook/gltf/uri.h"

namespace dh::cook::gltf {
namespace {

constexpr std::uint64_t max_rows = 1 << 28;

Diagnostic truncated(std::string_view what, std::uint64_t has, std::uint64_t needs) {
    return error("truncatedModel", "{} is cut short: it has {} of its {} bytes", what, has, needs)
        .with_remedy("download or export the model again");
}

Diagnostic not_gltf() {
    return error("notGltf", "the file is not a glTF, GLB or VRM model");
}

Diagnostic other_version(std::string_view version) {
    return error("unsupportedGltfVersion", "the model is glTF {}, and only glTF 2 can be read", version)
        .with_remedy("export it as glTF 2.0");
}

/// A size or offset; zero if absent, and past any buffer if it is not a count.
std::uint64_t amount(const Json& value) {
    constexpr std::int64_t impossible = std::int64_t{1} << 40;
    const std::int64_t number = value.is_null() ? 0 : value.integer(-1);
    return static_cast<std::uint64_t>(number < 0 ? impossible : std::min(number, impossible));
}

Component component_of(const Json& described) {
    return static_cast<Component>(std::min<std::uint64_t>(amount(described["componentType"]), 0xFFFF));
}

std::size_t width_of(std::string_view type) {
    if (type == "SCALAR") return 1;
    if (type == "VEC2") return 2;
    if (type == "VEC3") return 3;
    if (type == "VEC4") return 4;
    return type == "MAT4" ? 16 : 0;
}

/// The library asserts its preconditions, so each is checked here first.
bool decode_meshopt(std::string_view mode, ByteView packed, std::size_t count, std::size_t stride, void* out) {
    const auto* data = reinterpret_cast<const unsigned char*>(packed.data());
    if (mode == "ATTRIBUTES") {
        return stride % 4 == 0 && meshopt_decodeVertexBuffer(out, count, stride, data, packed.size()) == 0;
    }
    if (stride != 2 && stride != 4) return false;
    if (mode == "INDICES") return meshopt_decodeIndexSequence(out, count, stride, data, packed.size()) == 0;
    return mode == "TRIANGLES" && count % 3 == 0 &&
           meshopt_decodeIndexBuffer(out, count, stride, data, packed.size()) == 0;
}

bool undo_meshopt_filter(std::string_view filter, std::size_t count, std::size_t stride, void* data) {
    if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
        meshopt_decodeFilterOct(data, count, stride);
    } else if (filter == "QUATERNION" && stride == 8) {
        meshopt_decodeFilterQuat(data, count, stride);
    } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
        meshopt_decodeFilterExp(data, count, stride);
    } else {
        return filter == "NONE";
    }
    return true;
}

}  // namespace

Diagnostic invalid(std::string_view cause) {
    return error("invalidGltf", "the model is not valid glTF: {}", cause).with_remedy("export it again");
}

Diagnostic too_large(std::string_view what, std::uint64_t value, std::uint64_t limit) {
    return error("modelTooLarge", "the model has {} {}; the limit is {}", value, what, limit);
}

std::uint32_t index_in(const Json& value, std::size_t count) {
    const std::int64_t index = value.integer(-1);
    return index >= 0 && std::cmp_less(index, count) ? static_cast<std::uint32_t>(index) : none;
}

/// Gives the JSON chunk. The chunks' own lengths decide, since some exporters miscount the total.
Result<ByteView> Document::split_glb(ByteView bytes) {
    ByteReader in(bytes);
    const auto header = in.get<GlbHeader>();
    if (!in.ok()) return truncated("the model's header", bytes.size(), sizeof(header));
    if (header.version != GlbHeader().version) return other_version(std::to_string(header.version));
    ByteView text;
    while (binary_.empty() && in.position() < header.length) {
        const auto chunk = in.get<GlbChunk>();
        const std::uint64_t end = std::uint64_t{in.position()} + chunk.length;
        const ByteView data = in.get_bytes(chunk.length);
        if (!in.ok()) return truncated("the model", bytes.size(), std::max<std::uint64_t>(header.length, end));
        if (chunk.type == GlbChunk::json && text.empty()) text = data;
        if (chunk.type == GlbChunk::binary) binary_ = data;
    }
    while (!text.empty() && text.back() == std::byte{0}) text = text.first(text.size() - 1);
    return text;
}

Result<> Document::open(ByteView bytes) {
    bytes_given_ = bytes.size();
    is_glb_ = text_of(bytes).starts_with("glTF");
    std::string_view text = text_of(is_glb_ ? DH_TRY(split_glb(bytes)) : bytes);
    // Only a byte order mark or another encoding calls for the cost of a copy.
    std::string recoded;
    if (!text.starts_with('{') || text.substr(0, 4).contains('\0')) {
        recoded = decode_json_text(bytes_of(text)).value_or("");
        text = trimmed(recoded);
        if (!text.starts_with('{')) return not_gltf();
    }
    Result<Json> parsed = parse_json(text);
    if (!parsed) {
        return invalid(fmt::format("its JSON is cut short or damaged at line {}, column {} ({})", parsed.error().line,
                                   parsed.error().column, parsed.error().message));
    }
    json_ = *std::move(parsed);
    if (!json_["asset"].is_object() && !json_["meshes"].is_array()) return not_gltf();
    if (const std::string_view version = json_["asset"]["version"].text("2"); !version.starts_with('2')) {
        return other_version(version);
    }
    buffers_.resize(json_["buffers"].items().size());
    unpacked_views_.resize(json_["bufferViews"].items().size());
    return {};
}

Result<std::uint32_t> Document::index_of(std::string_view list, const Json& index) const {
    const std::size_t count = json_[list].items().size();
    const std::uint32_t found = index_in(index, count);
    if (found == none) {
        return invalid(
            fmt::format("it names {}[{}], and has {}", list, index.is_number() ? index.compact() : "?", count));
    }
    return found;
}

Result<Bytes> Document::fetch(std::string_view uri) {
    if (is_data_uri(uri)) {
        std::optional<Bytes> data = data_of(uri);
        if (!data) return invalid("a data URI is malformed");
        return *std::move(data);
    }
    const std::string path = percent_decoded(uri);
    if (!files_ || path.empty() || path.contains('\0')) return error("missingFile", "no file \"{}\"", uri);
    Bytes bytes = DH_TRY(files_(path));
    bytes_given_ += bytes.size();
    DH_TRY(spend(bytes.size()));
    return bytes;
}

Result<ByteView> Document::buffer(const Json& index) {
    const std::uint32_t number = DH_TRY(index_of("buffers", index));
    const Json& uri = json_["buffers"][number]["uri"];
    if (!uri.is_string()) return binary_;
    if (!buffers_[number]) buffers_[number] = DH_TRY(fetch(uri.text()));
    return ByteView(*buffers_[number]);
}

Result<ByteView> Document::buffer_range(const Json& range) {
    const ByteView bytes = DH_TRY(buffer(range["buffer"]));
    const std::uint64_t offset = amount(range["byteOffset"]);
    const std::uint64_t length = amount(range["byteLength"]);
    if (offset + length <= bytes.size()) return bytes.subspan(offset, length);
    const Json& described = json_["buffers"][amount(range["buffer"])];
    if (amount(described["byteLength"]) <= bytes.size()) return invalid("a buffer view reaches past its buffer");
    const std::string_view uri = described["uri"].text("data:");
    return truncated(is_data_uri(uri) ? "the model's data" : fmt::format("\"{}\"", uri), bytes.size(),
                     amount(described["byteLength"]));
}

Result<Bytes> Document::unpack_meshopt(const Json& packing) {
    constexpr std::uint64_t max_stride = 256;
    const ByteView packed = DH_TRY(buffer_range(packing));
    const std::uint64_t count = amount(packing["count"]);
    const std::uint64_t stride = amount(packing["byteStride"]);
    if (count == 0 || stride == 0 || stride > max_stride) return invalid("a meshopt view has no count or stride");
    DH_TRY(spend(count * stride));
    Bytes bytes(count * stride);
    if (!decode_meshopt(packing["mode"].text(), packed, count, stride, bytes.data()) ||
        !undo_meshopt_filter(packing["filter"].text("NONE"), count, stride, bytes.data())) {
        return invalid("its meshopt data is damaged");
    }
    return bytes;
}

Result<ByteView> Document::view(const Json& index) {
    const std::uint32_t number = DH_TRY(index_of("bufferViews", index));
    const Json& described = json_["bufferViews"][number];
    const Json& packing = described["extensions"]["EXT_meshopt_compression"];
    if (!packing.is_object()) return buffer_range(described);
    if (!unpacked_views_[number]) unpacked_views_[number] = DH_TRY(unpack_meshopt(packing));
    return ByteView(*unpacked_views_[number]);
}

Result<Rows> Document::place_rows(Rows rows, const Json& place, bool may_interleave) {
    const std::size_t row_size = rows.width * size_of(rows.component);
    if (row_size == 0) return invalid("an accessor has an unknown type");
    if (rows.count > max_rows) return too_large("elements in one accessor", rows.count, max_rows);
    if (place["bufferView"].is_null() || place["bufferView"].integer() == -1 || rows.count == 0) return rows;
    const ByteView bytes = DH_TRY(view(place["bufferView"]));
    const std::uint64_t stride = amount(json_["bufferViews"][amount(place["bufferView"])]["byteStride"]);
    rows.stride = may_interleave && stride != 0 ? std::min<std::uint64_t>(stride, none) : row_size;
    const std::uint64_t offset = amount(place["byteOffset"]);
    if (offset + (rows.count - 1) * rows.stride + row_size > bytes.size()) {
        return invalid("an accessor reaches past its buffer view");
    }
    rows.data = bytes.data() + offset;
    return rows;
}

Result<Accessor> Document::accessor(const Json& index) {
    const Json& described = json_["accessors"][DH_TRY(index_of("accessors", index))];
    Rows layout{.count = amount(described["count"]),
                .width = width_of(described["type"].text()),
                .component = component_of(described),
                .normalized = described["normalized"].boolean()};
    Accessor result{DH_TRY(place_rows(layout, described, true))};
    const Json& sparse = described["sparse"];
    if (!sparse.is_object()) return result;

    layout.count = amount(sparse["count"]);
    result.replacements = DH_TRY(place_rows(layout, sparse["values"], false));
    DH_TRY(spend(layout.count * (layout.width + 1) * sizeof(float)));
    const Rows index_layout{.count = layout.count, .width = 1, .component = component_of(sparse["indices"])};
    auto replaced = DH_TRY(place_rows(index_layout, sparse["indices"], false)).to_indices();
    if (!replaced || std::ranges::any_of(*replaced, [&](std::uint32_t row) { return row >= result.rows.count; })) {
        return invalid("a sparse accessor replaces an element that it does not have");
    }
    result.replaced = *std::move(replaced);
    return result;
}

Result<> Document::spend(std::uint64_t bytes) {
    const std::uint64_t limit = std::min(256 * mib + 256 * bytes_given_, 8 * gib);
    bytes_spent_ += bytes;
    if (bytes_spent_ <= limit) return {};
    return error("modelTooLarge", "the model would unpack to at least {}; the limit for a file of {} is {}",
                 size_text(bytes_spent_), size_text(bytes_given_), size_text(limit));
}

void Document::tell(Diagnostic diagnostic) {
    if (told_.insert(diagnostic.message).second) warnings_.push_back(std::move(diagnostic));
}

Diagnostics Document::take_warnings() {
    if (mended_) tell(warning("numbersMended", "some of the model's numbers are not finite, and were read as zero"));
    return std::move(warnings_);
}

}  // namespace dh::cook::gltf
