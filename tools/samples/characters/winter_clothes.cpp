// A hat and a scarf that fit Fennel.

#include <cmath>

#include "samples/characters/characters.h"

namespace dh::samples {
namespace {

const Color berry = rgb(0xe4505c);
const Color snow = rgb(0xfff6ea);

Finish wool() {
    return {"Wool", 512, rgb(0xd8bcd0), 0.0026F, rgb(0x58283c)};
}

Color ribbed(Color yarn, float across) {
    return yarn * glm::mix(0.9F, 1.0F, ramp(zigzag(across), 0, 0.5F));
}

void add_hat(Figure& figure, Vec3 position, Vec3 degrees, const Binding& binding) {
    const std::uint32_t finish = figure.add_finish(wool());
    const auto add = [&](const Surface& surface, Paint paint) {
        figure.add(finish, surface.placed(position, degrees), std::move(paint), binding).mesh = "Hat";
    };
    add(tube({{{0, 0, 0}, 0.088F, 0.1F}, {{0, 0.045F, 0}, 0.078F, 0.088F}}, {.sides = 20, .steps = 2, .cap = 0.8F}),
        [](const Spot& spot) {
            return glm::mix(berry, snow, line(spot.uv.y - 0.55F - 0.06F * zigzag(spot.uv.x * 12), 0.02F, 0.006F));
        });
    add(ring({0.09F, 0.104F}, {0.016F, 0.022F}, {20, 8}),
        [](const Spot& spot) { return ribbed(snow, spot.uv.x * 30); });
    add(grid({20, 12},
             [](Vec2 uv) {
                 const Vec3 outward = heading(360 * uv.x, 180 * uv.y - 90);
                 const float fluff =
                     std::sin(5 * outward.x) * std::sin(5 * outward.y + 1) * std::sin(5 * outward.z + 2);
                 return Vec3(0, 0.132F, 0) + outward * (0.034F + 0.004F * fluff);
             }),
        flat(snow));
}

void add_scarf(Figure& figure) {
    const std::uint32_t finish = figure.add_finish(wool());
    const std::uint32_t brass = figure.add_finish({"Brass", 16});
    const auto stripes = [](float along) { return glm::mix(berry, snow, fill(zigzag(along) - 0.3F, 0.05F)); };
    const Binding neck = figure.rig.chain({"Chest", "UpperChest", "Neck"}, 0.03F);
    figure
        .add(
            finish, ring({0.078F, 0.074F}, {0.029F, 0.027F}, {24, 10}).placed({0, 0.508F, 0.008F}, {9, 0, 0}),
            [=](const Spot& spot) { return stripes(spot.uv.x * 9); }, neck)
        .mesh = "Scarf";

    figure
        .add(
            finish,
            tube({{{0.045F, 0.492F, 0.088F}, 0.022F, 0.014F},
                  {{0.056F, 0.44F, 0.098F}, 0.027F, 0.011F},
                  {{0.068F, 0.35F, 0.1F}, 0.031F, 0.009F}}),
            [=](const Spot& spot) { return stripes(spot.position.y * 20); }, neck)
        .mesh = "Scarf";
    figure.add(brass, blob({-0.012F, 0.462F, 0.108F}, Vec3(0.019F), 2, {14, 10}), flat(rgb(0xffcf5a)), neck).mesh =
        "Scarf";
}

}  // namespace

Figure bobble_hat() {
    Figure figure;
    add_hat(figure, Vec3(0), Vec3(0), {});
    return figure;
}

Figure scarf() {
    const Rig wearer = fennel().rig;
    Figure figure;
    figure.rig.add("Chest", "", wearer.position("Chest"));
    figure.rig.add("UpperChest", "Chest", wearer.position("UpperChest"));
    figure.rig.add("Neck", "UpperChest", wearer.position("Neck"));
    add_scarf(figure);
    return figure;
}

Figure fennel_dressed_for_winter() {
    Figure figure = fennel(Coat::winter);
    add_hat(figure, figure.rig.position("Head") + Vec3(0, 0.258F, 0.03F), {10, 0, 0}, figure.rig.rigid("Head"));
    add_scarf(figure);
    figure.portrait.backdrop = rgb(0x7c9cd8);
    return figure;
}

cook::Image bell_roughness() {
    constexpr std::uint32_t side = 32;
    cook::Image image(side, side);
    for (std::uint32_t texel = 0; texel < side * side; ++texel) {
        const std::uint32_t row = texel / side;
        image.pixels()[texel] = pixel_of(Color(0.3F + 0.3F * line(float(row) - side / 2.0F, 1, 2)));
    }
    return image;
}

}  // namespace dh::samples
