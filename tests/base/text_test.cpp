#include "base/text.h"

#include <gtest/gtest.h>

#include "base/math.h"
#include "base/result.h"

namespace dh {
namespace {

TEST(Text, ControlCharactersAndBrokenBytesBecomeVisible) {
    EXPECT_EQ(printable("a\x1b[2J\n\xC2\x9B\xFF猫"), R"(a\u001b[2J\u000a\u009b\ufffd猫)");
    EXPECT_FALSE(is_printable(std::string{'\xE2', '\x80', '\xAE'}));
}

TEST(Text, CaseAndUnicodeFormFoldAway) {
    EXPECT_EQ(folded("CAFE\xCC\x81.PNG"), folded("café.png"));
    EXPECT_NE(folded("cafe"), folded("café"));
}

TEST(Text, OnlyNearNamesAreSuggested) {
    const std::vector<std::string> keys{"baseColor", "normal", "tint"};
    EXPECT_EQ(did_you_mean("baseColour", keys), "did you mean \"baseColor\"?");
    EXPECT_EQ(did_you_mean("tnit", keys), "did you mean \"tint\"?");
    EXPECT_EQ(did_you_mean("zebra", keys), "");
}

TEST(Diagnostic, TheCaretStandsUnderItsColumnAndUsersTextStaysText) {
    const Diagnostic problem{Severity::error, "code", "bad \x1b", "fix it", "a.dh-mat", 3, 7, "\t\"猫\": x"};
    EXPECT_EQ(describe(problem),
              "error[code] a.dh-mat:3:7: bad \\u001b\n"
              "    3 |  \"猫\": x\n"
              "      |        ^ fix it");
}

TEST(Math, EulerAnglesTurnAboutZThenXThenY) {
    EXPECT_LT(glm::distance(from_euler_degrees({90, 0, 90}) * Vec3(1, 0, 0), Vec3(0, 0, 1)), 1e-5F);
    EXPECT_LT(glm::distance(from_euler_degrees({90, 90, 0}) * Vec3(0, 1, 0), Vec3(1, 0, 0)), 1e-5F);
}

TEST(Math, AMirroredMatrixComesBackAsItWent) {
    for (const Vec3 degrees : {Vec3(10, 20, 30), Vec3(-80, 170, -120), Vec3(90, 40, 0)}) {
        const Mat4 matrix = Transform{{1, 2, 3}, from_euler_degrees(degrees), {2, -3, 4}}.matrix();
        const Mat4 again = Transform::from_matrix(matrix).matrix();
        for (int column = 0; column < 4; ++column) EXPECT_LT(glm::distance(again[column], matrix[column]), 1e-4F);
    }
}

}  // namespace
}  // namespace dh
