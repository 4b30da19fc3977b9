#include "cook/gltf/mesh_reader.h"

#include <algorithm>
#include <numeric>

#include "base/jobs.h"
#include "cook/gltf/draco.h"
#include "cook/vectors.h"

namespace dh::cook::gltf {
namespace {

enum class Mode : std::uint8_t { triangles = 4, strip = 5, fan = 6 };

/// No more than this is kept of a vertex, shapes aside.
constexpr std::uint64_t vertex_bytes = 96;
constexpr std::uint64_t move_bytes = sizeof(std::uint32_t) + 2 * sizeof(Vec3);

std::vector<std::uint32_t> triangle_list(std::vector<std::uint32_t> corners, Mode mode) {
    if (mode == Mode::triangles) {
        corners.resize(corners.size() / 3 * 3);
        return corners;
    }
    std::vector<std::uint32_t> list;
    for (std::size_t at = 0; at + 2 < corners.size(); ++at) {
        if (mode == Mode::fan) {
            list.insert(list.end(), {corners[at + 1], corners[at + 2], corners[0]});
        } else {
            list.insert(list.end(), {corners[at], corners[at + 1 + at % 2], corners[at + 2 - at % 2]});
        }
    }
    return list;
}

/// A shape's two accessors. One that the file lacks has no rows.
struct Target {
    Accessor positions;
    Accessor normals;
};

bool is_purely_sparse(const Accessor& accessor) {
    return accessor.rows.data == nullptr &&
           std::ranges::adjacent_find(accessor.replaced, std::greater_equal()) == accessor.replaced.end();
}

/// Walks the rows of an accessor that are not zero, without spelling out a sparse one.
class MovedRows {
public:
    MovedRows(Document& document, const Accessor& accessor) {
        if (is_purely_sparse(accessor)) {
            rows_ = accessor.replaced;
            values_ = document.values<Vec3>(accessor.replacements);
        } else {
            values_ = document.values<Vec3>(accessor);
        }
        skip_zeros();
    }

    /// `none` past the last.
    [[nodiscard]] std::uint32_t row() const {
        if (next_ == values_.size()) return none;
        return rows_.empty() ? static_cast<std::uint32_t>(next_) : rows_[next_];
    }

    /// Rows must be asked for in rising order.
    Vec3 take(std::uint32_t wanted) {
        if (row() != wanted) return Vec3(0);
        const Vec3 value = values_[next_++];
        skip_zeros();
        return value;
    }

private:
    void skip_zeros() {
        while (next_ < values_.size() && values_[next_] == Vec3(0)) ++next_;
    }

    std::span<const std::uint32_t> rows_;
    std::vector<Vec3> values_;
    std::size_t next_ = 0;
};

ShapeMoves read_moves(Document& document, const Target& target) {
    MovedRows positions(document, target.positions);
    MovedRows normals(document, target.normals);
    const bool has_normals = normals.row() != none;
    ShapeMoves moves;
    while (true) {
        const std::uint32_t vertex = std::min(positions.row(), normals.row());
        if (vertex == none) return moves;
        moves.vertices.push_back(vertex);
        moves.positions.push_back(positions.take(vertex));
        if (has_normals) moves.normals.push_back(normals.take(vertex));
    }
}

/// Reads the vertices and the triangles of one primitive.
class PrimitiveReader {
public:
    PrimitiveReader(Document& document, const Json& described, std::string_view mesh_name)
        : document_(document), described_(described), mesh_name_(mesh_name) {}

    Result<Primitive> read_vertices() {
        if (const Json& packing = described_["extensions"]["KHR_draco_mesh_compression"]; packing.is_object()) {
            draco_ = DH_TRY(unpack_draco(document_, packing));
        }
        const Accessor positions = DH_TRY(attribute("POSITION"));
        count_ = positions.rows.count;
        DH_TRY(document_.spend(count_ * vertex_bytes));
        Primitive primitive{.positions = document_.values<Vec3>(positions)};
        primitive.normals = DH_TRY(read<Vec3>("NORMAL"));
        for (Vec3& normal : primitive.normals) normal = direction_of(normal);
        if (!primitive.normals.empty()) primitive.tangents = DH_TRY(read<Vec4>("TANGENT"));
        primitive.uvs[0] = DH_TRY(read<Vec2>("TEXCOORD_0"));
        primitive.uvs[1] = DH_TRY(read<Vec2>("TEXCOORD_1"));
        primitive.colors = DH_TRY(read<Vec4>("COLOR_0", {0, 0, 0, 1}));
        if (has("TEXCOORD_2") || has("COLOR_1")) {
            document_.tell(note("vertexSetsLeftOut", "only the first two UV sets and the first color set are kept"));
        }
        DH_TRY(read_weights(primitive));
        DH_TRY(read_shapes(primitive));
        return primitive;
    }

