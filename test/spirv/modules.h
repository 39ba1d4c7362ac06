/* Small SPIR-V modules, made with Khronos's tools. */
#ifndef ACL_TEST_SPIRV_MODULES_H
#define ACL_TEST_SPIRV_MODULES_H

#include "support/fixture.h"

namespace spirv
{

inline const std::string modules = ACL_SOURCE_DIR "/test/spirv/modules/";

/* Assembles one of `modules`, with one piece of its text replaced. */
std::string assemble(const char *name, const std::string &old = "", const std::string &with = "");

/* Compiles OpenCL C 2.0. `flag` is clang's. */
std::string translate(const std::string &source, const char *flag = "-O0");

struct IlFixture : acl_test::Fixture {
    cl_program from_il(const std::string &module);
};

} // namespace spirv

#endif
