#include "cook/gltf/glb_builder.h"

#include <algorithm>

namespace dh::cook::gltf {

std::size_t GlbBuilder::add(std::string_view list, Json item) {
    Json::Array& items = root.edit(list).edit_items();
    items.push_back(std::move(item));
    return items.size() - 1;
}

std::size_t GlbBuilder::add_view(ByteView bytes, Binding binding) {
    Json view = Json::object({{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}});
    if (binding != Binding::nothing) view.set("target", std::to_underlying(binding));
    buffer_.put_bytes(bytes);
    buffer_.align(4);
    return add("bufferViews", std::move(view));
}

Json GlbBuilder::describe_rows(std::size_t count, std::size_t width, Component component) {
    const std::string type = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : fmt::format("VEC{}", width);
    return Json::object({{"componentType", std::to_underlying(component)}, {"count", count}, {"type", type}});
}

void GlbBuilder::extend(Json& holder, std::string_view extension, Json value) {
    holder.edit("extensions").set(extension, std::move(value));
    const std::span<const Json> used = root["extensionsUsed"].items();
    if (std::ranges::find(used, Json(extension)) == used.end()) add("extensionsUsed", extension);
}

Result<Bytes> GlbBuilder::finish(const std::function<void(Json&)>& amend) {
    const Bytes buffer = buffer_.take();
    if (!buffer.empty()) add("buffers", Json::object({{"byteLength", buffer.size()}}));
    if (amend) amend(root);
    std::string text = root.compact();
    text.resize((text.size() + 3) / 4 * 4, ' ');

    const std::uint64_t size =
        sizeof(GlbHeader) + sizeof(GlbChunk) + text.size() + (buffer.empty() ? 0 : sizeof(GlbChunk) + buffer.size());
    if (size > none) return too_large("bytes as a GLB", size, none);
    ByteWriter out;
    out.put(GlbHeader{.length = static_cast<std::uint32_t>(size)});
    out.put(GlbChunk{static_cast<std::uint32_t>(text.size()), GlbChunk::json});
    out.put_bytes(bytes_of(text));
    if (!buffer.empty()) {
        out.put(GlbChunk{static_cast<std::uint32_t>(buffer.size()), GlbChunk::binary});
        out.put_bytes(buffer);
    }
    return out.take();
}

}  // namespace dh::cook::gltf
