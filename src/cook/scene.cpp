#include "cook/scene.h"

#include <algorithm>
#include <unordered_map>

#include "base/text.h"
#include "cook/vectors.h"

namespace dh::cook {
namespace {

/// The first to bear a name keeps it; the others gain "_2", "_3" and so on, passing over any name that is taken.
void make_distinct(std::span<std::string* const> names) {
    if (names.size() < 2) return;
    std::unordered_map<std::string, std::uint32_t> last_suffix;
    std::vector<std::string*> repeats;
    for (std::string* name : names) {
        if (!last_suffix.emplace(*name, 1).second) repeats.push_back(name);
    }
    for (std::string* name : repeats) {
        std::uint32_t& suffix = last_suffix[*name];
        const std::string stem = *name;
        do {
            *name = fmt::format("{}_{}", stem, ++suffix);
        } while (!last_suffix.emplace(*name, 1).second);
    }
}

void make_legal(std::string& name, std::string_view kind, std::size_t index) {
    name = trimmed(name).empty() ? fmt::format("{}{}", kind, index) : printable(name);
}

template <class Named>
void tidy_names(std::vector<Named>& items, std::string_view kind, std::size_t first_number = 0) {
    std::vector<std::string*> names;
    for (Named& item : items) {
        make_legal(item.name, kind, first_number + names.size());
        names.push_back(&item.name);
    }
    make_distinct(names);
}

void tidy_node_names(Scene& scene) {
    // The roots are the last family.
    std::vector<std::vector<std::string*>> families(scene.nodes.size() + 1);
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        asset::ModelNode& node = scene.nodes[index];
        if (node.name.empty() && node.mesh != none) node.name = scene.meshes[node.mesh].name;
        make_legal(node.name, "Node", index);
        std::ranges::replace(node.name, '/', '_');
        families[std::min<std::size_t>(node.parent, scene.nodes.size())].push_back(&node.name);
    }
    for (const auto& family : families) make_distinct(family);
}

void tidy_meshes(Scene& scene) {
    std::uint32_t plain_slot = none;
    // Shapes of one name move as one, so the numbers of those without a name run on from mesh to mesh.
    std::size_t shapes_before = 0;
    for (SceneMesh& mesh : scene.meshes) {
        std::erase_if(mesh.primitives, [](const Primitive& primitive) { return primitive.indices.empty(); });
        for (Primitive& primitive : mesh.primitives) {
            primitive.shapes.resize(mesh.shapes.size());
            if (primitive.slot != none) continue;
            if (plain_slot == none) {
                plain_slot = static_cast<std::uint32_t>(scene.slots.size());
                scene.slots.push_back({"Default", Json::object()});
            }
            primitive.slot = plain_slot;
        }
        tidy_names(mesh.shapes, "Shape", shapes_before);
        shapes_before += mesh.shapes.size();
    }
    tidy_names(scene.slots, "Material");
}

bool is_weighted(const Primitive& primitive) {
    return !primitive.weights.empty();
}

/// Leaves a node only the mesh, skin and shape weights that it can use.
void tidy_attachments(Scene& scene) {
    for (asset::ModelNode& node : scene.nodes) {
        if (node.mesh == none || scene.meshes[node.mesh].primitives.empty()) {
            node.mesh = node.skin = none;
            node.shape_weights.clear();
            continue;
        }
        const SceneMesh& mesh = scene.meshes[node.mesh];
        if (std::ranges::none_of(mesh.primitives, is_weighted)) node.skin = none;
        if (!node.shape_weights.empty()) node.shape_weights.resize(mesh.shapes.size());
    }
}

/// Joints cannot place a primitive that has no weights, so it goes to a mesh and a node of its own.
void split_off_rigid_primitives(Scene& scene) {
    std::vector<std::uint32_t> rigid_mesh_of(scene.meshes.size(), none);
    for (const asset::ModelNode& node : scene.nodes) {
        if (node.skin == none || std::ranges::all_of(scene.meshes[node.mesh].primitives, is_weighted)) continue;
        SceneMesh& mesh = scene.meshes[node.mesh];
        SceneMesh rigid{mesh.name, {}, mesh.shapes};
        for (Primitive& primitive : std::exchange(mesh.primitives, {})) {
            (is_weighted(primitive) ? mesh : rigid).primitives.push_back(std::move(primitive));
        }
        rigid_mesh_of[node.mesh] = static_cast<std::uint32_t>(scene.meshes.size());
        scene.meshes.push_back(std::move(rigid));
    }
    const auto count = static_cast<std::uint32_t>(scene.nodes.size());
    for (std::uint32_t index = 0; index < count; ++index) {
        const asset::ModelNode& node = scene.nodes[index];
        if (node.mesh == none || rigid_mesh_of[node.mesh] == none) continue;
        scene.nodes.push_back({node.name + "_rigid", index, {}, rigid_mesh_of[node.mesh], none, node.shape_weights});
    }
}

/// Moves no node that is already after its parent. A cycle is broken where it closes.
std::vector<std::uint32_t> put_parents_first(Scene& scene) {
    constexpr std::uint32_t waiting = none - 1;
    std::vector<std::uint32_t> new_index(scene.nodes.size(), none);
    std::vector<asset::ModelNode> sorted;
    sorted.reserve(scene.nodes.size());
    std::vector<std::uint32_t> ancestors;
    for (std::uint32_t first = 0; first < scene.nodes.size(); ++first) {
        for (std::uint32_t node = first; node != none && new_index[node] == none; node = scene.nodes[node].parent) {
            new_index[node] = waiting;
            ancestors.push_back(node);
        }
        for (; !ancestors.empty(); ancestors.pop_back()) {
            asset::ModelNode& node = sorted.emplace_back(std::move(scene.nodes[ancestors.back()]));
            if (node.parent != none) node.parent = new_index[node.parent] == waiting ? none : new_index[node.parent];
            new_index[ancestors.back()] = static_cast<std::uint32_t>(sorted.size() - 1);
        }
    }
    scene.nodes = std::move(sorted);
    for (asset::Skin& skin : scene.skins) {
        for (std::uint32_t& joint : skin.joints) joint = new_index[joint];
    }
    return new_index;
}

template <class T>
std::vector<T> gathered(const std::vector<T>& values, std::span<const std::uint32_t> indices) {
    std::vector<T> result(values.empty() ? 0 : indices.size());
    for (std::size_t index = 0; index < result.size(); ++index) result[index] = values[indices[index]];
    return result;
}

void apply_shapes(const SceneMesh& mesh, const Primitive& primitive, std::span<const float> node_weights,
                  std::span<Vec3> positions) {
    for (std::size_t shape = 0; shape < mesh.shapes.size(); ++shape) {
        const float weight = node_weights.empty() ? mesh.shapes[shape].default_weight : node_weights[shape];
        if (weight == 0) continue;
        const ShapeMoves& moves = primitive.shapes[shape];
        for (std::size_t move = 0; move < moves.vertices.size(); ++move) {
            positions[moves.vertices[move]] += moves.positions[move] * weight;
        }
    }
}

void apply_skin(const Primitive& primitive, std::span<const Mat4> palette, std::span<Vec3> positions) {
    for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
        Vec4 sum(0);
        for (int lane = 0; lane < 4; ++lane) {
            const float weight = primitive.weights[vertex][lane];
            const std::uint16_t joint = primitive.joints[vertex][lane];
            if (weight > 0 && joint < palette.size()) sum += palette[joint] * Vec4(positions[vertex], 1) * weight;
        }
        positions[vertex] = sum;
    }
}

}  // namespace

