#include "helpers.h"

extern "C" {
#include "base/file.h"
}

#include <csignal>
#include <glob.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

using std::string;

TEST_GROUP_BASE(File, InScratchFolder)
{
    char *bytes = nullptr;
    size_t size = 0;
};

TEST(File, ReadingNamesTheFileAndTheLimit)
{
    write_whole("five", "12345");
    FAILS_WITH("five is larger than the limit of 4",
               acl_file_read("five", 4, &bytes, &size, &error));
    FAILS_WITH("larger than", acl_file_read("/dev/zero", 200000, &bytes, &size, &error));
    FAILS_WITH("cannot read none: No such", acl_file_read("none", 4, &bytes, &size, &error));
    FAILS_WITH("Is a directory", acl_file_read(".", 4, &bytes, &size, &error));
    SUCCEEDS(acl_file_read("five", 5, &bytes, &size, &error));
    STRCMP_EQUAL("12345", bytes);
    free(bytes);
}

TEST(File, PipesAreWrittenAndReadDirectly)
{
    int ends[2];
    LONGS_EQUAL(0, pipe(ends));
    write_whole("/dev/fd/" + std::to_string(ends[1]), "through");
    close(ends[1]);
    CHECK(read_whole("/dev/fd/" + std::to_string(ends[0])) == "through");
    close(ends[0]);
}

TEST(File, ReplacingKeepsLinksAndPermissions)
{
    write_whole("real", "old");
    chmod("real", 0600);
    LONGS_EQUAL(0, symlink("real", "link"));
    write_whole("link", "new");
    CHECK(read_whole("real") == "new");
    struct stat status = {};
    stat("real", &status);
    LONGS_EQUAL(0600, status.st_mode & 0777);
    write_whole(string(255, 'n'), "the longest name");
}

TEST(File, AFailedWriteLeavesTheOldFileAndNoOther)
{
    write_whole("file", "old");
    rlimit usual = {};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit tiny = {4, usual.rlim_max};
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &tiny);
    acl_error error = {};
    const bool written = acl_file_replace("file", "far too long", 12, &error);
    setrlimit(RLIMIT_FSIZE, &usual);

    CHECK_FALSE(written);
    STRCMP_CONTAINS("cannot write file", error.text);
    CHECK(read_whole("file") == "old");
    glob_t leftovers;
    LONGS_EQUAL(GLOB_NOMATCH, glob(".*.tmp", 0, nullptr, &leftovers));
}

TEST(File, FoldersAreMadeWithTheirParents)
{
    SUCCEEDS(acl_file_make_folders("a//b/c/", &error));
    CHECK(exists("a/b/c/"));
    write_whole("plain", "");
    FAILS_WITH("plain/d: Not a directory", acl_file_make_folders("plain/d", &error));
}
