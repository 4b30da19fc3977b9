#pragma once

// A face is drawn as seen from the front and projected onto the head. Each eye is a real opening: a white socket, an
// iris that its bone slides under the skin, and lids that wait out of sight until a shape draws them across.

#include "samples/figure.h"

namespace dh::samples {

/// The mesh that has the shapes, and their names.
inline constexpr const char* face_mesh = "Face";
inline constexpr const char* blink_left = "BlinkLeft";
inline constexpr const char* blink_right = "BlinkRight";
inline constexpr const char* happy_eyes = "HappyEyes";
inline constexpr const char* smile = "Smile";
inline constexpr const char* mouth_open = "MouthOpen";
inline constexpr const char* mouth_round = "MouthRound";
inline constexpr const char* mouth_wide = "MouthWide";

/// The shape that stands for each spoken vowel.
inline constexpr std::array<std::pair<const char*, const char*>, 5> visemes{
    {{"aa", mouth_open}, {"ih", mouth_wide}, {"ou", mouth_round}, {"ee", mouth_wide}, {"oh", mouth_round}}};

/// The left eye.
struct EyeStyle {
    Vec2 center{0};
    /// Half the opening's width and height.
    Vec2 radii{0};
    /// How much higher the outer corner is than the middle, in half heights.
    float tilt = 0;
    /// As a share of `radii`.
    Vec2 iris_size{0.76F, 0.88F};
    Color white{1};
    Color iris_dark{0};
    Color iris_light{0};
    Color lash{0};
    /// In half heights.
    float lash_width = 0.2F;
    std::uint32_t flicks = 0;
    Color brow{0};
    /// In half heights: how far the brow is over the eye's center, half its length, and its thickness.
    Vec3 brow_size{1.6F, 0.6F, 0.14F};
};

struct MouthStyle {
    float height = 0;
    float half_width = 0;
    /// 0 for a plain curve, 1 for an animal's two lobes.
    float cleft = 0;
    Color lip{0};
    float lip_width = 0;
    Color inside{0.45F, 0.13F, 0.2F};
    Color tongue{0.96F, 0.5F, 0.52F};
};

struct FaceStyle {
    /// The head. All of its skin must be in sight of `center`.
    Field solid;
    Vec3 center{0};
    Cells cells{48, 36};
    std::uint32_t skin_finish = 0;
    Paint skin;
    /// For the eyes, brows and mouth. It should have no outline.
    std::uint32_t feature_finish = 0;
    EyeStyle eye;
    MouthStyle mouth;
};

/// Adds the head with its features and shapes, and the eye bones.
void add_face(Figure& figure, const FaceStyle& style);

}  // namespace dh::samples
