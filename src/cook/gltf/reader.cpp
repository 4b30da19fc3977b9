#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "cook/gltf/materials.h"
#include "cook/gltf/mesh_reader.h"
#include "cook/gltf/uri.h"
#include "cook/image.h"

namespace dh::cook {
namespace gltf {
namespace {

constexpr std::uint64_t max_nodes = 200'000;
constexpr std::uint64_t max_drawn_triangles = 50'000'000;
constexpr std::string_view ktx2_extension = "KHR_texture_basisu";

constexpr auto known_extensions = std::to_array<std::string_view>(
    {"EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_webp", "KHR_draco_mesh_compression",
     "KHR_lights_punctual", "KHR_materials_emissive_strength", "KHR_materials_pbrSpecularGlossiness",
     "KHR_materials_unlit", "KHR_mesh_quantization", "KHR_texture_transform", "VRM",
     "VRMC_materials_hdr_emissiveMultiplier", mtoon_extension, "VRMC_node_constraint", "VRMC_springBone",
     "VRMC_springBone_extended_collider", "VRMC_vrm", ktx2_extension});

std::vector<std::string> unknown_extensions(const Json& names) {
    std::vector<std::string> unknown;
    for (const Json& name : names.items()) {
        if (std::ranges::find(known_extensions, name.text()) == known_extensions.end()) {
            unknown.emplace_back(name.text());
        }
    }
    return unknown;
}

bool is_ktx2(const Json& image) {
    return image["mimeType"].text() == "image/ktx2" || image["uri"].text().ends_with(".ktx2");
}

Result<> check_extensions(const Json& root) {
    for (const Json& texture : root["textures"].items()) {
        const std::uint32_t image = image_of_texture(root, texture);
        if (image == none ? texture["extensions"][ktx2_extension].is_null() : !is_ktx2(root["images"][image])) continue;
        return error("unsupportedExtension", "the model needs {}: its textures are KTX2, with no fallback image",
                     ktx2_extension)
            .with_remedy("export it with PNG, JPEG or WebP textures");
    }
    const std::vector<std::string> needed = unknown_extensions(root["extensionsRequired"]);
    if (needed.empty()) return {};
    return error("unsupportedExtension", "the model needs {}, which cannot be read", joined(needed, ", "))
        .with_remedy("export it without that extension");
}

void tell_what_is_left_out(Document& document) {
    const Json& root = document.json();
    if (const std::size_t count = root["animations"].items().size(); count > 0) {
        document.tell(note("animationsLeftOut", "the model's animations ({}) are left out", count));
    }
    if (!root["cameras"].items().empty() || !root["extensions"]["KHR_lights_punctual"].is_null()) {
        document.tell(note("camerasAndLightsLeftOut", "the model's cameras and lights are left out"));
    }
    if (const std::size_t count = root["scenes"].items().size(); count > 1) {
        document.tell(note("scenesLeftOut", "of the model's {} scenes, only the default one is kept", count));
    }
    if (const std::vector<std::string> unknown = unknown_extensions(root["extensionsUsed"]); !unknown.empty()) {
        document.tell(note("extensionsLeftOut", "what the model says in {} is left out", joined(unknown, ", ")));
    }
}

Quat rotation_of(Vec4 xyzw) {
    const float length = glm::length(xyzw);
    if (!(length > 0) || !std::isfinite(length)) return {1, 0, 0, 0};
    if (std::abs(length - 1) > 1e-6F) xyzw /= length;
    return {xyzw.w, xyzw.x, xyzw.y, xyzw.z};
}

Transform transform_of(const Json& node) {
    if (const std::span<const Json> numbers = node["matrix"].items(); numbers.size() == 16) {
        Mat4 matrix(1);
        for (int index = 0; index < 16; ++index) matrix[index / 4][index % 4] = numbers[index].real();
        // Some exporters write an identity matrix beside the real values.
        if (matrix != Mat4(1)) return Transform::from_matrix(matrix);
    }
    return {to_vec3(node["translation"]), rotation_of(to_vec4(node["rotation"], {0, 0, 0, 1})),
            to_vec3(node["scale"], Vec3(1))};
}

class SceneReader {
public:
    explicit SceneReader(Document& document)
        : document_(document), root_(document.json()), nodes_(root_["nodes"].items()) {}

