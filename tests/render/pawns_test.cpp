#include "render/studio.h"
#include "ui/world_view.h"

namespace dh::test {
namespace {

using client::PawnView;
using ui::View;

/// A card twice as tall as `eye_height`. Its front, +Z, is green below the eyes and red above; its back is blue.
avatar::Figure card(float eye_height) {
    const float half = eye_height / 2;
    Sketch sketch;
    sketch.add(square({0, half, 0}, half), unlit(green)).add(square({0, 3 * half, 0}, half), unlit(red));
    sketch.add(square({0, half, 0}, half), unlit(blue), {.rotation = from_euler_degrees({0, 180, 0})});
    return {.model = sketch.object(), .eye_height = eye_height};
}

PawnView wearer(std::uint32_t id, avatar::Figure figure) {
    const float fit = game::fit_of(figure.eye_height);
    return {.id = id, .figure = std::move(figure), .fit = fit};
}

bool is_mostly(Pixel pixel, std::size_t channel) {
    return pixel[channel] > 2 * pixel[(channel + 1) % 3] && pixel[channel] > 2 * pixel[(channel + 2) % 3];
}

class Pawns : public Studio {
protected:
    Shot look(ui::WorldView& view, render::Size size = {96, 96}) {
        view.update(pawns);
        graphics.uploader.upload_all();
        view.update(pawns);
        return look_now(view, size);
    }
    Shot look_now(ui::WorldView& view, render::Size size = {96, 96}) {
        render::Scene& seen = view.scene(pawns, size.aspect());
        seen.look.fog_density = 0;
        return shoot(seen, size);
    }

    std::vector<PawnView> pawns;
    ui::WorldView photo{graphics.uploader, View::others};
};

TEST_F(Pawns, AnyModelHasItsEyesAtTheStandardHeightTimesItsScale) {
    for (const auto& [eye_height, scale] : {std::pair(0.4F, 1.0F), std::pair(2.4F, 1.0F), std::pair(1.0F, 3.0F)}) {
        pawns = {wearer(1, card(eye_height))};
        pawns[0].scale = scale;
        const Shot shot = look(photo);
        EXPECT_THAT(shot.at(0, 1.58F * scale), shows(green));
        EXPECT_THAT(shot.at(0, 1.70F * scale), shows(red));
    }
}

TEST_F(Pawns, APawnFacesWhereItLooks) {
    pawns = {wearer(1, card(1))};
    pawns[0].own = true;
    ui::WorldView view(graphics.uploader, View::third);
    for (const float yaw : {0.0F, 90.0F, -130.0F}) {
        pawns[0].yaw = yaw;
        EXPECT_THAT(look(view).at(0, 1), shows(blue));
        const Vec3 forward = view.scene(pawns, 1).camera.forward();
        EXPECT_GT(glm::dot(forward, game::look_direction(yaw)), 0.9F);
        EXPECT_THAT(look(photo).at(0, 1), shows(green));
    }
}

TEST_F(Pawns, OnesOwnBodyIsDrawnExceptFromItsEyes) {
    pawns = {wearer(1, card(1)), wearer(2, card(1))};
    pawns[0].own = true;
    ui::WorldView view(graphics.uploader, View::third);
    view.update(pawns);
    for (const std::size_t drawn : {2, 1, 2, 2}) {
        EXPECT_EQ(view.scene(pawns, 1).instances.size(), drawn);
        view.next_view();
    }
}

TEST_F(Pawns, APhotographHoldsAllOfTheOthersInAnyShapeOfPictureAndNotOneself) {
    pawns = {wearer(1, card(1)), wearer(2, card(1)), wearer(3, card(2))};
    pawns[0].own = true;
    pawns[1].feet = {-3, 0, 0};
    pawns[2].feet = {2, 0, 3};
    for (const render::Size size : {render::Size{200, 60}, render::Size{120, 200}}) {
        const Shot shot = look(photo, size);
        EXPECT_THAT(shot.at({-3.6F, 0.2F, 0}), shows(green));
        EXPECT_THAT(shot.at({2.6F, 3.1F, 3}), shows(red));
        EXPECT_FALSE(is_mostly(shot.at(0, 1), 1));
    }
    ui::WorldView everyone(graphics.uploader, View::everyone);
    EXPECT_THAT(look(everyone).at(0, 1), shows(green));
}

TEST_F(Pawns, APawnIsABoxThenASilhouetteInItsColorThenItsModel) {
    pawns = {{.id = 1, .color = Vec3(0, 0, 1)}};
    EXPECT_TRUE(is_mostly(look(photo).at({0, 0.9F, -0.3F}), 2));

    pawns[0].figure.stand_in = std::make_shared<asset::StandIn>(asset::StandIn{
        .positions = {{-1, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .normals = {3, Vec3(0, 0, 1)}, .indices = {0, 1, 2}});
    pawns[0].fit = 2;
    const Shot shot = look(photo);
    EXPECT_TRUE(is_mostly(shot.at(1.4F, 0.2F), 2));
    EXPECT_FALSE(is_mostly(shot.at(1.4F, 1.5F), 2));

    pawns[0].figure = card(1);
    EXPECT_THAT(look(photo).at(0, 1), shows(green));
}

TEST_F(Pawns, TheOldAvatarStaysAtItsOwnFitUntilTheNewIsWhollyOnTheGpu) {
    pawns = {wearer(1, card(1))};
    EXPECT_THAT(look(photo).at(0, 1), shows(green));

    pawns = {wearer(1, {.model = Sketch().add(square({0, 4, 0}, 4), unlit(white)).object(), .eye_height = 4})};
    for (photo.update(pawns); !graphics.uploader.idle(); photo.update(pawns)) {
        const Shot shot = look_now(photo);
        ASSERT_THAT(shot.at(0, 1.5F), shows(green));
        graphics.uploader.upload({});
    }
    EXPECT_THAT(look_now(photo).at(0, 1.5F), shows(white));
}

TEST_F(Pawns, AHundredSwapsAndALeaveReturnTheGpuToItsBaseline) {
    (void)look(photo);
    const int baseline = count_gpu_objects();
    std::weak_ptr<const asset::Object> last;
    for (int swap = 0; swap < 100; ++swap) {
        pawns = {wearer(1, card(1))};
        last = pawns[0].figure.model;
        (void)look(photo, {8, 8});
    }
    EXPECT_GT(count_gpu_objects(), baseline);

    pawns.clear();
    (void)look(photo);
    EXPECT_EQ(count_gpu_objects(), baseline);
    EXPECT_TRUE(last.expired());
}

}  // namespace
}  // namespace dh::test
