/* Runs aclctl as a user does, and reads what it prints. */
#ifndef ACL_TEST_ACLCTL_TOOL_H
#define ACL_TEST_ACLCTL_TOOL_H

#include "support/fixture.h"

/* The exit status is as given, and stdout or stderr has these words. */
#define SAYS(status_, words, result) check_output(status_, words, result, __FILE__, __LINE__)
#define HAS(expected, result, path) STRCMP_EQUAL(expected, json_at(result, path).c_str())

void check_output(int status, const std::string &words, const acl_test::CommandResult &result,
                  const char *file, int line);

template <typename... Words> acl_test::CommandResult aclctl(const Words &...words)
{
    return acl_test::run_command({"aclctl", words...});
}

template <typename... Words> acl_test::CommandResult aocl(const Words &...words)
{
    return acl_test::run_command({"aocl", words...});
}

/* The value at a path such as "kernels/0/name" in stdout, which must be JSON and nothing else.
 * A string comes without its quotes; a missing value is "(missing)". */
std::string json_at(const acl_test::CommandResult &result, const std::string &path);
double number_at(const acl_test::CommandResult &result, const std::string &path);

/* Gives the test a software board that keeps its image, and hides any card of the machine. */
struct ToolTest : acl_test::Fixture {
    void setup() override;
};

/* An image with the kernel `count` and a device global. */
std::string counter_image(const std::string &options = "");
std::string hash_of(const std::string &image);

#endif
