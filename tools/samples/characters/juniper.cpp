// Juniper: a person in a big yellow hoodie, with a high ponytail.

#include <cmath>

#include "samples/characters/characters.h"
#include "samples/face.h"
#include "samples/humanoid.h"

namespace dh::samples {
namespace {

const Color complexion = rgb(0xf7c9a4);
const Color hair_deep = rgb(0x4c3a78);
const Color hair_mid = rgb(0x6d52a3);
const Color hair_tip = rgb(0xe583b4);
const Color shine = rgb(0xb79ce0);
const Color yellow = rgb(0xffc945);
const Color ochre = rgb(0xeea22f);
const Color navy = rgb(0x39456f);
const Color coral = rgb(0xf2645a);
const Color chalk = rgb(0xfff8ee);
const Vec3 head_center(0, 1.365F, 0);

float head_solid(Vec3 point) {
    const float skull = ellipsoid(point, head_center, {0.158F, 0.158F, 0.152F}, 2.15F);
    const float cheeks = ellipsoid(point, {0, 1.295F, 0.03F}, {0.132F, 0.088F, 0.116F});
    const float chin = ellipsoid(point, {0, 1.238F, 0.078F}, {0.045F, 0.038F, 0.045F});
    const float nose = ellipsoid(point, {0, 1.296F, 0.147F}, {0.011F, 0.011F, 0.014F});
    return blend(blend(blend(skull, cheeks, 0.04F), chin, 0.05F), nose, 0.02F);
}

Color face_paint(const Spot& spot) {
    const Vec2 point = folded(spot);
    const float front = ramp(spot.position.z, 0, 0.05F);
    Color color = complexion;
    dab(color, rgb(0xe8a58e), 0.7F * ramp(point.y, 1.395F, 1.45F));
    dab(color, rgb(0xf98c86), 0.6F * front * fill(oval(point, {0.09F, 1.286F}, {0.032F, 0.018F}), 0.013F));
    dab(color, rgb(0xe8907c), 0.8F * front * fill(oval(point, {0, 1.293F}, {0.008F, 0.005F}), 0.004F));
    for (const Vec2 freckle : {Vec2(0.068F, 1.289F), Vec2(0.083F, 1.281F), Vec2(0.096F, 1.29F)}) {
        dab(color, rgb(0xcf7c62), 0.8F * front * fill(glm::distance(point, freckle) - 0.002F, 0.001F));
    }
    return color;
}

/// Dark at the nape and pink at the tips, with a ring of shine around the crown.
Color hair_paint(const Spot& spot) {
    const Vec3 point = spot.position;
    Color color = glm::mix(hair_deep, hair_mid, ramp(point.y, 1.3F, 1.47F));
    const float glints = std::sin(std::atan2(point.x, point.z) * 13);
    dab(color, shine, 0.75F * fill(std::abs(point.y - 1.482F) - 0.004F - 0.005F * glints, 0.002F));
    dab(color, hair_tip, 0.9F * ramp(point.y, 1.31F, 1.19F) * ramp(point.z, 0, 0.03F));
    return color;
}

/// Adds the partings of hair that is combed back toward the tie.
Color combed_paint(const Spot& spot) {
    const Vec3 offset = spot.position - head_center;
    const float around_tie = std::atan2(offset.x, glm::dot(offset, heading(0, 46)));
    return hair_paint(spot) * glm::mix(1.0F, 0.74F, fill(zigzag(around_tie * 8 / pi) - 0.05F, 0.03F));
}

/// A point over the scalp, by its heading from the middle of the head.
Vec3 over_scalp(float azimuth, float elevation, float lift) {
    return head_center + heading(azimuth, elevation) * (0.165F + lift);
}

Surface lock(const std::vector<Section>& sections) {
    return tube(sections, {.sides = 8, .steps = 4, .cap = 0.3F, .around = head_center});
}

/// A lock that falls from the parting, crosses the brow at `azimuth`, and ends at the heading `tip`.
Surface bang(float azimuth, Vec2 tip, float width) {
    return lock({{over_scalp(azimuth * 0.75F + 6, 78, 0.004F), width * 0.3F, 0.008F},
                 {over_scalp(azimuth * 0.9F + 4, 52, 0.015F), width * 0.95F, 0.016F},
                 {over_scalp(azimuth, 23 + tip.y * 0.5F, 0.015F), width, 0.015F},
                 {over_scalp(tip.x, tip.y, 0.002F), 0}});
}

/// Covers the scalp from the hairline up. Its first row tucks into the head.
Surface hair_cap() {
    return grid({40, 14}, [](Vec2 uv) {
        const float azimuth = 360 * uv.x - 180;
        const float back = std::abs(azimuth);
        const float hairline = 34 - 42 * ramp(back, 35, 80) - 42 * ramp(back, 90, 135);
        const float lift = uv.y == 0 ? -0.03F : glm::mix(0.002F, 0.016F, ramp(uv.y, 0, 0.3F));
        return over_scalp(azimuth, glm::mix(hairline, 90.0F, std::max(uv.y * 14 - 0.8F, 0.0F) / 13.2F), lift);
    });
}

void add_hair(Figure& figure, const Humanoid& body, std::uint32_t hair, std::uint32_t cloth) {
    figure.add(hair, hair_cap(), combed_paint, body.head);
    for (const auto& [azimuth, tip, width] : {std::tuple(-50.0F, Vec2(-56, -8), 0.026F),
                                              {-29.0F, Vec2(-41, 6), 0.031F},
                                              {-6.0F, Vec2(-21, 12), 0.028F},
                                              {11.0F, Vec2(-1, -1), 0.028F},
                                              {32.0F, Vec2(38, 10), 0.027F},
                                              {50.0F, Vec2(56, -8), 0.026F}}) {
        figure.add(hair, bang(azimuth, tip, width), hair_paint, body.head);
    }
    figure.add(hair,
               tube({{over_scalp(10, 74, 0.005F), 0.009F, 0.006F},
                     {{-0.004F, 1.574F, 0.055F}, 0.011F, 0.006F},
                     {{-0.04F, 1.59F, 0.07F}, 0.008F, 0.005F},
                     {{-0.076F, 1.57F, 0.08F}, 0}},
                    {.sides = 6, .steps = 5, .cap = 0.3F}),
               flat(hair_mid), body.head);

    const std::vector<Vec3> side{over_scalp(68, 12, 0.012F), {0.158F, 1.29F, 0.066F}, {0.124F, 1.195F, 0.082F}};
    figure.add_pair(
        hair,
        lock({{over_scalp(66, 70, 0.004F), 0.014F, 0.008F},
              {over_scalp(68, 42, 0.014F), 0.032F, 0.016F},
              {side[0], 0.031F, 0.016F},
              {side[1], 0.024F, 0.014F},
              {side[2], 0}}),
        hair_paint,
        figure.rig.add_spring("LeftLock", "Head", side, {.stiffness = 1.4F, .drag = 0.5F, .radius = 0.012F}));

    const std::vector<Vec3> path{{0, 1.51F, -0.15F},       {-0.02F, 1.545F, -0.225F}, {-0.075F, 1.48F, -0.29F},
                                 {-0.125F, 1.35F, -0.29F}, {-0.15F, 1.21F, -0.25F},   {-0.21F, 1.08F, -0.26F}};
    const Binding swing = figure.rig.add_spring("Ponytail", "Head", {path.begin() + 1, path.end()},
                                                {.stiffness = 0.9F, .drag = 0.45F, .gravity = 0.05F, .radius = 0.05F});
    const Paint fall = [](const Spot& spot) {
        Color color = glm::mix(hair_mid, hair_deep, 0.5F * ramp(spot.uv.y, 0.4F, 0.15F));
        dab(color, shine, 0.75F * fill(std::abs(spot.uv.y - 0.4F) - 0.018F * zigzag(spot.uv.x * 6), 0.005F));
        dab(color, hair_tip, ramp(spot.position.y, 1.36F, 1.1F));
        return color;
    };
    for (const auto& [spread, length, girth] :
         {std::tuple(0.0F, 1.0F, 1.0F), {0.052F, 0.55F, 0.68F}, {-0.052F, 0.7F, 0.7F}}) {
        const auto strand = [&](std::size_t index, float apart, float radius) {
            return Section{path[index] + Vec3(spread * apart, 0, 0), radius * girth};
        };
        const Vec3 tip = glm::mix(path[4], path[5], length) + Vec3(spread * 1.7F, 0, 0);
        figure.add(hair,
                   tube({{over_scalp(180, 44, -0.01F), 0.028F},
                         strand(1, 0.5F, 0.054F),
                         strand(2, 0.9F, 0.068F),
                         strand(3, 1, 0.066F),
                         strand(4, 1, 0.044F),
                         {tip, 0}},
                        {.sides = 10, .steps = 4, .cap = 0.3F, .front = heading(115, 0)}),
                   fall, swing);
    }
    figure.add(cloth, ring(Vec2(0.042F), Vec2(0.017F), {18, 8}).placed(over_scalp(180, 43, 0.034F), {-56, 0, 0}),
               flat(yellow), body.head);
    for (const float elevation : {24.0F, 31.0F}) {
        figure.add(
            cloth,
            tube({{over_scalp(43, elevation + 2, 0.032F), 0.005F}, {over_scalp(57, elevation - 2, 0.034F), 0.005F}},
                 {.sides = 6, .steps = 1, .around = head_center}),
            flat(yellow), body.head);
    }
    figure.rig.add_collider({"Head", head_center, 0.145F});
    figure.rig.add_collider({"UpperChest", {0, 1.07F, -0.04F}, 0.13F});
}

Color hoodie_paint(const Spot& spot) {
    const Vec2 point = folded(spot);
    const float front = ramp(spot.position.z, 0, 0.02F);
    Color color = glm::mix(glm::mix(yellow, ochre, 0.35F), yellow, ramp(point.y, 0.78F, 0.98F));
    const float pocket =
        -blend(0.042F - std::abs(point.y - 0.845F), 0.085F - point.x - (point.y - 0.845F) * 0.5F, 0.02F);
    dab(color, ochre * 0.88F, front * line(pocket, 0.0018F));
    // A cloud on the chest, and a larger one on the back.
    const Vec2 emblem = (Vec2(spot.position) - Vec2(0, glm::mix(0.92F, 0.965F, front))) * glm::mix(0.62F, 1.0F, front);
    const float cloud =
        std::min({oval(emblem, {0, -0.008F}, {0.046F, 0.015F}, 2.6F), oval(emblem, {0.01F, 0.01F}, Vec2(0.023F)),
                  oval(emblem, {-0.02F, 0.004F}, Vec2(0.016F))});
    dab(color, chalk, fill(cloud, 0.001F));
    return color;
}

Paint ribbing(float ribs) {
    return [=](const Spot& spot) { return ochre * glm::mix(1.0F, 0.9F, fill(zigzag(spot.uv.x * ribs) - 0.35F, 0.2F)); };
}

void add_hoodie(Figure& figure, const Humanoid& body, std::uint32_t cloth) {
    figure
        .add(cloth,
             tube({{{0, 0.79F, 0}, 0.146F, 0.108F},
                   {{0, 0.86F, 0.003F}, 0.15F, 0.116F},
                   {{0, 1, 0.004F}, 0.128F, 0.103F},
                   {{0, 1.1F, -0.003F}, 0.118F, 0.08F}},
                  {.sides = 24, .steps = 4, .cap = 0.6F}),
             hoodie_paint, body.trunk)
        .detail = 1.7F;
    figure.add(cloth, ring({0.124F, 0.09F}, {0.016F, 0.026F}, {24, 6}).placed({0, 0.755F, 0}), ribbing(44), body.trunk)
        .detail = 1.5F;
    const Paint sleeve = [](const Spot& spot) {
        return glm::mix(yellow, chalk, line(std::abs(spot.position.x - 0.255F) - 0.016F, 0.007F));
    };
    figure.add_pair(cloth,
                    tube({{body.on_arm(-0.13F), 0.054F},
                          {body.on_arm(0.15F), 0.055F},
                          {body.on_arm(0.5F), 0.056F},
                          {body.on_arm(0.75F), 0.062F},
                          {body.on_arm(0.87F), 0.052F}},
                         {.sides = 14, .steps = 4, .cap = 0.45F}),
                    sleeve, body.arm);
    figure.add_pair(cloth,
                    tube({{body.on_arm(0.88F), 0.036F}, {body.on_arm(0.99F), 0.033F}}, {.steps = 1, .cap = 0.2F}),
                    ribbing(14), body.arm);

    const Binding shoulders = figure.rig.rigid("UpperChest");
    figure.add(cloth, ring({0.072F, 0.07F}, {0.03F, 0.027F}, {24, 10}).placed({0, 1.152F, -0.008F}, {17, 0, 0}),
               flat(yellow), shoulders);
    figure.add(cloth,
               tube({{{0, 1.125F, -0.098F}, 0.1F, 0.05F},
                     {{0, 1.08F, -0.108F}, 0.082F, 0.044F},
                     {{0, 1.04F, -0.11F}, 0.035F, 0.026F}},
                    {.sides = 14, .steps = 2}),
               rising(ochre, 0.98F, yellow, 1.13F), shoulders);
    figure.add_pair(
        cloth,
        tube(
            {{{0.03F, 1.125F, 0.082F}, 0.0045F}, {{0.036F, 1.08F, 0.095F}, 0.0045F}, {{0.04F, 1.025F, 0.105F}, 0.006F}},
            {.sides = 6, .steps = 2}),
        rising(coral, 1.038F, chalk, 1.041F), shoulders);
}

void add_legs(Figure& figure, const Humanoid& body, std::uint32_t skin, std::uint32_t cloth) {
    figure.add(cloth, blob({0, 0.715F, 0}, {0.128F, 0.075F, 0.092F}, 2.4F, {16, 8}), flat(navy), body.trunk);
    figure.add_pair(cloth,
                    tube({{body.on_leg(-0.04F), 0.06F, 0.078F},
                          {body.on_leg(0.1F), 0.069F, 0.078F},
                          {body.on_leg(0.24F), 0.069F, 0.073F}},
                         {.sides = 14, .cap = 0.15F}),
                    rising(rgb(0x8795c4), 0.578F, navy, 0.581F), body.leg);
    figure
        .add_pair(skin,
                  tube({{body.on_leg(0.15F), 0.056F},
                        {body.on_leg(0.36F), 0.05F},
                        {body.on_leg(0.5F), 0.043F},
                        {body.on_leg(0.62F), 0.042F}},
                       {.cap = 0.2F}),
                  flat(complexion), body.leg)
        .detail = 0.2F;
    const Paint sock = [](const Spot& spot) {
        return glm::mix(chalk, hair_mid, line(std::abs(spot.position.y - 0.295F) - 0.014F, 0.007F));
    };
    figure.add_pair(cloth,
                    tube({{body.on_leg(0.59F), 0.047F},
                          {body.on_leg(0.69F), 0.048F},
                          {body.on_leg(0.86F), 0.037F},
                          {body.on_leg(0.97F), 0.034F}},
                         {.cap = 0.2F}),
                    sock, body.leg);

    const Paint shoe = [middle = body.size.stance](const Spot& spot) {
        const Vec3 point = spot.position;
        Color color = coral;
        const float laces = line(point.z - 0.074F, 0.026F) * line(point.x - middle, 0.024F);
        dab(color, chalk, laces * fill(zigzag(point.z * 52) - 0.45F, 0.12F));
        dab(color, chalk, std::max(fill(0.122F - point.z), fill(point.y - 0.03F)));
        dab(color, navy, line(point.y - 0.029F, 0.002F));
        return color;
    };
    figure.add_pair(cloth, foot_shape(body, -0.068F, 0.172F, 0.06F, 0.115F), shoe, body.foot).detail = 1.6F;
    figure.add_pair(
        cloth,
        tube({{body.on_leg(1.03F), 0.049F, 0.056F}, {body.on_leg(0.91F), 0.046F, 0.049F}}, {.steps = 2, .cap = 0.25F}),
        flat(coral), body.leg);
}

}  // namespace

Figure juniper() {
    Figure figure{.name = "Juniper",
                  .description = "A person with a ponytail and a big yellow hoodie.",
                  .portrait = {{0, 1.33F, 0}, 0.62F, rgb(0xffdfd4)}};
    const Humanoid body = add_humanoid(figure.rig, {.hips = 0.75F,
                                                    .neck = 1.15F,
                                                    .head = 1.225F,
                                                    .shoulder = {0.135F, 1.085F},
                                                    .wrist = 0.51F,
                                                    .hand = 0.14F,
                                                    .stance = 0.071F,
                                                    .ankle = 0.085F,
                                                    .toes = 0.095F});
    const std::uint32_t skin = figure.add_finish({"Skin", 512, rgb(0xf0cccc), 0.0022F, rgb(0x8c4c40)});
    const std::uint32_t hair = figure.add_finish({"Hair", 512, rgb(0xbcb4dc), 0.0028F, rgb(0x2a1f48)});
    const std::uint32_t cloth = figure.add_finish({"Clothes", 1024, rgb(0xdcc0cc), 0.003F, rgb(0x503438)});
    const std::uint32_t features = figure.add_finish({"Features", 256, rgb(0xe8e0ec)});

    add_face(figure, {.solid = head_solid,
                      .center = head_center - Vec3(0, 0.03F, 0),
                      .skin_finish = skin,
                      .skin = face_paint,
                      .feature_finish = features,
                      .eye = {.center = {0.068F, 1.335F},
                              .radii = {0.037F, 0.038F},
                              .tilt = 0.03F,
                              .iris_size = {0.82F, 1.02F},
                              .iris_dark = rgb(0x14506c),
                              .iris_light = rgb(0x48cfc4),
                              .lash = rgb(0x33203c),
                              .lash_width = 0.25F,
                              .flicks = 2,
                              .brow = hair_deep,
                              .brow_size = {1.62F, 0.66F, 0.13F}},
                      .mouth = {.height = 1.26F, .half_width = 0.024F, .lip = rgb(0x8c3c40), .lip_width = 0.003F}});
    figure
        .add_pair(skin,
                  blob(Vec3(0), {0.013F, 0.03F, 0.022F}, 2, {10, 8}).placed({0.162F, 1.322F, 0.004F}, {0, -25, -10}),
                  flat(complexion), body.head)
        .detail = 0.2F;
    figure
        .add(skin, tube({{{0, 1.12F, -0.003F}, 0.042F}, {{0, 1.24F, 0}, 0.037F}}, {.steps = 4, .cap = 0.2F}),
             rising(complexion, 1.15F, rgb(0xe0a088), 1.2F), figure.rig.chain({"UpperChest", "Neck", "Head"}, 0.03F))
        .detail = 0.5F;
    add_hands(figure, body, {.finish = skin, .color = complexion, .plumpness = 1.05F});
    add_hoodie(figure, body, cloth);
    add_legs(figure, body, skin, cloth);
    add_hair(figure, body, hair, cloth);
    return figure;
}

}  // namespace dh::samples
