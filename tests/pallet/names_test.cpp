#include <gtest/gtest.h>

#include "pallet/barcode.h"
#include "pallet/version.h"

namespace dh::pallet {
namespace {

TEST(Id, IsReverseDnsAndNamesItsFolder) {
    EXPECT_TRUE(check_id("dev.example.avatars.mayu-custom"));
    EXPECT_EQ(folder_of_id("dev.example.avatars.mayu-custom"), "dev.example/avatars/mayu-custom");
    EXPECT_EQ(folder_of_id("dev.example"), "dev.example");
    for (const char* id : {"", "nova", "a..b", "a.b.", "a.B", "a.b/c", "../a", "a.-b", "a.b c", "a.é"})
        EXPECT_FALSE(check_id(id)) << id;
}

TEST(Id, AnyTextGivesALegalSegmentAndDistinctNamesStayDistinct) {
    for (const std::string& text :
         {std::string(), std::string("--"), std::string("My Avatar (2)"), std::string("猫"), std::string(500, 'x')}) {
        EXPECT_TRUE(check_id("a." + legal_segment(text))) << text;
    }
    EXPECT_EQ(legal_segment("My Avatar (2)"), "my-avatar-2");
    EXPECT_NE(legal_segment("猫"), legal_segment("犬"));
}

TEST(Barcode, APathThatCouldLeaveAFolderIsRefused) {
    EXPECT_EQ(Barcode::parse("a.b:c/d é.png")->path, "c/d é.png");
    for (const char* text : {"a.b", "a.b:", "a.b:/c", "a.b:../c", "a.b:c/./d", "a.b:c//d", "a.b:c\\d", "a.b:c:d",
                             "a.b:c\nd", "a.b:\xFF"}) {
        EXPECT_FALSE(Barcode::parse(text)) << text;
    }
}

TEST(VersionRange, EachFormAllowsWhatNpmsDoes) {
    struct Case {
        const char* range;
        std::vector<const char*> in;
        std::vector<const char*> out;
    };
    const std::vector<Case> cases{
        {"^1.2.3", {"1.2.3", "1.9.0"}, {"1.2.2", "2.0.0", "2.0.0-beta", "1.2.3-rc.1"}},
        {"^0.2.3", {"0.2.9"}, {"0.3.0"}},
        {"^0.0.3", {"0.0.3"}, {"0.0.4"}},
        {"^0", {"0.9.0"}, {"1.0.0"}},
        {"~1.2.3", {"1.2.9"}, {"1.3.0", "1.2.2"}},
        {"~1", {"1.9.0"}, {"2.0.0"}},
        {">=1.0.0 <2.0.0", {"1.0.0", "1.10.0"}, {"0.9.0", "2.0.0"}},
        {"> 1.2, <= 2", {"1.3.0", "2.9.9"}, {"1.2.9", "3.0.0"}},
        {">1.0.0", {"1.0.1"}, {"1.0.0"}},
        {"1.2.3", {"1.2.3", "1.2.3+build"}, {"1.2.4"}},
        {"=1.2.3", {"1.2.3"}, {"1.2.2"}},
        {"1.x || ^3.0.0", {"1.5.0", "3.1.0"}, {"2.0.0"}},
        {">=1.0.0-beta.2", {"1.0.0-beta.10", "1.0.0-rc", "1.0.0"}, {"1.0.0-beta.1", "1.0.0-beta"}},
        {"*", {"0.0.0", "99.0.0"}, {}},
    };
    for (const auto& [range, in, out] : cases) {
        for (const char* version : in) EXPECT_TRUE(version_satisfies(version, range)) << version << " in " << range;
        for (const char* version : out) EXPECT_FALSE(version_satisfies(version, range)) << version << " in " << range;
    }
}

TEST(VersionRange, NonsenseIsRefused) {
    for (const char* range : {"", "latest", "^", "=>1.0.0", "1.0.0.0", "1.x.2", "1.0.0 ||", "1 | 2", "99999999999"}) {
        EXPECT_FALSE(VersionRange::parse(range)) << range;
    }
    for (const char* version : {"1.0", "v1.0.0", "1.0.x", "-1.0.0", "1.0.0-"})
        EXPECT_FALSE(Version::parse(version)) << version;
}

}  // namespace
}  // namespace dh::pallet
