#include <gtest/gtest.h>

#include "support/process.h"

namespace dh {
namespace {

using namespace test;

TEST(ScratchFile, TheTargetChangesOnlyOnCommit) {
    const TempFolder folder;
    put_file(folder / "a", "old");
    for (const bool commit : {false, true}) {
        {
            ScratchFile scratch = must(ScratchFile::create(folder / "a"));
            must(scratch.file().write_at(0, bytes_of("new")));
            EXPECT_EQ(file_text(folder / "a"), "old");
            if (commit) must(scratch.commit());
        }
        EXPECT_EQ(file_text(folder / "a"), commit ? "new" : "old");
        EXPECT_EQ(list_folder(folder.path()).size(), 1);
    }
}

TEST(ScratchFile, ASweepTakesTheAbandonedAndSparesTheLive) {
    const TempFolder folder;
    const ScratchFile live = must(ScratchFile::create(folder / "a"));
    put_file(folder / ".dh-scratch-1-1", "abandoned");
    ScratchFile::sweep(folder.path());
    EXPECT_EQ(list_folder(folder.path()), std::vector{live.file().path()});
}

TEST(File, WhatIsNotARegularFileIsRefusedWithoutWaiting) {
    const TempFolder folder;
    ASSERT_EQ(run({"mkfifo", folder / "pipe"}).status, 0);
    EXPECT_EQ(code_of(read_file(folder / "pipe")), "fileError");
    EXPECT_EQ(code_of(read_file(folder.path())), "fileError");
    EXPECT_EQ(code_of(read_file(folder / "absent")), "missingFile");
}

TEST(File, InsideMeansUnderTheFolderOnceLinksAreFollowed) {
    const TempFolder folder;
    put_file(folder / "a/file", "");
    put_file(folder / "ab/file", "");
    fs::create_directory_symlink(folder / "ab", folder / "a/link");
    EXPECT_TRUE(is_inside(folder / "a/not/yet", folder / "a/"));
    EXPECT_FALSE(is_inside(folder / "ab/file", folder / "a"));
    EXPECT_FALSE(is_inside(folder / "a/link/file", folder / "a"));
}

/// The status of the build's include check on a layer `low` whose one file has this line.
int check_include(std::string_view line) {
    const TempFolder src;
    put_file(src / "high/secret.h", "");
    put_file(src / "low/own.h", line);
    return run({"cmake", "-DFOLDER=" + (src / "low").string(), "-DREACH=low", "-P",
                source_root() / "cmake/check_includes.cmake"})
        .status;
}

TEST(Layers, AForbiddenIncludeFailsHoweverItIsSpelled) {
    EXPECT_EQ(check_include("#include \"low/own.h\"\n#include <net/if.h>\n"), 0);
    EXPECT_NE(check_include("#include \"high/secret.h\"\n"), 0);
    EXPECT_NE(check_include("# include <high/secret.h>\n"), 0);
    EXPECT_NE(check_include("#include \"../high/secret.h\"\n"), 0);
}

}  // namespace
}  // namespace dh
