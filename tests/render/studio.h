#pragma once

#include <gmock/gmock.h>

#include "cook/cook.h"
#include "support/places.h"
#include "ui/graphics.h"

namespace dh::test {

using cook::Pixel;

inline constexpr Pixel black{0, 0, 0, 255};
inline constexpr Pixel white{255, 255, 255, 255};
inline constexpr Pixel red{255, 0, 0, 255};
inline constexpr Pixel green{0, 255, 0, 255};
inline constexpr Pixel blue{0, 0, 255, 255};

/// Matches a pixel within what rounding and block compression may change.
[[nodiscard]] testing::Matcher<Pixel> shows(Pixel expected, int tolerance = 6);

/// A square that faces +Z. Its first UV set runs from 0 at the top left to 1 at the bottom right.
[[nodiscard]] cook::Primitive square(Vec3 center, float half_side);
[[nodiscard]] asset::Material unlit(Pixel color, asset::AlphaMode alpha_mode = asset::AlphaMode::opaque);
/// A cooked texture whose quarters are top left, top right, bottom left and bottom right.
[[nodiscard]] std::shared_ptr<const asset::Texture> quartered(std::array<Pixel, 4> quarters,
                                                              const cook::TextureSettings& settings = {});

/// Builds an object from cooked meshes.
struct Sketch {
    cook::Scene scene;
    std::vector<asset::Material> materials;
    std::vector<std::shared_ptr<const asset::Texture>> textures;

    /// As a mesh of its own, on a node of its own.
    Sketch& add(cook::Primitive primitive, asset::Material material, const Transform& place = {});
    [[nodiscard]] asset::TextureBinding bind(std::shared_ptr<const asset::Texture> texture);
    [[nodiscard]] std::shared_ptr<asset::Object> object() const;
};

/// A drawn picture, read by where things are in the world.
struct Shot {
    cook::Image image;
    Mat4 view_projection{1};

    [[nodiscard]] Pixel at(Vec3 point) const;
    [[nodiscard]] Pixel at(float x, float y) const { return at(Vec3(x, y, 0)); }
};

/// Draws offscreen. The scene starts black, with the sun behind a camera that sees from -2 to 2 where Z is 0.
class Studio : public testing::Test {
protected:
    Studio();

    /// Uploads the object and adds it to the scene.
    render::Instance& place(const Sketch& sketch, const Mat4& root = Mat4(1));
    [[nodiscard]] Shot shoot(const render::Scene& what, render::Size size = {64, 64});
    [[nodiscard]] Shot shoot() { return shoot(scene); }
    /// Of this object alone.
    [[nodiscard]] Shot shoot(const Sketch& sketch, const Mat4& root = Mat4(1));

    ui::Graphics graphics = must(ui::Graphics::open(ui::Window::Kind::offscreen));
    std::vector<std::shared_ptr<const render::GpuObject>> placed;
    render::Scene scene;
};

/// The buffers, textures and vertex arrays that the driver knows of.
[[nodiscard]] int count_gpu_objects();

}  // namespace dh::test