bool keep_strongest(std::span<Influence> influences, std::array<std::uint16_t, 4>& joints, Vec4& weights) {
    joints = {influences.empty() ? std::uint16_t{0} : influences[0].joint};
    weights = {1, 0, 0, 0};
    // The real influences gather at the front, one for each joint, largest first.
    std::size_t count = 0;
    for (const Influence influence : influences) {
        if (!(influence.weight > 0)) continue;
        std::size_t place = 0;
        while (place < count && influences[place].joint != influence.joint) ++place;
        if (place == count) influences[count++] = {influence.joint, 0};
        influences[place].weight += influence.weight;
        for (; place > 0 && influences[place].weight > influences[place - 1].weight; --place) {
            std::swap(influences[place], influences[place - 1]);
        }
    }
    for (int lane = 0; lane < 4 && std::cmp_less(lane, count); ++lane) {
        joints[lane] = influences[lane].joint;
        weights[lane] = influences[lane].weight;
    }
    weights /= weights.x + weights.y + weights.z + weights.w;
    return count > 4;
}

Primitive select_vertices(const Primitive& from, std::span<const std::uint32_t> vertices) {
    Primitive result{.slot = from.slot,
                     .positions = gathered(from.positions, vertices),
                     .normals = gathered(from.normals, vertices),
                     .tangents = gathered(from.tangents, vertices),
                     .uvs = {gathered(from.uvs[0], vertices), gathered(from.uvs[1], vertices)},
                     .colors = gathered(from.colors, vertices),
                     .joints = gathered(from.joints, vertices),
                     .weights = gathered(from.weights, vertices)};
    std::vector<std::uint32_t> move_of(from.shapes.empty() ? 0 : from.positions.size(), none);
    for (const ShapeMoves& source : from.shapes) {
        ShapeMoves& moves = result.shapes.emplace_back();
        if (source.vertices.empty()) continue;
        for (std::uint32_t move = 0; move < source.vertices.size(); ++move) move_of[source.vertices[move]] = move;
        std::vector<std::uint32_t> kept;
        for (std::uint32_t vertex = 0; vertex < vertices.size(); ++vertex) {
            if (move_of[vertices[vertex]] == none) continue;
            moves.vertices.push_back(vertex);
            kept.push_back(move_of[vertices[vertex]]);
        }
        moves.positions = gathered(source.positions, kept);
        moves.normals = gathered(source.normals, kept);
        for (const std::uint32_t vertex : source.vertices) move_of[vertex] = none;
    }
    return result;
}