    Result<Gltf> read() {
        if (nodes_.size() > max_nodes) return too_large("nodes", nodes_.size(), max_nodes);
        DH_TRY(link_nodes());
        DH_TRY(choose_nodes());
        scene_.meshes.resize(root_["meshes"].items().size());
        mesh_is_read_.resize(scene_.meshes.size());
        skin_of_.resize(root_["skins"].items().size(), none);
        for (std::size_t index = 0; index < nodes_.size(); ++index) {
            if (shown_[index] && !nodes_[index]["mesh"].is_null()) DH_TRY(attach_mesh(nodes_[index], node_of_[index]));
        }
        DH_TRY(read_images());
        scene_.slots = read_slots(document_, missing_images_);
        const std::vector<std::uint32_t> new_index = tidy(scene_);
        for (std::uint32_t& node : node_of_) node = node == none ? none : new_index[node];
        const bool portable = is_portable();
        return Gltf{std::move(scene_), document_.take_json(), std::move(node_of_), portable};
    }

private:
    /// Finds each node's parent, and an order with parents first.
    Result<> link_nodes() {
        parents_.resize(nodes_.size(), none);
        std::vector<std::vector<std::uint32_t>> children(nodes_.size());
        for (std::uint32_t parent = 0; parent < nodes_.size(); ++parent) {
            for (const Json& listed : nodes_[parent]["children"].items()) {
                const std::uint32_t child = DH_TRY(document_.index_of("nodes", listed));
                if (parents_[child] == parent) continue;
                if (parents_[child] != none) return invalid(fmt::format("node {} has two parents", child));
                parents_[child] = parent;
                children[parent].push_back(child);
            }
        }
        std::vector<std::uint32_t> waiting;
        for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
            if (parents_[node] == none) waiting.push_back(node);
        }
        // Two levels are spared for the children that instances and rigid parts become.
        constexpr std::uint32_t deepest = asset::max_node_depth - 2;
        std::vector<std::uint32_t> depths(nodes_.size(), 1);
        while (!waiting.empty()) {
            const std::uint32_t node = order_.emplace_back(waiting.back());
            waiting.pop_back();
            if (parents_[node] != none) depths[node] = depths[parents_[node]] + 1;
            if (depths[node] > deepest) return too_large("or more levels of nodes", depths[node], deepest);
            waiting.insert(waiting.end(), children[node].begin(), children[node].end());
        }
        if (order_.size() != nodes_.size()) return invalid("a node is its own ancestor");
        return {};
    }

    /// Adds the default scene's nodes, and those outside it that place them or their joints.
    Result<> choose_nodes() {
        const std::uint32_t chosen = index_in(root_["scene"], root_["scenes"].items().size());
        const std::span<const Json> roots = root_["scenes"][chosen == none ? 0 : chosen]["nodes"].items();
        shown_.resize(nodes_.size(), roots.empty());
        for (const Json& root : roots) shown_[DH_TRY(document_.index_of("nodes", root))] = true;
        for (const std::uint32_t node : order_) {
            if (parents_[node] != none && shown_[parents_[node]]) shown_[node] = true;
        }
        std::vector<bool> kept = shown_;
        std::vector<bool> skin_seen(root_["skins"].items().size());
        for (const std::uint32_t node : order_) {
            const std::uint32_t skin = index_in(nodes_[node]["skin"], skin_seen.size());
            if (!shown_[node] || skin == none || skin_seen[skin]) continue;
            skin_seen[skin] = true;
            for (const Json& joint : root_["skins"][skin]["joints"].items()) {
                kept[DH_TRY(document_.index_of("nodes", joint))] = true;
            }
        }
        for (const std::uint32_t node : order_) {
            if (!kept[node]) continue;
            for (std::uint32_t up = parents_[node]; up != none && !kept[up]; up = parents_[up]) kept[up] = true;
        }
        node_of_.resize(nodes_.size(), none);
        for (std::size_t node = 0; node < nodes_.size(); ++node) {
            if (!kept[node]) continue;
            node_of_[node] = static_cast<std::uint32_t>(scene_.nodes.size());
            scene_.nodes.push_back(
                {std::string(nodes_[node]["name"].text()), parents_[node], transform_of(nodes_[node])});
        }
        for (asset::ModelNode& node : scene_.nodes) node.parent = node.parent == none ? none : node_of_[node.parent];
        return {};
    }

