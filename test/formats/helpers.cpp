#include "helpers.h"

extern "C" {
#include "base/file.h"
}

#include <cstdio>
#include <cstdlib>
#include <ftw.h>
#include <unistd.h>

void InScratchFolder::setup()
{
    const char *temporary = getenv("TMPDIR");
    folder = std::string(temporary && *temporary ? temporary : "/tmp") + "/aclrt formats XXXXXX";
    CHECK(mkdtemp(folder.data()));
    LONGS_EQUAL(0, chdir(folder.c_str()));
}

void InScratchFolder::teardown()
{
    const auto remove_entry = [](const char *path, const struct stat *, int, FTW *) {
        return remove(path);
    };
    LONGS_EQUAL(0, chdir(ACL_BUILD_DIR));
    nftw(folder.c_str(), remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

std::string read_whole(const std::string &path)
{
    char *bytes = nullptr;
    size_t size = 0;
    SUCCEEDS(acl_file_read(path.c_str(), SIZE_MAX, &bytes, &size, &error));
    std::string copy(bytes, size);
    free(bytes);
    return copy;
}

void write_whole(const std::string &path, const std::string &bytes)
{
    const size_t slash = path.rfind('/');
    if (slash != std::string::npos)
        SUCCEEDS(acl_file_make_folders(path.substr(0, slash).c_str(), &error));
    SUCCEEDS(acl_file_replace(path.c_str(), bytes.data(), bytes.size(), &error));
}

bool exists(const std::string &path)
{
    return access(path.c_str(), F_OK) == 0;
}

std::string replaced(std::string text, const std::string &part, const std::string &with)
{
    const size_t at = text.find(part);
    CHECK_TEXT(at != std::string::npos, part.c_str());
    return text.replace(at, part.size(), with);
}
