#include "samples/humanoid.h"

#include <algorithm>

namespace dh::samples {
namespace {

/// In hand lengths from the wrist.
struct Finger {
    const char* name;
    Vec3 knuckle;
    Vec3 tip;
    float radius;
};

const std::array<Finger, 5> fingers{{
    {"Thumb", {0.17F, -0.03F, 0.11F}, {0.47F, -0.09F, 0.46F}, 0.084F},
    {"Index", {0.50F, 0, 0.17F}, {0.88F, -0.01F, 0.25F}, 0.068F},
    {"Middle", {0.52F, 0.005F, 0.055F}, {0.94F, -0.01F, 0.075F}, 0.07F},
    {"Ring", {0.51F, 0, -0.06F}, {0.89F, -0.01F, -0.095F}, 0.067F},
    {"Little", {0.47F, -0.005F, -0.165F}, {0.77F, -0.015F, -0.25F}, 0.06F},
}};

/// Elbows point a little back and knees a little forward, so that a solver knows which way they bend.
float bend(float along) {
    return 0.015F * std::max(1 - std::abs(2 * along - 1), 0.0F);
}

}  // namespace

Vec3 Humanoid::on_arm(float along) const {
    const float length = size.wrist - size.shoulder.x;
    return {size.shoulder.x + length * along, size.shoulder.y, -length * bend(along)};
}

Vec3 Humanoid::on_leg(float along) const {
    const float top = size.hips * 0.94F;
    return {size.stance, glm::mix(top, size.ankle, along), (top - size.ankle) * bend(along)};
}

Humanoid add_humanoid(Rig& rig, const Proportions& size) {
    Humanoid body{size};
    const float back = size.neck - size.hips;
    rig.add("Root", "", Vec3(0));
    const auto add_line = [&](std::vector<std::string> names, const std::vector<Vec3>& positions, float ease) {
        for (std::size_t link = 1; link < names.size(); ++link)
            rig.add(names[link], names[link - 1], positions[link - 1]);
        return rig.chain(names, ease);
    };
    const auto spine = [&](float share) { return Vec3(0, size.hips + back * share, 0); };
    rig.add("Hips", "Root", spine(0));
    body.trunk =
        add_line({"Hips", "Spine", "Chest", "UpperChest"}, {spine(0.2F), spine(0.45F), spine(0.7F)}, back * 0.16F);
    rig.add("Neck", "UpperChest", spine(1));
    rig.add("Head", "Neck", {0, size.head, 0});
    body.head = rig.rigid("Head");
    body.arm = add_line({"UpperChest", "LeftShoulder", "LeftUpperArm", "LeftLowerArm", "LeftHand"},
                        {body.on_arm(0) * Vec3(0.3F, 1, 1), body.on_arm(0), body.on_arm(0.5F), body.on_arm(1)},
                        (size.wrist - size.shoulder.x) * 0.13F);
    body.leg = add_line({"Hips", "LeftUpperLeg", "LeftLowerLeg", "LeftFoot"},
                        {body.on_leg(0), body.on_leg(0.5F), body.on_leg(1)}, size.hips * 0.09F);
    body.foot = add_line({"LeftFoot", "LeftToes"}, {{size.stance, size.ankle * 0.3F, size.toes}}, size.toes * 0.3F);
    return body;
}

void add_hands(Figure& figure, const Humanoid& body, const HandStyle& style) {
    const float length = body.size.hand;
    const Paint paint = flat(style.color);
    const auto place = [&](Vec3 offset) { return body.on_arm(1) + offset * length; };
    const auto section = [&](float along, float thickness, float breadth) {
        return Section{place({along, 0, 0}), thickness * length * style.plumpness, breadth * length};
    };
    figure
        .add_pair(style.finish,
                  tube({section(-0.15F, 0.125F, 0.16F), section(0.04F, 0.125F, 0.17F), section(0.27F, 0.125F, 0.245F),
                        section(0.47F, 0.1F, 0.255F)},
                       {.sides = style.sides * 2, .steps = 2}),
                  paint, figure.rig.chain({"LeftLowerArm", "LeftHand"}, length * 0.15F))
        .detail = 0.1F;
    for (const Finger& finger : fingers) {
        const auto along = [&](float share) { return place(glm::mix(finger.knuckle, finger.tip, share)); };
        std::vector<std::string> joints{"LeftHand"};
        for (const auto& [segment, share] : {std::pair("Proximal", 0.0F), {"Intermediate", 0.45F}, {"Distal", 0.8F}}) {
            const std::string name = std::string("Left") + finger.name + segment;
            figure.rig.add(name, joints.back(), along(share));
            joints.push_back(name);
        }
        const float radius = finger.radius * length * style.plumpness;
        figure
            .add_pair(style.finish,
                      tube({{along(-0.1F), radius * 1.08F}, {along(1), radius * 0.92F}},
                           {.sides = style.sides, .steps = 5, .front = {0, 1, 0}}),
                      paint, figure.rig.chain(joints, length * 0.07F))
            .detail = 0.1F;
    }
}

Surface foot_shape(const Humanoid& body, float heel, float tip, float half_width, float height) {
    const Surface egg = blob(Vec3(0), Vec3(1), 2.4F, {20, 12});
    return grid(egg.cells, [&](Vec2 uv) {
        const Vec3 point = egg.at(uv).position;
        const float forward = point.z / 2 + 0.5F;
        // The lower half is squashed into a sole; the upper falls from the ankle toward a wider toe.
        const float rise = point.y < 0 ? 0.2F * ramp(point.y, -0.75F, 0.75F) * 2
                                       : 0.2F + 0.8F * point.y * glm::mix(1.0F, 0.7F, ramp(forward, 0.3F, 0.8F));
        return Vec3(body.size.stance + point.x * half_width * glm::mix(0.82F, 1.1F, forward), rise * height,
                    glm::mix(heel, tip, forward));
    });
}

}  // namespace dh::samples
