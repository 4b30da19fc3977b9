// Full-precision meshes from the portable models, placed and skinned as the loaded object has them.

#include <algorithm>
#include <map>

#include "base/jobs.h"
#include "compiler/export/exported.h"
#include "cook/gltf.h"

namespace dh::compiler::exporting {
namespace {

Result<cook::Scene> read_source(const asset::Content& content, const pallet::Barcode& model) {
    const Bytes bytes = DH_TRY(content.read(model));
    const auto no_files = [](std::string_view path) -> Result<Bytes> {
        return error("missingFile", "a packed model cannot reach \"{}\"", path);
    };
    // The build has told the author of these.
    Diagnostics known;
    Result<cook::Gltf> gltf = cook::read_gltf(bytes, no_files, known);
    if (!gltf) return std::move(gltf.error()).in_file(model.text());
    return std::move(gltf->scene);
}

class MeshCopier {
public:
    MeshCopier(Exported& exported, std::span<const cook::Scene> sources)
        : exported_(exported), scene_(exported.scene), sources_(sources) {}

    Result<> add(const asset::Drawable& drawable) {
        auto [found, fresh] =
            meshes_.emplace(std::tuple(drawable.mesh, drawable.materials, drawable.shape_weights), none);
        if (fresh) {
            found->second = scene_.meshes.size();
            scene_.meshes.push_back(DH_TRY(copy_mesh(drawable)));
        }
        scene_.nodes[drawable.node].mesh = found->second;
        if (drawable.skin.joints.empty()) return {};
        for (const cook::Primitive& primitive : scene_.meshes[found->second].primitives) {
            for (const auto& joints : primitive.joints) {
                if (std::ranges::max(joints) >= drawable.skin.joints.size()) return mismatch(drawable);
            }
        }
        scene_.nodes[drawable.node].skin = skin_index(drawable.skin);
        return {};
    }

private:
    [[nodiscard]] Diagnostic mismatch(const asset::Drawable& drawable) const {
        return error("damagedPallet", "the model does not match its cooked form at \"{}\"", drawable.mesh->name)
            .in_file(exported_.object.model_files[drawable.model].text())
            .with_remedy("build its pallet again");
    }

    [[nodiscard]] Result<cook::SceneMesh> copy_mesh(const asset::Drawable& drawable) const {
        const std::vector<cook::SceneMesh>& meshes = sources_[drawable.model].meshes;
        const std::size_t index = drawable.mesh - exported_.object.models[drawable.model]->meshes.data();
        if (index >= meshes.size() || meshes[index].shapes.size() != drawable.shape_weights.size())
            return mismatch(drawable);
        cook::SceneMesh mesh = meshes[index];
        for (std::size_t shape = 0; shape < mesh.shapes.size(); ++shape) {
            mesh.shapes[shape].default_weight = drawable.shape_weights[shape];
        }
        for (cook::Primitive& primitive : mesh.primitives) {
            const auto part = std::ranges::find(drawable.mesh->parts, primitive.slot, &asset::MeshPart::slot);
            if (part == drawable.mesh->parts.end()) return mismatch(drawable);
            primitive.slot = exported_.slot_of[drawable.materials[part - drawable.mesh->parts.begin()]];
        }
        return mesh;
    }

    std::uint32_t skin_index(const asset::Skin& skin) {
        std::vector<std::uint32_t>& alike = skins_[skin.joints];
        for (const std::uint32_t index : alike) {
            if (scene_.skins[index].inverse_binds == skin.inverse_binds) return index;
        }
        scene_.skins.push_back(skin);
        return alike.emplace_back(scene_.skins.size() - 1);
    }

    Exported& exported_;
    cook::Scene& scene_;
    std::span<const cook::Scene> sources_;
    std::map<std::tuple<const asset::Mesh*, std::vector<std::uint32_t>, std::vector<float>>, std::uint32_t> meshes_;
    /// By their joints.
    std::map<std::vector<std::uint32_t>, std::vector<std::uint32_t>> skins_;
};

}  // namespace

Result<> add_geometry(Exported& exported) {
    const asset::Object& object = exported.object;
    std::vector<Result<cook::Scene>> read(object.models.size());
    parallel_for(read.size(),
                 [&](std::size_t model) { read[model] = read_source(exported.content, object.model_files[model]); });
    std::vector<cook::Scene> sources;
    sources.reserve(read.size());
    for (Result<cook::Scene>& source : read) sources.push_back(DH_TRY(std::move(source)));

    for (const asset::Node& node : object.nodes) exported.scene.nodes.push_back({node.name, node.parent, node.local});
    DH_TRY(add_materials(exported, sources));
    MeshCopier copier(exported, sources);
    for (const asset::Drawable& drawable : object.drawables) {
        if (drawable.visible) DH_TRY(copier.add(drawable));
    }
    if (exported.scene.meshes.empty())
        return error("nothingToDraw", "{} has no visible mesh to export", object.barcode.text());
    return {};
}

}  // namespace dh::compiler::exporting
