#include "game/console.h"

#include <gmock/gmock.h>

#include "game/appearance.h"
#include "support/places.h"

namespace dh::game {
namespace {

using test::code_of;
using testing::ElementsAre;
using testing::HasSubstr;

struct Launch {
    explicit Launch(const fs::path& home) {
        preferences.load(home, warnings);
        console.add_count("players", [this] { return players; });
    }
    std::vector<std::string> run(std::string_view line, double now = 0) {
        console.submit(line);
        console.update(now);
        return std::exchange(output, {});
    }

    Preferences preferences;
    Preference<std::int64_t> seats = preferences.add_integer("a.seats", 8, 1, 100, "Seats");
    Preference<double> pace = preferences.add_number("a.pace", 0.5, 0, 1, "Pace");
    Preference<bool> open = preferences.add_flag("a.open", true, "Open");
    Preference<std::string> name = preferences.add_text("a.name", "Ana", check_name, "Name");
    Diagnostics warnings;
    std::vector<std::string> output;
    std::size_t players = 0;
    Console console{preferences, [this](std::string_view line) { output.emplace_back(line); }};
};

struct ConsoleLines : testing::Test {
    test::TempFolder home;
    Launch launch{home.path()};
};

TEST_F(ConsoleLines, ABareNamePrintsAndAValueSetsForGood) {
    EXPECT_THAT(launch.run("a.seats; a.open off;; a.name \"B; quit\" C"),
                ElementsAre("a.seats = 8", "a.open = false", "a.name = B; quit C"));
    EXPECT_FALSE(launch.console.quitting());
    EXPECT_EQ(Launch(home.path()).name(), "B; quit C");
}

TEST_F(ConsoleLines, ALaunchFlagBeatsTheStoreAndIsNeverWrittenBack) {
    launch.run("a.seats 9");
    test::must(launch.preferences.set_for_launch({{"a.seats=10"}}));
    launch.run("a.pace 1");
    EXPECT_EQ(launch.seats(), 10);
    EXPECT_EQ(Launch(home.path()).seats(), 9);
    EXPECT_EQ(code_of(launch.preferences.set_for_launch({{"a.seat=10"}})), "unknownPreference");
    EXPECT_EQ(code_of(launch.preferences.set_for_launch({{"a.seats"}})), "badValue");
}

TEST_F(ConsoleLines, AValueOfTheWrongKindOrRangeChangesNothing) {
    for (const char* line : {"a.seats 0", "a.seats 1.5", "a.seats 5x", "a.pace nan", "a.pace inf", "a.open maybe"}) {
        EXPECT_THAT(launch.run(line), ElementsAre(HasSubstr("error[badValue]"))) << line;
    }
    EXPECT_THAT(launch.run("a.seats; a.pace"), ElementsAre("a.seats = 8", "a.pace = 0.5"));
}

TEST_F(ConsoleLines, ADamagedStoreWarnsAndIsNotOverwritten) {
    test::put_file(home / "preferences.jsonc", R"({"a.seats": 1000, "a.pace": 1, "b.other": 2})");
    const Launch partly(home.path());
    EXPECT_EQ(partly.warnings.size(), 1);
    EXPECT_EQ(partly.pace(), 1);
    launch.run("a.open 0");
    EXPECT_THAT(test::file_text(home / "preferences.jsonc"), HasSubstr("b.other"));

    test::put_file(home / "preferences.jsonc", "{ oops");
    Launch broken(home.path());
    EXPECT_EQ(broken.warnings.size(), 1);
    broken.run("a.seats 3");
    EXPECT_EQ(broken.seats(), 3);
    EXPECT_EQ(test::file_text(home / "preferences.jsonc"), "{ oops");
}

TEST_F(ConsoleLines, MistakesAreExplained) {
    EXPECT_THAT(launch.run("a.seat; quit now; wait; wait players; wait -1; help a.pace"),
                ElementsAre(HasSubstr("a.seats"), HasSubstr("write: quit"), HasSubstr("write: wait"),
                            HasSubstr("wait players N"), HasSubstr("not a number"), HasSubstr("from 0 to 1")));
}

TEST_F(ConsoleLines, AMistakeFailsTheScriptButNotATypedLineAndTheRestStillRuns) {
    launch.run("a.seats 0");
    EXPECT_EQ(launch.console.exit_status(), 0);
    launch.console.submit_script("a.seats 0; a.seats");
    EXPECT_THAT(launch.run(""), ElementsAre(HasSubstr("error[badValue]"), "a.seats = 8"));
    EXPECT_FALSE(launch.console.quitting());
    EXPECT_EQ(launch.console.exit_status(), 1);
}

TEST_F(ConsoleLines, TheLastArgumentMayHoldSpaces) {
    launch.console.add_verb("say WHO [WHAT]", "", [this](Console::Arguments arguments) -> Result<> {
        for (const std::string& argument : arguments) launch.console.print(argument);
        return {};
    });
    EXPECT_THAT(launch.run("say Ana a.b:My Avatar.dh-avatar"), ElementsAre("Ana", "a.b:My Avatar.dh-avatar"));
}

TEST_F(ConsoleLines, AWaitHoldsBackWhatFollows) {
    EXPECT_THAT(launch.run("wait 2; a.seats; wait players 2; a.pace", 10), ElementsAre());
    EXPECT_THAT(launch.run("", 11.9), ElementsAre());
    EXPECT_THAT(launch.run("", 12), ElementsAre("a.seats = 8"));
    EXPECT_FALSE(launch.console.idle());
    launch.players = 2;
    EXPECT_THAT(launch.run("", 1000), ElementsAre("a.pace = 0.5"));
    EXPECT_TRUE(launch.console.idle());
    EXPECT_EQ(launch.console.exit_status(), 0);
}

TEST_F(ConsoleLines, ATimeOutEndsTheScriptButNotTypedLines) {
    launch.run("wait players 1 5; a.seats");
    EXPECT_THAT(launch.run("", 5), ElementsAre("a.seats = 8"));
    EXPECT_FALSE(launch.console.quitting());

    launch.console.submit_script("wait players 1 5; a.seats");
    launch.run("", 5);
    EXPECT_THAT(launch.run("", 10), ElementsAre());
    EXPECT_TRUE(launch.console.quitting());
    EXPECT_EQ(launch.console.exit_status(), 1);
}

}  // namespace
}  // namespace dh::game
