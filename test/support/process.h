/* The process around a test: environment, files, output, children and threads.
 *
 * In a program that uses this library every test runs in a process of its own, forked before any
 * OpenCL call. It starts with the loader pointed at this build, an empty scratch folder, an empty
 * XDG cache and a time limit, and whatever it changes ends with it. Files named *.log in the
 * scratch folder are shown if it fails. ACL_TEST_NO_FORK=1 runs one test in place, for a debugger.
 */
#ifndef ACL_TEST_SUPPORT_PROCESS_H
#define ACL_TEST_SUPPORT_PROCESS_H

#include <CppUTest/TestHarness.h>

#include <pthread.h>
#include <string>
#include <sys/types.h>
#include <vector>

namespace acl_test
{

/* A null value unsets. Most settings are read at the first OpenCL call, so set them before it. */
void set_env(const char *name, const char *value);
void set_env(const char *name, const std::string &value);

/* The test fails if it is still running this long from now. It starts with 60 seconds, or
 * ACL_TEST_TIME_LIMIT. */
void set_time_limit(unsigned seconds);

/* A path in this test's scratch folder, which is also its working directory. */
std::string scratch_path(const std::string &name);
std::string read_file(const std::string &path);
void write_file(const std::string &path, const std::string &bytes);

bool contains(const std::string &text, const std::string &part);
size_t count_lines_with(const std::string &text, const std::string &part);

void sleep_ms(unsigned milliseconds);

/* Polls until the condition holds. One that never does runs into the test's time limit. */
template <typename Condition> void wait_until(Condition condition)
{
    while (!condition())
        sleep_ms(1);
}

/* Diverts STDOUT_FILENO or STDERR_FILENO, of children too, for as long as it lives. */
class Capture
{
  public:
    explicit Capture(int descriptor);
    ~Capture();
    Capture(const Capture &) = delete;
    Capture &operator=(const Capture &) = delete;

    std::string text() const; /* everything so far */

  private:
    int descriptor_;
    int saved_;
    std::string path_;
};

struct CommandResult {
    int status; /* the exit status, or 128 plus the signal */
    std::string out;
    std::string err;
};

/* Runs a program, with no shell, and waits for it. This build's bin/ is first on PATH. */
CommandResult run_command(const std::vector<std::string> &arguments);

/* Forks. The child runs `body` and exits normally, with 1 if a check failed. It gets a runtime of
 * its own only if this process has made no OpenCL call yet. */
pid_t start_child(void (*body)(void *), void *argument);
template <typename Body> pid_t start_child(Body body)
{
    return start_child([](void *closure) { (*static_cast<Body *>(closure))(); }, &body);
}

/* Returns the exit status, or 128 plus the signal. */
int wait_for_child(pid_t child);

template <typename Body> int run_in_child(Body body)
{
    return wait_for_child(start_child(body));
}

/* Runs body(0) to body(count - 1), each on its own thread, released together; waits for them all.
 * A failed check in one of them ends the test. */
void run_threads(unsigned count, void (*body)(void *, unsigned), void *argument);
template <typename Body> void run_threads(unsigned count, Body body)
{
    run_threads(
        count, [](void *closure, unsigned index) { (*static_cast<Body *>(closure))(index); },
        &body);
}

/* An integer that threads and callbacks can share, without the compile time of <atomic>. */
class Counter
{
  public:
    long add(long amount = 1)
    {
        return __atomic_add_fetch(&value_, amount, __ATOMIC_SEQ_CST);
    }
    long get() const
    {
        return __atomic_load_n(&value_, __ATOMIC_SEQ_CST);
    }

  private:
    long value_ = 0;
};

} // namespace acl_test

#endif
