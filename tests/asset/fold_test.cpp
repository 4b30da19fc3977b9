#include <gtest/gtest.h>

#include "asset/definitions.h"
#include "asset/material.h"
#include "asset/thumbnail.h"
#include "base/json_reader.h"
#include "support/places.h"

namespace dh::asset {
namespace {

using test::must;

std::string folded_text(std::string_view parent, std::string_view child) {
    return without_nulls(fold(must(parse_json(parent)), must(parse_json(child)))).compact();
}

TEST(Fold, ObjectsMergeArraysReplaceAndNullRemoves) {
    EXPECT_EQ(folded_text(R"({"a":{"x":1,"y":2},"b":[1,2],"c":1})", R"({"a":{"y":3,"z":null},"b":[9],"c":null,"d":4})"),
              R"({"a":{"x":1,"y":3},"b":[9],"d":4})");
}

TEST(Fold, ChildrenMergeByPathAndComponentsByTypeAndId) {
    EXPECT_EQ(
        folded_text(
            R"({"children":[{"path":"A","components":[{"$type":"t","id":"1","x":1},{"$type":"t","x":2}]},{"path":"B"}]})",
            R"({"children":[{"path":"C"},{"path":"A","components":[{"$type":"t","y":3},{"$type":"u"}]}]})"),
        R"({"children":[{"path":"A","components":[{"$type":"t","id":"1","x":1},{"$type":"t","x":2,"y":3},{"$type":"u"}]},{"path":"B"},{"path":"C"}]})");
    EXPECT_EQ(folded_text(R"({"properties":{"children":[1]}})", R"({"properties":{"children":[2]}})"),
              R"({"properties":{"children":[2]}})");
}

TEST(Definition, APackedOneIsAnchoredToItsOwnerAndMayNotPointOutOfBounds) {
    const auto anchor = [](std::string_view text) {
        return anchor_definition(must(parse_json(text)), {"a.b", "m.dh-mat"});
    };
    EXPECT_EQ(must(anchor(R"({"baseColor":"/t.png@r","normal":"c.d:n.png"})")).compact(),
              R"({"baseColor":"a.b:t.png@r","normal":"c.d:n.png"})");
    for (const char* text : {R"({"baseColor":"/../t.png"})", R"({"inherits":"/m.glb"})", R"({"alphaCutoff":2})",
                             R"({"tint":"red"})", "[]"}) {
        EXPECT_FALSE(anchor(text)) << text;
    }
}

TEST(Material, BothSpellingsOfAColorGiveTheSameLinearValue) {
    const Vec4 hex = read_color("#ff800040", Vec4(0));
    EXPECT_NEAR(hex.g, 0.2159, 1e-3);
    EXPECT_LT(glm::distance(hex, read_color(Json::array({1, 128 / 255.0, 0, 64 / 255.0}), Vec4(0))), 1e-5F);
}

TEST(Thumbnail, EveryTruncationIsRefused) {
    const Bytes bytes = write_thumbnail({2, 3, sha256({}), test::noise(9, 1)});
    EXPECT_EQ(must(read_thumbnail(bytes)).png, test::noise(9, 1));
    for (std::size_t size = 0; size < bytes.size(); ++size) EXPECT_FALSE(read_thumbnail(ByteView(bytes).first(size)));
}

TEST(Fold, AChildsTwoComponentsOfOneKindStayTwo) {
    EXPECT_EQ(folded_text(R"({"components":[{"$type":"c","a":1}]})",
                          R"({"components":[{"$type":"c","b":2},{"$type":"c","b":3}]})"),
              R"({"components":[{"$type":"c","a":1,"b":2},{"$type":"c","b":3}]})");
}

}  // namespace
}  // namespace dh::asset
