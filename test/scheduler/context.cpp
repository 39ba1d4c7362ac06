#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>

#include "context.h"

bool comes_true(const std::function<bool()> &condition)
{
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline)
            return false;
        std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
    return true;
}

cl_int status_of(cl_event event)
{
    cl_int status = 0;
    CL_OK(
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr));
    return status;
}

template <typename Handle>
Handle acl_device_op_test_ctx_t::own(Handle handle, cl_int (*releaser)(Handle))
{
    CHECK(handle != nullptr);
    owned_.emplace_back(handle, [=] { return releaser(handle); });
    return handle;
}

void acl_device_op_test_ctx_t::release(void *handle)
{
    const auto found = std::find_if(owned_.begin(), owned_.end(),
                                    [&](const auto &one) { return one.first == handle; });
    CL_OK(found->second());
    owned_.erase(found);
}

void acl_device_op_test_ctx_t::open(const Image &resident, cl_uint device_count)
{
    for (size_t i = 0; i < 2; i++) {
        static_cast<FakeState &>(fake_board(i)) = {};
        fake_board(i).image = resident.autodiscovery();
    }
    cl_platform_id platform = nullptr;
    CL_OK(clGetPlatformIDs(1, &platform, nullptr));
    CL_OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, nullptr));
    device = devices[0];
    context = own(clCreateContext(nullptr, device_count, devices, nullptr, nullptr, nullptr),
                  clReleaseContext);
    queue = new_queue(CL_QUEUE_PROFILING_ENABLE);
    const auto record = [](void *data, const acl_device_op *op) {
        auto *self = static_cast<acl_device_op_test_ctx_t *>(data);
        const std::lock_guard<std::mutex> guard(self->lock_);
        self->entries_.push_back({static_cast<acl_device_op_kind>(op->kind),
                                  static_cast<acl_device_op_state>(op->state), op->event});
    };
    observe_operations(device, record, this);
}

void acl_device_op_test_ctx_t::close()
{
    static std::atomic<bool> closed;
    if (!context)
        return;
    closed = false;
    CL_OK(clSetContextDestructorCallback(
        context, [](cl_context /*context*/, void * /*data*/) { closed = true; }, nullptr));
    observe_operations(device, nullptr, nullptr);
    fake_board(0).let_go();
    fake_board(1).let_go();
    context = nullptr;
    while (!owned_.empty())
        release(owned_.back().first);
    EVENTUALLY(closed.load());
    entries_.clear();
}

void acl_device_op_test_ctx_t::teardown()
{
    close();
    for (const char *name : settings_)
        unsetenv(name);
}

void acl_device_op_test_ctx_t::set_env(const char *name, const char *value)
{
    setenv(name, value, 1);
    settings_.push_back(name);
}

cl_program acl_device_op_test_ctx_t::load(const Image &image)
{
    cl_uint count = 0;
    CL_OK(clGetContextInfo(context, CL_CONTEXT_NUM_DEVICES, sizeof count, &count, nullptr));
    const std::string bytes = image.bytes();
    const auto *data = reinterpret_cast<const unsigned char *>(bytes.data());
    const unsigned char *binaries[] = {data, data};
    const size_t sizes[] = {bytes.size(), bytes.size()};
    cl_program program =
        own(clCreateProgramWithBinary(context, count, devices, sizes, binaries, nullptr, nullptr),
            clReleaseProgram);
    CL_OK(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
    return program;
}

cl_kernel acl_device_op_test_ctx_t::kernel(cl_program program, const char *name, cl_mem target,
                                           cl_mem other)
{
    cl_kernel made = own(clCreateKernel(program, name, nullptr), clReleaseKernel);
    if (std::string(name) != "talk") {
        CL_OK(clSetKernelArg(made, 0, sizeof(cl_mem), &target));
        CL_OK(clSetKernelArg(made, 1, sizeof(cl_mem), &other));
    }
    return made;
}

cl_mem acl_device_op_test_ctx_t::buffer(size_t ints, cl_mem_flags flags, int *host)
{
    return own(clCreateBuffer(context, flags, ints * sizeof(int), host, nullptr),
               clReleaseMemObject);
}

cl_mem acl_device_op_test_ctx_t::sub_buffer(cl_mem parent, size_t first_int, size_t ints)
{
    const cl_buffer_region region = {first_int * sizeof(int), ints * sizeof(int)};
    return own(clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr),
               clReleaseMemObject);
}

cl_command_queue acl_device_op_test_ctx_t::new_queue(cl_command_queue_properties properties,
                                                     size_t on)
{
    return own(clCreateCommandQueue(context, devices[on], properties, nullptr),
               clReleaseCommandQueue);
}

cl_event acl_device_op_test_ctx_t::user_event()
{
    return own(clCreateUserEvent(context, nullptr), clReleaseEvent);
}

cl_event acl_device_op_test_ctx_t::launch(cl_kernel what, cl_command_queue on, cl_event after,
                                          size_t items)
{
    cl_event event = nullptr;
    CL_OK(clEnqueueNDRangeKernel(on ? on : queue, what, 1, nullptr, &items, nullptr, after ? 1 : 0,
                                 after ? &after : nullptr, &event));
    return own(event, clReleaseEvent);
}

void acl_device_op_test_ctx_t::run(cl_program program, cl_mem target)
{
    board.let_go();
    cl_kernel add = kernel(program, "add", target);
    cl_event event = launch(add);
    CL_OK(clWaitForEvents(1, &event));
    release(add);
}

int acl_device_op_test_ctx_t::first_int(cl_mem buffer)
{
    int value = 0;
    CL_OK(
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr));
    return value;
}

int acl_device_op_test_ctx_t::read_counter(cl_program program)
{
    int value = -1;
    CL_OK(clEnqueueReadGlobalVariableINTEL(queue, program, "counter", CL_TRUE, sizeof value, 0,
                                           &value, 0, nullptr, nullptr));
    return value;
}

std::vector<acl_device_op_test_ctx_t::Entry> acl_device_op_test_ctx_t::entries()
{
    const std::lock_guard<std::mutex> guard(lock_);
    return entries_;
}

std::string acl_device_op_test_ctx_t::take_started()
{
    const std::lock_guard<std::mutex> guard(lock_);
    std::string kinds;
    for (const Entry &entry : entries_) {
        if (entry.state == ACL_OP_RUNNING)
            kinds += (kinds.empty() ? "" : " ") + std::string(acl_device_op_name(entry.kind));
    }
    entries_.clear();
    return kinds;
}
