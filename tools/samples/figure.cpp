#include "samples/figure.h"

#include <algorithm>
#include <cmath>

#include "base/jobs.h"

namespace dh::samples {
namespace {

/// Texels around each tile that repeat its edge, so that smaller mip levels do not mix neighbors.
constexpr float gutter = 4;

/// Where a part lies in its texture, in texels, gutter included. Tiles keep to whole compression blocks.
struct Tile {
    Vec2 corner{0};
    Vec2 size{0};

    [[nodiscard]] Vec2 texel_at(Vec2 uv) const { return corner + gutter + uv * (size - 2 * gutter); }
    [[nodiscard]] Vec2 uv_at(Vec2 texel) const {
        return glm::clamp((texel - corner - gutter) / (size - 2 * gutter), 0.0F, 1.0F);
    }
};

/// Shelves one finish's parts, tallest first, at the greatest density that fits.
void lay_out(const Figure& figure, std::uint32_t finish, std::vector<Tile>& tiles) {
    std::vector<std::pair<std::size_t, Vec2>> extents;
    for (std::size_t index = 0; index < figure.parts.size(); ++index) {
        const Part& part = figure.parts[index];
        if (part.finish == finish)
            extents.emplace_back(index, part.canvas.value_or(part.surface.extent()) * part.detail);
    }
    std::ranges::sort(extents, {}, [](const auto& entry) { return std::pair(-entry.second.y, entry.first); });
    const auto side = float(figure.finishes[finish].texture_side);
    const auto fits = [&](float density) {
        Vec2 cursor(0);
        float shelf_end = 0;
        for (const auto& [index, extent] : extents) {
            const Vec2 size = glm::ceil(extent * density / 4.0F) * 4.0F + 2 * gutter;
            if (cursor.x + size.x > side) cursor = {0, shelf_end};
            tiles[index] = {cursor, size};
            cursor.x += size.x;
            shelf_end = std::max(shelf_end, cursor.y + size.y);
            if (cursor.x > side || shelf_end > side) return false;
        }
        return true;
    };
    float density = side * 8;
    while (!fits(density)) {
        density *= 0.97F;
        DH_ASSERT(density > 0.01F);
    }
}

void paint_tile(const Part& part, const Tile& tile, cook::Image& texture) {
    parallel_for(std::size_t(tile.size.y), [&](std::size_t row) {
        const std::size_t y = std::size_t(tile.corner.y) + row;
        for (auto x = std::size_t(tile.corner.x); x < std::size_t(tile.corner.x + tile.size.x); ++x) {
            const Spot spot = part.surface.at(tile.uv_at(Vec2(x, y) + 0.5F));
            texture.pixels()[y * texture.width + x] = pixel_of(part.paint(spot));
        }
    });
}

/// The index of the first item whose `key` is `value`, added if there is none.
template <class Item, class Key, class Value>
std::size_t find_or_add(std::vector<Item>& items, Key key, const Value& value) {
    const auto index = std::size_t(std::ranges::find(items, value, key) - items.begin());
    if (index == items.size()) items.emplace_back().*key = value;
    return index;
}

/// Adds one side of a part to its mesh. Corners that only holes touch are left out.
void append(const Figure& figure, const Part& part, const Tile& tile, bool mirrored, cook::SceneMesh& mesh) {
    cook::Primitive& target = mesh.primitives[find_or_add(mesh.primitives, &cook::Primitive::slot, part.finish)];
    const Surface& surface = part.surface;
    const Vec3 flip = mirrored ? mirror_x : Vec3(1);
    std::vector<std::uint32_t> indices = surface.triangles();
    if (mirrored) std::ranges::reverse(indices);

    const auto first = std::uint32_t(target.positions.size());
    std::vector<std::uint32_t> corners;
    std::vector<std::uint32_t> vertex_of(surface.points.size(), asset::none);
    for (const std::uint32_t corner : indices) {
        if (vertex_of[corner] == asset::none) {
            vertex_of[corner] = first + std::uint32_t(corners.size());
            corners.push_back(corner);
        }
        target.indices.push_back(vertex_of[corner]);
    }
    for (const std::uint32_t corner : corners) {
        target.positions.push_back(surface.points[corner] * flip);
        target.normals.push_back(surface.normals[corner] * flip);
        target.uvs[0].push_back(tile.texel_at(surface.uv(corner)) / float(figure.finishes[part.finish].texture_side));
        if (!part.binding) continue;
        Influence influence = part.binding(surface.points[corner]);
        if (mirrored) {
            for (std::uint16_t& joint : influence.joints) {
                joint = figure.rig.index(mirrored_name(figure.rig.joints()[joint].name));
            }
        }
        target.joints.push_back(influence.joints);
        target.weights.push_back(influence.weights);
    }
    for (const Morph& morph : part.morphs) {
        const std::size_t shape =
            find_or_add(mesh.shapes, &cook::SceneShape::name, mirrored ? mirrored_name(morph.name) : morph.name);
        target.shapes.resize(mesh.shapes.size());
        cook::ShapeMoves& moves = target.shapes[shape];
        for (const std::uint32_t corner : corners) {
            if (morph.surface.points[corner] == surface.points[corner]) continue;
            moves.vertices.push_back(vertex_of[corner]);
            moves.positions.push_back((morph.surface.points[corner] - surface.points[corner]) * flip);
            moves.normals.push_back((morph.surface.normals[corner] - surface.normals[corner]) * flip);
        }
    }
}

void add_skeleton(const Rig& rig, cook::Scene& scene) {
    asset::Skin& skin = scene.skins.emplace_back();
    for (const Joint& joint : rig.joints()) {
        const Vec3 origin = joint.parent == asset::none ? Vec3(0) : rig.joints()[joint.parent].position;
        skin.joints.push_back(std::uint32_t(scene.nodes.size()));
        skin.inverse_binds.push_back(Transform{.position = -joint.position}.matrix());
        scene.nodes.push_back({.name = joint.name, .parent = joint.parent, .local = {joint.position - origin}});
    }
}

Json hex_of(Color color) {
    const cook::Pixel pixel = pixel_of(color);
    return fmt::format("#{:02x}{:02x}{:02x}", pixel[0], pixel[1], pixel[2]);
}

}  // namespace

std::uint32_t Figure::add_finish(Finish finish) {
    finishes.push_back(std::move(finish));
    return std::uint32_t(finishes.size() - 1);
}

Part& Figure::add(std::uint32_t finish, Surface surface, Paint paint, Binding binding) {
    return parts.emplace_back(finish, std::move(surface), std::move(paint), std::move(binding));
}

Part& Figure::add_pair(std::uint32_t finish, Surface surface, Paint paint, Binding binding) {
    Part& part = add(finish, std::move(surface), std::move(paint), std::move(binding));
    part.paired = true;
    return part;
}

Baked bake(const Figure& figure) {
    Baked baked;
    cook::Scene& scene = baked.scene;
    const bool skinned = !figure.rig.joints().empty();
    if (skinned) add_skeleton(figure.rig, scene);

    std::vector<Tile> tiles(figure.parts.size());
    for (std::uint32_t index = 0; index < figure.finishes.size(); ++index) {
        const Finish& finish = figure.finishes[index];
        lay_out(figure, index, tiles);
        scene.slots.push_back({finish.name, Json::object()});
        // What no tile covers still shows in the smallest mip levels, so it takes a color that belongs.
        const Part& main = *std::ranges::find(figure.parts, index, &Part::finish);
        cook::Image& texture = baked.textures.emplace_back(finish.texture_side, finish.texture_side);
        std::ranges::fill(texture.pixels(), pixel_of(main.paint(main.surface.at({0, 0.5F}))));
    }
    for (std::size_t index = 0; index < figure.parts.size(); ++index) {
        const Part& part = figure.parts[index];
        cook::SceneMesh& mesh = scene.meshes[find_or_add(scene.meshes, &cook::SceneMesh::name, part.mesh)];
        paint_tile(part, tiles[index], baked.textures[part.finish]);
        append(figure, part, tiles[index], false, mesh);
        if (part.paired) append(figure, part, tiles[index], true, mesh);
    }
    for (std::uint32_t index = 0; index < scene.meshes.size(); ++index) {
        cook::SceneMesh& mesh = scene.meshes[index];
        for (cook::Primitive& primitive : mesh.primitives) primitive.shapes.resize(mesh.shapes.size());
        scene.nodes.push_back({.name = mesh.name, .mesh = index, .skin = skinned ? 0 : asset::none});
    }
    return baked;
}

Json material_of(const Finish& finish, const std::string& texture) {
    Json material = Json::object({{"shading", finish.unlit ? "unlit" : "toon"}, {"baseColor", texture}});
    if (finish.unlit) return material;
    material.set("shade", texture);
    material.set("shadeColor", hex_of(finish.shade));
    Json properties = Json::object({{"shadingToony", 0.8}});
    if (finish.outline_width > 0) {
        material.set("outline", "world");
        material.set("outlineColor", hex_of(finish.outline_color));
        properties.set("outlineWidth", finish.outline_width);
    }
    material.set("properties", properties);
    return material;
}

cook::Pixel pixel_of(Color color) {
    const Color level = glm::clamp(color, 0.0F, 1.0F) * 255.0F + 0.5F;
    return {std::uint8_t(level.x), std::uint8_t(level.y), std::uint8_t(level.z), 255};
}

}  // namespace dh::samples
