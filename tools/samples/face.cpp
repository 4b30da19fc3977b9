#include "samples/face.h"

#include <algorithm>
#include <cmath>

namespace dh::samples {
namespace {

/// One state of the face. A shape is the difference between the face built in its state and at rest.
struct Pose {
    float closed = 0;
    /// How far closed lids bow up from the eye's middle, in half heights.
    float arch = -0.42F;
    float brow_lift = 0;
    /// These three are in half widths of the mouth at rest.
    float mouth_width = 1;
    float mouth_curve = 0.3F;
    float mouth_gap = 0;
};

const std::array<std::pair<const char*, Pose>, 6> poses{{
    {blink_left, {.closed = 1, .brow_lift = -0.1F}},
    {happy_eyes, {.closed = 1, .arch = 0.4F, .brow_lift = 0.08F}},
    {smile, {.brow_lift = 0.1F, .mouth_width = 1.2F, .mouth_curve = 0.4F, .mouth_gap = 0.7F}},
    {mouth_open, {.mouth_width = 0.85F, .mouth_curve = 0.05F, .mouth_gap = 1.05F}},
    {mouth_round, {.mouth_width = 0.45F, .mouth_curve = -0.2F, .mouth_gap = 0.8F}},
    {mouth_wide, {.mouth_width = 1.15F, .mouth_curve = 0.15F, .mouth_gap = 0.4F}},
}};

/// The outline of an eye or a mouth: 1 in the middle, and 0 from -1 and 1 outward.
float dome(float across) {
    return std::pow(std::max(1 - across * across, 0.0F), 0.45F);
}

/// From -1 to 1, slower at the ends, where `dome` is steep.
float sweep(float share) {
    return -std::cos(pi * share);
}

/// The point at `uv` on a disc of radius 1 that faces +Z.
Vec2 on_disc(Vec2 uv) {
    return Vec2(std::sin(2 * pi * uv.x), std::cos(2 * pi * uv.x)) * uv.y;
}

/// A square grid rounded into a disc of radius 1. It has no pole, so its texels stay even and highlights crisp.
Vec2 rounded(Vec2 uv) {
    const Vec2 square = uv * 2.0F - 1.0F;
    return square * Vec2(std::sqrt(1 - square.y * square.y / 2), std::sqrt(1 - square.x * square.x / 2));
}

Paint iris_paint(const EyeStyle& eye) {
    return [=](const Spot& spot) {
        const Vec2 point = rounded(spot.uv);
        const float radius = glm::length(point);
        const Color deep = eye.iris_dark * 0.45F;
        Color color = glm::mix(eye.iris_dark, eye.iris_light, ramp(point.y, 0.45F, -0.65F));
        dab(color, glm::mix(eye.iris_light, Color(1, 1, 0.85F), 0.55F),
            fill(oval(point, {0, -0.62F}, {0.5F, 0.24F}), 0.08F) * 0.85F);
        dab(color, deep, fill(oval(point, {0, 0.06F}, {0.46F, 0.5F}), 0.03F));
        dab(color, deep, ramp(radius, 0.84F, 0.95F));
        dab(color, Color(1), fill(oval(point, {-0.36F, 0.38F}, {0.3F, 0.26F}), 0.025F));
        dab(color, Color(1), fill(oval(point, {0.42F, -0.36F}, {0.13F, 0.11F}), 0.025F));
        return color;
    };
}

class FaceBuilder {
public:
    FaceBuilder(Figure& figure, const FaceStyle& style)
        : figure_(figure), style_(style), eye_(style.eye), layer_(style.eye.radii.y * 0.025F) {}

    void add_head() {
        // Most cells, and so most texels, go to the front.
        const auto crowd = [](float share, float keep) { return share * (keep + (1 - keep) * share * share); };
        std::vector<Vec3> normals;
        Surface head = grid(style_.cells, [&](Vec2 uv) {
            const Vec3 direction = heading(180 * crowd(2 * uv.x - 1, 0.5F), 90 * crowd(2 * uv.y - 1, 0.7F));
            const Spot spot = leave(style_.solid, style_.center, direction);
            normals.push_back(spot.normal);
            return spot.position;
        });
        head.normals = normals;
        open_eyes(head);
        Part& part = figure_.add(style_.skin_finish, head, style_.skin, figure_.rig.rigid("Head"));
        part.mesh = face_mesh;
        part.detail = 1.9F;
    }

