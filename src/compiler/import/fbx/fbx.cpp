// assimp reads the node transforms, the materials and the polygons' layers, and makes triangles. It drops shapes
// without normals and in-betweens, takes bind matrices from the wrong pose, and trusts what it reads. So the file's
// records are read and checked here first, deformers come from those, and assimp is shown only what it is needed for.

#include "compiler/import/fbx/fbx.h"

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <cmath>

#include "base/text.h"
#include "compiler/import/fbx/materials.h"
#include "compiler/import/fbx/mesh.h"

namespace dh::compiler::fbx {
namespace {

using cook::none;

/// In the names of the nodes that assimp adds for pivots, offsets and the geometric transform.
constexpr std::string_view helper_mark = "_$AssimpFbx$_";

/// The `InheritType` of a joint that ignores its parent's scale, as Maya's do.
constexpr std::int64_t compensates_scale = 2;

using Geometries = std::map<const Record*, Geometry>;

bool is_mesh(const Record& object) {
    return object.name == "Geometry" && object.text(2) == "Mesh";
}

/// A copy of the file in which what assimp need not read has a name that it does not know.
Bytes hide_from_assimp(ByteView bytes, const Document& document) {
    Bytes copy(bytes);
    const auto hide = [&](std::string_view name) {
        if (!name.empty()) copy[name.data() - text_of(bytes).data()] = std::byte{'_'};
    };
    constexpr std::array<std::string_view, 5> needed{"Model", "Material", "Texture", "LayeredTexture", "Video"};
    for (const Record& object : document.objects()) {
        if (!is_mesh(object) && std::ranges::count(needed, object.name) == 0) hide(object.name);
        for (const Record& layer : object.children) {
            const bool needed_layer = layer.name == "LayerElementUV" || layer.name == "LayerElementColor" ||
                                      &layer == &object["LayerElementMaterial"];
            if (layer.name.starts_with("LayerElement") && !needed_layer) hide(layer.name);
        }
    }
    return copy;
}

Mat4 matrix_of(const aiMatrix4x4& source) {
    Mat4 matrix(1);
    for (int index = 0; index < 16; ++index) matrix[index / 4][index % 4] = source[index % 4][index / 4];
    return matrix;
}

Vec3 own_scale(const Record& model) {
    const Record& scale = model.property("Lcl Scaling");
    return scale.name.empty() ? Vec3(1) : Vec3(scale.value(4).number, scale.value(5).number, scale.value(6).number);
}

bool is_finite(const Mat4& matrix) {
    return std::isfinite(glm::dot(matrix * Vec4(1), Vec4(1)));
}

/// One of the file's nodes, with assimp's helpers around it folded in.
struct FoldedNode {
    const aiNode* node = nullptr;
    /// Whose children are the file's next nodes.
    const aiNode* last = nullptr;
    Mat4 local{1};
    /// Moves this node's own vertices, and not its children.
    Mat4 geometric{1};
};

FoldedNode fold_helpers(const aiNode* node) {
    FoldedNode folded;
    const auto role = [](const aiNode* helper) {
        const std::string_view name = helper->mName.C_Str();
        return name.contains(helper_mark) ? name.substr(name.rfind(helper_mark) + helper_mark.size()) : "";
    };
    for (; !role(node).empty() && node->mNumChildren == 1; node = node->mChildren[0]) {
        (role(node).starts_with("Geometric") ? folded.geometric : folded.local) *= matrix_of(node->mTransformation);
    }
    folded.local *= matrix_of(node->mTransformation);
    folded.node = node;
    while (node->mNumChildren == 1 && role(node->mChildren[0]).starts_with("Geometric") &&
           role(node->mChildren[0]).ends_with("Inverse")) {
        node = node->mChildren[0];
    }
    folded.last = node;
    return folded;
}

class SceneBuilder {
public:
    SceneBuilder(const Document& document, const Geometries& geometries, const aiScene& source, cook::Scene& scene,
                 Diagnostics& warnings)
        : document_(document),
          geometries_(geometries),
          source_(source),
          scene_(scene),
          warnings_(warnings),
          to_meters_(Mat3(document.unit())) {}