    Result<std::uint32_t> read_skin(const Json& index) {
        const std::uint32_t number = DH_TRY(document_.index_of("skins", index));
        if (skin_of_[number] != none) return skin_of_[number];
        const Json& described = root_["skins"][number];
        asset::Skin skin;
        for (const Json& joint : described["joints"].items()) skin.joints.push_back(node_of_[index_in(joint, none)]);
        skin.inverse_binds.resize(skin.joints.size(), Mat4(1));
        if (!described["inverseBindMatrices"].is_null()) {
            const Accessor matrices = DH_TRY(document_.accessor(described["inverseBindMatrices"]));
            if (matrices.rows.width != 16 || matrices.rows.count < skin.joints.size()) {
                return invalid(fmt::format("skin {} lacks a bind matrix for some of its joints", number));
            }
            DH_TRY(document_.spend(matrices.rows.count * sizeof(Mat4)));
            skin.inverse_binds = document_.values<Mat4>(matrices);
            skin.inverse_binds.resize(skin.joints.size());
        }
        scene_.skins.push_back(std::move(skin));
        return skin_of_[number] = static_cast<std::uint32_t>(scene_.skins.size() - 1);
    }

    Result<> check_joints(const asset::ModelNode& node) const {
        const std::size_t count = scene_.skins[node.skin].joints.size();
        for (const Primitive& primitive : scene_.meshes[node.mesh].primitives) {
            for (const auto& joints : primitive.joints) {
                if (std::ranges::max(joints) < count) continue;
                return invalid(fmt::format("mesh \"{}\" is weighted to joint {}, and its skin has {}",
                                           scene_.meshes[node.mesh].name, std::ranges::max(joints), count));
            }
        }
        return {};
    }

    Result<> count_drawn(const asset::ModelNode& node, std::uint64_t copies) {
        const SceneMesh& mesh = scene_.meshes[node.mesh];
        for (const Primitive& primitive : mesh.primitives) drawn_triangles_ += primitive.indices.size() / 3 * copies;
        if (drawn_triangles_ > max_drawn_triangles) {
            return too_large("or more triangles", drawn_triangles_, max_drawn_triangles);
        }
        return document_.spend(copies * (node.name.size() + mesh.name.size() + mesh.shapes.size() * sizeof(float)));
    }

    Result<> attach_mesh(const Json& described, std::uint32_t index) {
        asset::ModelNode& node = scene_.nodes[index];
        if (described["mesh"].integer() == -1) return {};
        node.mesh = DH_TRY(document_.index_of("meshes", described["mesh"]));
        if (!mesh_is_read_[node.mesh]) scene_.meshes[node.mesh] = DH_TRY(read_mesh(document_, node.mesh));
        mesh_is_read_[node.mesh] = true;
        for (const Json& weight : described["weights"].items()) node.shape_weights.push_back(weight.real());
        if (described["skin"].integer(-1) != -1) node.skin = DH_TRY(read_skin(described["skin"]));
        DH_TRY(count_drawn(node, 1));
        if (node.skin != none) DH_TRY(check_joints(node));
        return add_instances(described["extensions"]["EXT_mesh_gpu_instancing"]["attributes"], index);
    }