    void add_eyeballs() {
        const Spot middle = project(eye_.center);
        const float reach = (middle.position.z - style_.center.z) * 0.75F;
        figure_.rig.add("LeftEye", "Head", middle.position - middle.normal * reach);
        figure_.gaze_limit = std::round(eye_.radii.x * 0.36F / reach * 180 / pi);

        // The socket is wider behind the opening, which leaves the iris room to slide.
        const std::array<Vec2, 6> profile{
            {{0, -10}, {0.5F, -10}, {0.9F, -10}, {1.3F, -10}, {1.25F, -3}, {1.03F, -1.5F}}};
        const Surface socket = decal({20, profile.size() - 1}, [&](Vec2 uv) {
            const Vec2 step = profile[std::lround(uv.y * (profile.size() - 1))];
            return Vec3(in_eye(on_disc({uv.x, step.x * 1.04F})), step.y);
        });
        const Paint white = [eye = eye_](const Spot& spot) {
            const float height = (spot.position.y - eye.center.y) / eye.radii.y;
            return eye.white * glm::mix(Color(1), Color(0.76F, 0.76F, 0.88F), ramp(height, 0.2F, 0.75F));
        };
        add(style_.feature_finish, socket, white).paired = true;

        // Not a mirrored pair: both highlights are on the same side.
        for (const float side : {1.0F, -1.0F}) {
            const Surface iris = decal({8, 8}, [&](Vec2 uv) {
                const Vec2 center = (eye_.center + eye_.radii * Vec2(-0.03F, 0.07F)) * Vec2(side, 1);
                return Vec3(center + rounded(uv) * eye_.radii * eye_.iris_size, -5.5F);
            });
            Part& part = add(style_.feature_finish, iris, iris_paint(eye_));
            part.binding = figure_.rig.rigid(side > 0 ? "LeftEye" : "RightEye");
            part.detail = 4;
        }
    }

    void add_lids() {
        for (const float side : {1.0F, -1.0F}) {
            const auto lid = [=, this](const Pose& pose) {
                return decal({18, 4}, [&](Vec2 uv) {
                    const float across = side * (uv.x == 0 || uv.x == 1 ? 1.12F : 1) * sweep(uv.x);
                    const float edge = side > 0 ? upper_edge(across, pose) : lower_edge(across, pose);
                    const float root = side * (dome(across) + 0.3F);
                    return Vec3(in_eye({across, glm::mix(edge, root, uv.y)}), side > 0 ? -0.6F : -1.2F);
                });
            };
            const Paint skin = [shut = lid({.closed = 1}), paint = style_.skin](const Spot& spot) {
                return paint(shut.at(spot.uv));
            };
            Part& part = add_posed(style_.skin_finish, skin, lid);
            part.paired = true;
            part.canvas = eye_.radii * 2.5F;
        }
    }

