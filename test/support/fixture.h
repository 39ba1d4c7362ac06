/* The fixture for tests that go through the ICD loader.
 *
 *     TEST_GROUP_BASE(Doubling, acl_test::Fixture){};
 *
 *     TEST(Doubling, ReachesEveryElement)
 *     {
 *         acl_test::set_env("ACL_DEBUG", "1");  // settings first
 *         open();
 *         cl_program program = load("kernel void twice(global int *a) { a[get_global_id(0)] *= 2;
 * }"); cl_mem data = buffer_of<int>({1, 2, 3}); launch(kernel(program, "twice", data), 3);
 *         LONGS_EQUAL(6, read<int>(data)[2]);
 *     }
 *
 * The fixture owns what its methods return and releases it after the test; release() does so
 * early. Its methods check every call they make, and may be used from several threads. */
#ifndef ACL_TEST_SUPPORT_FIXTURE_H
#define ACL_TEST_SUPPORT_FIXTURE_H

#include "support/images.h"
#include "support/process.h"

#include <CL/cl.h>
#include <CL/cl_ext.h>

#define CL_EQUAL(expected, call) acl_test::check_status(expected, call, #call, __FILE__, __LINE__)
#define CL_OK(call) CL_EQUAL(CL_SUCCESS, call)

/* Within a fixture, an extension function with the type of its prototype: CL_EXT(name)(...). */
#define CL_EXT(name) reinterpret_cast<decltype(&(name))>(extension(#name))

namespace acl_test
{

void check_status(cl_int expected, cl_int actual, const char *call, const char *file, int line);

cl_int status_of(cl_event event);

/* A kernel argument in local memory. */
struct Local {
    size_t bytes;
};

class Fixture : public Utest
{
  public:
    cl_platform_id platform = nullptr;
    std::vector<cl_device_id> devices; /* all of the platform's, and all in the context */
    cl_device_id device = nullptr;     /* the first */
    cl_context context = nullptr;
    cl_command_queue queue = nullptr; /* on `device` */

    /* Sets platform, devices and device, and opens nothing. */
    void find_devices();
    /* Also makes the context and the queue. */
    void open(cl_command_queue_properties properties = 0,
              const cl_context_properties *context_properties = nullptr);
    /* Releases all that the fixture owns, without waiting. open() may follow. */
    void close();
    void teardown() override;

    /* What the context callback has been told, a line each. */
    std::string messages() const;
    /* The same, and forgets them. */
    std::string take_messages();

    void *extension(const char *name) const;

    cl_command_queue new_queue(cl_command_queue_properties properties = 0,
                               cl_device_id on = nullptr);
    cl_event user_event();

    /* A built program for every device, from an image or from source that compile_image() takes. */
    cl_program load_image(const std::string &image);
    cl_program load(const std::string &source, const std::string &options = "");
    /* An image, object or library for `device` alone, not yet built. */
    cl_program from_binary(const std::string &binary);

    cl_mem buffer(size_t bytes, cl_mem_flags flags = CL_MEM_READ_WRITE, void *host = nullptr);
    template <typename T> cl_mem buffer_of(std::vector<T> values)
    {
        return buffer(values.size() * sizeof(T), CL_MEM_COPY_HOST_PTR, values.data());
    }
    cl_mem sub_buffer(cl_mem parent, size_t origin, size_t bytes, cl_mem_flags flags = 0);

    /* Blocking transfers of a whole buffer, on `queue` unless another is given. */
    template <typename T> std::vector<T> read(cl_mem memory, cl_command_queue on = nullptr)
    {
        std::vector<T> values(size_of(memory) / sizeof(T));
        CL_OK(clEnqueueReadBuffer(on ? on : queue, memory, CL_TRUE, 0, values.size() * sizeof(T),
                                  values.data(), 0, nullptr, nullptr));
        return values;
    }
    template <typename T>
    void write(cl_mem memory, const std::vector<T> &values, cl_command_queue on = nullptr)
    {
        CL_OK(clEnqueueWriteBuffer(on ? on : queue, memory, CL_TRUE, 0, values.size() * sizeof(T),
                                   values.data(), 0, nullptr, nullptr));
    }

    /* Arguments are values, cl_mem, Local, or any other pointer for USM. */
    template <typename... Arguments>
    void set_args([[maybe_unused]] cl_kernel of, const Arguments &...arguments)
    {
        [[maybe_unused]] cl_uint index = 0;
        (set_arg(of, index++, arguments), ...);
    }
    template <typename... Arguments>
    cl_kernel kernel(cl_program program, const char *name, const Arguments &...arguments)
    {
        cl_kernel made = new_kernel(program, name);
        set_args(made, arguments...);
        return made;
    }

    /* Enqueue a one-dimensional range and do not wait. A group of 0 leaves it to the runtime. */
    cl_event launch(cl_kernel what, size_t items = 1, size_t group = 0);
    cl_event launch_on(cl_command_queue on, cl_kernel what, const std::vector<cl_event> &after = {},
                       size_t items = 1, size_t group = 0);

    /* Hands a reference to the fixture. */
    template <typename Handle> Handle own(Handle handle)
    {
        remember(
            {handle, [](void *object) { return release_handle(static_cast<Handle>(object)); }});
        return handle;
    }
    /* Drops the fixture's reference now. */
    void release(void *handle);

  private:
    struct Owned {
        void *handle;
        cl_int (*release)(void *);
    };

    static cl_int release_handle(cl_context handle);
    static cl_int release_handle(cl_command_queue handle);
    static cl_int release_handle(cl_program handle);
    static cl_int release_handle(cl_kernel handle);
    static cl_int release_handle(cl_mem handle);
    static cl_int release_handle(cl_event handle);
    static size_t size_of(cl_mem memory);

    void remember(Owned object);
    cl_kernel new_kernel(cl_program program, const char *name);

    template <typename T> void set_arg(cl_kernel of, cl_uint index, const T &value)
    {
        CL_OK(clSetKernelArg(of, index, sizeof(T), &value));
    }
    template <typename T> void set_arg(cl_kernel of, cl_uint index, T *const &pointer)
    {
        CL_OK(CL_EXT(clSetKernelArgMemPointerINTEL)(of, index, pointer));
    }
    static void set_arg(cl_kernel of, cl_uint index, const cl_mem &memory);
    static void set_arg(cl_kernel of, cl_uint index, const Local &local);

    std::vector<Owned> owned_;
};

} // namespace acl_test

#endif
