#include "object/stage.h"

#include "cook/cook.h"

namespace dh::test {

Stage::Stage() : Content(pallet::Closure()) {
    add_model("body.glb", body_figure());
    add_model("coat.glb", coat_figure());
    add_model("hat.glb", hat_figure());
    define("body.dh-rig", body_rig().compact());
    define("body.dh-avatar", R"({"model": "t.t:body.glb", "rig": "t.t:body.dh-rig"})");
}

void Stage::define(const std::string& path, std::string_view text) {
    entries[path] = Bytes(bytes_of(text));
}

void Stage::add_model(const std::string& path, const Figure& figure) {
    const cook::Scene scene = figure.scene();
    Diagnostics ignored;
    entries[asset::cooked_model_of({"t.t", path}).path] = must(cook::cook_model(scene));
    entries[asset::stand_in_of({"t.t", path}).path] = must(cook::cook_stand_in(scene, {}, ignored));
}

void Stage::add_texture(const std::string& path) {
    cook::Image image(4, 4);
    for (cook::Pixel& pixel : image.pixels()) pixel = {200, 100, 50, 255};
    entries[asset::cooked_texture_of({{"t.t", path}}).path] = cook::cook_texture(image, {});
}

Result<asset::Object> Stage::load(const std::string& path, const asset::LoadOptions& options) {
    problems.clear();
    reads.clear();
    return asset::load_object(*this, {"t.t", path}, problems, options);
}

asset::Object Stage::dress(std::string_view members) {
    define("dressed.dh-avatar", fmt::format(R"({{"inherits": "t.t:body.dh-avatar", {}}})", members));
    return must(load("dressed.dh-avatar"));
}

std::vector<std::string> Stage::codes() const {
    std::vector<std::string> codes;
    codes.reserve(problems.size());
    for (const Diagnostic& problem : problems) codes.push_back(problem.code);
    return codes;
}

Result<Bytes> Stage::find(const pallet::Barcode& entry) const {
    if (entry.pallet != "t.t") return error("missingPallet", "no pallet {}", entry.pallet);
    if (!entries.contains(entry.path)) return error("missingAsset", "no {}", entry.text());
    if (absent.contains(entry.path)) return error("notHereYet", "{} is on its way", entry.text());
    return entries.at(entry.path);
}

Result<Json> Stage::definition(const pallet::Barcode& barcode) const {
    const Bytes bytes = DH_TRY(find(barcode));
    return json(text_of(bytes));
}

std::optional<std::uint64_t> Stage::size_of(const pallet::Barcode& entry) const {
    if (entry.pallet != "t.t" || !entries.contains(entry.path)) return {};
    return entries.at(entry.path).size();
}

Result<Bytes> Stage::read(const pallet::Barcode& entry) const {
    const std::scoped_lock lock(reads_mutex_);
    reads.push_back(entry.path);
    return find(entry);
}

std::uint32_t node_named(const asset::Object& object, std::string_view name) {
    for (std::uint32_t node = 0; node < object.nodes.size(); ++node) {
        if (object.nodes[node].name == name) return node;
    }
    throw std::runtime_error(fmt::format("no node {}", name));
}

const asset::Drawable& drawable_named(const asset::Object& object, std::string_view name) {
    for (const asset::Drawable& drawable : object.drawables) {
        if (object.nodes[drawable.node].name == name) return drawable;
    }
    throw std::runtime_error(fmt::format("no drawable {}", name));
}

Vec3 position_of(const asset::Object& object, std::string_view node) {
    return {asset::rest_pose(object)[node_named(object, node)][3]};
}

Bounds bounds_of(const asset::Object& object, std::string_view drawable) {
    Bounds bounds;
    for (const Vec3& vertex : asset::posed_vertices(drawable_named(object, drawable), asset::rest_pose(object)))
        bounds.add(vertex);
    return bounds;
}

testing::AssertionResult is_near(Vec3 actual, Vec3 expected) {
    return testing::AssertionResult(glm::distance(actual, expected) < 1e-3F) << "it is " << to_json(actual).compact();
}

}  // namespace dh::test