    void add_lashes() {
        const float width = eye_.lash_width * eye_.radii.y;
        add_stroke(eye_.lash, 18, [&](const Pose& pose, float along) {
            const float across = sweep(glm::mix(0.02F, 1.0F, along));
            const float swell = std::pow(std::max(std::sin(pi * std::pow(along, 1.35F)), 0.0F), 0.55F);
            const float lift = eye_.lash_width * 0.12F * swell;
            return Vec3(in_eye({across, upper_edge(across, pose) + lift}), width * (0.12F + 0.88F * swell));
        }).paired = true;
        // The lower lash line sinks as it rises, to end behind the upper lid.
        add_stroke(
            eye_.lash, 10,
            [&](const Pose& pose, float along) {
                const float across = sweep(glm::mix(0.42F, 1.0F, along));
                return Vec3(in_eye({across, lower_edge(across, pose)}),
                            width * glm::mix(0.02F, 0.24F, ramp(along, 0, 0.5F)));
            },
            2.6F)
            .paired = true;
        for (std::uint32_t flick = 0; flick < eye_.flicks; ++flick) {
            add_stroke(eye_.lash, 4, [&](const Pose& pose, float along) {
                const float across = 0.9F - 0.2F * float(flick);
                const float rise = glm::mix(0.16F + 0.1F * float(flick), -0.08F - 0.16F * float(flick), pose.closed);
                const Vec2 point(across + 0.36F * along, upper_edge(across, pose) + 0.02F + rise * along * along);
                return Vec3(in_eye(point), width * glm::mix(0.9F, 0.05F, along));
            }).paired = true;
        }
        add_stroke(eye_.brow, 10, [&](const Pose& pose, float along) {
            const float across = sweep(along);
            const Vec2 offset(across * eye_.brow_size.y,
                              eye_.brow_size.x + pose.brow_lift - eye_.brow_size.y * across * (0.22F * across + 0.08F));
            return Vec3(eye_.center + offset * eye_.radii.y, eye_.brow_size.z * eye_.radii.y * (0.05F + dome(across)));
        }).paired = true;
    }

    void add_mouth() {
        const MouthStyle& mouth = style_.mouth;
        const auto lip = [&](const Pose& pose, float across) {
            const float lobes =
                0.3F * mouth.cleft * pose.mouth_width * (1 - std::sin(pi * std::min(std::abs(across) * 0.95F, 1.0F)));
            const float curve = pose.mouth_curve * (1 - 0.6F * mouth.cleft) * across * across;
            return Vec2(0, mouth.height) + Vec2(across * pose.mouth_width, curve + lobes) * mouth.half_width;
        };
        const Paint inside = [mouth](const Spot& spot) {
            Color color = mouth.inside;
            dab(color, mouth.tongue, fill(oval(spot.uv, {0.5F, 0.1F}, {0.24F, 0.42F}), 0.03F));
            dab(color, mouth.lip, fill(spot.uv.y - 0.07F, 0.03F));
            return color;
        };
        Part& opening = add_posed(style_.feature_finish, inside, [&](const Pose& pose) {
            return decal({12, 4}, [&](Vec2 uv) {
                const Vec2 top = lip(pose, 0.88F * sweep(uv.x));
                const float chin = mouth.height - pose.mouth_gap * mouth.half_width;
                const float bottom = std::min(glm::mix(lip(pose, 0.88F).y, chin, dome(sweep(uv.x))), top.y);
                // Shut, it is a sliver behind the lip, whatever curve that has.
                const float drop = std::min(pose.mouth_gap * 4, 1.0F) * (top.y - bottom) + mouth.lip_width / 8;
                return Vec3(top.x, top.y - drop * (1 - uv.y), 1);
            });
        });
        opening.detail = 2;
        opening.canvas = Vec2(2, 1) * mouth.half_width;
        add_stroke(mouth.lip, 20, [&](const Pose& pose, float along) {
            const float across = 2 * along - 1;
            return Vec3(lip(pose, across), mouth.lip_width * (0.45F + 0.55F * dome(across)));
        });
    }

private:
    [[nodiscard]] Spot project(Vec2 point) const { return leave(style_.solid, {point, style_.center.z}, {0, 0, 1}); }

    /// From the eye's own coordinates, where its corners are at -1 and 1.
    [[nodiscard]] Vec2 in_eye(Vec2 point) const {
        return eye_.center + eye_.radii * Vec2(point.x, point.y + eye_.tilt * point.x);
    }
    [[nodiscard]] static float shut_edge(float across, const Pose& pose) {
        return pose.arch * std::max(1 - across * across, 0.0F);
    }
    [[nodiscard]] static float upper_edge(float across, const Pose& pose) {
        return glm::mix(dome(across), shut_edge(across, pose), pose.closed);
    }

