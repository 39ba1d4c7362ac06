/* Uses the withdrawn cl.hpp, and loops a port back through files as for Intel's emulator. */
#include "CL/cl.hpp"

#include <fstream>
#include <iostream>
#include <iterator>
#include <numeric>
#include <unistd.h>

static cl::Program load(const cl::Context &context)
{
    std::ifstream file("ring.aocx", std::ios::binary);
    const std::string image{std::istreambuf_iterator<char>(file), {}};
    cl::Program::Binaries binaries;
    binaries.emplace_back(image.data(), image.size());
    cl::Program program(context, context.getInfo<CL_CONTEXT_DEVICES>(), binaries);
    program.build();
    return program;
}

static bool wire_ports()
{
    const std::ofstream emptied("kernel_output_ch0", std::ios::trunc);
    unlink("kernel_input_ch1");
    return symlink("kernel_output_ch0", "kernel_input_ch1") == 0;
}

template <typename... Arguments>
static cl::Event start(const cl::Program &program, const char *name, Arguments... arguments)
{
    cl::Kernel kernel(program, name);
    cl_uint index = 0;
    (kernel.setArg(index++, arguments), ...);
    cl::Event done;
    cl::CommandQueue(program.getInfo<CL_PROGRAM_CONTEXT>()).enqueueTask(kernel, nullptr, &done);
    return done;
}

static size_t count_wrong(const cl::Context &context, const cl::Program &program, cl_uint flits)
{
    std::vector<float> values(8 * flits);
    std::iota(values.begin(), values.end(), flits);
    const size_t size = values.size() * sizeof(float);
    const cl::Buffer in(context, CL_MEM_READ_ONLY | CL_CHANNEL_2_INTELFPGA, size);
    const cl::Buffer out(context, CL_MEM_WRITE_ONLY | CL_CHANNEL_4_INTELFPGA, size);
    const cl::CommandQueue queue(context);
    cl::size_t<3> origin, region;
    region[0] = size;
    region[1] = region[2] = 1;
    queue.enqueueWriteBufferRect(in, CL_TRUE, origin, origin, region, 0, 0, 0, 0, values.data());
    cl::Event::waitForEvents({start(program, "recv", out, flits), start(program, "halve", flits),
                              start(program, "send", in, flits)});
    queue.enqueueReadBuffer(out, CL_TRUE, 0, size, values.data());
    size_t wrong = 0;
    for (size_t i = 0; i < values.size(); i++)
        wrong += 2 * values[i] != flits + i;
    return wrong;
}

int main()
{
    const cl::Context context(CL_DEVICE_TYPE_ACCELERATOR);
    const cl::Program program = load(context);
    for (cl_uint flits : {100, 3000, 1}) {
        if (!wire_ports())
            return 1;
        std::cout << count_wrong(context, program, flits) << " of " << 8 * flits << " wrong\n";
    }
}
