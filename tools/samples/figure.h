#pragma once

// A figure is a rig and a list of painted surfaces. Baking it gives a scene and one texture for each finish.

#include <deque>

#include "cook/image.h"
#include "cook/scene.h"
#include "samples/paint.h"
#include "samples/rig.h"

namespace dh::samples {

/// Every figure is dedicated to the public domain.
inline constexpr const char* license_url = "https://creativecommons.org/publicdomain/zero/1.0/";

/// A toon material, and the texture that its parts share.
struct Finish {
    std::string name;
    std::uint32_t texture_side = 512;
    /// Multiplies the paint where the light does not reach.
    Color shade{0.8F, 0.74F, 0.84F};
    /// In meters; 0 for none.
    float outline_width = 0;
    Color outline_color{0};
    bool unlit = false;
};

/// A surface as it is with one shape at full weight.
struct Morph {
    std::string name;
    Surface surface;
};

struct Part {
    /// Indexes the figure's finishes.
    std::uint32_t finish = 0;
    Surface surface;
    Paint paint;
    /// Empty in a figure with no joints.
    Binding binding;
    /// Whether the other side has its mirror image, with the same texels.
    bool paired = false;
    /// Its share of the texture, by length, against other parts of its size.
    float detail = 1;
    /// The size to paint it at, where a shape stretches it well past its size at rest.
    std::optional<Vec2> canvas;
    std::string mesh = "Body";
    std::vector<Morph> morphs;
};

/// What a portrait shows: a square `span` meters wide.
struct Framing {
    Vec3 center{0};
    float span = 1;
    Color backdrop{1};
    /// Where the camera stands, as for `heading`.
    Vec2 angles{-16, 4};
};

struct Figure {
    std::string name;
    std::string description;
    Rig rig;
    std::vector<Finish> finishes;
    std::deque<Part> parts;
    Framing portrait;
    /// How far the eyes may turn, in degrees.
    float gaze_limit = 0;

    std::uint32_t add_finish(Finish finish);
    Part& add(std::uint32_t finish, Surface surface, Paint paint, Binding binding);
    Part& add_pair(std::uint32_t finish, Surface surface, Paint paint, Binding binding);
};

struct Baked {
    /// Node N is the rig's joint N, and the meshes' nodes follow. Its slots have names alone, and it has no images.
    cook::Scene scene;
    /// One for each finish.
    std::vector<cook::Image> textures;
};

[[nodiscard]] Baked bake(const Figure& figure);

/// The finish as a `.dh-mat` says it.
[[nodiscard]] Json material_of(const Finish& finish, const std::string& texture);

[[nodiscard]] cook::Pixel pixel_of(Color color);

}  // namespace dh::samples
