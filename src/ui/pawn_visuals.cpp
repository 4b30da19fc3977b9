#include "ui/pawn_visuals.h"

#include <glm/trigonometric.hpp>

#include "render/placeholders.h"

namespace dh::ui {
namespace {

constexpr Vec3 hull_corner(game::hull_width / 2, 0, game::hull_width / 2);

const void* source_of(const avatar::Figure& figure) {
    return figure.model ? static_cast<const void*>(figure.model.get()) : figure.stand_in.get();
}

}  // namespace

PawnVisuals::PawnVisuals(render::Uploader& uploader) : uploader_(uploader) {
    const Bounds hull{-hull_corner, hull_corner + Vec3(0, game::hull_height, 0)};
    box_.object = uploader.request(render::make_box(hull, game::stand_eye_height));
    uploader.upload_all();
}

void PawnVisuals::update(std::span<const client::PawnView> pawns) {
    ++updates_;
    for (const client::PawnView& pawn : pawns) {
        Visual& visual = visuals_.try_emplace(pawn.id, box_, box_).first->second;
        visual.last_update = updates_;
        if (visual.wanted.source.get() != source_of(pawn.figure)) visual.wanted = look_of(pawn.figure);
        if (visual.wanted.source) visual.wanted.fit = pawn.fit;
        if (visual.wanted.object->resident) visual.shown = visual.wanted;
    }
    std::erase_if(visuals_, [this](const auto& entry) { return entry.second.last_update != updates_; });
}

PawnVisuals::Look PawnVisuals::look_of(const avatar::Figure& figure) {
    if (figure.model) return {.source = figure.model, .object = uploader_.request(figure.model), .tinted = false};
    if (!figure.stand_in) return box_;
    for (const auto& [id, visual] : visuals_) {
        if (visual.wanted.source == figure.stand_in) return visual.wanted;
    }
    return {.source = figure.stand_in, .object = uploader_.request(render::make_silhouette(*figure.stand_in))};
}

render::Instance PawnVisuals::instance(const client::PawnView& pawn) const {
    const Look& look = visuals_.at(pawn.id).shown;
    const Vec3 color(srgb_to_linear(pawn.color.r), srgb_to_linear(pawn.color.g), srgb_to_linear(pawn.color.b));
    return {
        .object = look.object.get(),
        .root = render::placement(pawn.feet, glm::radians(pawn.yaw + game::asset_forward_yaw), look.fit * pawn.scale),
        .tint = look.tinted ? color : Vec3(1),
    };
}

render::Subject PawnVisuals::subject(const client::PawnView& pawn) const {
    const render::Instance placed = instance(pawn);
    return {asset::measure_bounds(*placed.object->source), placed.root};
}

}  // namespace dh::ui
