/* Kernels: creation, arguments, queries and the checks of a launch. */
#include "api_test.h"

namespace
{

const char source[] = R"(
    typedef struct { char c; double d; } pair;
    kernel void every_kind(global const float4 *restrict in, constant int *table,
                           local volatile short *scratch, unsigned int count, pair both) {}
    kernel void store(global int *out, int value) { if (out) *out = value; }
    __attribute__((reqd_work_group_size(4, 2, 1)))
    kernel void shaped(global int *out) { atomic_add(out, get_local_size(0) * get_local_size(1)); }
    kernel void with_local(global int *out, local int *more)
    {
        local int fixed[100];
        fixed[get_local_id(0)] = more[get_local_id(0)] = *out;
        barrier(CLK_LOCAL_MEM_FENCE);
        *out = fixed[*out] + more[0];
    }
)";

using Sizes = std::vector<size_t>;

} // namespace

TEST_GROUP_BASE(Kernel, ApiTest)
{
    cl_program program = nullptr;

    void setup() override
    {
        open();
        program = load(source);
    }
    cl_int enqueue(cl_kernel what, const Sizes &global, const Sizes &local = {},
                   const Sizes &offset = {})
    {
        return clEnqueueNDRangeKernel(queue, what, static_cast<cl_uint>(global.size()),
                                      offset.empty() ? nullptr : offset.data(), global.data(),
                                      local.empty() ? nullptr : local.data(), NO_EVENTS);
    }
};

TEST(Kernel, IsMadeByNameOrAllAtOnce)
{
    REFUSED(CL_INVALID_KERNEL_NAME, clCreateKernel(program, "stor", &code));
    REPORTED("stor");
    REFUSED(CL_INVALID_VALUE, clCreateKernel(program, nullptr, &code));
    REFUSED(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel(from_source(source), "store", &code));

    cl_kernel all[4] = {};
    cl_uint count = 0;
    CL_EQUAL(CL_INVALID_VALUE, clCreateKernelsInProgram(program, 3, all, nullptr));
    CL_OK(clCreateKernelsInProgram(program, 0, nullptr, &count));
    LONGS_EQUAL(4, count);
    CL_OK(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr)); /* none was left behind */
    CL_OK(clCreateKernelsInProgram(program, 4, all, nullptr));
    std::string names;
    for (cl_kernel each : all)
        names += text_of(clGetKernelInfo, own(each), CL_KERNEL_FUNCTION_NAME) + ";";
    STRCMP_EQUAL((text_of(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES) + ";").c_str(),
                 names.c_str());
}

TEST(Kernel, DescribesEachArgument)
{
    cl_kernel described = kernel(built(source, "-cl-kernel-arg-info"), "every_kind");
    const struct {
        const char *name;
        const char *type;
        cl_kernel_arg_address_qualifier space;
        cl_kernel_arg_type_qualifier qualifiers;
    } arguments[] = {
        {"in", "float4*", CL_KERNEL_ARG_ADDRESS_GLOBAL,
         CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT},
        {"table", "int*", CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_TYPE_CONST},
        {"scratch", "short*", CL_KERNEL_ARG_ADDRESS_LOCAL, CL_KERNEL_ARG_TYPE_VOLATILE},
        {"count", "uint", CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_TYPE_NONE},
        {"both", "pair", CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_TYPE_NONE},
    };
    LONGS_EQUAL(5, info<cl_uint>(clGetKernelInfo, described, CL_KERNEL_NUM_ARGS));
    const auto query = clGetKernelArgInfo;
    for (cl_uint i = 0; i < 5; i++) {
        STRCMP_EQUAL(arguments[i].name, text_of(query, described, i, CL_KERNEL_ARG_NAME).c_str());
        STRCMP_EQUAL(arguments[i].type,
                     text_of(query, described, i, CL_KERNEL_ARG_TYPE_NAME).c_str());
        LONGS_EQUAL(arguments[i].space,
                    info<cl_uint>(query, described, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER));
        LONGS_EQUAL(arguments[i].qualifiers,
                    info<cl_bitfield>(query, described, i, CL_KERNEL_ARG_TYPE_QUALIFIER));
        LONGS_EQUAL(CL_KERNEL_ARG_ACCESS_NONE,
                    info<cl_uint>(query, described, i, CL_KERNEL_ARG_ACCESS_QUALIFIER));
    }
    CL_EQUAL(CL_INVALID_ARG_INDEX, query(described, 5, CL_KERNEL_ARG_NAME, 0, nullptr, nullptr));
}

