#include "fixtures.h"

#include <cmath>
#include <numbers>
#include <random>

#include "base/json_reader.h"
#include "base/text.h"

namespace dh::cook {

Json json_of(std::string_view text) {
    return must(parse_json(text));
}

std::vector<std::string> codes_of(const Diagnostics& diagnostics) {
    std::vector<std::string> codes;
    for (const Diagnostic& diagnostic : diagnostics) codes.push_back(diagnostic.code);
    return codes;
}

testing::AssertionResult is_near(Vec3 found, Vec3 expected, float tolerance) {
    if (glm::distance(found, expected) <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << to_json(found).compact() << " is not " << to_json(expected).compact();
}

Bytes with_flipped_bytes(Bytes bytes, std::uint32_t seed) {
    std::mt19937 random(seed);
    for (std::uint32_t flips = 1 + seed % 3; flips > 0; --flips) {
        const std::size_t place = random() % bytes.size();
        bytes[place] ^= static_cast<std::byte>(1U << random() % 8);
    }
    return bytes;
}

Image painted(std::uint32_t width, std::uint32_t height,
              const std::function<Pixel(std::uint32_t x, std::uint32_t y)>& paint) {
    Image image(width, height);
    for (std::uint32_t index = 0; index < width * height; ++index) {
        image.pixels()[index] = paint(index % width, index / width);
    }
    return image;
}

Image noisy_image(std::uint32_t width, std::uint32_t height) {
    Image image(width, height);
    image.bytes = test::noise(image.bytes.size(), width);
    return image;
}

Primitive sphere(std::uint32_t rings) {
    Primitive ball;
    for (std::uint32_t ring = 0; ring <= rings; ++ring) {
        const float down = std::numbers::pi_v<float> * ring / rings;
        const float radius = ring == rings ? 0 : std::sin(down);
        for (std::uint32_t step = 0; step <= rings; ++step) {
            const float around = 2 * std::numbers::pi_v<float> * (step % rings) / rings;
            ball.positions.emplace_back(radius * std::sin(around), std::cos(down), radius * std::cos(around));
            ball.uvs[0].push_back(Vec2(step, ring) / static_cast<float>(rings));
            if (ring == rings || step == rings) continue;
            const std::uint32_t corner = ring * (rings + 1) + step;
            const std::uint32_t below = corner + rings + 1;
            if (ring > 0) ball.indices.insert(ball.indices.end(), {corner, below, corner + 1});
            if (ring + 1 < rings) ball.indices.insert(ball.indices.end(), {corner + 1, below, below + 1});
        }
    }
    ball.normals = ball.positions;
    return ball;
}

Scene scene_of(Primitive primitive) {
    const std::vector<SceneShape> shapes(primitive.shapes.size());
    Scene scene{.nodes = {{.name = "Thing", .mesh = 0}}, .meshes = {{"Thing", {std::move(primitive)}, shapes}}};
    tidy(scene);
    return scene;
}

Scene full_scene() {
    const Primitive hat{.slot = 0, .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .indices = {0, 1, 2}};
    const Primitive body{.slot = 0,
                         .positions = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {1, 2, 0.5F}},
                         .normals = {{0, 0, 1}, {0, 0, -1}, {0, 1, 0}, {0.6F, 0, -0.8F}},
                         .tangents = {{1, 0, 0, 1}, {1, 0, 0, -1}, {0, 0, 1, 1}, {0, 1, 0, 1}},
                         .uvs = {{{{0, 0}, {1, 0}, {0, 1}, {1, 1}}, {{-1, 0}, {3, 0}, {0, 2}, {0.5F, 0.25F}}}},
                         .colors = {{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 0.5F}, {1, 1, 1, 1}},
                         .joints = {{0, 0, 0, 0}, {0, 1, 0, 0}, {1, 0, 0, 0}, {1, 0, 0, 0}},
                         .weights = {{1, 0, 0, 0}, {0.5F, 0.5F, 0, 0}, {1, 0, 0, 0}, {0.75F, 0.25F, 0, 0}},
                         .indices = {0, 1, 2, 2, 1, 3},
                         .shapes = {{{1, 3}, {{0, 0, 0.25F}, {0.5F, 0, 0}}, {{0, 1, 0}, {0, 0, 0}}}, {}}};
    Scene scene{.nodes = {{.name = "Hips"},
                          {.name = "Head", .parent = 0, .local = {.position = {0, 2, 0}}},
                          {.name = "Hat", .parent = 1, .local = {.scale = {-1, 1, 1}}, .mesh = 1},
                          {.name = "Body", .mesh = 0, .skin = 0, .shape_weights = {0.5F, 0}}},
                .meshes = {{"Body", {body}, {{"Smile", 0.25F}, {"Still"}}}, {"Hat", {hat}}},
                .skins = {{{0, 1}, {Mat4(1), Transform{.position = {0, -2, 0}}.matrix()}}},
                .slots = {{"Skin", json_of(R"({"baseColor": "#0"})")}},
                .images = {{"skin", encode_png(noisy_image(2, 2))}}};
    tidy(scene);
    return scene;
}

asset::Model cooked(const Scene& scene) {
    return must(asset::read_model(must(cook_model(scene))));
}

Gltf reread(ByteView glb) {
    Diagnostics warnings;
    return must(read_gltf(glb, {}, warnings));
}

Draft::Draft()
    : json(json_of(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                       "buffers": [{"uri": "data.bin"}]})")) {
    attribute("POSITION") = add<Vec3>({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, "VEC3");
}

std::size_t Draft::add_view(ByteView bytes) {
    at("bufferViews").push(Json::object({{"buffer", 0}, {"byteOffset", data.size()}, {"byteLength", bytes.size()}}));
    data.append(bytes);
    at("buffers/0/byteLength") = data.size();
    return json["bufferViews"].items().size() - 1;
}

std::size_t Draft::add_accessor(ByteView bytes, std::size_t count, std::string_view type, int component) {
    const std::size_t view = add_view(bytes);
    at("accessors")
        .push(Json::object({{"bufferView", view}, {"count", count}, {"type", type}, {"componentType", component}}));
    return json["accessors"].items().size() - 1;
}

Json& Draft::at(std::string_view path) {
    Json* value = &json;
    for (const std::string_view step : split(path, '/')) {
        if (step[0] < '0' || step[0] > '9') {
            value = &value->edit(step);
            continue;
        }
        const std::size_t index = std::stoul(std::string(step));
        Json::Array& items = value->edit_items();
        if (items.size() <= index) items.resize(index + 1);
        value = &items[index];
    }
    return *value;
}

Result<Gltf> Draft::read() {
    warnings.clear();
    const auto files = [&](std::string_view path) -> Result<Bytes> {
        files_asked.emplace_back(path);
        if (path == "data.bin") return data;
        if (path.ends_with(".png")) return encode_png(noisy_image(2, 2));
        return error("missingFile", "no file \"{}\"", path);
    };
    return read_gltf(bytes_of(json.compact()), files, warnings);
}

}  // namespace dh::cook
