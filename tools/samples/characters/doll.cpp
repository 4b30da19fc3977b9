#include <cmath>

#include "samples/characters/characters.h"
#include "samples/face.h"
#include "samples/humanoid.h"

namespace dh::samples {
namespace {

constexpr std::uint32_t heavy_triangles = 150'000;
constexpr std::uint32_t heavy_finishes = 8;
constexpr std::uint32_t mane_locks = 28;
/// All but the tip swing. With the four that do in the tail, that makes 200.
constexpr std::uint32_t joints_per_lock = 8;
/// With the face's seven, these make 100.
constexpr std::uint32_t cloak_shapes = 93;

const Vec3 head_center(0, 1.3F, 0);

void add_mane(Figure& figure, std::uint32_t first_finish) {
    for (std::uint32_t lock = 0; lock < mane_locks; ++lock) {
        const Vec3 outward = heading(70 + 220 * float(lock) / (mane_locks - 1), 0);
        std::vector<Vec3> joints;
        std::vector<Section> sections;
        for (std::uint32_t joint = 0; joint < joints_per_lock; ++joint) {
            const float along = float(joint) / (joints_per_lock - 1);
            joints.push_back(outward * (0.1F + 0.2F * std::sqrt(along)) +
                             Vec3(0, 1.46F - 0.6F * along * std::sqrt(along), 0));
            sections.push_back({joints.back(), 0.025F * (1 - along * along)});
        }
        const Binding binding = figure.rig.add_spring(fmt::format("Mane{}_", lock), "Head", joints, {.gravity = 0.05F});
        figure.add(first_finish + lock % (heavy_finishes - first_finish),
                   tube(sections, {.sides = 24, .steps = 10, .front = glm::cross(outward, Vec3(0, 1, 0))}),
                   flat(Color(1)), binding);
    }
}

/// Takes up all the triangles that the other parts leave.
void add_cloak(Figure& figure, std::uint32_t finish) {
    std::size_t triangles = 0;
    for (const Part& part : figure.parts) triangles += part.surface.triangles().size() / 3 * (part.paired ? 2 : 1);
    const auto cells = std::uint32_t(heavy_triangles - triangles) / 2;
    constexpr std::uint32_t columns = 200;
    Surface cloak = grid({columns, (cells + columns - 1) / columns}, [](Vec2 uv) {
        const float radius = glm::mix(0.3F + 0.02F * std::sin(24 * pi * uv.x), 0.12F, uv.y * uv.y);
        return heading(360 * uv.x, 0) * radius + Vec3(0, 0.4F + 0.6F * uv.y, 0);
    });
    std::fill_n(cloak.holes.begin(), cloak.holes.size() - cells, true);

    Part& part = figure.add(finish, cloak, flat(Color(1)), figure.rig.chain({"Hips", "Spine", "Chest"}, 0.1F));
    for (std::uint32_t shape = 0; shape < cloak_shapes; ++shape) {
        const Vec3 center = cloak.at({std::fmod(float(shape) * 0.618F, 1.0F), float(shape) / cloak_shapes}).position;
        Surface& swollen = part.morphs.emplace_back(fmt::format("Billow{}", shape + 1), cloak).surface;
        for (std::size_t corner = 0; corner < cloak.points.size(); ++corner) {
            swollen.points[corner] +=
                cloak.normals[corner] * (0.03F * ramp(glm::distance(cloak.points[corner], center), 0.12F, 0));
        }
    }
}

}  // namespace

Figure doll(Color color) {
    Figure figure{.name = "Doll"};
    const Humanoid body = add_humanoid(figure.rig, {.hips = 0.68F,
                                                    .neck = 1.09F,
                                                    .head = 1.15F,
                                                    .shoulder = {0.13F, 1.03F},
                                                    .wrist = 0.52F,
                                                    .hand = 0.15F,
                                                    .stance = 0.08F,
                                                    .ankle = 0.08F,
                                                    .toes = 0.09F});
    const std::uint32_t skin = figure.add_finish({.name = "Body", .texture_side = 64});
    const std::uint32_t features = figure.add_finish({.name = "Features", .texture_side = 64});
    const Paint paint = flat(color);
    const TubeStyle coarse{.sides = 8, .steps = 2};
    figure.add(skin, tube({{{0, 0.7F, 0}, 0.15F, 0.11F}, {{0, 1.04F, 0}, 0.13F, 0.1F}}, coarse), paint, body.trunk);
    figure.add_pair(skin, tube({{body.on_arm(0), 0.05F}, {body.on_arm(0.5F), 0.04F}, {body.on_arm(1), 0.03F}}, coarse),
                    paint, body.arm);
    figure.add_pair(skin, tube({{body.on_leg(0), 0.07F}, {body.on_leg(0.5F), 0.06F}, {body.on_leg(1), 0.045F}}, coarse),
                    paint, body.leg);
    figure.add_pair(skin, blob({0.08F, 0.05F, 0.04F}, {0.06F, 0.05F, 0.11F}, 2, {8, 4}), paint, body.foot);
    add_hands(figure, body, {.finish = skin, .color = color, .sides = 3});

    const std::vector<Vec3> tail{
        {0, 0.7F, -0.1F}, {0, 0.65F, -0.22F}, {0, 0.64F, -0.34F}, {0, 0.68F, -0.44F}, {0, 0.76F, -0.5F}};
    figure.add(skin,
               tube({{tail[0], 0.03F}, {tail[1], 0.05F}, {tail[2], 0.05F}, {tail[3], 0.035F}, {tail[4], 0}},
                    {.sides = 6, .steps = 2, .front = {1, 0, 0}}),
               paint, figure.rig.add_spring("Tail", "Hips", tail, {}));
    figure.rig.add_collider({"Chest", {0, 0.9F, 0}, 0.13F});

    add_face(figure, {.solid = [](Vec3 point) { return ellipsoid(point, head_center, Vec3(0.2F)); },
                      .center = head_center,
                      .cells = {24, 16},
                      .skin_finish = skin,
                      .skin = paint,
                      .feature_finish = features,
                      .eye = {.center = {0.07F, 1.3F},
                              .radii = {0.04F, 0.045F},
                              .iris_dark = rgb(0x203060),
                              .iris_light = rgb(0x50a0e0)},
                      .mouth = {.height = 1.22F, .half_width = 0.03F, .lip_width = 0.006F}});
    return figure;
}

Figure heavy_doll() {
    Figure figure = doll(Color(1));
    figure.name = "Heavy";
    const std::uint32_t cloak = figure.add_finish({.name = "Cloak"});
    while (figure.finishes.size() < heavy_finishes)
        figure.add_finish({fmt::format("Mane{}", figure.finishes.size() - cloak)});
    add_mane(figure, cloak + 1);
    add_cloak(figure, cloak);
    return figure;
}

}  // namespace dh::samples