    Result<> build() {
        DH_TRY(add_children({}, *source_.mRootNode, none));
        // Skins may name any node, so meshes wait for the whole tree.
        for (const auto& [model, folded] : drawn_) DH_TRY(add_meshes(*model, folded));
        return {};
    }

private:
    /// assimp keeps the order of the connections, which pairs its nodes with the records even where names repeat.
    Result<> add_children(const Record& parent, const aiNode& source, std::uint32_t parent_index) {
        const std::vector<const Record*> models = document_.connected(parent, "Model");
        if (models.size() != source.mNumChildren)
            return damaged(fmt::format(R"(a node under "{}" cannot be read)", name_of(parent)));
        for (std::size_t child = 0; child < models.size(); ++child) {
            const Record& model = *models[child];
            const FoldedNode folded = fold_helpers(source.mChildren[child]);
            Mat4 local = folded.local;
            if (model.property("InheritType").value(4).integer == compensates_scale &&
                glm::length(1.0F / own_scale(parent)) < 1e6F) {
                for (int axis = 0; axis < 3; ++axis) local[axis] /= Vec4(own_scale(parent), 1);
            }
            local[3] = to_meters_ * local[3];
            if (parent_index == none) local = Mat4(document_.axes()) * local;
            if (!is_finite(local * folded.geometric))
                return damaged(fmt::format(R"(the transform of "{}" is not finite)", name_of(model)));

            const std::uint32_t index = index_of_[&model] = scene_.nodes.size();
            scene_.nodes.push_back(
                {.name = std::string(name_of(model)), .parent = parent_index, .local = Transform::from_matrix(local)});
            if (folded.node->mNumMeshes > 0) drawn_.emplace_back(&model, folded);
            DH_TRY(add_children(model, *folded.last, index));
        }
        return {};
    }

    Result<> add_meshes(const Record& model, const FoldedNode& folded) {
        std::span<const unsigned> meshes(folded.node->mMeshes, folded.node->mNumMeshes);
        for (const Record* record : document_.connected(model, "Geometry", "Mesh")) {
            const Geometry& geometry = geometries_.at(record);
            if (geometry.splits.empty()) continue;
            if (meshes.size() < geometry.splits.size())
                return damaged(fmt::format(R"(the mesh of "{}" cannot be read)", name_of(model)));
            std::uint32_t node = index_of_[&model];
            if (scene_.nodes[node].mesh != none) {
                scene_.nodes.push_back({.name = std::string(name_of(*record)), .parent = node});
                node = scene_.nodes.size() - 1;
            }
            const std::size_t known_warnings = warnings_.size();
            DH_TRY(add_mesh(node, geometry, folded.geometric, meshes.first(geometry.splits.size())));
            for (Diagnostic& added : std::span(warnings_).subspan(known_warnings))
                added.message += fmt::format(R"( (node "{}"))", name_of(model));
            meshes = meshes.subspan(geometry.splits.size());
        }
        const Record& visibility = model.property("Visibility");
        if (!visibility.name.empty() && visibility.value(4).number == 0) {
            warnings_.push_back(
                note("hiddenMesh", R"("{}" is hidden in the file, and is drawn here)", name_of(model))
                    .with_remedy(R"(to hide it, give it a record with "enabled": false under "children")"));
        }
        return {};
    }

    Result<> add_mesh(std::uint32_t node, Geometry geometry, const Mat4& geometric, std::span<const unsigned> meshes) {
        const bool shareable = geometric == Mat4(1) && document_.connected(*geometry.record, "Deformer").empty();
        if (shareable) {
            const auto [known, added] = shared_meshes_.try_emplace(meshes[0], scene_.meshes.size());
            scene_.nodes[node].mesh = known->second;
            if (!added) return {};
        }
        const std::vector<Shape> shapes = DH_TRY(read_shapes(document_, geometry, warnings_));
        const Skinning skinning = DH_TRY(read_skinning(document_, geometry, warnings_));
        MeshSource source{geometry, shapes, skinning, to_meters_ * geometric};
        if (!skinning.clusters.empty()) source.bake = DH_TRY(add_skin(node, skinning, geometric));

        cook::SceneMesh mesh{.name = scene_.nodes[node].name};
        for (const Shape& shape : shapes) mesh.shapes.push_back({shape.name, shape.default_weight});
        for (std::size_t split = 0; split < meshes.size(); ++split) {
            const aiMesh& triangles = *source_.mMeshes[meshes[split]];
            cook::Primitive primitive = DH_TRY(make_primitive(source, split, triangles, takes_colors(triangles)));
            primitive.slot = triangles.mMaterialIndex;
            if (!primitive.indices.empty()) mesh.primitives.push_back(std::move(primitive));
        }
        name_losses(geometry, mesh);
        scene_.nodes[node].mesh = scene_.meshes.size();
        scene_.meshes.push_back(std::move(mesh));
        return {};
    }

    /// assimp tells of these in its log alone.
    void name_losses(const Geometry& geometry, const cook::SceneMesh& mesh) {
        std::size_t triangles = 0;
        for (const cook::Primitive& primitive : mesh.primitives) triangles += primitive.indices.size() / 3;
        if (triangles < geometry.triangles) {
            warnings_.push_back(warning("notImported", "{} triangles are left out, of polygons that cross themselves",
                                        geometry.triangles - triangles)
                                    .with_remedy("triangulate the mesh and export it again"));
        }
        if (triangles > 0 && mesh.primitives[0].uvs[0].empty() &&
            (*geometry.record)["LayerElementUV"]["UV"].value(0).count > 0) {
            warnings_.push_back(
                warning("notImported", "the texture coordinates are left out, since they are not stored by corner")
                    .with_remedy("export the model as a GLB"));
        }
    }

