#include "asset/model.h"

#include <algorithm>
#include <cmath>

#include "base/json_reader.h"

namespace dh::asset {
namespace {

constexpr std::string_view magic = "DHMMODEL";
constexpr std::uint32_t version = 1;
constexpr std::size_t array_alignment = 16;
constexpr std::size_t max_material_values = 1024;

static_assert(sizeof(ShapeDelta) == 12 && sizeof(Transform) == 40 && sizeof(Bounds) == 24, "stored as they lie");

template <class Items>
void put_count(ByteWriter& out, const Items& items) {
    out.put(static_cast<std::uint32_t>(items.size()));
}

template <class Items>
void put_array(ByteWriter& out, const Items& items) {
    put_count(out, items);
    if (items.empty()) return;
    out.align(array_alignment);
    out.put_bytes(std::as_bytes(std::span(items)));
}

template <class T>
void get_array(ByteReader& in, std::span<const T>& items) {
    const std::uint64_t count = in.get<std::uint32_t>();
    if (count == 0) return;
    in.align(array_alignment);
    const ByteView bytes = in.get_bytes(count * sizeof(T));
    items = {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

template <class T>
void get_array(ByteReader& in, std::vector<T>& items) {
    std::span<const T> view;
    get_array(in, view);
    items.assign(view.begin(), view.end());
}

/// Grows `items` one record at a time, so that a false count takes no more memory than the bytes can fill.
template <class T, class Read>
void get_records(ByteReader& in, std::vector<T>& items, const Read& read) {
    const auto count = in.get<std::uint32_t>();
    for (std::uint32_t index = 0; index < count && in.ok(); ++index) read(items.emplace_back());
}

/// The order of a mesh's arrays, for reading and for writing.
template <class AnyMesh, class Visit>
void visit_arrays(AnyMesh& mesh, const Visit& visit) {
    visit(mesh.positions);
    visit(mesh.normals);
    visit(mesh.tangents);
    visit(mesh.uvs[0].values);
    visit(mesh.uvs[1].values);
    visit(mesh.colors);
    visit(mesh.joints);
    visit(mesh.weights);
    visit(mesh.indices);
    visit(mesh.shape_starts);
    visit(mesh.shape_deltas);
}

void put_mesh(ByteWriter& out, const Mesh& mesh) {
    out.put_text(mesh.name);
    out.put(mesh.bounds);
    for (const UvStream& uv : mesh.uvs) {
        out.put(uv.min);
        out.put(uv.size);
    }
    put_count(out, mesh.parts);
    for (const MeshPart& part : mesh.parts) {
        out.put(part.slot);
        put_array(out, part.levels);
    }
    put_count(out, mesh.shapes);
    for (const Shape& shape : mesh.shapes) {
        out.put_text(shape.name);
        out.put(shape.default_weight);
        out.put(shape.step);
    }
    visit_arrays(mesh, [&](const auto& items) { put_array(out, items); });
}

void get_mesh(ByteReader& in, Mesh& mesh) {
    mesh.name = in.get_text();
    mesh.bounds = in.get<Bounds>();
    for (UvStream& uv : mesh.uvs) {
        uv.min = in.get<Vec2>();
        uv.size = in.get<Vec2>();
    }
    get_records(in, mesh.parts, [&](MeshPart& part) {
        part.slot = in.get<std::uint32_t>();
        get_array(in, part.levels);
    });
    get_records(in, mesh.shapes, [&](Shape& shape) {
        shape.name = in.get_text();
        shape.default_weight = in.get<float>();
        shape.step = in.get<float>();
    });
    visit_arrays(mesh, [&](auto& items) { get_array(in, items); });
}

Diagnostic damaged(std::string_view cause) {
    return error("damagedModel", "the cooked model is damaged: {}", cause).with_remedy("build the pallet again");
}

/// For a type made of floats alone.
template <Plain T>
bool is_finite(const T& value) {
    return std::ranges::all_of(std::bit_cast<std::array<float, sizeof(T) / 4>>(value),
                               [](float number) { return std::isfinite(number); });
}

template <class Items, class Key>
bool are_distinct(const Items& items, const Key& key) {
    std::vector<decltype(key(items[0]))> keys;
    keys.reserve(items.size());
    for (const auto& item : items) keys.push_back(key(item));
    std::sort(keys.begin(), keys.end());
    return std::adjacent_find(keys.begin(), keys.end()) == keys.end();
}

constexpr auto name_of = [](const auto& item) { return std::pair(none, std::string_view(item.name)); };

// The scans over whole arrays below have no branch in them, which keeps them at the speed of memory.

Result<> check_vertices(const Mesh& mesh) {
    const std::size_t count = mesh.positions.size();
    for (const std::size_t size : {mesh.tangents.size(), mesh.uvs[0].values.size(), mesh.uvs[1].values.size(),
                                   mesh.colors.size(), mesh.joints.size()}) {
        if (size != 0 && size != count) return damaged("a mesh's vertex arrays differ in length");
    }
    if (mesh.normals.size() != count || mesh.weights.size() != mesh.joints.size()) {
        return damaged("a mesh lacks normals or weights");
    }
    if (!is_finite(mesh.bounds) || !is_finite(mesh.bounds.size()) ||
        !std::ranges::all_of(mesh.uvs, [](const UvStream& uv) { return is_finite(uv.min + uv.size); })) {
        return damaged("a mesh's range is not finite");
    }
    unsigned off_sum = 0;
    for (const auto& weights : mesh.weights) off_sum |= (weights[0] + weights[1] + weights[2] + weights[3]) ^ 255U;
    if (off_sum != 0) return damaged("a vertex's weights do not sum to one");
    return {};
}

Result<> check_triangles(const Mesh& mesh, std::size_t slot_count) {
    std::uint32_t highest = 0;
    for (const std::uint32_t index : mesh.indices) highest = std::max(highest, index);
    if (!mesh.indices.empty() && highest >= mesh.positions.size()) return damaged("a triangle names no vertex");
    for (const MeshPart& part : mesh.parts) {
        if (part.slot >= slot_count || part.levels.empty()) return damaged("a mesh part has no slot or no triangles");
        // Cost is counted at full detail, so no other level may cost more.
        std::uint32_t previous = none;
        for (const IndexRange level : part.levels) {
            if (level.count % 3 != 0 || level.count > previous ||
                std::uint64_t{level.first} + level.count > mesh.indices.size()) {
                return damaged("a level of detail is out of range");
            }
            previous = level.count;
        }
    }
    return {};
}

Result<> check_shapes(const Mesh& mesh) {
    for (const Shape& shape : mesh.shapes) {
        if (!is_finite(Vec2(shape.default_weight, shape.step * 32768))) return damaged("a shape is not finite");
    }
    if (!are_distinct(mesh.shapes, name_of)) return damaged("two shapes share a name");
    const auto& starts = mesh.shape_starts;
    if (mesh.shapes.empty() && starts.empty() && mesh.shape_deltas.empty()) return {};
    if (starts.size() != mesh.positions.size() + 1 || starts[0] != 0 || starts.back() != mesh.shape_deltas.size()) {
        return damaged("a mesh's shapes do not cover its vertices");
    }
    // A start that falls wraps around to a huge run.
    std::uint64_t longest_run = 0;
    for (std::size_t vertex = 1; vertex < starts.size(); ++vertex) {
        longest_run = std::max(longest_run, std::uint64_t{starts[vertex]} - starts[vertex - 1]);
    }
    std::size_t shapes_used = 0;
    for (const ShapeDelta& delta : mesh.shape_deltas) shapes_used = std::max(shapes_used, std::size_t{delta.shape} + 1);
    if (std::max<std::uint64_t>(longest_run, shapes_used) > mesh.shapes.size()) {
        return damaged("a vertex is moved by a shape that is not there");
    }
    return {};
}

std::size_t joints_needed(const Mesh& mesh) {
    if (mesh.joints.empty()) return 0;
    std::array<std::uint16_t, 4> highest{};
    for (const auto& joints : mesh.joints) {
        for (std::size_t lane = 0; lane < 4; ++lane) highest[lane] = std::max(highest[lane], joints[lane]);
    }
    return std::size_t{std::ranges::max(highest)} + 1;
}

Result<> check_skin(const Skin& skin, std::size_t node_count) {
    if (skin.joints.size() != skin.inverse_binds.size() || !std::ranges::all_of(skin.inverse_binds, is_finite<Mat4>)) {
        return damaged("a skin's bind matrices are missing or not finite");
    }
    if (std::ranges::any_of(skin.joints, [&](std::uint32_t node) { return node >= node_count; })) {
        return damaged("a joint names no node");
    }
    return {};
}

Result<> check_nodes(const Model& model) {
    std::vector<std::size_t> needed;
    needed.reserve(model.meshes.size());
    for (const Mesh& mesh : model.meshes) needed.push_back(joints_needed(mesh));
    std::vector<std::uint32_t> depths;
    for (const ModelNode& node : model.nodes) {
        if (node.name.empty() || node.name.contains('/')) return damaged("a node's name is empty or has a slash");
        if (node.parent != none && node.parent >= depths.size()) return damaged("a node comes before its parent");
        depths.push_back(node.parent == none ? 1 : depths[node.parent] + 1);
        if (depths.back() > max_node_depth) return damaged("its nodes nest too deeply");
        if (!is_finite(node.local) || !std::ranges::all_of(node.shape_weights, is_finite<float>)) {
            return damaged("a node is not finite");
        }
        if (node.mesh == none && node.skin == none && node.shape_weights.empty()) continue;
        if (node.mesh >= model.meshes.size()) return damaged("a node names no mesh");
        if (!node.shape_weights.empty() && node.shape_weights.size() != model.meshes[node.mesh].shapes.size()) {
            return damaged("a node's shape weights do not match its mesh");
        }
        if (node.skin != none && (node.skin >= model.skins.size() || needed[node.mesh] == 0 ||
                                  needed[node.mesh] > model.skins[node.skin].joints.size())) {
            return damaged("a node's skin does not cover its mesh");
        }
    }
    const auto place_of = [](const ModelNode& node) { return std::pair(node.parent, std::string_view(node.name)); };
    if (!are_distinct(model.nodes, place_of)) return damaged("two sibling nodes share a name");
    return {};
}

}  // namespace

std::uint64_t Mesh::triangle_count() const {
    std::uint64_t count = 0;
    for (const MeshPart& part : parts) count += part.levels.front().count / 3;
    return count;
}

Bytes write_model(const Model& model) {
    ByteWriter out;
    out.put_bytes(bytes_of(magic));
    out.put(version);
    put_count(out, model.nodes);
    for (const ModelNode& node : model.nodes) {
        out.put_text(node.name);
        out.put(node.parent);
        out.put(node.local);
        out.put(node.mesh);
        out.put(node.skin);
        put_array(out, node.shape_weights);
    }
    put_count(out, model.skins);
    for (const Skin& skin : model.skins) {
        put_array(out, skin.joints);
        put_array(out, skin.inverse_binds);
    }
    put_count(out, model.slots);
    for (const Slot& slot : model.slots) {
        out.put_text(slot.name);
        out.put_text(slot.material.compact());
    }
    put_count(out, model.meshes);
    for (const Mesh& mesh : model.meshes) put_mesh(out, mesh);
    return out.take();
}

Result<Model> read_model(Bytes bytes) {
    Model model;
    model.storage = std::make_shared<const Bytes>(std::move(bytes));
    ByteReader in(*model.storage);
    if (text_of(in.get_bytes(magic.size())) != magic) return damaged("it does not start as one");
    if (const auto found = in.get<std::uint32_t>(); found != version) {
        return damaged(fmt::format("its format is version {}, not {}", found, version));
    }
    get_records(in, model.nodes, [&](ModelNode& node) {
        node.name = in.get_text();
        node.parent = in.get<std::uint32_t>();
        node.local = in.get<Transform>();
        node.mesh = in.get<std::uint32_t>();
        node.skin = in.get<std::uint32_t>();
        get_array(in, node.shape_weights);
    });
    get_records(in, model.skins, [&](Skin& skin) {
        get_array(in, skin.joints);
        get_array(in, skin.inverse_binds);
    });
    std::vector<std::pair<std::string_view, std::string_view>> slots;
    get_records(in, slots, [&](auto& slot) {
        slot.first = in.get_text();
        slot.second = in.get_text();
    });
    get_records(in, model.meshes, [&](Mesh& mesh) { get_mesh(in, mesh); });
    if (!in.ok()) return damaged("it is cut short");
    if (in.remaining() != 0) return damaged("bytes follow its end");

    for (const auto& [name, text] : slots) {
        Result<Json> material = parse_json(text, {.max_values = max_material_values});
        if (!material) return damaged("a slot's material is not JSON");
        model.slots.push_back({std::string(name), *std::move(material)});
    }
    if (!are_distinct(model.slots, name_of)) return damaged("two slots share a name");
    for (const Mesh& mesh : model.meshes) {
        DH_TRY(check_vertices(mesh));
        DH_TRY(check_triangles(mesh, model.slots.size()));
        DH_TRY(check_shapes(mesh));
    }
    for (const Skin& skin : model.skins) DH_TRY(check_skin(skin, model.nodes.size()));
    DH_TRY(check_nodes(model));
    return model;
}

}  // namespace dh::asset
