/* Runs each test in a process of its own. Linking this file switches that on. For use within the
 * support library; tests include process.h. */
#ifndef ACL_TEST_SUPPORT_RUNNER_H
#define ACL_TEST_SUPPORT_RUNNER_H

#include <string>

namespace acl_test
{

const std::string &scratch_folder();

/* Ends the test's process at once: after a failure, clean-up may hang and leaks are only noise. */
[[noreturn]] void exit_failed();

} // namespace acl_test

#endif
