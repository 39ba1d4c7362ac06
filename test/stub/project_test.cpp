/* A CMake project for Intel's SDK, built and run unchanged. */
#include "support/process.h"

using namespace acl_test;

namespace
{

std::string output_of(const std::vector<std::string> &command)
{
    const CommandResult result = run_command(command);
    LONGS_EQUAL_TEXT(0, result.status, (result.out + result.err).c_str());
    return result.out;
}

} // namespace

TEST_GROUP(CMakeProject){};

TEST(CMakeProject, BuildsAndRunsOnTheSoftwareBoard)
{
    set_time_limit(150);
    set_env("CXX", HOST_COMPILER);
    output_of({"cmake", ACL_SOURCE_DIR "/test/stub/cmake_project"});
    output_of({"cmake", "--build", "."});
    STRCMP_EQUAL("0 of 800 wrong\n0 of 24000 wrong\n0 of 8 wrong\n", output_of({"./host"}).c_str());
}
