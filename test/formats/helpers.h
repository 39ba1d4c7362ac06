#ifndef ACL_TEST_FORMATS_HELPERS_H
#define ACL_TEST_FORMATS_HELPERS_H

#include <cstddef>
#include <cstdint>
#include <string>

extern "C" {
#include "base/error.h"
}

#include <CppUTest/TestHarness.h>

/* Checks that a call which takes `&error` succeeds, or fails with these words in its reason. */
#define SUCCEEDS(call)                                                                             \
    do {                                                                                           \
        acl_error error = {};                                                                      \
        const bool succeeded = (call);                                                             \
        CHECK_TEXT(succeeded, error.text);                                                         \
    } while (false)
#define FAILS_WITH(words, call)                                                                    \
    do {                                                                                           \
        acl_error error = {};                                                                      \
        CHECK_FALSE(call);                                                                         \
        STRCMP_CONTAINS(words, error.text);                                                        \
    } while (false)

/* Runs each test inside an empty folder of its own. */
struct InScratchFolder : Utest {
    void setup() override;
    void teardown() override;
    std::string folder;
};

std::string read_whole(const std::string &path);
/* Makes the folders too. */
void write_whole(const std::string &path, const std::string &bytes);
bool exists(const std::string &path);
/* `part` must occur. */
std::string replaced(std::string text, const std::string &part, const std::string &with);

/* SplitMix64: the same numbers on every platform. */
struct Random {
    uint64_t state;

    uint64_t next()
    {
        uint64_t mixed = state += 0x9e3779b97f4a7c15;
        mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
        mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
        return mixed ^ mixed >> 31;
    }
    uint32_t below(size_t limit)
    {
        return static_cast<uint32_t>(next() % limit);
    }
    bool flip()
    {
        return below(2) == 1;
    }
};

#endif
