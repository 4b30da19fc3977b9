#include "ui/world_view.h"

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "ui/photo.h"

namespace dh::ui {
namespace {

using client::PawnView;

// Lengths are for a pawn at scale 1.
constexpr float nearest_follow = 1;
constexpr float farthest_follow = 12;
constexpr float followed_height = 1.3F;
constexpr float lowest_camera = 0.15F;
constexpr float follow_tilt_degrees = 8;
constexpr float shadow_reach = 10;

}  // namespace

void WorldView::next_view() {
    view_ = view_ >= View::front ? View::third : View(std::to_underlying(view_) + 1);
}

void WorldView::zoom(float notches) {
    distance_ = std::clamp(distance_ * std::pow(0.88F, notches), nearest_follow, farthest_follow);
}

render::Scene& WorldView::scene(std::span<const PawnView> pawns, float aspect) {
    std::vector<render::Instance> instances = std::move(scene_.instances);
    instances.clear();
    scene_ = {
        .camera = {.position = Vec3(0, game::stand_eye_height, 0)}, .floor = 0, .instances = std::move(instances)};
    if (is_photograph(view_)) {
        photograph(pawns, aspect);
        return scene_;
    }
    for (const PawnView& pawn : pawns) {
        if (pawn.own) follow(pawn);
        if (!pawn.own || view_ != View::first) scene_.instances.push_back(visuals_.instance(pawn));
    }
    return scene_;
}

void WorldView::follow(const PawnView& pawn) {
    render::Camera& camera = scene_.camera;
    camera.near_plane *= pawn.scale;
    camera.far_plane *= pawn.scale;
    camera.yaw = glm::radians(view_ == View::front ? pawn.yaw + 180 : pawn.yaw);
    if (view_ == View::first) {
        camera.pitch = glm::radians(pawn.pitch);
        camera.position = pawn.feet + Vec3(0, game::stand_eye_height * pawn.scale, 0);
    } else {
        camera.pitch = glm::radians(std::max(pawn.pitch - follow_tilt_degrees, -game::max_pitch));
        camera.position = pawn.feet + (Vec3(0, followed_height, 0) - camera.forward() * distance_) * pawn.scale;
        camera.position.y = std::max(camera.position.y, lowest_camera * pawn.scale);
    }

    const Vec3 reach = Vec3(shadow_reach, 1, shadow_reach) * pawn.scale;
    const Vec3 middle = pawn.feet + 0.5F * reach * camera.forward();
    scene_.shadowed = {middle - reach, middle + reach};
}

void WorldView::photograph(std::span<const PawnView> pawns, float aspect) {
    std::vector<render::Subject> subjects;
    Vec3 facing(0);
    for (const PawnView& pawn : pawns) {
        if (pawn.own && view_ == View::others && pawns.size() > 1) continue;
        scene_.instances.push_back(visuals_.instance(pawn));
        subjects.push_back(visuals_.subject(pawn));
        // Where looks cancel out, the first player's decides.
        facing += game::look_direction(pawn.yaw) * (subjects.size() == 1 ? 1.01F : 1);
    }
    compose_photo(scene_, subjects, std::atan2(facing.x, facing.z), aspect);
}

}  // namespace dh::ui