    /// Beside a texture, vertex colors are nearly always a shader's masks, and would stain it.
    bool takes_colors(const aiMesh& mesh) {
        if (!mesh.HasVertexColors(0)) return false;
        if (source_.mMaterials[mesh.mMaterialIndex]->GetTextureCount(aiTextureType_DIFFUSE) == 0) return true;
        const auto tinted = [](const aiColor4D& color) { return std::min({color.r, color.g, color.b}) < 0.99F; };
        if (std::any_of(mesh.mColors[0], mesh.mColors[0] + mesh.mNumVertices, tinted)) {
            warnings_.push_back(note("notImported", R"(vertex colors are left out under the texture of material "{}")",
                                     scene_.slots[mesh.mMaterialIndex].name));
        }
        return false;
    }

    /// Returns what takes the vertices to where they were bound, which is where other programs expect them.
    Result<Mat4> add_skin(std::uint32_t node, const Skinning& skinning, const Mat4& geometric) {
        const Cluster& first = skinning.clusters[0];
        const Mat4 bound = Mat4(document_.axes()) * first.scene_from_bone * first.bone_from_mesh;
        const Mat4 unbind = glm::inverse(to_meters_ * bound);
        asset::Skin skin;
        for (const Cluster& cluster : skinning.clusters) {
            if (!index_of_.contains(cluster.bone))
                return damaged(fmt::format(R"(the bone "{}" is not in the scene)", name_of(*cluster.bone)));
            skin.joints.push_back(index_of_[cluster.bone]);
            skin.inverse_binds.push_back(to_meters_ * cluster.bone_from_mesh * unbind);
        }
        if (skinning.has_loose_points) {
            // Vertices that no bone moves stay with the mesh, through a joint that marks its place.
            skin.joints.push_back(scene_.nodes.size());
            skin.inverse_binds.push_back(to_meters_ * unbind);
            scene_.nodes.push_back({.name = "Unweighted", .parent = node});
        }
        if (!std::ranges::all_of(skin.inverse_binds, is_finite))
            return damaged("a skin's bind matrix cannot be inverted");
        for (Mat4& matrix : skin.inverse_binds) matrix = Mat4(glm::mat4x3(matrix));
        scene_.nodes[node].skin = scene_.skins.size();
        scene_.skins.push_back(std::move(skin));
        return to_meters_ * bound * geometric;
    }

    const Document& document_;
    const Geometries& geometries_;
    const aiScene& source_;
    cook::Scene& scene_;
    Diagnostics& warnings_;
    Mat4 to_meters_;
    std::map<const Record*, std::uint32_t> index_of_;
    std::vector<std::pair<const Record*, FoldedNode>> drawn_;
    /// By the first of assimp's meshes.
    std::map<unsigned, std::uint32_t> shared_meshes_;
};

void name_what_is_left_out(const Document& document, Diagnostics& warnings) {
    std::vector<std::string> kinds;
    const auto add = [&](bool present, const char* kind) {
        if (present && std::ranges::count(kinds, kind) == 0) kinds.emplace_back(kind);
    };
    for (const Record& object : document.objects()) {
        add(object.name == "AnimationCurve", "animations");
        add(object.name == "Constraint", "constraints");
        add(object.name == "Model" && object.text(2) == "Camera", "cameras");
        add(object.name == "Model" && object.text(2) == "Light", "lights");
        add(object.name == "Geometry" && !is_mesh(object) && object.text(2) != "Shape", "curves and NURBS");
        add(is_mesh(object) && std::ranges::count(object.children, "LayerElementUV", &Record::name) > 2,
            "UV sets past the second");
    }
    if (!kinds.empty()) warnings.push_back(note("notImported", "the file's {} are left out", joined(kinds, ", ")));
}

}  // namespace

Result<cook::Scene> read_fbx(ByteView bytes, const FileFinder& files, Diagnostics& warnings) {
    const Document document = DH_TRY(Document::read(bytes));
    Geometries geometries;
    for (const Record& object : document.objects()) {
        if (is_mesh(object)) geometries.emplace(&object, DH_TRY(read_geometry(object)));
    }

    Assimp::Importer importer;
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_EMBEDDED_TEXTURES_LEGACY_NAMING, true);
    const Bytes shown = hide_from_assimp(bytes, document);
    const aiScene* source = importer.ReadFileFromMemory(shown.data(), shown.size(), aiProcess_Triangulate, "fbx");
    if (source == nullptr) return damaged(importer.GetErrorString());

    cook::Scene scene;
    read_materials(document, *source, files, scene, warnings);
    DH_TRY(SceneBuilder(document, geometries, *source, scene, warnings).build());
    name_what_is_left_out(document, warnings);
    cook::tidy(scene);
    return scene;
}

}  // namespace dh::compiler::fbx
