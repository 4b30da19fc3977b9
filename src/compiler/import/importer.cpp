#include "compiler/import/importer.h"

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "compiler/import/definition_text.h"
#include "compiler/import/stance.h"
#include "compiler/import/vrm.h"
#include "compiler/rig_detection.h"
#include "compiler/scaffold.h"

namespace dh::compiler {
namespace {

/// In the order of `ImportKind`.
constexpr std::array<std::string_view, 3> extensions{".dh-avatar", ".dh-obj", ".dh-map"};

constexpr std::array<KeyComment, 4> definition_comments{{
    {"license", R"("wear" is "everyone" or "author"; "redistribute" lets those who receive this export it.)"},
    {"children",
     R"(One record for each node that needs one. Add "enabled": false to hide a node, or a "source" to attach a model.)"},
    {"expressions", "Shape weights and material changes, by node and by slot."},
    {"entities", "Move the spawn point to where players should arrive, or add more."},
}};

constexpr std::array<KeyComment, 4> rig_comments{{
    {"bones", "Each standard bone and its node. `dh inspect` lists the nodes and shapes."},
    {"eyeRotationLimits", "The farthest the eyes turn: Euler degrees in Unity's frame."},
    {"eyeShapes", "The shapes that turn the eyes."},
    {"viewPosition", "Between the eyes, in meters. Its height is the avatar's eye height."},
}};

struct Destination {
    std::string id;
    SourceFolder folder;
};

Result<std::string> choose_stem(const ImportOptions& options) {
    std::string stem = safe_file_name(options.stem.empty() ? options.model.stem().string() : options.stem, "model");
    if (options.stem.empty() || stem == composed(options.stem)) return stem;
    return error("badName", R"("{}" cannot be a file's name)", options.stem)
        .with_remedy(fmt::format(R"(try --name "{}")", stem));
}

/// With no `--id`, the first pallet that holds no other model.
Result<Destination> choose_destination(const pallet::Workspace& workspace, const ImportOptions& options,
                                       const ModelOrigin& origin, Diagnostics& remarks) {
    const std::string stem = DH_TRY(choose_stem(options));
    const std::string wanted = options.id.empty() ? "local.avatars." + pallet::legal_segment(stem) : options.id;
    if (wanted == pallet::core_id)
        return error("reservedId", R"("core" is the engine's own pallet)").with_remedy("choose another --id");
    for (int number = 1;; ++number) {
        const std::string id = number == 1 ? wanted : fmt::format("{}-{}", wanted, number);
        DH_TRY(pallet::check_id(id));
        SourceFolder folder(workspace.sources() / pallet::folder_of_id(id), stem, origin);
        if (options.id.empty() && (folder.belongs_to_others() || folder.earlier() > Earlier::same_model)) continue;
        if (options.stem.empty() && folder.earlier() == Earlier::other_author) {
            return error("nameTaken", R"({} already has a "{}", by another author)", id, stem)
                .with_remedy(fmt::format(R"(give this one another --name, or --name "{}" to replace that)", stem));
        }
        if (number > 1) {
            remarks.push_back(
                note("idTaken", "{} holds another model, so this one is {}", wanted, id)
                    .with_remedy(fmt::format("if this is a new version of that, import it with --id {}", wanted)));
        }
        return Destination{id, std::move(folder)};
    }
}

bool has_triangles(const cook::Scene& scene) {
    return std::ranges::any_of(scene.nodes, [&](const asset::ModelNode& node) {
        return node.mesh != none &&
               std::ranges::any_of(scene.meshes[node.mesh].primitives,
                                   [](const cook::Primitive& part) { return !part.indices.empty(); });
    });
}

Result<ModelFile> read_model(const ImportOptions& options, Diagnostics& remarks) {
    ModelSearch search{.folders = {options.model.has_parent_path() ? options.model.parent_path() : "."},
                       .remedy = "put the file in the model's folder, or import with --textures DIR"};
    if (!options.textures.empty()) {
        std::error_code ignored;
        if (!fs::is_directory(options.textures, ignored)) {
            return error("missingFolder", R"(--textures names "{}", which is not a folder)", options.textures.string());
        }
        search.folders.push_back(options.textures);
    }
    ModelFile model = DH_TRY(read_model_file(options.model, search, remarks));
    if (!has_triangles(model.scene)) {
        return error("noMesh", "the file has no mesh with triangles, so there is nothing to draw")
            .with_remedy("export it again with its meshes; this may be a skeleton or an animation alone");
    }
    return model;
}

Result<ModelOrigin> origin_of(const fs::path& path, const ModelFile& model) {
    std::error_code ignored;
    ModelOrigin origin{.place = sha256(bytes_of(fs::canonical(path, ignored).string())).hex()};
    // Two colorways of one model differ only in the images beside them.
    Hasher content;
    content.add(DH_TRY(read_file(path)));
    for (const cook::SceneImage& image : model.scene.images) content.add(image.bytes);
    origin.content = content.finish().hex();
    if (const std::optional<Vrm> vrm = Vrm::find(model)) origin.author = vrm_license(*vrm)["authors"][0].text();
    return origin;
}

std::vector<std::string> shape_names(const cook::Scene& scene) {
    std::vector<std::string> names;
    for (const asset::ModelNode& node : scene.nodes) {
        if (node.mesh == none) continue;
        for (const cook::SceneShape& shape : scene.meshes[node.mesh].shapes) names.push_back(shape.name);
    }
    return names;
}

/// Maps the bones, stands the model up, and starts the rig.
void make_avatar(Draft& draft, const std::optional<Vrm>& vrm) {
    cook::Scene& scene = draft.model.scene;
    if (vrm) draft.bones = read_vrm_bones(draft, *vrm);
    const bool mapped = node_of(draft.bones, Bone::hips) != none;
    if (!mapped) draft.bones = detect_bones(scene.nodes, scene.skins, draft.remarks);
    // Stated springs and constraints count on the nodes' frames as they are.
    if (vrm && vrm->legacy) {
        draft.turn = Mat3(-1, 0, 0, 0, 1, 0, 0, 0, -1);
    } else if (!states_motion(draft.model)) {
        if (undo_action_pose(scene, draft.bones)) {
            draft.remarks.push_back(
                note("restoredBindPose",
                     "the file was saved in mid-motion, so the avatar rests in the pose it was skinned in"));
        }
        unscale_joints(scene);
        draft.turn = turn_to_front(scene, draft.bones);
    }
    turn_scene(scene, draft.turn);
    stand_on_floor(scene, draft.bones);
    draft.rig = describe_rig(scene.nodes, draft.bones, shape_names(scene));
}

Json license_of(Draft& draft, const std::optional<Vrm>& vrm) {
    if (vrm) return vrm_license(*vrm);
    draft.remarks.push_back(
        note("noLicense", "the file states no license, so only you may wear it and nobody may export it")
            .with_remedy(R"(if you may share it, set "wear": "everyone" and "redistribute": true under "license")"));
    Json license = Json::object({{"wear", "author"}, {"redistribute", false}});
    const std::string_view copyright = draft.model.json["asset"]["copyright"].text();
    if (!copyright.empty()) license.edit("terms").set("copyrightInformation", copyright);
    return license;
}

void add_thumbnail(Draft& draft, const Vrm& vrm, SourceFolder& folder) {
    const std::uint32_t image = vrm_thumbnail(draft.model, vrm);
    if (image == none) return;
    Result<Bytes> png = as_png(draft.model.scene.images[image].bytes);
    if (!png) return draft.leave_out("the thumbnail", png.error().message);
    folder.add("", folder.stem(), ".thumbnail.png", *std::move(png));
}

/// Each slot that is drawn, and its material's file.
Json material_table(const cook::Scene& scene, const std::vector<std::string>& files) {
    Json table = Json::object();
    for (std::size_t slot = 0; slot < files.size(); ++slot) {
        if (!files[slot].empty()) table.set(scene.slots[slot].name, files[slot]);
    }
    return table;
}

/// On the largest triangle that is level enough to stand on, which is likelier a floor than a roof's eave or a prop.
Json spawn_point(const cook::Scene& scene) {
    const cook::PosedTriangles triangles = cook::pose_triangles(scene);
    Vec3 best(0);
    float largest = 0;
    for (std::size_t first = 0; first + 2 < triangles.indices.size(); first += 3) {
        const auto corner = [&](std::size_t index) { return triangles.positions[triangles.indices[first + index]]; };
        const Vec3 normal = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
        if (normal.y <= largest || normal.y < 0.9F * glm::length(normal)) continue;
        largest = normal.y;
        best = (corner(0) + corner(1) + corner(2)) / 3.0F;
    }
    return Json::object({{"type", "spawnPoint"}, {"position", to_json(best)}});
}

Json manifest_of(const std::string& id, const Json& definition) {
    Json manifest = Json::object({{"id", id}, {"name", definition["name"]}, {"version", "0.0.1"}});
    if (const Json& author = definition["license"]["authors"][0]; !author.is_null()) manifest.set("author", author);
    return manifest;
}

/// Gathers every file of the pallet, and returns the definition's path.
Result<std::string> convert(Draft& draft, ImportKind kind, Destination& destination) {
    SourceFolder& folder = destination.folder;
    const cook::Scene& scene = draft.model.scene;
    const std::optional<Vrm> vrm = Vrm::find(draft.model);

    if (kind == ImportKind::avatar) make_avatar(draft, vrm);
    Json expressions;
    if (vrm && kind != ImportKind::map) {
        expressions = read_vrm_expressions(draft, *vrm);
        if (kind == ImportKind::avatar) read_vrm_face(draft, *vrm, expressions);
    }
    read_vrm_motion(draft);
    if (kind == ImportKind::avatar && !states_motion(draft.model)) detect_springs(draft);
    if (vrm) add_thumbnail(draft, *vrm, folder);
    const Json materials = material_table(scene, extract_materials(draft, folder));
    const std::string model = folder.add("models/", folder.stem(), ".glb", DH_TRY(cook::write_glb(scene)));

    Json definition = Json::object({{"name", vrm && !vrm_title(*vrm).empty() ? vrm_title(*vrm) : folder.stem()}});
    if (kind == ImportKind::map) {
        if (vrm || states_motion(draft.model))
            draft.leave_out("all that makes it an avatar", "a map has only geometry and materials");
        definition.set("geometry", model);
        definition.set("materials", materials);
        definition.set("entities", Json::array({spawn_point(scene)}));
    } else {
        definition.set("model", model);
        if (kind == ImportKind::avatar) {
            definition.set("rig", folder.add("rigs/", "humanoid", ".dh-rig", definition_text(draft.rig, rig_comments)));
        }
        definition.set("license", license_of(draft, vrm));
        definition.set("components", Json::array({Json::object({{"$type", "dh.renderer"}, {"materials", materials}})}));
        if (Json children = draft.children(); !children.items().empty())
            definition.set("children", std::move(children));
        if (!expressions.is_null()) definition.set("expressions", std::move(expressions));
    }
    folder.add_shared("pallet.dh", definition_text(manifest_of(destination.id, definition)));
    return folder.add("", folder.stem(), extensions[std::size_t(kind)],
                      definition_text(definition, definition_comments));
}

}  // namespace

Result<pallet::Barcode> import_model(const pallet::Workspace& workspace, const ImportOptions& options,
                                     Diagnostics& remarks) {
    const auto naming_model = [&](Diagnostic problem) { return std::move(problem).in_file(options.model.string()); };
    Diagnostics about_model;
    Result<ModelFile> model = read_model(options, about_model);
    if (!model) return naming_model(std::move(model.error()));
    const ModelOrigin origin = DH_TRY(origin_of(options.model, *model));
    Destination destination = DH_TRY(choose_destination(workspace, options, origin, remarks));
    if (options.kind == ImportKind::avatar && !states_motion(*model) && join_rigify_bones(model->scene)) {
        about_model.push_back(note("joinedRigify", "Rigify's loose deforming bones now hang from its spine"));
    }
    Draft draft(*std::move(model), about_model);
    Result<std::string> path = convert(draft, options.kind, destination);
    if (!path) return naming_model(std::move(path.error()));
    for (Diagnostic& remark : about_model) remarks.push_back(naming_model(std::move(remark)));

    if (!path_exists(workspace.root / pallet::Workspace::config_name)) DH_TRY(init_workspace(workspace.root));
    DH_TRY(destination.folder.write(remarks));
    return pallet::Barcode{destination.id, *std::move(path)};
}

}  // namespace dh::compiler
