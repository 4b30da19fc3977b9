// Fennel: a small fox in dungarees, mostly head and tail.

#include <cmath>

#include "samples/characters/characters.h"
#include "samples/face.h"
#include "samples/humanoid.h"

namespace dh::samples {
namespace {

struct Palette {
    Color fur;
    Color deep_fur;
    Color cream;
    Color socks;
    Color brow;
    Color iris_dark;
    Color iris_light;
};

const Palette summer{rgb(0xf98f3e), rgb(0xe86a2c), rgb(0xfff4e0), rgb(0x5c3a38),
                     rgb(0xfff4e0), rgb(0x14584c), rgb(0x5fd08a)};
const Palette winter{rgb(0xd8e3f6), rgb(0xb0c2e6), rgb(0xffffff), rgb(0x7284b4),
                     rgb(0x93a5d0), rgb(0x80401c), rgb(0xffb844)};
const Color ink = rgb(0x40242a);
const Color denim = rgb(0x2f9c9c);
const Color thread = rgb(0xffe9b0);
const Vec3 head_center(0, 0.665F, 0.005F);

float head_solid(Vec3 point) {
    const float skull = ellipsoid(point, head_center, {0.172F, 0.152F, 0.15F}, 2.15F);
    const float cheeks = ellipsoid(point, {0, 0.61F, 0.012F}, {0.19F, 0.092F, 0.128F});
    const float muzzle = ellipsoid(point, {0, 0.598F, 0.132F}, {0.058F, 0.044F, 0.066F});
    return blend(blend(skull, cheeks, 0.04F), muzzle, 0.045F);
}

Paint head_paint(const Palette& palette) {
    return [=](const Spot& spot) {
        const Vec2 point = folded(spot);
        const float front = ramp(spot.position.z, -0.07F, -0.02F);
        Color color = glm::mix(palette.fur, palette.deep_fur, ramp(point.y, 0.72F, 0.84F));
        const float mask_top = 0.61F + 0.012F * ramp(point.x, 0.01F, 0.05F) + 0.045F * ramp(point.x, 0.1F, 0.19F) -
                               0.14F * ramp(spot.position.z, 0.02F, -0.14F);
        dab(color, palette.cream, fill(point.y - mask_top));
        dab(color, rgb(0xff9d94), 0.7F * front * fill(oval(point, {0.118F, 0.602F}, {0.03F, 0.017F}), 0.01F));
        dab(color, ink, front * line(point.x, 0.0014F) * line(point.y - 0.597F, 0.012F));
        return color;
    };
}

/// A pointed lock of fur that bows toward `bow`.
Surface tuft(Vec3 root, Vec3 tip, Vec3 bow, float width) {
    return tube(
        {{root, width, width * 0.75F}, {glm::mix(root, tip, 0.55F) + bow, width * 0.72F, width * 0.5F}, {tip, 0}},
        {.sides = 8, .steps = 4, .cap = 0.3F});
}

void add_head(Figure& figure, const Humanoid& body, const Palette& palette, std::uint32_t fur, std::uint32_t features) {
    add_face(figure, {.solid = head_solid,
                      .center = head_center - Vec3(0, 0.03F, 0),
                      .skin_finish = fur,
                      .skin = head_paint(palette),
                      .feature_finish = features,
                      .eye = {.center = {0.079F, 0.674F},
                              .radii = {0.038F, 0.044F},
                              .tilt = 0.04F,
                              .iris_size = {0.88F, 0.99F},
                              .iris_dark = palette.iris_dark,
                              .iris_light = palette.iris_light,
                              .lash = ink,
                              .lash_width = 0.22F,
                              .flicks = 1,
                              .brow = palette.brow,
                              .brow_size = {1.62F, 0.4F, 0.36F}},
                      .mouth = {.height = 0.577F, .half_width = 0.03F, .cleft = 1, .lip = ink, .lip_width = 0.0036F}});
    const Paint nose = [](const Spot& spot) {
        return glm::mix(ink, rgb(0xb08c90), fill(oval(spot.position, {-0.005F, 0.621F}, {0.007F, 0.003F})));
    };
    figure.add(features,
               tube({{{0, 0.608F, 0.199F}, 0.007F}, {{0, 0.618F, 0.196F}, 0.018F, 0.012F}}, {.steps = 2, .cap = 0.8F}),
               nose, body.head);

    figure.add_pair(fur, tuft({0.14F, 0.625F, 0.02F}, {0.245F, 0.632F, 0}, {0, -0.012F, 0}, 0.04F), flat(palette.cream),
                    body.head);
    figure.add_pair(fur, tuft({0.13F, 0.592F, 0.025F}, {0.226F, 0.568F, 0.005F}, {0, -0.01F, 0}, 0.037F),
                    flat(palette.cream), body.head);
    figure.add(fur, tuft({0, 0.79F, 0.05F}, {0.03F, 0.868F, 0.07F}, {-0.016F, 0.004F, 0}, 0.028F),
               flat(palette.deep_fur), body.head);
    figure.add(fur, tuft({-0.018F, 0.79F, 0.055F}, {-0.042F, 0.846F, 0.075F}, {0.004F, 0.006F, 0}, 0.021F),
               flat(palette.deep_fur), body.head);
}

void add_ears(Figure& figure, const Palette& palette, std::uint32_t fur) {
    const Vec3 root(0.088F, 0.735F, -0.012F);
    const Vec3 tip(0.205F, 1, 0);
    const auto along = [&](float share) { return glm::mix(root, tip, share); };
    const Surface leaf = tube({{root, 0.07F, 0.05F},
                               {along(0.33F), 0.083F, 0.046F},
                               {along(0.72F), 0.051F, 0.027F},
                               {along(0.97F), 0.009F, 0.007F}},
                              {.sides = 18, .steps = 4, .front = heading(18, 0)});
    const auto hollow = [](Vec2 uv) { return oval(uv, {0.25F, 0.41F}, {0.125F, 0.26F}); };
    const Surface ear = grid(leaf.cells, [&](Vec2 uv) {
        return leaf.at(uv).position - heading(18, 0) * (0.04F * ramp(hollow(uv), 0.03F, -0.12F));
    });
    const Paint paint = [=](const Spot& spot) {
        Color color = glm::mix(palette.fur, palette.deep_fur, ramp(spot.position.y, 0.72F, 0.84F));
        dab(color, palette.socks, fill(0.6F + 0.04F * zigzag(spot.uv.x * 8) - spot.uv.y, 0.006F));
        dab(color, palette.cream, fill(hollow(spot.uv), 0.005F));
        dab(color, rgb(0xffb0a4), fill(hollow(spot.uv) + 0.055F, 0.025F));
        return color;
    };
    const Binding binding =
        figure.rig.add_spring("LeftEar", "Head", {along(0.2F), along(0.6F), tip}, {.stiffness = 3, .drag = 0.6F});
    figure.add_pair(fur, ear, paint, binding).detail = 1.4F;
}

void add_tail(Figure& figure, const Palette& palette, std::uint32_t fur) {
    const std::vector<Vec3> path{{0, 0.285F, -0.07F},    {0, 0.255F, -0.16F},     {0.025F, 0.275F, -0.27F},
                                 {0.07F, 0.36F, -0.35F}, {0.11F, 0.47F, -0.365F}, {0.135F, 0.575F, -0.41F}};
    const Binding binding =
        figure.rig.add_spring("Tail", "Hips", path, {.stiffness = 1.6F, .drag = 0.45F, .radius = 0.06F});
    const Paint paint = [=](const Spot& spot) {
        Color color = glm::mix(palette.deep_fur, palette.fur, ramp(spot.uv.y, 0.2F, 0.55F));
        dab(color, palette.cream, fill(0.66F + 0.08F * zigzag(spot.uv.x * 7) - spot.uv.y, 0.005F));
        return color;
    };
    figure.add(fur,
               tube({{path[0], 0.026F},
                     {path[1], 0.056F},
                     {path[2], 0.098F},
                     {path[3], 0.105F},
                     {path[4], 0.066F},
                     {path[5], 0}},
                    {.sides = 20, .steps = 5, .front = {1, 0, 0}}),
               paint, binding);
    figure.rig.add_collider({"Spine", {0, 0.35F, 0}, 0.09F});
    figure.rig.add_collider({"Head", head_center, 0.13F});
}

void add_limbs(Figure& figure, const Humanoid& body, const Palette& palette, std::uint32_t fur) {
    const Paint arm = [=](const Spot& spot) {
        return glm::mix(palette.fur, palette.socks, fill(0.205F + 0.014F * zigzag(spot.uv.x * 5) - spot.position.x));
    };
    figure.add_pair(
        fur, tube({{body.on_arm(0), 0.032F}, {body.on_arm(0.5F), 0.029F}, {body.on_arm(1), 0.026F}}, {.steps = 5}), arm,
        body.arm);
    add_hands(figure, body, {.finish = fur, .color = palette.socks, .plumpness = 1.35F});
    figure.add_pair(
        fur,
        tube({{body.on_leg(0.35F), 0.04F}, {body.on_leg(0.7F), 0.034F}, {body.on_leg(1.04F), 0.033F}}, {.cap = 0.5F}),
        rising(palette.socks, 0.097F, palette.fur, 0.101F), body.leg);
    const Paint paw = [=, middle = body.size.stance](const Spot& spot) {
        const float toes =
            line(std::abs(spot.position.x - middle) - 0.016F, 0.0016F) * ramp(spot.position.z, 0.066F, 0.074F);
        return glm::mix(palette.socks, palette.socks * 0.55F, toes);
    };
    figure.add_pair(fur, foot_shape(body, -0.046F, 0.108F, 0.048F, 0.07F), paw, body.foot).detail = 1.3F;
}

Color dungarees(const Spot& spot) {
    const Vec2 point = folded(spot);
    const float front = ramp(spot.position.z, -0.01F, 0.01F);
    Color color = glm::mix(rgb(0xfff6e4), rgb(0xf2695c), fill(zigzag(point.y * 36) - 0.36F, 0.08F));
    const float bib = std::max(point.x - 0.06F, point.y - glm::mix(0.385F, 0.432F, front));
    const float cloth = std::min(blend(point.y - 0.345F, bib, 0.05F), std::abs(point.x - 0.046F) - 0.012F);
    dab(color, denim * 0.6F, fill(cloth - 0.002F, 0.001F));
    dab(color, denim, fill(cloth, 0.001F));
    const float pocket = std::max(oval(point, {0, 0.395F}, {0.038F, 0.05F}, 3), point.y - 0.398F);
    dab(color, denim * 0.8F, front * fill(pocket, 0.001F));
    dab(color, thread,
        front * line(pocket + 0.005F, 0.0008F, 0.0008F) * fill(zigzag((point.x - point.y) * 110) - 0.6F, 0.1F));
    return color;
}

void add_clothes(Figure& figure, const Humanoid& body, std::uint32_t cloth) {
    figure
        .add(cloth,
             tube({{{0, 0.265F, 0}, 0.106F, 0.08F},
                   {{0, 0.335F, 0.003F}, 0.11F, 0.093F},
                   {{0, 0.42F, 0.002F}, 0.093F, 0.08F},
                   {{0, 0.485F, 0}, 0.075F, 0.06F}},
                  {.sides = 24, .steps = 4, .cap = 0.65F}),
             dungarees, body.trunk)
        .detail = 2;
    figure.add_pair(cloth, blob({0.046F, 0.424F, 0.072F}, {0.011F, 0.011F, 0.006F}, 2, {10, 6}), flat(rgb(0xffcf5a)),
                    body.trunk);
    figure.add_pair(
        cloth,
        tube({{body.on_leg(-0.06F), 0.05F, 0.069F}, {body.on_leg(0.22F), 0.055F, 0.068F}, {body.on_leg(0.58F), 0.049F}},
             {.sides = 14, .cap = 0.3F}),
        flat(denim), body.leg);
    figure.add_pair(cloth, ring(Vec2(0.047F), {0.01F, 0.015F}, {16, 6}).placed(body.on_leg(0.6F)), flat(rgb(0x9fdcd0)),
                    body.leg);
    const Paint sleeve = [](const Spot& spot) {
        return glm::mix(rgb(0xfff6e4), rgb(0xf2695c), fill(zigzag(spot.position.x * 36) - 0.36F, 0.08F));
    };
    figure
        .add_pair(cloth,
                  tube({{body.on_arm(-0.2F), 0.038F}, {body.on_arm(0.1F), 0.041F}, {body.on_arm(0.36F), 0.04F}},
                       {.sides = 14, .cap = 0.25F}),
                  sleeve, body.arm)
        .detail = 1.5F;
    figure.add(cloth, ring({0.055F, 0.048F}, {0.014F, 0.012F}, {16, 6}).placed({0, 0.51F, 0.002F}), flat(rgb(0xf2695c)),
               body.trunk);
}

}  // namespace

Figure fennel(Coat coat) {
    const Palette& palette = coat == Coat::summer ? summer : winter;
    Figure figure{.name = "Fennel",
                  .description = "A small fox in dungarees.",
                  .portrait = {{0, 0.715F, 0}, 0.62F, rgb(0xbfe6d8)}};
    const Humanoid body = add_humanoid(figure.rig, {.hips = 0.29F,
                                                    .neck = 0.505F,
                                                    .head = 0.54F,
                                                    .shoulder = {0.092F, 0.46F},
                                                    .wrist = 0.265F,
                                                    .hand = 0.098F,
                                                    .stance = 0.056F,
                                                    .ankle = 0.05F,
                                                    .toes = 0.055F});
    const std::uint32_t fur = figure.add_finish({"Fur", 1024, rgb(0xe0bcc4), 0.0026F, rgb(0x5a2c26)});
    const std::uint32_t cloth = figure.add_finish({"Clothes", 512, rgb(0xc4bcd8), 0.0026F, rgb(0x2c3440)});
    const std::uint32_t features = figure.add_finish({"Features", 256, rgb(0xe8e0ec)});
    add_head(figure, body, palette, fur, features);
    add_ears(figure, palette, fur);
    add_tail(figure, palette, fur);
    add_limbs(figure, body, palette, fur);
    add_clothes(figure, body, cloth);
    return figure;
}

}  // namespace dh::samples