std::vector<std::uint32_t> tidy(Scene& scene) {
    const std::size_t given_nodes = scene.nodes.size();
    tidy_meshes(scene);
    tidy_attachments(scene);
    split_off_rigid_primitives(scene);
    std::vector<std::uint32_t> new_index = put_parents_first(scene);
    tidy_node_names(scene);
    new_index.resize(given_nodes);
    return new_index;
}

std::vector<Mat4> rest_pose(const Scene& scene) {
    std::vector<Mat4> pose;
    pose.reserve(scene.nodes.size());
    for (const asset::ModelNode& node : scene.nodes) {
        pose.push_back(node.parent == none ? node.local.matrix() : pose[node.parent] * node.local.matrix());
    }
    return pose;
}

PosedTriangles pose_triangles(const Scene& scene) {
    const std::vector<Mat4> pose = rest_pose(scene);
    std::vector<std::vector<Mat4>> palettes;
    for (const asset::Skin& skin : scene.skins) {
        std::vector<Mat4>& palette = palettes.emplace_back(skin.inverse_binds);
        for (std::size_t joint = 0; joint < palette.size(); ++joint) {
            palette[joint] = pose[skin.joints[joint]] * palette[joint];
        }
    }
    PosedTriangles posed;
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const asset::ModelNode& node = scene.nodes[index];
        if (node.mesh == none) continue;
        for (const Primitive& primitive : scene.meshes[node.mesh].primitives) {
            const std::size_t first_vertex = posed.positions.size();
            append(posed.positions, primitive.positions);
            const std::span positions = std::span(posed.positions).subspan(first_vertex);
            apply_shapes(scene.meshes[node.mesh], primitive, node.shape_weights, positions);
            Mat4 placement = pose[index];
            if (node.skin == none) {
                for (Vec3& position : positions) position = placement * Vec4(position, 1);
            } else {
                const std::vector<Mat4>& palette = palettes[node.skin];
                apply_skin(primitive, palette, positions);
                if (primitive.joints[0][0] < palette.size()) placement = palette[primitive.joints[0][0]];
            }

            const bool mirrored = glm::dot(glm::cross(Vec3(placement[0]), Vec3(placement[1])), Vec3(placement[2])) < 0;
            const std::size_t first_corner = posed.indices.size();
            append(posed.indices, primitive.indices, first_vertex);
            for (std::size_t corner = first_corner; mirrored && corner + 2 < posed.indices.size(); corner += 3) {
                std::swap(posed.indices[corner + 1], posed.indices[corner + 2]);
            }
        }
    }
    return posed;
}

}  // namespace dh::cook