    Result<std::vector<std::uint32_t>> read_triangles(Mode mode, std::size_t vertex_count) {
        std::vector<std::uint32_t> corners;
        if (draco_) {
            corners = std::move(draco_->indices);
            mode = Mode::triangles;
        } else if (is_given(described_["indices"])) {
            corners = DH_TRY(read_indices());
        } else {
            corners.resize(vertex_count);
            std::iota(corners.begin(), corners.end(), 0);
        }
        if (!corners.empty() && std::ranges::max(corners) >= vertex_count) return fault("names a vertex that it lacks");
        return triangle_list(std::move(corners), mode);
    }

private:
    /// Some exporters write -1 for what they leave out.
    static bool is_given(const Json& index) { return !index.is_null() && index.integer() != -1; }

    [[nodiscard]] bool has(std::string_view name) const { return is_given(described_["attributes"][name]); }

    [[nodiscard]] Diagnostic fault(std::string_view what) const {
        return invalid(fmt::format("mesh \"{}\" {}", mesh_name_, what));
    }

    Result<Accessor> attribute(std::string_view name) {
        Accessor accessor = DH_TRY(document_.accessor(described_["attributes"][name]));
        const bool normalized = accessor.rows.normalized || name == "COLOR_0";
        if (draco_) {
            const auto found = draco_->attributes.find(name);
            if (found != draco_->attributes.end()) accessor = {found->second};
        }
        accessor.rows.normalized = accessor.replacements.normalized = normalized && !name.starts_with("JOINTS");
        return accessor;
    }

    /// Empty where the primitive lacks the attribute.
    template <class Value>
    Result<std::vector<Value>> read(std::string_view name, const Value& fill = Value(0)) {
        if (!has(name)) return {};
        const Accessor accessor = DH_TRY(attribute(name));
        if (accessor.rows.count != count_) return fault(fmt::format("has a {} count unlike its POSITION count", name));
        return document_.values(accessor, fill);
    }

    Result<std::vector<std::uint32_t>> read_indices() {
        const Accessor accessor = DH_TRY(document_.accessor(described_["indices"]));
        DH_TRY(document_.spend(accessor.rows.count * 3 * sizeof(std::uint32_t)));
        auto corners = accessor.rows.to_indices();
        if (!corners) return fault("has indices that are not integers");
        if (accessor.replaced.empty()) return *std::move(corners);
        const std::vector<std::uint32_t> replacements = *accessor.replacements.to_indices();
        for (std::size_t row = 0; row < replacements.size(); ++row) {
            (*corners)[accessor.replaced[row]] = replacements[row];
        }
        return *std::move(corners);
    }

    Result<> read_weights(Primitive& primitive) {
        constexpr std::size_t max_sets = 64;
        std::vector<std::vector<Vec4>> joints;
        std::vector<std::vector<Vec4>> weights;
        for (std::size_t set = 0; has(fmt::format("JOINTS_{}", set)) && has(fmt::format("WEIGHTS_{}", set)); ++set) {
            if (set == max_sets) return too_large("or more sets of skin weights", set + 1, max_sets);
            DH_TRY(document_.spend(count_ * 2 * sizeof(Vec4)));
            joints.push_back(DH_TRY(read<Vec4>(fmt::format("JOINTS_{}", set))));
            weights.push_back(DH_TRY(read<Vec4>(fmt::format("WEIGHTS_{}", set))));
        }
        if (joints.empty()) return {};
        primitive.joints.resize(count_);
        primitive.weights.resize(count_);
        std::vector<Influence> influences(4 * joints.size());
        std::size_t cut = 0;
        for (std::size_t vertex = 0; vertex < count_; ++vertex) {
            for (std::size_t index = 0; index < influences.size(); ++index) {
                const int lane = static_cast<int>(index % 4);
                const float joint = std::clamp(joints[index / 4][vertex][lane], 0.0F, 65535.0F);
                influences[index] = {static_cast<std::uint16_t>(joint), weights[index / 4][vertex][lane]};
            }
            cut += keep_strongest(influences, primitive.joints[vertex], primitive.weights[vertex]) ? 1 : 0;
        }
        if (cut > 0) {
            document_.tell(
                warning("weightsCut",
                        "mesh \"{}\" has {} vertices that follow more than four bones; each keeps its four strongest",
                        mesh_name_, cut)
                    .with_remedy("limit the weights to four a vertex before exporting"));
        }
        return {};
    }

    Result<Accessor> target_accessor(const Json& index) {
        if (!is_given(index)) return {};
        Accessor accessor = DH_TRY(document_.accessor(index));
        if (accessor.rows.count != count_) return fault("has a shape whose vertex count is unlike its own");
        DH_TRY(document_.spend(is_purely_sparse(accessor) ? 0 : count_ * move_bytes / 2));
        return accessor;
    }

