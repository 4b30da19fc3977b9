#include <gmock/gmock.h>

#include "import/models.h"

namespace dh::test {
namespace {

using testing::HasSubstr;

/// Each row of the corpus's reference values whose path starts with `prefix`.
std::vector<Json> expected_rows(const fs::path& corpus, std::string_view prefix) {
    std::vector<Json> rows;
    const std::string text = file_text(corpus / "expected.jsonl");
    for (const std::string_view line : split(trimmed(text), '\n')) {
        if (Json row = parsed(line); row["path"].text().starts_with(prefix)) rows.push_back(std::move(row));
    }
    return rows;
}

/// What the refusal must say, for the few files that may be refused.
const char* allowed_refusal(const Json& row) {
    if (row["path"].text().contains("KTX2")) return "KHR_texture_basisu";
    if (row["path"].text().contains("6100")) return "6100";
    return row["triangles"].integer() == 0 ? "no mesh" : nullptr;
}

void expect_matches(const fs::path& corpus, const Json& row) {
    SCOPED_TRACE(row["path"].text());
    const Desk desk;
    if (const char* cause = allowed_refusal(row)) {
        const Outcome refused = desk.import(corpus / row["path"].text(), {"--as", "object"});
        EXPECT_EQ(refused.status, 1);
        EXPECT_THAT(refused.out, HasSubstr(cause));
        return;
    }
    const Json found = desk.import_and_inspect(corpus / row["path"].text(), {"--as", "object"});
    EXPECT_EQ(found["cost"]["triangles"].integer(), row["triangles"].integer());

    std::vector<std::string_view> shapes;
    for (const Json& shape : found["shapes"].items()) shapes.push_back(shape.text());
    EXPECT_EQ(shapes.size(), row["morphTargets"].items().size() + row["unnamedMorphTargets"].integer());
    for (const Json& shape : row["morphTargets"].items()) EXPECT_THAT(shapes, testing::Contains(shape.text()));

    const Vec3 size = to_vec3(row["bounds"]["max"]) - to_vec3(row["bounds"]["min"]);
    for (const char* corner : {"min", "max"}) {
        EXPECT_LE(glm::distance(to_vec3(found["bounds"][corner]), to_vec3(row["bounds"][corner])),
                  0.01F * std::max({size.x, size.y, size.z}))
            << found["bounds"].compact();
    }
}

class CorpusFolder : public testing::TestWithParam<const char*> {};

TEST_P(CorpusFolder, ImportsWithTheReferenceTrianglesShapesAndBounds) {
    DH_NEED_CORPUS(corpus);
    const std::vector<Json> rows = expected_rows(corpus, GetParam());
    ASSERT_FALSE(rows.empty());
    for (const Json& row : rows) EXPECT_NO_THROW(expect_matches(corpus, row)) << row["path"].text();
}

INSTANTIATE_TEST_SUITE_P(Corpus, CorpusFolder, testing::Values("avatars", "fbx", "gltf", "levels"),
                         [](const auto& folder) { return std::string(folder.param); });

TEST(Corpus, EveryHumanoidIsMappedAndStandsOnTheFloorFacingForward) {
    DH_NEED_CORPUS(corpus);
    for (const Json& row : expected_rows(corpus, "avatars/")) {
        const std::string_view path = row["path"].text();
        SCOPED_TRACE(path);
        const Desk desk;
        const Json found = desk.import_and_inspect(corpus / path, {"--name", "it"});
        if (path.contains("soldier") || path.contains("barbarian")) continue;

        Diagnostics warnings;
        const cook::Scene scene =
            must(cook::read_gltf(must(read_file(desk.source("it") / "models/it.glb")), {}, warnings)).scene;
        const std::vector<Mat4> pose = cook::rest_pose(scene);
        const auto at = [&](const std::string& bone) {
            const std::string_view name = split(found["humanoid"][bone].text(), '/').back();
            const auto is_it = [&](const asset::ModelNode& node) {
                return node.name == name && node.mesh == cook::none;
            };
            return Vec3(pose.at(std::ranges::find_if(scene.nodes, is_it) - scene.nodes.begin())[3]);
        };
        EXPECT_NEAR(found["bounds"]["min"][1].number(), 0, 0.002);
        EXPECT_GT(at("Head").y, at("Spine").y);
        EXPECT_GT(at("Spine").y, at("LeftLowerLeg").y);
        EXPECT_GT(at("Hips").y, at("LeftLowerLeg").y);
        for (const std::string bone : {"UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot"}) {
            const Vec3 leftward = glm::normalize(at("Left" + bone) - at("Right" + bone));
            EXPECT_GT(leftward.x, 0.95F) << bone;
        }
        EXPECT_GT(at("LeftUpperLeg").y, at("LeftLowerLeg").y);
        EXPECT_GT(at("LeftLowerLeg").y, at("LeftFoot").y);
    }
}

}  // namespace
}  // namespace dh::test