    /// Each instance becomes a child that draws the node's mesh in its stead.
    Result<> add_instances(const Json& attributes, std::uint32_t parent) {
        if (attributes.members().empty()) return {};
        const std::size_t count = DH_TRY(document_.accessor(attributes.members()[0].value)).rows.count;
        if (scene_.nodes.size() + count > max_nodes) {
            return too_large("or more nodes", scene_.nodes.size() + count, max_nodes);
        }
        const auto column = [&](std::string_view name, Vec4 fallback) -> Result<std::vector<Vec4>> {
            if (attributes[name].is_null()) return std::vector<Vec4>(count, fallback);
            const Accessor accessor = DH_TRY(document_.accessor(attributes[name]));
            if (accessor.rows.count != count) return invalid("a node's instance attributes differ in length");
            return document_.values<Vec4>(accessor);
        };
        const std::vector<Vec4> positions = DH_TRY(column("TRANSLATION", Vec4(0)));
        const std::vector<Vec4> rotations = DH_TRY(column("ROTATION", {0, 0, 0, 1}));
        const std::vector<Vec4> scales = DH_TRY(column("SCALE", Vec4(1)));
        asset::ModelNode instance = scene_.nodes[parent];
        instance.shape_weights.resize(
            std::min(instance.shape_weights.size(), scene_.meshes[instance.mesh].shapes.size()));
        if (count > 0) DH_TRY(count_drawn(instance, count - 1));
        instance.parent = parent;
        scene_.nodes[parent].mesh = none;
        for (std::size_t index = 0; index < count; ++index) {
            instance.name = fmt::format("Instance{}", index);
            instance.local = {positions[index], rotation_of(rotations[index]), scales[index]};
            scene_.nodes.push_back(instance);
        }
        return {};
    }

    Result<> read_images() {
        for (const Json& described : root_["images"].items()) {
            SceneImage& image = scene_.images.emplace_back(std::string(described["name"].text()));
            std::optional<Diagnostic>& missing = missing_images_.emplace_back().cause;
            const std::string_view uri = described["uri"].text();
            // Only ever the twin of a fallback, or the file would have been refused.
            if (is_ktx2(described)) continue;
            if (!described["bufferView"].is_null()) {
                const ByteView bytes = DH_TRY(document_.view(described["bufferView"]));
                DH_TRY(document_.spend(bytes.size()));
                image.bytes = Bytes(bytes);
            } else if (Result<Bytes> bytes = document_.fetch(uri)) {
                image.bytes = *std::move(bytes);
            } else if (bytes.error().code == "modelTooLarge") {
                return std::move(bytes.error());
            } else {
                missing = std::move(bytes.error());
            }
            if (!missing && image.bytes.empty()) {
                missing = error("missingTexture", "image {} is empty", scene_.images.size() - 1);
            }
            if (image.name.empty() && !is_data_uri(uri)) {
                const std::string path = percent_decoded(uri);
                const std::string file = path.substr(path.find_last_of("/\\") + 1);
                image.name = file.substr(0, file.rfind('.'));
            }
        }
        return {};
    }

    [[nodiscard]] bool is_portable() const {
        const auto is_inside = [](const Json& item) { return is_data_uri(item["uri"].text("data:")); };
        const auto is_common = [](const SceneImage& image) { return image_format(image.bytes) <= ImageFormat::jpeg; };
        return document_.is_glb() && root_["extensionsRequired"].items().empty() &&
               std::ranges::all_of(root_["buffers"].items(), is_inside) &&
               std::ranges::all_of(root_["images"].items(), is_inside) && std::ranges::all_of(scene_.images, is_common);
    }

    Document& document_;
    const Json& root_;
    std::span<const Json> nodes_;
    Scene scene_;
    // These go by the file's indices.
    std::vector<std::uint32_t> parents_;
    std::vector<std::uint32_t> order_;
    std::vector<bool> shown_;
    std::vector<std::uint32_t> node_of_;
    std::vector<std::uint32_t> skin_of_;
    std::vector<bool> mesh_is_read_;
    std::vector<MissingImage> missing_images_;
    std::uint64_t drawn_triangles_ = 0;
};

}  // namespace
}  // namespace gltf

Result<Gltf> read_gltf(ByteView bytes, const FileSource& files, Diagnostics& warnings) {
    gltf::Document document(files);
    DH_TRY(document.open(bytes));
    DH_TRY(gltf::check_extensions(document.json()));
    gltf::tell_what_is_left_out(document);
    Gltf result = DH_TRY(gltf::SceneReader(document).read());
    // Held back until now, so that a file that fails says one thing.
    for (Diagnostic& one : document.take_warnings()) warnings.push_back(std::move(one));
    return result;
}

}  // namespace dh::cook