    Result<> read_shapes(Primitive& primitive) {
        std::vector<Target> targets;
        for (const Json& described : described_["targets"].items()) {
            Target& target = targets.emplace_back();
            target.positions = DH_TRY(target_accessor(described["POSITION"]));
            if (!primitive.normals.empty()) target.normals = DH_TRY(target_accessor(described["NORMAL"]));
        }
        primitive.shapes.resize(targets.size());
        parallel_for(targets.size(),
                     [&](std::size_t shape) { primitive.shapes[shape] = read_moves(document_, targets[shape]); });
        return {};
    }

    Document& document_;
    const Json& described_;
    std::string_view mesh_name_;
    std::optional<DracoMesh> draco_;
    std::size_t count_ = 0;
};

/// The vertices that `indices` uses, in their own order. Renumbers `indices` to match.
std::vector<std::uint32_t> keep_used_vertices(std::span<std::uint32_t> indices, std::size_t vertex_count) {
    std::vector<std::uint32_t> new_index(vertex_count, none);
    for (const std::uint32_t index : indices) new_index[index] = 0;
    std::vector<std::uint32_t> used;
    for (std::uint32_t vertex = 0; vertex < vertex_count; ++vertex) {
        if (new_index[vertex] == none) continue;
        new_index[vertex] = static_cast<std::uint32_t>(used.size());
        used.push_back(vertex);
    }
    for (std::uint32_t& index : indices) index = new_index[index];
    return used;
}

/// Many exporters give all of a mesh's primitives the same vertices, which are then read once.
bool share_vertices(const Json& one, const Json& other) {
    return one["attributes"] == other["attributes"] && one["targets"] == other["targets"] &&
           one["extensions"].is_null() && other["extensions"].is_null();
}

std::vector<const Json*> triangle_primitives(Document& document, const Json& mesh, std::string_view name) {
    std::vector<const Json*> found;
    for (const Json& primitive : mesh["primitives"].items()) {
        const std::int64_t mode = primitive["mode"].integer(std::to_underlying(Mode::triangles));
        if (mode < std::to_underlying(Mode::triangles) || mode > std::to_underlying(Mode::fan)) {
            document.tell(
                warning("pointsAndLinesLeftOut", "mesh \"{}\" has points or lines, which are left out", name));
        } else if (!primitive["attributes"]["POSITION"].is_null()) {
            found.push_back(&primitive);
        }
    }
    return found;
}

std::vector<SceneShape> shapes_of(const Json& mesh) {
    std::vector<SceneShape> shapes;
    for (const Json& primitive : mesh["primitives"].items()) {
        const std::size_t count = primitive["targets"].items().size();
        shapes.resize(std::max(shapes.size(), count));
        for (std::size_t shape = 0; shape < count; ++shape) {
            if (!shapes[shape].name.empty()) continue;
            shapes[shape].name =
                mesh["extras"]["targetNames"][shape].text(primitive["extras"]["targetNames"][shape].text());
            shapes[shape].default_weight = mesh["weights"][shape].real();
        }
    }
    return shapes;
}

}  // namespace

Result<SceneMesh> read_mesh(Document& document, std::uint32_t index) {
    const Json& described = document.json()["meshes"][index];
    SceneMesh mesh{std::string(described["name"].text()), {}, shapes_of(described)};
    const std::string name = mesh.name.empty() ? std::to_string(index) : mesh.name;
    const std::vector<const Json*> primitives = triangle_primitives(document, described, name);
    DH_TRY(document.spend(primitives.size() * mesh.shapes.size() * sizeof(ShapeMoves)));
    Primitive vertices;
    bool reused = false;
    for (std::size_t at = 0; at < primitives.size(); ++at) {
        const Json& source = *primitives[at];
        PrimitiveReader reader(document, source, name);
        if (!reused) vertices = DH_TRY(reader.read_vertices());
        const std::size_t count = vertices.positions.size();
        const auto mode = static_cast<Mode>(source["mode"].integer(std::to_underlying(Mode::triangles)));
        std::vector<std::uint32_t> indices = DH_TRY(reader.read_triangles(mode, count));
        const std::vector<std::uint32_t> used = keep_used_vertices(indices, count);
        if (reused) {
            std::uint64_t copied = count * sizeof(std::uint32_t) + used.size() * vertex_bytes;
            for (const ShapeMoves& moves : vertices.shapes) {
                copied += std::min(moves.vertices.size(), used.size()) * move_bytes;
            }
            DH_TRY(document.spend(copied));
        }

        reused = at + 1 < primitives.size() && share_vertices(source, *primitives[at + 1]);
        Primitive primitive =
            !reused && used.size() == count ? std::exchange(vertices, {}) : select_vertices(vertices, used);
        primitive.indices = std::move(indices);
        primitive.slot = index_in(source["material"], document.json()["materials"].items().size());
        if (!primitive.indices.empty()) mesh.primitives.push_back(std::move(primitive));
    }
    return mesh;
}

}  // namespace dh::cook::gltf
