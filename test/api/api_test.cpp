#include "api_test.h"

std::string without_nul(std::string bytes)
{
    CHECK_FALSE(bytes.empty());
    LONGS_EQUAL(bytes.size() - 1, bytes.find('\0'));
    bytes.pop_back();
    return bytes;
}

std::string answering(const std::string &expression, const std::string &before)
{
    return before + "\nkernel void answer(global int *out) { *out = " + expression + "; }\n";
}

cl_context ApiTest::other_context()
{
    return MADE(clCreateContext(nullptr, 1, &device, nullptr, nullptr, &code));
}

cl_command_queue ApiTest::queue_in(cl_context other)
{
    return MADE(clCreateCommandQueue(other, device, 0, &code));
}

cl_program ApiTest::from_source(const std::string &source)
{
    const char *text = source.c_str();
    return MADE(clCreateProgramWithSource(context, 1, &text, nullptr, &code));
}

void ApiTest::check_built(cl_program program, cl_int code)
{
    LONGS_EQUAL_TEXT(CL_SUCCESS, code, program ? log_of(program).c_str() : "");
}

cl_program ApiTest::built(const std::string &source, const std::string &options)
{
    cl_program program = from_source(source);
    check_built(program, clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr));
    return program;
}

cl_program ApiTest::compiled(const std::string &source, const std::string &options)
{
    cl_program program = from_source(source);
    check_built(program, clCompileProgram(program, 0, nullptr, options.c_str(), 0, nullptr, nullptr,
                                          nullptr, nullptr));
    return program;
}

cl_program ApiTest::linked(const std::vector<cl_program> &inputs, const char *options)
{
    cl_int code = CL_INVALID_VALUE;
    cl_program program =
        clLinkProgram(context, 0, nullptr, options, static_cast<cl_uint>(inputs.size()),
                      inputs.data(), nullptr, nullptr, &code);
    check_built(program, code);
    return own(program);
}

std::string ApiTest::log_of(cl_program program) const
{
    return text_of(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
}

std::string ApiTest::binary_of(cl_program program) const
{
    const auto sizes = list_of<size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    std::string binary(sizes[0], '\0');
    std::vector<char *> places(sizes.size());
    places[0] = binary.data();
    CL_OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, places.size() * sizeof(char *),
                           places.data(), nullptr));
    return binary;
}

cl_build_status ApiTest::build_status(cl_program program) const
{
    return info<cl_build_status>(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS);
}

cl_program_binary_type ApiTest::binary_type(cl_program program) const
{
    return info<cl_program_binary_type>(clGetProgramBuildInfo, program, device,
                                        CL_PROGRAM_BINARY_TYPE);
}

int ApiTest::answer_of(cl_program program, const char *name)
{
    cl_mem out = buffer(sizeof(int));
    cl_kernel answer = kernel(program, name, out);
    cl_event done = launch(answer);
    const int value = read<int>(out)[0];
    release(done);
    release(answer);
    release(out);
    return value;
}