TEST(Kernel, BuildFromSourceDescribesArgumentsOnlyOnRequest)
{
    CL_EQUAL(CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
             clGetKernelArgInfo(kernel(built(source), "store"), 0, CL_KERNEL_ARG_NAME, 0, nullptr,
                                nullptr));
    STRCMP_EQUAL(
        "out",
        text_of(clGetKernelArgInfo, kernel(program, "store"), 0, CL_KERNEL_ARG_NAME).c_str());
}

TEST(Kernel, OneThatNeedsASamplerDoesNotSpoilItsProgram)
{
    cl_program mixed = built(answering("42", "kernel void sampling(sampler_t how) {}"));
    STRCMP_CONTAINS("cannot be launched", log_of(mixed).c_str());
    cl_sampler none = nullptr;
    CL_EQUAL(CL_INVALID_ARG_SIZE, clSetKernelArg(kernel(mixed, "sampling"), 0, 1, &none));
    CL_EQUAL(CL_INVALID_SAMPLER,
             clSetKernelArg(kernel(mixed, "sampling"), 0, sizeof(cl_sampler), &none));
    LONGS_EQUAL(42, answer_of(mixed));
}

TEST(Kernel, PrivateArraysAreCounted)
{
    cl_program with_array = load(answering("1", R"(
        kernel void histogram(global int *data) {
            int counts[100] = {0};
            for (int i = 0; i < data[0]; i++) counts[data[i]]++;
            data[0] = counts[data[1]];
        })"));
    const auto used = [&](const char *name) {
        return info<cl_ulong>(clGetKernelWorkGroupInfo, kernel(with_array, name), device,
                              CL_KERNEL_PRIVATE_MEM_SIZE);
    };
    LONGS_EQUAL(100 * sizeof(int), used("histogram"));
    LONGS_EQUAL(0, used("answer"));
}

TEST(Kernel, AttributesComeFromSourceOnly)
{
    cl_program from_text = built(source);
    STRCMP_EQUAL(
        "reqd_work_group_size(4,2,1)",
        text_of(clGetKernelInfo, kernel(from_text, "shaped"), CL_KERNEL_ATTRIBUTES).c_str());
    STRCMP_EQUAL(
        "", text_of(clGetKernelInfo, kernel(from_text, "store"), CL_KERNEL_ATTRIBUTES).c_str());
    STRCMP_EQUAL("",
                 text_of(clGetKernelInfo, kernel(program, "shaped"), CL_KERNEL_ATTRIBUTES).c_str());
}

TEST(Kernel, BadArgumentsGetTheirCodes)
{
    cl_kernel every = kernel(program, "every_kind");
    cl_mem data = buffer(16);
    const auto wrong = posing_as<cl_mem>(queue);
    const cl_ulong wide = 0;
    CL_EQUAL(CL_INVALID_ARG_INDEX, clSetKernelArg(every, 5, sizeof wide, &wide));
    CL_EQUAL(CL_INVALID_ARG_SIZE, clSetKernelArg(every, 0, 4, &data));
    CL_EQUAL(CL_INVALID_MEM_OBJECT, clSetKernelArg(every, 0, sizeof(cl_mem), &wrong));
    CL_EQUAL(CL_INVALID_ARG_VALUE, clSetKernelArg(every, 2, sizeof wide, &wide));
    CL_EQUAL(CL_INVALID_ARG_SIZE, clSetKernelArg(every, 2, 0, nullptr));
    CL_EQUAL(CL_INVALID_ARG_SIZE, clSetKernelArg(every, 3, sizeof wide, &wide));
    CL_EQUAL(CL_INVALID_ARG_VALUE, clSetKernelArg(every, 3, 4, nullptr));
    CL_EQUAL(CL_INVALID_ARG_SIZE, clSetKernelArg(every, 4, sizeof wide, &wide));
    CL_EQUAL(CL_INVALID_KERNEL_ARGS, enqueue(every, {1}));
}

TEST(Kernel, BufferArgumentMayBeNullInEitherWay)
{
    cl_mem out = buffer_of<int>({1});
    cl_kernel store = kernel(program, "store", out, 2);
    CL_OK(clSetKernelArg(store, 0, sizeof(cl_mem), nullptr));
    launch(store);
    set_args(store, out);
    set_args(store, cl_mem{});
    launch(store);
    LONGS_EQUAL(1, read<int>(out)[0]);
}

TEST(Kernel, LaunchWithAReleasedBufferIsRefused)
{
    cl_mem out = buffer(4);
    cl_kernel store = kernel(program, "store", out, 2);
    release(out);
    CL_EQUAL(CL_INVALID_KERNEL_ARGS, enqueue(store, {1}));
}

TEST(Kernel, CloneTakesTheArgumentsAndThenGoesItsOwnWay)
{
    cl_mem first = buffer_of<int>({0});
    cl_mem second = buffer_of<int>({0});
    cl_kernel original = kernel(program, "store", first, 5);
    cl_kernel clone = MADE(clCloneKernel(original, &code));
    set_args(original, second, 6);
    launch(original);
    release(original);
    launch(clone);
    LONGS_EQUAL(5, read<int>(first)[0]);
    LONGS_EQUAL(6, read<int>(second)[0]);
    CL_EQUAL(CL_INVALID_KERNEL_ARGS,
             enqueue(MADE(clCloneKernel(kernel(program, "store", first), &code)), {1}));
}

TEST(Kernel, BadRangesGetTheirCodes)
{
    cl_kernel store = kernel(program, "store", buffer(4), 1);
    const auto most =
        info<size_t>(clGetKernelWorkGroupInfo, store, device, CL_KERNEL_WORK_GROUP_SIZE);
    LONGS_EQUAL(info<size_t>(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE), most);
    CL_EQUAL(CL_INVALID_WORK_DIMENSION, enqueue(store, {}));
    CL_EQUAL(CL_INVALID_WORK_DIMENSION, enqueue(store, {1, 1, 1, 1}));
    CL_EQUAL(CL_INVALID_WORK_GROUP_SIZE, enqueue(store, {10}, {4}));
    CL_EQUAL(CL_INVALID_WORK_GROUP_SIZE, enqueue(store, {10}, {0}));
    CL_EQUAL(CL_INVALID_WORK_GROUP_SIZE, enqueue(store, {most, 2}, {most, 2}));
    CL_EQUAL(CL_INVALID_GLOBAL_OFFSET, enqueue(store, {2}, {1}, {SIZE_MAX}));
    CL_EQUAL(CL_INVALID_CONTEXT, clEnqueueTask(queue_in(other_context()), store, NO_EVENTS));
    CL_OK(enqueue(store, {most}, {most}));
}

TEST(Kernel, RequiredGroupSizeIsReportedAndEnforced)
{
    cl_mem total = buffer_of<int>({0});
    cl_kernel shaped = kernel(program, "shaped", total);
    CHECK(list_of<size_t>(clGetKernelWorkGroupInfo, shaped, device,
                          CL_KERNEL_COMPILE_WORK_GROUP_SIZE) == Sizes({4, 2, 1}));
    CL_EQUAL(CL_INVALID_WORK_GROUP_SIZE, enqueue(shaped, {8, 8}, {2, 4}));
    CL_EQUAL(CL_INVALID_WORK_GROUP_SIZE, enqueue(shaped, {8}, {4}));
    CL_EQUAL(CL_INVALID_WORK_GROUP_SIZE, clEnqueueTask(queue, shaped, NO_EVENTS));
    CL_OK(enqueue(shaped, {8, 4}, {4, 2}));
    LONGS_EQUAL(8 * 4 * 8, read<int>(total)[0]);
}

TEST(Kernel, LocalMemoryIsCountedAndLimited)
{
    cl_kernel with_local = kernel(program, "with_local", buffer_of<int>({0}));
    const auto used = [&] {
        return info<cl_ulong>(clGetKernelWorkGroupInfo, with_local, cl_device_id{},
                              CL_KERNEL_LOCAL_MEM_SIZE);
    };
    const cl_ulong fixed = used();
    CHECK(fixed >= 100 * sizeof(int));
    CL_OK(clSetKernelArg(with_local, 1, 4096, nullptr));
    LONGS_EQUAL(fixed + 4096, used());

    const auto all = info<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE);
    CL_OK(clSetKernelArg(with_local, 1, all - fixed, nullptr));
    CL_OK(enqueue(with_local, {1}));
    CL_OK(clSetKernelArg(with_local, 1, 2 * all, nullptr));
    CL_EQUAL(CL_OUT_OF_RESOURCES, enqueue(with_local, {1}));
}

TEST(Kernel, ParametersMayFillTheReportedSize)
{
    const size_t count =
        info<size_t>(clGetDeviceInfo, device, CL_DEVICE_MAX_PARAMETER_SIZE) / 8 - 1;
    std::string parameters;
    std::string sum = "0";
    for (size_t i = 1; i <= count; i++) {
        parameters += ", long p" + std::to_string(i);
        sum += " + p" + std::to_string(i) + " * " + std::to_string(i);
    }
    cl_mem out = buffer(8);
    cl_kernel many =
        kernel(load("kernel void many(global long *out" + parameters + ") { *out = " + sum + "; }"),
               "many", out);
    for (cl_ulong i = 1; i <= count; i++)
        CL_OK(clSetKernelArg(many, static_cast<cl_uint>(i), sizeof i, &i));
    launch(many);
    LONGS_EQUAL(count * (count + 1) * (2 * count + 1) / 6, read<cl_long>(out)[0]);
}
