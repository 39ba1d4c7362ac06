#include "support/fixture.h"

#include <cstdio>
#include <unistd.h>

namespace acl_test
{
namespace
{

/* Guards the messages and each fixture's list of objects. */
pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

struct Locked {
    Locked()
    {
        pthread_mutex_lock(&mutex);
    }
    ~Locked()
    {
        pthread_mutex_unlock(&mutex);
    }
};

/* Never destroyed: a context may report while the process exits. */
std::string &recorded_messages()
{
    static auto *const text = new std::string;
    return *text;
}

void CL_CALLBACK record_message(const char *message, const void *, size_t, void *)
{
    const Locked locked;
    recorded_messages().append(message).append("\n");
    static FILE *const log = fopen(scratch_path("context-messages.log").c_str(), "ae");
    if (log) {
        fprintf(log, "%s\n", message);
        fflush(log);
    }
}

} // namespace

void check_status(cl_int expected, cl_int actual, const char *call, const char *file, int line)
{
    if (actual != expected)
        UtestShell::getCurrent()->assertLongsEqual(expected, actual, call, file, line);
}

cl_int status_of(cl_event event)
{
    cl_int status = 0;
    CL_OK(
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr));
    return status;
}

void Fixture::find_devices()
{
    CL_OK(clGetPlatformIDs(1, &platform, nullptr));
    cl_uint count = 0;
    CL_OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count));
    devices.resize(count);
    CL_OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr));
    device = devices[0];
}

void Fixture::open(cl_command_queue_properties properties,
                   const cl_context_properties *context_properties)
{
    find_devices();
    cl_int context_status = 0;
    context = clCreateContext(context_properties, static_cast<cl_uint>(devices.size()),
                              devices.data(), record_message, nullptr, &context_status);
    CL_OK(context_status);
    own(context);
    queue = new_queue(properties);
}

void Fixture::close()
{
    while (!owned_.empty())
        release(owned_.back().handle);
    context = nullptr;
    queue = nullptr;
}

void Fixture::teardown()
{
    if (!UtestShell::getCurrent()->hasFailed())
        close();
}

std::string Fixture::messages() const
{
    const Locked locked;
    return recorded_messages();
}

std::string Fixture::take_messages()
{
    const Locked locked;
    std::string taken;
    taken.swap(recorded_messages());
    return taken;
}

void *Fixture::extension(const char *name) const
{
    void *function = clGetExtensionFunctionAddressForPlatform(platform, name);
    if (!function)
        FAIL((std::string("the platform has no ") + name).c_str());
    return function;
}

cl_command_queue Fixture::new_queue(cl_command_queue_properties properties, cl_device_id on)
{
    const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, properties, 0};
    cl_int queue_status = 0;
    cl_command_queue made =
        clCreateCommandQueueWithProperties(context, on ? on : device, list, &queue_status);
    CL_OK(queue_status);
    return own(made);
}

cl_event Fixture::user_event()
{
    cl_int event_status = 0;
    cl_event made = clCreateUserEvent(context, &event_status);
    CL_OK(event_status);
    return own(made);
}

cl_program Fixture::from_binary(const std::string &binary)
{
    const auto *bytes = reinterpret_cast<const unsigned char *>(binary.data());
    const size_t size = binary.size();
    cl_int program_status = CL_INVALID_VALUE;
    cl_program made =
        clCreateProgramWithBinary(context, 1, &device, &size, &bytes, nullptr, &program_status);
    CL_OK(program_status);
    CHECK(made);
    return own(made);
}

cl_program Fixture::load_image(const std::string &image)
{
    const std::vector<size_t> sizes(devices.size(), image.size());
    std::vector<const unsigned char *> binaries(
        devices.size(), reinterpret_cast<const unsigned char *>(image.data()));
    cl_int program_status = 0;
    cl_program made =
        clCreateProgramWithBinary(context, static_cast<cl_uint>(devices.size()), devices.data(),
                                  sizes.data(), binaries.data(), nullptr, &program_status);
    CL_OK(program_status);
    CL_OK(clBuildProgram(own(made), 0, nullptr, "", nullptr, nullptr));
    return made;
}

cl_program Fixture::load(const std::string &source, const std::string &options)
{
    return load_image(compile_image(source, options));
}

cl_mem Fixture::buffer(size_t bytes, cl_mem_flags flags, void *host)
{
    cl_int buffer_status = 0;
    cl_mem made = clCreateBuffer(context, flags, bytes, host, &buffer_status);
    CL_OK(buffer_status);
    return own(made);
}

cl_mem Fixture::sub_buffer(cl_mem parent, size_t origin, size_t bytes, cl_mem_flags flags)
{
    const cl_buffer_region region = {origin, bytes};
    cl_int sub_buffer_status = 0;
    cl_mem made =
        clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, &sub_buffer_status);
    CL_OK(sub_buffer_status);
    return own(made);
}

size_t Fixture::size_of(cl_mem memory)
{
    size_t size = 0;
    CL_OK(clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof size, &size, nullptr));
    return size;
}

cl_kernel Fixture::new_kernel(cl_program program, const char *name)
{
    cl_int kernel_status = 0;
    cl_kernel made = clCreateKernel(program, name, &kernel_status);
    CL_OK(kernel_status);
    return own(made);
}

void Fixture::set_arg(cl_kernel of, cl_uint index, const cl_mem &memory)
{
    CL_OK(clSetKernelArg(of, index, sizeof(cl_mem), &memory));
}

void Fixture::set_arg(cl_kernel of, cl_uint index, const Local &local)
{
    CL_OK(clSetKernelArg(of, index, local.bytes, nullptr));
}

cl_event Fixture::launch(cl_kernel what, size_t items, size_t group)
{
    return launch_on(queue, what, {}, items, group);
}

cl_event Fixture::launch_on(cl_command_queue on, cl_kernel what, const std::vector<cl_event> &after,
                            size_t items, size_t group)
{
    cl_event event = nullptr;
    CL_OK(clEnqueueNDRangeKernel(on, what, 1, nullptr, &items, group ? &group : nullptr,
                                 static_cast<cl_uint>(after.size()),
                                 after.empty() ? nullptr : after.data(), &event));
    return own(event);
}

void Fixture::remember(Owned object)
{
    const Locked locked;
    owned_.push_back(object);
}

void Fixture::release(void *handle)
{
    Owned found = {};
    {
        const Locked locked;
        for (size_t i = owned_.size(); i-- > 0 && !found.handle;) {
            if (owned_[i].handle == handle) {
                found = owned_[i];
                owned_.erase(owned_.begin() + static_cast<ptrdiff_t>(i));
            }
        }
    }
    CHECK_TEXT(found.handle, "the fixture does not own this object");
    CL_OK(found.release(handle));
}

cl_int Fixture::release_handle(cl_context handle)
{
    return clReleaseContext(handle);
}

cl_int Fixture::release_handle(cl_command_queue handle)
{
    return clReleaseCommandQueue(handle);
}

cl_int Fixture::release_handle(cl_program handle)
{
    return clReleaseProgram(handle);
}

cl_int Fixture::release_handle(cl_kernel handle)
{
    return clReleaseKernel(handle);
}

cl_int Fixture::release_handle(cl_mem handle)
{
    return clReleaseMemObject(handle);
}

cl_int Fixture::release_handle(cl_event handle)
{
    return clReleaseEvent(handle);
}

} // namespace acl_test
