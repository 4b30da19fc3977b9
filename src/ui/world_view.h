#pragma once

#include "ui/pawn_visuals.h"

namespace dh::ui {

enum class View : std::uint8_t {
    /// From behind one's own pawn.
    third,
    /// From its eyes, with no body in the way.
    first,
    /// From before it, as in a mirror.
    front,
    /// A photograph of the other players from the side that they face, or of oneself when alone.
    others,
    /// The same, with oneself among them.
    everyone,
};

/// As users spell them, in the order of `View`.
inline constexpr std::array<std::string_view, 5> view_names{"third", "first", "front", "others", "everyone"};

[[nodiscard]] inline bool is_photograph(View view) {
    return view >= View::others;
}

/// Turns the pawns into a scene to draw.
class WorldView {
public:
    WorldView(render::Uploader& uploader, View view) : visuals_(uploader), view_(view) {}

    /// Goes round third person, first person and front.
    void next_view();
    /// Brings the camera closer to the pawn that it follows.
    void zoom(float notches);

    void update(std::span<const client::PawnView> pawns) { visuals_.update(pawns); }
    /// Takes the pawns of the last update. Good until the next call of either.
    [[nodiscard]] render::Scene& scene(std::span<const client::PawnView> pawns, float aspect);

private:
    void follow(const client::PawnView& pawn);
    void photograph(std::span<const client::PawnView> pawns, float aspect);

    PawnVisuals visuals_;
    View view_;
    /// From the camera to the pawn, in meters at scale 1.
    float distance_ = 3;
    render::Scene scene_;
};

}  // namespace dh::ui
