#pragma once

#include "samples/figure.h"

namespace dh::samples {

/// Where a body's joints are, in meters. The arms are level with the shoulders and the legs hang straight.
struct Proportions {
    float hips = 0;
    float neck = 0;
    float head = 0;
    /// The left one, as X and Y.
    Vec2 shoulder{0};
    /// Along X.
    float wrist = 0;
    /// From the wrist to the fingertips.
    float hand = 0;
    /// From the middle to the left leg.
    float stance = 0;
    float ankle = 0;
    /// How far forward the toes bend.
    float toes = 0;
};

/// The bindings for what is built on a humanoid rig. Limbs are the left ones.
struct Humanoid {
    Proportions size;
    Binding head;
    Binding trunk;
    Binding arm;
    Binding leg;
    Binding foot;

    /// A point on the arm's axis: 0 is the shoulder, 0.5 the elbow and 1 the wrist.
    [[nodiscard]] Vec3 on_arm(float along) const;
    /// Likewise from the hip, through the knee, to the ankle.
    [[nodiscard]] Vec3 on_leg(float along) const;
};

/// Adds every standard bone but the eyes, the jaw and the fingers.
[[nodiscard]] Humanoid add_humanoid(Rig& rig, const Proportions& size);

struct HandStyle {
    std::uint32_t finish = 0;
    Color color{1};
    /// 1 for a person's fingers; more for a paw's.
    float plumpness = 1;
    std::uint32_t sides = 7;
};

/// Adds both hands, palms down, with the fingers' bones.
void add_hands(Figure& figure, const Humanoid& body, const HandStyle& style);

/// A left shoe or paw with a flat sole on the floor, from `heel` to `tip` along Z.
[[nodiscard]] Surface foot_shape(const Humanoid& body, float heel, float tip, float half_width, float height);

}  // namespace dh::samples