    /// The lower lid passes behind the upper, so that a blink a little short of full still shuts the eye.
    [[nodiscard]] static float lower_edge(float across, const Pose& pose) {
        return glm::mix(-dome(across), shut_edge(across, pose) + 0.3F * dome(across), pose.closed);
    }

    /// A patch that lies on the face. `point` gives X, Y, and how many layers over the skin.
    [[nodiscard]] Surface decal(Cells cells, const std::function<Vec3(Vec2)>& point) const {
        std::vector<Vec3> normals;
        Surface surface = grid(cells, [&](Vec2 uv) {
            const Vec3 drawn = point(uv);
            const Spot skin = project(drawn);
            normals.push_back(skin.normal);
            return skin.position + skin.normal * (drawn.z * layer_);
        });
        surface.normals = normals;
        return surface;
    }

    /// Drops the cells inside each eye, and draws the corners that were inside out to its edge.
    void open_eyes(Surface& head) const {
        const Field opening = [](Vec3 point) {
            return std::abs(point.x) < 1 && std::abs(point.y) < dome(point.x) ? -1.0F : 1.0F;
        };
        std::vector<bool> inside(head.points.size());
        for (std::size_t corner = 0; corner < inside.size(); ++corner) {
            const Vec3 point = head.points[corner];
            Vec3 local((Vec2(std::abs(point.x), point.y) - eye_.center) / eye_.radii, 0);
            local.y -= eye_.tilt * local.x;
            inside[corner] = point.z > style_.center.z && opening(local) < 0;
            if (!inside[corner]) continue;
            const Vec2 edge = in_eye(leave(opening, Vec3(0), glm::normalize(local) * 2.0F).position);
            const Spot spot = project({std::copysign(edge.x, point.x), edge.y});
            head.points[corner] = spot.position;
            head.normals[corner] = spot.normal;
        }
        for (std::uint32_t cell = 0; cell < head.holes.size(); ++cell) {
            head.holes[cell] =
                std::ranges::all_of(head.corners(cell), [&](std::uint32_t corner) { return bool(inside[corner]); });
        }
    }

    Part& add(std::uint32_t finish, Surface surface, Paint paint) {
        Part& part = figure_.add(finish, std::move(surface), std::move(paint), figure_.rig.rigid("Head"));
        part.mesh = face_mesh;
        return part;
    }

    Part& add_posed(std::uint32_t finish, Paint paint, const std::function<Surface(const Pose&)>& build) {
        Part& part = add(finish, build({}), std::move(paint));
        part.detail = 1.6F;
        for (const auto& [name, pose] : poses) part.morphs.push_back({name, build(pose)});
        return part;
    }

    /// A brush line. `path` gives X, Y and the width, for a share of the way along it. It drops `sink` layers as the
    /// eye closes.
    Part& add_stroke(Color color, std::uint32_t steps, const std::function<Vec3(const Pose&, float)>& path,
                     float sink = 0) {
        Part& part = add_posed(style_.feature_finish, flat(color), [&](const Pose& pose) {
            return decal({steps, 1}, [&](Vec2 uv) {
                const Vec3 here = path(pose, uv.x);
                const Vec2 ahead = glm::normalize(
                    Vec2(path(pose, std::min(uv.x + 0.04F, 1.0F)) - path(pose, std::max(uv.x - 0.04F, 0.0F))));
                return Vec3(Vec2(here) + Vec2(-ahead.y, ahead.x) * (here.z * (uv.y - 0.5F)), 1.6F - sink * pose.closed);
            });
        });
        part.detail = 0.2F;
        return part;
    }

    Figure& figure_;
    const FaceStyle& style_;
    const EyeStyle& eye_;
    /// The gap between things that lie on one another.
    float layer_;
};

}  // namespace

void add_face(Figure& figure, const FaceStyle& style) {
    FaceBuilder face(figure, style);
    face.add_head();
    face.add_eyeballs();
    face.add_lids();
    face.add_lashes();
    face.add_mouth();
}

}  // namespace dh::samples
