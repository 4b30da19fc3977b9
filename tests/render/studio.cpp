#include "render/studio.h"

#include <epoxy/gl.h>

namespace dh::test {

testing::Matcher<Pixel> shows(Pixel expected, int tolerance) {
    const auto near = [&](std::size_t channel) {
        return testing::ResultOf([](std::uint8_t value) { return double(value); },
                                 testing::DoubleNear(expected[channel], tolerance));
    };
    return testing::ElementsAre(near(0), near(1), near(2), 255);
}

cook::Primitive square(Vec3 center, float half_side) {
    cook::Primitive primitive;
    primitive.uvs[0] = {{0, 1}, {1, 1}, {0, 0}, {1, 0}};
    for (const Vec2 uv : primitive.uvs[0]) {
        primitive.positions.push_back(center + half_side * Vec3(2 * uv.x - 1, 1 - 2 * uv.y, 0));
    }
    primitive.normals.assign(4, Vec3(0, 0, 1));
    primitive.indices = {0, 1, 2, 2, 1, 3};
    return primitive;
}

asset::Material unlit(Pixel color, asset::AlphaMode alpha_mode) {
    const Vec4 value = Vec4(color[0], color[1], color[2], color[3]) / 255.0F;
    return {.shading = asset::Shading::unlit,
            .alpha_mode = alpha_mode,
            .tint = Vec4(srgb_to_linear(value.r), srgb_to_linear(value.g), srgb_to_linear(value.b), value.a)};
}

std::shared_ptr<const asset::Texture> quartered(std::array<Pixel, 4> quarters, const cook::TextureSettings& settings) {
    // Flat colors are compressed only in an image this large.
    constexpr std::uint32_t side = 520;
    cook::Image image(side, side);
    for (std::size_t at = 0; at < image.pixels().size(); ++at) {
        image.pixels()[at] = quarters[at / (side * side / 2) * 2 + at % side / (side / 2)];
    }
    return std::make_shared<asset::Texture>(must(asset::read_texture(cook::cook_texture(image, settings))));
}

Sketch& Sketch::add(cook::Primitive primitive, asset::Material material, const Transform& place) {
    const auto index = std::uint32_t(scene.meshes.size());
    const std::string name = std::to_string(index);
    primitive.slot = index;
    scene.meshes.push_back({.name = name, .primitives = {std::move(primitive)}});
    scene.slots.push_back({name, Json::object()});
    scene.nodes.push_back({.name = name, .local = place, .mesh = index});
    materials.push_back(std::move(material));
    return *this;
}

asset::TextureBinding Sketch::bind(std::shared_ptr<const asset::Texture> texture) {
    textures.push_back(std::move(texture));
    return {.texture = std::uint32_t(textures.size() - 1)};
}

std::shared_ptr<asset::Object> Sketch::object() const {
    const auto model = std::make_shared<asset::Model>(must(asset::read_model(must(cook::cook_model(scene)))));
    auto result = std::make_shared<asset::Object>();
    result->models = {model};
    result->materials = materials;
    result->textures = textures;
    for (const asset::ModelNode& node : model->nodes) {
        if (node.mesh != asset::none) {
            asset::Drawable& drawable = result->drawables.emplace_back();
            drawable.node = std::uint32_t(result->nodes.size());
            drawable.mesh = &model->meshes[node.mesh];
            if (node.skin != asset::none) drawable.skin = model->skins[node.skin];
            for (const asset::MeshPart& part : drawable.mesh->parts) drawable.materials.push_back(part.slot);
            for (const asset::Shape& shape : drawable.mesh->shapes) {
                drawable.shape_weights.push_back(shape.default_weight);
            }
        }
        result->nodes.push_back({node.name, node.parent, node.local});
    }
    return result;
}

Pixel Shot::at(Vec3 point) const {
    const Vec4 clip = view_projection * Vec4(point, 1);
    const Vec2 place = 0.5F + Vec2(0.5F, -0.5F) * Vec2(clip) / clip.w;
    if (clip.w <= 0 || place != glm::fract(place)) throw std::runtime_error("the point is out of the picture");
    return image.pixels()[std::size_t(place.y * image.height) * image.width + std::size_t(place.x * image.width)];
}

Studio::Studio() {
    scene.camera = {.position = Vec3(0, 0, 8), .field_of_view = 2 * std::atan(0.25F)};
    scene.look = {.sun_direction = Vec3(0, 0, -1),
                  .sun_color = Vec3(1),
                  .sun_intensity = 1,
                  .ambient = Vec3(0),
                  .sky_zenith = Vec3(0),
                  .sky_horizon = Vec3(0),
                  .fog_density = 0};
}

render::Instance& Studio::place(const Sketch& sketch, const Mat4& root) {
    placed.push_back(graphics.uploader.request(sketch.object()));
    graphics.uploader.upload_all();
    return scene.instances.emplace_back(placed.back().get(), root);
}

Shot Studio::shoot(const render::Scene& what, render::Size size) {
    must(graphics.renderer.draw(what, size));
    Shot shot{cook::Image(size.width, size.height), what.camera.view_projection(size.aspect())};
    shot.image.bytes = graphics.renderer.canvas().read();
    return shot;
}

Shot Studio::shoot(const Sketch& sketch, const Mat4& root) {
    scene.instances.clear();
    place(sketch, root);
    return shoot();
}

int count_gpu_objects() {
    // Names are small numbers, and no test makes this many.
    constexpr GLuint last_name = 20'000;
    int count = 0;
    for (GLuint name = 1; name <= last_name; ++name) {
        count += glIsBuffer(name) + glIsTexture(name) + glIsVertexArray(name);
    }
    return count;
}

}  // namespace dh::test
