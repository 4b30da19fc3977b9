#include <gtest/gtest.h>

#include <random>

#include "base/json_reader.h"
#include "support/places.h"

namespace dh {
namespace {

using test::must;

Json random_value(std::mt19937& random, int depth) {
    const auto count = random() % 4;
    Json value;
    switch (random() % (depth > 0 ? 7 : 5)) {
    case 0:
        return value;
    case 1:
        return random() % 2 == 0;
    case 2:
        return static_cast<std::int64_t>(random()) * 1000 - 5'000'000;
    case 3:
        return std::uniform_real_distribution(-1e-3, 1e9)(random);
    case 4:
        return std::string(count * 20, 'x') + "é\"\\\n/*";
    case 5:
        value = Json::array();
        for (unsigned i = 0; i < count; ++i) value.push(random_value(random, depth - 1));
        return value;
    default:
        value = Json::object();
        for (unsigned i = 0; i < count; ++i) value.set(std::to_string(i), random_value(random, depth - 1));
        return value;
    }
}

TEST(Json, AnyValueSurvivesBothWaysOfWriting) {
    std::mt19937 random(1);
    for (int i = 0; i < 500; ++i) {
        const Json value = random_value(random, 4);
        EXPECT_EQ(must(parse_json(value.compact())), value);
        EXPECT_EQ(must(parse_json(value.pretty())), value);
    }
}

TEST(Json, CommentsAndTrailingCommasAreAccepted) {
    const Json value =
        must(parse_json("// top\n{ /* a */ \"a\": [1, 2, /* b */ ], // c\n \"b\": {\"c\": 1,},} // end"));
    EXPECT_EQ(value.compact(), R"({"a":[1,2],"b":{"c":1}})");
}

TEST(Json, EachKeyAndValueKnowsWhereItBegan) {
    const std::string text = "{ /* \"x\" */ \"a\" : [ true, // 9\n -1.5, {} ,], \"b\":\"s\" }";
    const Json value = must(parse_json(text, {.document = 7}));
    EXPECT_EQ(value.members()[0].origin.offset, text.find("\"a\""));
    EXPECT_EQ(value["a"].origin.offset, text.find('['));
    EXPECT_EQ(value["a"][1].origin.offset, text.find("-1.5"));
    EXPECT_EQ(value["a"][2].origin.offset, text.find("{}"));
    EXPECT_EQ(value["b"].origin.offset, text.find("\"s\""));
    EXPECT_EQ(value["b"].origin.document, 7);
}

TEST(Json, ASyntaxErrorGivesItsLineColumnAndALikelyCause) {
    const Diagnostic problem = parse_json("{\r\n  \"é\": 1 \"b\": 2\r\n}").error();
    EXPECT_EQ(problem.line, 2);
    EXPECT_EQ(problem.column, 10);
    EXPECT_EQ(problem.excerpt, "  \"é\": 1 \"b\": 2");
    EXPECT_TRUE(problem.remedy.contains("comma"));
}

TEST(Json, EveryTruncationIsRefused) {
    const std::string text = R"({"a": [1, "b\u00e9", null], /* c */ "d": {"e": false}})";
    for (std::size_t size = 0; size < text.size(); ++size) EXPECT_FALSE(parse_json(text.substr(0, size))) << size;
}

TEST(Json, LimitsAreRefusedByName) {
    EXPECT_EQ(test::code_of(parse_json(std::string(1'000'000, '['))), "tooDeep");
    EXPECT_EQ(test::code_of(parse_json("[1,2,3,4]", {.max_values = 4})), "tooLarge");
    EXPECT_EQ(test::code_of(parse_json("[1e999]")), "badJson");
    EXPECT_EQ(test::code_of(parse_json(std::string_view("{}\0{}", 5))), "badJson");
}

TEST(Json, EveryUnicodeEncodingGivesTheSameText) {
    const std::u16string wide = u"\uFEFF{\"é\":\"😀\"}";
    Bytes little(std::as_bytes(std::span(wide)));
    Bytes big = little;
    for (std::size_t i = 0; i < big.size(); i += 2) std::swap(big[i], big[i + 1]);
    for (const Bytes& bytes :
         {little, big, Bytes(ByteView(little).subspan(2)), Bytes(bytes_of("\xEF\xBB\xBF{\"é\":\"😀\"}"))}) {
        EXPECT_EQ(must(decode_json_text(bytes)), "{\"é\":\"😀\"}");
    }
    EXPECT_EQ(decode_json_text(bytes_of("{\n\"caf\xE9\": 1}")).error().line, 2);
    EXPECT_EQ(test::code_of(decode_json_text(bytes_of(std::string_view("{\"a\":1}\0lost", 12)))), "badEncoding");
    EXPECT_TRUE(parse_json(must(decode_json_text(bytes_of("// note\r{}\r")))));
}

}  // namespace
}  // namespace dh
