/* The device-op test context: records each device operation through the observer hook. */
#ifndef ACL_TEST_SCHEDULER_CONTEXT_H
#define ACL_TEST_SCHEDULER_CONTEXT_H

#include "designs.h"
#include "fake_board.h"
#include "inside.h"

#include <functional>

#include <CppUTest/TestHarness.h>

#define CL_OK(call) LONGS_EQUAL_TEXT(CL_SUCCESS, call, #call)
/* For what another thread brings about. */
#define EVENTUALLY(condition) CHECK_TEXT(comes_true([&] { return condition; }), #condition)
/* The kinds of operation that have started since the last check, in order. */
#define CHECK_STARTED(expected) STRCMP_EQUAL(expected, take_started().c_str())

bool comes_true(const std::function<bool()> &condition);
cl_int status_of(cl_event event);

struct acl_device_op_test_ctx_t : Utest {
    struct Entry {
        acl_device_op_kind kind;
        acl_device_op_state state;
        cl_event event;
    };

    acl_board &board = fake_board();
    cl_device_id devices[2]{};
    cl_device_id device = nullptr;
    cl_context context = nullptr;
    cl_command_queue queue = nullptr;

    /* A context on boards that hold `resident`. Operations of the first are recorded. */
    void open(const Image &resident = {'0'}, cl_uint device_count = 1);
    void close();
    void teardown() override;
    void set_env(const char *name, const char *value);

    /* The context owns what these return, until release(). */
    cl_program load(const Image &image);
    cl_kernel kernel(cl_program program, const char *name = "add", cl_mem target = nullptr,
                     cl_mem other = nullptr);
    cl_mem buffer(size_t ints, cl_mem_flags flags = 0, int *host = nullptr);
    cl_mem sub_buffer(cl_mem parent, size_t first_int, size_t ints);
    cl_command_queue new_queue(cl_command_queue_properties properties = 0, size_t on = 0);
    cl_event user_event();
    cl_event launch(cl_kernel what, cl_command_queue on = nullptr, cl_event after = nullptr,
                    size_t items = 1);
    void release(void *handle);

    /* Launches `add` once, lets all kernels finish, and waits. */
    void run(cl_program program, cl_mem target = nullptr);
    int first_int(cl_mem buffer);
    int read_counter(cl_program program);

    std::vector<Entry> entries();
    std::string take_started();

  private:
    template <typename Handle> Handle own(Handle handle, cl_int (*releaser)(Handle));

    std::mutex lock_;
    std::vector<Entry> entries_;
    std::vector<std::pair<void *, std::function<cl_int()>>> owned_;
    std::vector<const char *> settings_;
};

#endif
