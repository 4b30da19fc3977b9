#include "compiler/import/fbx/geometry.h"

#include <algorithm>

namespace dh::compiler::fbx {
namespace {

constexpr std::size_t max_clusters = 0xFFFF - 1;

/// Triangulating takes time by the square of this.
constexpr std::size_t max_polygon_sides = 10'000;

struct LayerKind {
    std::string_view name;
    std::string_view values;
    std::string_view indices;
    std::size_t width;
};

constexpr std::array<LayerKind, 3> layer_kinds{{
    {"LayerElementNormal", "Normals", "NormalsIndex", 3},
    {"LayerElementUV", "UV", "UVIndex", 2},
    {"LayerElementColor", "Colors", "ColorIndex", 4},
}};

Result<std::vector<Vec3>> read_vectors(const Record& record) {
    const std::vector<double> numbers = DH_TRY(record.numbers());
    std::vector<Vec3> vectors(numbers.size() / 3);
    for (std::size_t index = 0; index < vectors.size(); ++index) {
        vectors[index] = Vec3(numbers[3 * index], numbers[3 * index + 1], numbers[3 * index + 2]);
    }
    return vectors;
}

Result<std::vector<std::uint32_t>> read_points(const Record& record, const Geometry& geometry) {
    const std::vector<double> numbers = DH_TRY(record.numbers());
    if (std::ranges::any_of(numbers,
                            [&](double point) { return point < 0 || point >= double(geometry.points.size()); })) {
        return damaged("a skin or a shape names a vertex that its mesh lacks");
    }
    return std::vector<std::uint32_t>(numbers.begin(), numbers.end());
}

Result<Mat4> read_matrix(const Record& record) {
    const std::vector<double> numbers = DH_TRY(record.numbers());
    if (numbers.size() != 16) return damaged("a skin lacks a bind matrix");
    Mat4 matrix(1);
    for (int index = 0; index < 16; ++index) matrix[index / 4][index % 4] = static_cast<float>(numbers[index]);
    return matrix;
}

/// For each corner, which of the layer's values it has; `none` where the file gives it none.
Result<std::vector<std::uint32_t>> resolve_layer(const Record& layer, const LayerKind& kind, const Geometry& geometry,
                                                 const std::vector<std::uint32_t>& polygon_of) {
    const std::string_view mapping = layer["MappingInformationType"].text();
    const bool indexed = layer["ReferenceInformationType"].text() != "Direct" && !layer[kind.indices].name.empty();
    const std::vector<double> indices = DH_TRY(layer[kind.indices].numbers());
    const double value_count = std::floor(double(layer[kind.values].value(0).count) / double(kind.width));
    std::vector<std::uint32_t> resolved(geometry.corners.size(), cook::none);
    if (value_count == 0) return resolved;
    if (indexed && mapping.starts_with("ByVert") && indices.size() != geometry.points.size()) {
        return damaged(fmt::format("a mesh's vertices and {} differ in number", kind.values));
    }
    for (std::size_t corner = 0; corner < resolved.size(); ++corner) {
        const std::size_t place = mapping == "ByPolygonVertex"    ? corner
                                  : mapping.starts_with("ByVert") ? geometry.corners[corner]
                                  : mapping == "ByPolygon"        ? polygon_of[corner]
                                                                  : 0;
        const double index = !indexed ? double(place) : place < indices.size() ? indices[place] : value_count;
        if (index < -1 || index >= value_count) return damaged(fmt::format("a mesh has too few {}", kind.values));
        if (index >= 0) resolved[corner] = static_cast<std::uint32_t>(index);
    }
    return resolved;
}

Result<> read_layers(Geometry& geometry, const std::vector<std::uint32_t>& polygon_of) {
    for (const Record& layer : geometry.record->children) {
        const auto kind = std::ranges::find(layer_kinds, layer.name, &LayerKind::name);
        if (kind == layer_kinds.end()) continue;
        if (layer.value(0).integer < 0) return damaged("a mesh has a layer with a negative number");
        const std::vector<std::uint32_t> resolved = DH_TRY(resolve_layer(layer, *kind, geometry, polygon_of));
        if (kind != layer_kinds.begin() || !geometry.normals.empty()) continue;
        const std::vector<Vec3> normals = DH_TRY(read_vectors(layer[kind->values]));
        if (normals.empty()) continue;
        for (const std::uint32_t index : resolved)
            geometry.normals.push_back(index == cook::none ? Vec3(0) : normals[index]);
    }
    return {};
}

Result<> split_by_material(Geometry& geometry, const std::vector<std::uint32_t>& polygon_of) {
    const Record& layer = (*geometry.record)["LayerElementMaterial"];
    const std::vector<double> materials = DH_TRY(layer["Materials"].numbers());
    const bool by_polygon =
        layer["MappingInformationType"].text() != "AllSame" && !materials.empty() && std::ranges::max(materials) >= 0;
    if (by_polygon && materials.size() != polygon_of.back() + 1)
        return damaged("a mesh's polygons and materials differ in number");
    std::map<double, std::size_t> split_of;
    for (std::uint32_t corner = 0; corner < polygon_of.size(); ++corner) {
        const auto [entry, added] =
            split_of.try_emplace(by_polygon ? materials[polygon_of[corner]] : 0, split_of.size());
        if (added) geometry.splits.emplace_back();
        geometry.splits[entry->second].push_back(corner);
    }
    return {};
}

Result<Shape> read_target(const Record& record, const Geometry& geometry) {
    Shape shape;
    shape.points = DH_TRY(read_points(record["Indexes"], geometry));
    shape.moves = DH_TRY(read_vectors(record["Vertices"]));
    shape.normal_moves = DH_TRY(read_vectors(record["Normals"]));
    if (shape.moves.size() != shape.points.size()) return damaged("a shape's vertices and indexes differ in number");
    const bool still = std::ranges::all_of(shape.normal_moves, [](Vec3 move) { return move == Vec3(0); });
    if (still || shape.normal_moves.size() != shape.points.size()) shape.normal_moves.clear();
    return shape;
}

void apply(const Shape& shape, float weight, Geometry& geometry) {
    for (std::size_t index = 0; index < shape.points.size(); ++index) {
        geometry.points[shape.points[index]] += weight * shape.moves[index];
    }
}

/// Moves the points as the channel does at `percent`: between the two targets around it, the unmoved mesh being at 0.
void apply_in_betweens(std::span<const Shape> targets, std::span<const double> reached_at, double percent,
                       Geometry& geometry) {
    const Shape unmoved;
    std::map<double, const Shape*> keys{{0, &unmoved}};
    for (std::size_t index = 0; index < std::min(targets.size(), reached_at.size()); ++index) {
        keys.emplace(reached_at[index], &targets[index]);
    }
    if (keys.size() < 2) return;
    auto after = std::next(keys.begin());
    while (after->first < percent && std::next(after) != keys.end()) ++after;
    const auto before = std::prev(after);
    const auto blend = static_cast<float>((percent - before->first) / (after->first - before->first));
    apply(*before->second, 1 - blend, geometry);
    apply(*after->second, blend, geometry);
}

Result<Shape> read_channel(const Document& document, const Record& channel, Geometry& geometry, Diagnostics& warnings) {
    std::vector<Shape> targets;
    for (const Record* target : document.connected(channel, "Geometry", "Shape")) {
        targets.push_back(DH_TRY(read_target(*target, geometry)));
    }
    const Record& animated = channel.property("DeformPercent");
    double percent = animated.name.empty() ? channel["DeformPercent"].value(0).number : animated.value(4).number;
    if (!(std::abs(percent) < 1e6)) percent = 0;

    if (targets.size() > 1) {
        apply_in_betweens(targets, DH_TRY(channel["FullWeights"].numbers()), percent, geometry);
        apply(targets.back(), static_cast<float>(-percent / 100), geometry);
        warnings.push_back(warning("inBetweenShapes",
                                   R"(the shape "{}" goes straight to its last form; its {} in-betweens are left out)",
                                   name_of(channel), targets.size() - 1)
                               .with_remedy("to keep them, export each in-between as a shape of its own"));
    }
    Shape shape = targets.empty() ? Shape() : std::move(targets.back());
    shape.name = name_of(channel);
    shape.default_weight = static_cast<float>(percent / 100);
    return shape;
}

}  // namespace

Result<Geometry> read_geometry(const Record& record) {
    Geometry geometry{.record = &record};
    geometry.points = DH_TRY(read_vectors(record["Vertices"]));
    const std::vector<double> indices = DH_TRY(record["PolygonVertexIndex"].numbers());
    if (indices.empty()) return geometry;
    if (indices.back() >= 0) return damaged("a mesh's last polygon does not end");

    std::vector<std::uint32_t> polygon_of;
    std::uint32_t polygon = 0;
    std::size_t sides = 0;
    for (const double index : indices) {
        // A polygon's last corner is written complemented.
        const double point = index < 0 ? -index - 1 : index;
        if (point < 0 || point >= double(geometry.points.size()))
            return damaged("a polygon names a vertex that its mesh lacks");
        geometry.corners.push_back(static_cast<std::uint32_t>(point));
        polygon_of.push_back(index < 0 ? polygon++ : polygon);
        if (++sides > max_polygon_sides) {
            return error("hugePolygon", "a polygon has over {} sides", max_polygon_sides)
                .with_remedy("triangulate the mesh and export it again");
        }
        if (sides > 2) ++geometry.triangles;
        if (index < 0) sides = 0;
    }
    DH_TRY(read_layers(geometry, polygon_of));
    DH_TRY(split_by_material(geometry, polygon_of));
    return geometry;
}

Result<std::vector<Shape>> read_shapes(const Document& document, Geometry& geometry, Diagnostics& warnings) {
    std::vector<Shape> shapes;
    for (const Record* deformer : document.connected(*geometry.record, "Deformer", "BlendShape")) {
        for (const Record* channel : document.connected(*deformer, "Deformer", "BlendShapeChannel")) {
            shapes.push_back(DH_TRY(read_channel(document, *channel, geometry, warnings)));
        }
    }
    return shapes;
}

Result<Skinning> read_skinning(const Document& document, const Geometry& geometry, Diagnostics& warnings) {
    Skinning skinning;
    const std::vector<const Record*> skins = document.connected(*geometry.record, "Deformer", "Skin");
    if (skins.empty()) return skinning;
    if (skins.size() > 1)
        warnings.push_back(warning("notImported", "a mesh has {} skins, and only the first is kept", skins.size()));

    std::vector<std::vector<cook::Influence>> influences(geometry.points.size());
    for (const Record* cluster : document.connected(*skins[0], "Deformer", "Cluster")) {
        const std::vector<const Record*> bones = document.connected(*cluster, "Model");
        if (bones.empty()) continue;
        if (skinning.clusters.size() == max_clusters)
            return error("tooManyJoints", "a skin has over {} joints", max_clusters);
        const std::vector<std::uint32_t> points = DH_TRY(read_points((*cluster)["Indexes"], geometry));
        const std::vector<double> weights = DH_TRY((*cluster)["Weights"].numbers());
        if (weights.size() != points.size()) return damaged("a skin's weights and indexes differ in number");
        for (std::size_t index = 0; index < points.size(); ++index) {
            const auto weight = static_cast<float>(std::min(weights[index], 1e6));
            if (weight > 0) influences[points[index]].push_back({std::uint16_t(skinning.clusters.size()), weight});
        }
        const Mat4 bone_from_mesh = DH_TRY(read_matrix((*cluster)["Transform"]));
        skinning.clusters.push_back({bones[0], bone_from_mesh, DH_TRY(read_matrix((*cluster)["TransformLink"]))});
    }

    for (const std::uint32_t point : geometry.corners) {
        if (!influences[point].empty()) continue;
        influences[point].push_back({std::uint16_t(skinning.clusters.size()), 1});
        skinning.has_loose_points = true;
    }
    std::size_t cut = 0;
    for (std::vector<cook::Influence>& point : influences) {
        cut += cook::keep_strongest(point, skinning.joints.emplace_back(), skinning.weights.emplace_back()) ? 1 : 0;
    }
    if (cut > 0)
        warnings.push_back(
            warning("weightsCut", "{} vertices follow more than four bones; each keeps its four strongest", cut));
    return skinning;
}

}  // namespace dh::compiler::fbx
