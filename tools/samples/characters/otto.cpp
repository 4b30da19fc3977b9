// Otto: a big, gentle garden robot with a screen for a face, a seedling on top and a power cord for a tail.

#include <cmath>

#include "samples/characters/characters.h"
#include "samples/face.h"
#include "samples/humanoid.h"

namespace dh::samples {
namespace {

const Color enamel = rgb(0xfff3de);
const Color blue = rgb(0x62b4dc);
const Color deep_blue = rgb(0x4590c4);
const Color coral = rgb(0xff8564);
const Color rubber = rgb(0x4a5270);
const Color screen = rgb(0x1f2a48);
const Color glow = rgb(0x8ff5ee);
const Vec3 head_center(0, 1.775F, 0.01F);

float head_solid(Vec3 point) {
    return ellipsoid(point, head_center, {0.32F, 0.235F, 0.25F}, 2.9F);
}

Color head_paint(const Spot& spot) {
    const Vec2 point = folded(spot);
    const float front = ramp(spot.position.z, 0, 0.02F);
    Color color = enamel;
    dab(color, blue, fill(spot.position.z + 0.05F, 0.003F));
    dab(color, deep_blue * 0.8F,
        (1 - front) * fill(point.x - 0.11F, 0.004F) * line(point.y - 1.775F, 0.075F) *
            fill(zigzag((point.y - 1.775F) * 20 + 0.5F) - 0.35F, 0.1F));
    const float glass = oval(point, {0, 1.762F}, {0.255F, 0.16F}, 3.2F);
    dab(color, deep_blue, front * fill(glass - 0.011F, 0.002F));
    dab(color, glm::mix(screen, rgb(0x324472), ramp(point.y, 1.76F, 1.93F)), front * fill(glass, 0.002F));
    dab(color, rgb(0xff8fa4), 0.85F * front * fill(oval(point, {0.185F, 1.683F}, {0.032F, 0.014F}), 0.005F));
    return color;
}

/// Rubber that is ribbed along a tube.
Paint hose(float ribs) {
    return
        [=](const Spot& spot) { return rubber * glm::mix(1.1F, 0.72F, fill(zigzag(spot.uv.y * ribs) - 0.25F, 0.15F)); };
}

void add_head(Figure& figure, const Humanoid& body, std::uint32_t shell, std::uint32_t lights) {
    add_face(figure, {.solid = head_solid,
                      .center = head_center,
                      .skin_finish = shell,
                      .skin = head_paint,
                      .feature_finish = lights,
                      .eye = {.center = {0.118F, 1.778F},
                              .radii = {0.062F, 0.072F},
                              .iris_size = {0.84F, 0.9F},
                              .white = glow,
                              .iris_dark = rgb(0x1c3c84),
                              .iris_light = rgb(0x38b4f0),
                              .lash = glow,
                              .lash_width = 0.17F,
                              .brow = glow,
                              .brow_size = {1.48F, 0.42F, 0.15F}},
                      .mouth = {.height = 1.672F,
                                .half_width = 0.045F,
                                .lip = glow,
                                .lip_width = 0.011F,
                                .inside = rgb(0x3c9cc0),
                                .tongue = rgb(0xff8fa4)}});
    const Paint dial = [](const Spot& spot) { return glm::mix(coral, enamel, fill(0.72F - spot.uv.y, 0.01F)); };
    figure.add_pair(
        shell, tube({{{0.29F, 1.77F, 0}, 0.098F}, {{0.35F, 1.77F, 0}, 0.088F}}, {.sides = 24, .steps = 1, .cap = 0.4F}),
        dial, body.head);
    figure.add(shell, tube({{{0, 1.46F, 0}, 0.105F}, {{0, 1.58F, 0}, 0.095F}}, {.steps = 4, .cap = 0.1F}), hose(9),
               figure.rig.chain({"UpperChest", "Neck", "Head"}, 0.04F));
}

void add_seedling(Figure& figure, const Humanoid& body, std::uint32_t shell) {
    figure.add(shell, ring(Vec2(0.046F), Vec2(0.02F), {14, 6}).placed({0, 2.012F, 0.01F}), flat(coral), body.head);
    const std::vector<Vec3> stem{{0, 2, 0.01F}, {-0.008F, 2.06F, 0.01F}, {0.004F, 2.12F, 0.01F}};
    const Binding sway = figure.rig.add_spring("Seedling", "Head", stem, {.stiffness = 2, .drag = 0.25F});
    figure.add(shell, tube({{stem[0], 0.016F}, {stem[1], 0.011F}, {stem[2], 0.01F}}, {.sides = 8}), flat(rgb(0x58a848)),
               sway);
    const Paint leaf = [](const Spot& spot) {
        const Color green = glm::mix(rgb(0x5cb84c), rgb(0xa8e060), spot.uv.y);
        return glm::mix(green, rgb(0x3f9040), 0.7F * line(zigzag(spot.uv.x * 2), 0.06F, 0.04F));
    };
    for (const Vec3 reach : {Vec3(0.17F, 0.058F, 0.02F), Vec3(-0.13F, 0.045F, 0.02F)}) {
        const float width = glm::length(reach) * 0.24F;
        const auto along = [&](float share, float bow) { return stem[2] + reach * share + Vec3(0, bow, 0); };
        figure
            .add(shell,
                 tube({{stem[2], 0.006F},
                       {along(0.33F, 0.014F), width * 0.9F, 0.011F},
                       {along(0.66F, 0.014F), width * 0.85F, 0.01F},
                       {along(1, 0), 0}},
                      {.sides = 10, .front = heading(0, 35)}),
                 leaf, sway)
            .detail = 2;
    }
}

Color chest_paint(const Spot& spot) {
    const Vec2 point = folded(spot);
    const float front = ramp(spot.position.z, 0, 0.02F);
    Color color = glm::mix(deep_blue, blue, ramp(point.y, 0.9F, 1.25F));
    const float panel = oval(point, {0, 1.19F}, {0.235F, 0.215F}, 2.7F);
    dab(color, deep_blue * 0.8F, front * fill(panel - 0.007F, 0.002F));
    dab(color, enamel, front * fill(panel, 0.002F));
    const Vec2 heart = (point - Vec2(0, 1.245F)) / 0.075F;
    dab(color, coral,
        front * fill(glm::length(Vec2(heart.x * 0.9F, heart.y * 1.12F - 0.72F * std::pow(heart.x, 0.8F) + 0.2F)) - 1,
                     0.03F));
    const std::array lamps{rgb(0x7ccf68), rgb(0xffcb52), blue};
    for (std::size_t lamp = 0; lamp < lamps.size(); ++lamp) {
        dab(color, lamps[lamp],
            front * fill(oval(spot.position, {0.07F * (float(lamp) - 1), 1.07F}, Vec2(0.021F)), 0.002F));
    }
    return color;
}

void add_trunk(Figure& figure, const Humanoid& body, std::uint32_t shell) {
    figure
        .add(shell,
             tube({{{0, 1.01F, 0.01F}, 0.3F, 0.245F},
                   {{0, 1.15F, 0.02F}, 0.36F, 0.295F},
                   {{0, 1.3F, 0.012F}, 0.35F, 0.275F},
                   {{0, 1.39F, 0}, 0.305F, 0.235F}},
                  {.sides = 28, .steps = 4, .cap = 0.52F}),
             chest_paint, body.trunk)
        .detail = 1.5F;
    const Binding hips = figure.rig.rigid("Hips");
    figure.add(shell, ring({0.245F, 0.2F}, {0.035F, 0.04F}, {24, 8}).placed({0, 0.915F, 0.005F}), flat(rubber), hips)
        .detail = 0.2F;
    figure.add(shell, blob({0, 0.85F, 0}, {0.265F, 0.14F, 0.205F}, 2.4F, {20, 10}), flat(deep_blue), hips).detail =
        0.2F;
    const Paint battery = [](const Spot& spot) {
        const Vec2 point = folded(spot);
        const float back = ramp(spot.position.z, -0.33F, -0.34F);
        Color color = enamel;
        dab(color, screen, back * fill(oval(point, {0, 1.24F}, {0.07F, 0.105F}, 6), 0.003F));
        dab(color, rgb(0x8fe878),
            back * fill(point.x - 0.05F, 0.003F) * line(point.y - 1.24F, 0.087F) *
                fill(zigzag((point.y - 1.24F) * 17 + 0.5F) - 0.72F, 0.08F));
        return color;
    };
    figure.add(shell, blob({0, 1.24F, -0.27F}, {0.19F, 0.18F, 0.11F}, 3.6F, {24, 12}), battery,
               figure.rig.rigid("Chest"));
}

void add_cord(Figure& figure, std::uint32_t shell) {
    const std::vector<Vec3> path{{0, 0.84F, -0.19F},    {0, 0.77F, -0.32F},     {0.02F, 0.65F, -0.43F},
                                 {0.05F, 0.6F, -0.57F}, {0.08F, 0.67F, -0.69F}, {0.1F, 0.8F, -0.77F}};
    const Binding swing =
        figure.rig.add_spring("Cord", "Hips", path, {.stiffness = 1.2F, .drag = 0.35F, .radius = 0.04F});
    figure
        .add(shell,
             tube({{path[0], 0.024F}, {path[1], 0.02F}, {path[2], 0.02F}, {path[3], 0.02F}, {path[4], 0.02F}},
                  {.sides = 8, .front = {1, 0, 0}}),
             flat(rubber), swing)
        .detail = 0.2F;
    const auto along = [&](float share) { return glm::mix(path[4], path[5], share); };
    const Binding plug = figure.rig.rigid("Cord5");
    figure
        .add(shell,
             tube({{along(-0.1F), 0.028F}, {along(0.25F), 0.045F, 0.058F}, {along(0.65F), 0.048F, 0.064F}},
                  {.steps = 2, .cap = 0.2F, .front = {1, 0, 0}}),
             flat(coral), plug)
        .detail = 0.2F;
    for (const Vec3 side : {Vec3(0.028F, 0, 0), Vec3(-0.028F, 0, 0)}) {
        figure
            .add(shell,
                 tube({{along(0.6F) + side, 0.011F}, {along(1.1F) + side, 0.011F}},
                      {.sides = 6, .steps = 1, .front = {1, 0, 0}}),
                 flat(rgb(0xffcb52)), plug)
            .detail = 0.2F;
    }
    figure.rig.add_collider({"Hips", {0, 0.85F, 0}, 0.2F});
    figure.rig.add_collider({"Chest", {0, 1.2F, -0.04F}, 0.33F});
}

/// Soft hoses bend at the joints, and the armor on them is rigid.
void add_limbs(Figure& figure, const Humanoid& body, std::uint32_t shell) {
    const Rig& rig = figure.rig;
    figure
        .add_pair(shell,
                  tube({{body.on_arm(0), 0.068F}, {body.on_arm(0.5F), 0.066F}, {body.on_arm(1), 0.056F}},
                       {.steps = 6, .cap = 0.2F}),
                  hose(24), body.arm)
        .detail = 0.7F;
    figure.add_pair(
        shell, blob(body.on_arm(0.04F), {0.135F, 0.13F, 0.135F}, 2.2F, {22, 14}),
        [](const Spot& spot) { return glm::mix(enamel, coral, line(spot.position.x - 0.44F, 0.016F, 0.005F)); },
        rig.rigid("LeftUpperArm"));
    figure.add_pair(
        shell,
        tube({{body.on_arm(0.6F), 0.088F}, {body.on_arm(0.78F), 0.118F}, {body.on_arm(0.94F), 0.118F}},
             {.sides = 18, .cap = 0.3F}),
        [](const Spot& spot) { return glm::mix(blue, enamel, fill(0.865F - spot.position.x, 0.003F)); },
        rig.rigid("LeftLowerArm"));
    add_hands(figure, body, {.finish = shell, .color = enamel, .plumpness = 1.2F});

    figure
        .add_pair(shell,
                  tube({{body.on_leg(0), 0.092F}, {body.on_leg(0.5F), 0.082F}, {body.on_leg(1), 0.07F}},
                       {.steps = 6, .cap = 0.2F}),
                  hose(24), body.leg)
        .detail = 0.6F;
    figure
        .add_pair(shell,
                  tube({{body.on_leg(0.58F), 0.108F}, {body.on_leg(0.75F), 0.132F}, {body.on_leg(0.96F), 0.14F}},
                       {.sides = 18, .cap = 0.3F}),
                  rising(deep_blue, 0.1F, blue, 0.36F), rig.rigid("LeftLowerLeg"))
        .detail = 0.2F;
    figure
        .add_pair(shell, blob(body.on_leg(0.56F) + Vec3(0, 0, 0.095F), {0.066F, 0.066F, 0.042F}, 2, {12, 8}),
                  flat(coral), rig.rigid("LeftLowerLeg"))
        .detail = 0.2F;
    figure.add_pair(shell, foot_shape(body, -0.165F, 0.3F, 0.145F, 0.2F), rising(coral, 0.042F, enamel, 0.047F),
                    body.foot);
}

}  // namespace

Figure otto() {
    Figure figure{.name = "Otto",
                  .description = "A big, gentle garden robot.",
                  .portrait = {{0, 1.76F, 0}, 0.98F, rgb(0xffe9b4)}};
    const Humanoid body = add_humanoid(figure.rig, {.hips = 0.86F,
                                                    .neck = 1.49F,
                                                    .head = 1.57F,
                                                    .shoulder = {0.37F, 1.36F},
                                                    .wrist = 0.93F,
                                                    .hand = 0.29F,
                                                    .stance = 0.165F,
                                                    .ankle = 0.14F,
                                                    .toes = 0.16F});
    const std::uint32_t shell = figure.add_finish({"Shell", 1024, rgb(0xc4c4e0), 0.0048F, rgb(0x2a3050)});
    const std::uint32_t lights = figure.add_finish({.name = "Lights", .texture_side = 256, .unlit = true});
    add_trunk(figure, body, shell);
    add_head(figure, body, shell, lights);
    add_seedling(figure, body, shell);
    add_cord(figure, shell);
    add_limbs(figure, body, shell);
    return figure;
}

}  // namespace dh::samples
