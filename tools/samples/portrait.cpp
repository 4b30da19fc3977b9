#include "samples/portrait.h"

#include <algorithm>
#include <cmath>

#include "samples/face.h"

namespace dh::samples {
namespace {

/// Samples along each side of a pixel.
constexpr std::uint32_t oversampling = 3;

Color texel(const cook::Image& texture, Vec2 uv) {
    const Vec2 place = uv * Vec2(texture.width, texture.height);
    const cook::Pixel pixel = texture.pixels()[std::size_t(place.y) * texture.width + std::size_t(place.x)];
    return Color(pixel[0], pixel[1], pixel[2]) / 255.0F;
}

/// An orthographic view with a depth buffer.
class Canvas {
public:
    Canvas(const Framing& framing, std::uint32_t side)
        : framing_(framing), image_(side, side), depths_(std::size_t{side} * side, -1e9F) {
        const Vec3 toward = heading(framing.angles.x, framing.angles.y);
        const Vec3 right = heading(framing.angles.x + 90, 0);
        axes_ = Mat3(right, glm::cross(right, toward), toward);
        std::ranges::fill(image_.pixels(), pixel_of(framing.backdrop));
    }

    /// Fills a triangle if it faces the camera. `shade` is given the weights of its corners.
    void draw(std::array<Vec3, 3> corners, const std::function<Color(Vec3)>& shade) {
        const auto side = float(image_.width);
        for (Vec3& corner : corners) corner = ((corner - framing_.center) * axes_ / framing_.span + 0.5F) * side;
        const auto [a, b, c] = corners;
        const auto area = [](Vec2 p, Vec2 q, Vec2 r) { return (q.y - p.y) * (r.x - p.x) - (q.x - p.x) * (r.y - p.y); };
        const float whole = area(a, b, c);
        if (whole <= 0) return;
        const Vec3 low = glm::clamp(glm::min(a, glm::min(b, c)), 0.0F, side);
        const Vec3 high = glm::clamp(glm::ceil(glm::max(a, glm::max(b, c))), 0.0F, side);
        for (auto y = std::size_t(low.y); y < std::size_t(high.y); ++y) {
            for (auto x = std::size_t(low.x); x < std::size_t(high.x); ++x) {
                const Vec2 point = Vec2(x, y) + 0.5F;
                const Vec3 weights = Vec3(area(point, b, c), area(point, c, a), area(point, a, b)) / whole;
                const float depth = glm::dot(weights, Vec3(a.z, b.z, c.z));
                const std::size_t index = y * image_.width + x;
                if (std::min({weights.x, weights.y, weights.z}) < 0 || depth < depths_[index]) continue;
                depths_[index] = depth;
                image_.pixels()[index] = pixel_of(shade(weights));
            }
        }
    }

    [[nodiscard]] const cook::Image& image() const { return image_; }

private:
    Framing framing_;
    Mat3 axes_{1};
    cook::Image image_;
    std::vector<float> depths_;
};

void apply(const cook::ShapeMoves& moves, cook::Primitive& primitive) {
    for (std::size_t move = 0; move < moves.vertices.size(); ++move) {
        primitive.positions[moves.vertices[move]] += moves.positions[move];
        primitive.normals[moves.vertices[move]] += moves.normals[move];
    }
}

/// Nobody sits for a portrait in a T-pose.
void lower_arm(const Rig& rig, std::string_view shoulder, float degrees, cook::Primitive& primitive) {
    const std::uint32_t top = rig.index(shoulder);
    const Vec3 pivot = rig.position(shoulder);
    for (std::size_t vertex = 0; vertex < primitive.positions.size(); ++vertex) {
        float share = 0;
        for (int place = 0; place < 4; ++place) {
            std::uint32_t joint = primitive.joints[vertex][place];
            while (joint != top && joint != asset::none) joint = rig.joints()[joint].parent;
            if (joint == top) share += primitive.weights[vertex][place];
        }
        const Quat turn = from_euler_degrees({0, 0, degrees * share});
        primitive.positions[vertex] = pivot + turn * (primitive.positions[vertex] - pivot);
        primitive.normals[vertex] = turn * primitive.normals[vertex];
    }
}

void draw(const cook::Primitive& primitive, const Finish& finish, const cook::Image& texture, Vec3 light,
          Canvas& canvas) {
    for (std::size_t first = 0; first < primitive.indices.size(); first += 3) {
        const std::uint32_t* corner = &primitive.indices[first];
        const auto swollen = [&](int which, float by) {
            return primitive.positions[corner[which]] + primitive.normals[corner[which]] * by;
        };
        canvas.draw({swollen(0, 0), swollen(1, 0), swollen(2, 0)}, [&](Vec3 weights) {
            const auto between = [&](const auto& values) {
                return values[corner[0]] * weights.x + values[corner[1]] * weights.y + values[corner[2]] * weights.z;
            };
            const float lit = finish.unlit ? 1 : ramp(glm::dot(between(primitive.normals), light), -0.05F, 0.25F);
            return texel(texture, between(primitive.uvs[0])) * glm::mix(finish.shade, Color(1), lit);
        });
        if (const float width = finish.outline_width; width > 0) {
            canvas.draw({swollen(2, width), swollen(1, width), swollen(0, width)},
                        [&](Vec3) { return finish.outline_color; });
        }
    }
}

}  // namespace

cook::Image draw_portrait(const Figure& figure, const Baked& baked, const Framing& framing, std::uint32_t side,
                          const std::vector<std::string>& shapes) {
    Canvas canvas(framing, side * oversampling);
    const Vec3 light = heading(framing.angles.x - 25, 30);
    for (const cook::SceneMesh& mesh : baked.scene.meshes) {
        for (cook::Primitive primitive : mesh.primitives) {
            for (std::size_t shape = 0; shape < mesh.shapes.size(); ++shape) {
                if (std::ranges::count(shapes, mesh.shapes[shape].name) != 0) apply(primitive.shapes[shape], primitive);
            }
            lower_arm(figure.rig, "LeftUpperArm", -60, primitive);
            lower_arm(figure.rig, "RightUpperArm", 60, primitive);
            draw(primitive, figure.finishes[primitive.slot], baked.textures[primitive.slot], light, canvas);
        }
    }
    return cook::resize_image(canvas.image(), side, side, true);
}

Bytes thumbnail_of(const Figure& figure, const Baked& baked) {
    return cook::encode_png(draw_portrait(figure, baked, figure.portrait, 256, {smile}));
}

}  // namespace dh::samples
