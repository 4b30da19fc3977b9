#include "import/models.h"

#include <algorithm>

#include "base/json_reader.h"
#include "cook/image.h"

namespace dh::test {
namespace {

using cook::none;

void add_chain(cook::Scene& scene, std::uint32_t parent, std::string_view names, std::string_view side,
               const std::vector<Vec3>& steps) {
    std::size_t step = 0;
    for (const std::string_view pattern : split(names, ',')) {
        std::string name(pattern);
        if (name.contains('%')) name.replace(name.find('%'), 1, side);
        parent = add_node(scene, name, parent, steps.at(step++));
    }
}

}  // namespace

std::uint32_t node_named(const cook::Scene& scene, std::string_view name) {
    const auto found = std::ranges::find(scene.nodes, name, &asset::ModelNode::name);
    if (found == scene.nodes.end()) throw std::runtime_error(fmt::format("no node {}", name));
    return found - scene.nodes.begin();
}

std::uint32_t add_node(cook::Scene& scene, std::string name, std::uint32_t parent, Vec3 position) {
    scene.nodes.push_back({.name = std::move(name), .parent = parent, .local = {.position = position}});
    return scene.nodes.size() - 1;
}

cook::Scene skeleton(const Naming& naming) {
    cook::Scene scene;
    const std::size_t count = split(naming.torso, ',').size();
    std::vector steps(count, Vec3(0, 0.6F / float(count - 1), 0));
    steps[0].y = 1;
    add_chain(scene, none, naming.torso, "", steps);
    for (const float x : {1.0F, -1.0F}) {
        const std::string& side = x > 0 ? naming.left : naming.right;
        add_chain(scene, count - 3, naming.arm, side,
                  {{0.05F * x, 0.1F, 0}, {0.1F * x, 0, 0}, {0.3F * x, 0, 0}, {0.25F * x, 0, 0}});
        add_chain(scene, 0, naming.leg, side,
                  {{0.1F * x, -0.05F, 0}, {0, -0.45F, 0}, {0, -0.42F, 0}, {0, -0.08F, 0.12F}});
    }
    return scene;
}

void add_body(cook::Scene& scene, const std::vector<std::string>& shapes) {
    cook::SceneMesh mesh{.name = "Body"};
    cook::Primitive& body = mesh.primitives.emplace_back(cook::Primitive{.slot = 0});
    asset::Skin skin;
    for (const Mat4& joint : cook::rest_pose(scene)) {
        for (const Vec3 corner : {Vec3(0), Vec3(0.02F, 0, 0), Vec3(0, 0.02F, 0)}) {
            body.indices.push_back(body.positions.size());
            body.positions.push_back(Vec3(joint[3]) + corner);
            body.uvs[0].emplace_back(corner);
            body.joints.push_back({std::uint16_t(skin.joints.size())});
            body.weights.emplace_back(1, 0, 0, 0);
        }
        skin.joints.push_back(skin.joints.size());
        skin.inverse_binds.push_back(glm::inverse(joint));
    }
    for (const std::string& shape : shapes) {
        mesh.shapes.push_back({shape});
        body.shapes.push_back({.vertices = {0}, .positions = {Vec3(0, 0, 0.01F)}});
    }
    scene.nodes.push_back({.name = "Body", .mesh = 0, .skin = 0});
    scene.meshes.push_back(std::move(mesh));
    scene.skins.push_back(std::move(skin));
    scene.slots.push_back({"Skin", Json::object()});
}

Bytes flat_png(std::uint8_t gray, std::uint8_t alpha) {
    cook::Image image(4, 4);
    std::ranges::fill(image.pixels(), cook::Pixel{gray, gray, gray, alpha});
    return cook::encode_png(image);
}

Json parsed(std::string_view text) {
    return must(parse_json(text));
}

fs::path Desk::put_model(const fs::path& name, const cook::Scene& scene, const Json& extensions) const {
    put_file(downloads / name, must(cook::write_glb(scene, [&](Json& json) {
                 for (const JsonMember& extension : extensions.members()) {
                     json.edit("extensions").set(extension.key, extension.value);
                     json.edit("extensionsUsed").push(extension.key);
                 }
             })));
    return downloads / name;
}

Outcome Desk::import(const fs::path& model, std::vector<std::string> options) const {
    options.insert(options.begin(), {"import", model.string(), "--json"});
    return run_dh(places.path(), std::move(options));
}

Json Desk::import_and_inspect(const fs::path& model, std::vector<std::string> options) const {
    const Outcome imported = import(model, std::move(options));
    if (imported.status != 0) throw std::runtime_error(imported.out + imported.err);
    return run_dh(places.path(), {"inspect", std::string(imported.json()["barcode"].text()), "--json"}).json();
}

fs::path Desk::source(std::string_view segment) const {
    return places / "workspace/Source/local.avatars" / segment;
}

std::string message_of(const Outcome& outcome, std::string_view code) {
    const Json report = outcome.json();
    for (const Json& diagnostic : report["diagnostics"].items()) {
        if (diagnostic["code"].text() == code) return std::string(diagnostic["message"].text());
    }
    return {};
}

}  // namespace dh::test
