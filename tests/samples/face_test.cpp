#include <gtest/gtest.h>

#include <algorithm>

#include "samples/characters/characters.h"
#include "samples/face.h"
#include "samples/portrait.h"

namespace dh::samples {
namespace {

/// A close look at the left eye, in which only the eyeball and the skin's outline are not black.
class EyeView {
public:
    explicit EyeView(Figure figure) : figure_(std::move(figure)) {
        const std::uint32_t skin = std::ranges::find(figure_.parts, face_mesh, &Part::mesh)->finish;
        for (Finish& finish : figure_.finishes) finish = {finish.name, 256, Color(1), finish.outline_width};
        figure_.finishes[skin].outline_color = Color(1);
        for (Part& part : figure_.parts) {
            const Vec3 middle = part.surface.at({0.5F, 0.5F}).position;
            const bool eyeball = part.mesh == face_mesh && part.finish != skin && part.morphs.empty();
            part.paint = flat(Color(eyeball ? 1 : 0));
            if (part.binding(middle).joints[0] == figure_.rig.index("LeftEye")) {
                framing_ = {middle, part.surface.extent().y * 0.95F, Color(0), {0, 0}};
            }
        }
        baked_ = bake(figure_);
    }

    [[nodiscard]] std::ptrdiff_t bright_pixels(const std::string& shape) const {
        const cook::Image picture = draw_portrait(figure_, baked_, framing_, 100, {shape});
        return std::ranges::count_if(picture.pixels(), [](cook::Pixel pixel) { return pixel[0] > 100; });
    }

private:
    Figure figure_;
    Baked baked_;
    Framing framing_;
};

TEST(Face, ABlinkHidesItsOwnEyeWhollyAndLeavesNoSpecksOfOutline) {
    for (const Figure& figure : {fennel(), juniper(), otto()}) {
        SCOPED_TRACE(figure.name);
        const EyeView view(figure);
        EXPECT_GT(view.bright_pixels(""), 2500);
        EXPECT_EQ(view.bright_pixels(blink_right), view.bright_pixels(""));
        EXPECT_EQ(view.bright_pixels(blink_left), 0);
        EXPECT_EQ(view.bright_pixels(happy_eyes), 0);
    }
}

}  // namespace
}  // namespace dh::samples
