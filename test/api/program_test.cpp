/* Programs from source and from binaries: options, logs, queries and error codes. */
#include "api_test.h"

#include <csignal>
#include <sys/stat.h>
#include <unistd.h>

namespace
{

cl_int build(cl_program program, const char *options = nullptr)
{
    return clBuildProgram(program, 0, nullptr, options, nullptr, nullptr);
}

} // namespace

TEST_GROUP_BASE(Program, ApiTest){};

TEST(Program, SourceIsJoinedFromItsPieces)
{
    open();
    const char *pieces[] = {"kernel void answer(global int *out)IGNORED", "{ *out = 4", "2; }"};
    const size_t lengths[] = {35, 0, 4};
    cl_program program = MADE(clCreateProgramWithSource(context, 3, pieces, lengths, &code));
    STRCMP_EQUAL("kernel void answer(global int *out){ *out = 42; }",
                 text_of(clGetProgramInfo, program, CL_PROGRAM_SOURCE).c_str());
    CL_OK(build(program));
    LONGS_EQUAL(42, answer_of(program));

    pieces[1] = nullptr;
    REFUSED(CL_INVALID_VALUE, clCreateProgramWithSource(context, 3, pieces, nullptr, &code));
    REFUSED(CL_INVALID_VALUE, clCreateProgramWithSource(context, 0, pieces, nullptr, &code));
}

TEST(Program, LengthMayCountTheClosingNul)
{
    open();
    const std::string source = answering("42");
    const char *text = source.c_str();
    const size_t length = source.size() + 1;
    cl_program program = MADE(clCreateProgramWithSource(context, 1, &text, &length, &code));
    check_built(program, build(program, "-Werror"));
    STRCMP_EQUAL(text, text_of(clGetProgramInfo, program, CL_PROGRAM_SOURCE).c_str());
}

TEST(Program, QueriesFollowItFromSourceToExecutable)
{
    open();
    cl_program program = from_source(answering("VALUE", "kernel void other(void) {}"));
    LONGS_EQUAL(CL_BUILD_NONE, build_status(program));
    LONGS_EQUAL(CL_PROGRAM_BINARY_TYPE_NONE, binary_type(program));
    STRCMP_EQUAL("", log_of(program).c_str());
    CHECK(binary_of(program).empty());
    CHECK(bytes_of(clGetProgramInfo, program, CL_PROGRAM_IL).empty());
    CL_EQUAL(CL_INVALID_PROGRAM_EXECUTABLE,
             clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, 0, nullptr, nullptr));

    CL_OK(build(program, "-D VALUE=3  -w"));
    LONGS_EQUAL(CL_BUILD_SUCCESS, build_status(program));
    LONGS_EQUAL(CL_PROGRAM_BINARY_TYPE_EXECUTABLE, binary_type(program));
    STRCMP_EQUAL("-D VALUE=3  -w",
                 text_of(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS).c_str());
    LONGS_EQUAL(2, info<size_t>(clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS));
    STRCMP_EQUAL("other;answer",
                 text_of(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES).c_str());
}

TEST(Program, EachBuildReplacesTheLastButNotUnderAKernel)
{
    open();
    cl_program program = built(answering("VALUE"), "-DVALUE=1");
    cl_kernel held = kernel(program, "answer");
    CL_EQUAL(CL_INVALID_OPERATION, build(program, "-DVALUE=2"));
    LONGS_EQUAL(1, answer_of(program));
    release(held);
    CL_OK(build(program, "-DVALUE=2"));
    LONGS_EQUAL(2, answer_of(program));

    CL_EQUAL(CL_BUILD_PROGRAM_FAILURE, build(program));
    LONGS_EQUAL(CL_BUILD_ERROR, build_status(program));
    REFUSED(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel(program, "answer", &code));
}

TEST(Program, LogNamesTheLineAndNoTemporaryFile)
{
    open();
    cl_program program = from_source(answering("undeclared"));
    CL_EQUAL(CL_BUILD_PROGRAM_FAILURE, build(program));
    STRCMP_CONTAINS("source.cl:2:", log_of(program).c_str());
    CHECK_FALSE(contains(log_of(program), "aclrt-"));
    REPORTED("undeclared");
}

TEST(Program, WarningsAreLoggedSilencedOrFatal)
{
    open();
    const std::string source = answering("1", "#warning take care");
    STRCMP_CONTAINS("take care", log_of(built(source)).c_str());
    STRCMP_EQUAL("", log_of(built(source, "-w")).c_str());
    CL_EQUAL(CL_BUILD_PROGRAM_FAILURE, build(from_source(source), "-Werror"));
}

TEST(Program, EveryStandardOptionIsAccepted)
{
    open();
    const std::string options =
        "-cl-single-precision-constant -cl-denorms-are-zero -cl-fp32-correctly-rounded-divide-sqrt "
        "-cl-opt-disable -cl-strict-aliasing -cl-uniform-work-group-size -cl-no-subgroup-ifp "
        "-cl-mad-enable -cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only "
        "-cl-fast-relaxed-math -w -Werror -cl-std=CL1.2 -cl-kernel-arg-info -g";
    LONGS_EQUAL(41,
                answer_of(built(answering("10 * sizeof 1.0 + __FAST_RELAXED_MATH__"), options)));
}

TEST(Program, BadOptionsAreNamedAndWriteNoFile)
{
    open();
    cl_program program = from_source(answering("1"));
    for (const char *options : {"-no-such-option", "-D", "-o stolen", "other.cl", "-create-library",
                                "-DOPEN=\"quote", "--help"}) {
        LONGS_EQUAL_TEXT(CL_INVALID_BUILD_OPTIONS, build(program, options), options);
        STRCMP_CONTAINS(std::string(options, 2).c_str(), log_of(program).c_str());
    }
    CHECK(access("stolen", F_OK) != 0);
}

TEST(Program, OptionsAreQuotedAsInAShellButNoShellRuns)
{
    open();
    CHECK(mkdir("my headers", 0700) == 0);
    write_file("my headers/value.h", "#define VALUE 30\n");
    const std::string source = answering("VALUE + SUM + sizeof TEXT", "#include <value.h>");
    const std::string macros = R"x( -D "SUM=1 + 2" -DTEXT=\"$(id);`id`\")x";
    for (const char *folder : {"-I \"my headers\"", "-I'my headers'", "-Imy\\ headers"})
        LONGS_EQUAL(33 + sizeof "$(id);`id`", answer_of(built(source, folder + macros)));
}

TEST(Program, ByteOrderMarksLineEndsAndCommentsChangeNothing)
{
    open();
    write_file("value.h", "\xEF\xBB\xBF#define VALUE \\\r\n 40\r\n");
    LONGS_EQUAL(43,
                answer_of(built("\xEF\xBB\xBF#include \"value.h\"\r\n// größe 大小 \xFF\r\n"
                                "kernel void answer(global int *o) { *o = VALUE + __LINE__; }")));
}

TEST(Program, CallbackHearsOfSuccessAndOfFailure)
{
    open();
    int calls = 0;
    const auto count = [](cl_program, void *counter) { ++*static_cast<int *>(counter); };
    cl_program program = from_source(answering("VALUE"));
    CL_EQUAL(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(program, 1, &device, "", count, &calls));
    CL_OK(clBuildProgram(program, 1, &device, "-DVALUE", count, &calls));
    CL_EQUAL(CL_INVALID_VALUE, clBuildProgram(program, 1, &device, "", nullptr, &calls));
    CL_EQUAL(CL_INVALID_VALUE, clBuildProgram(program, 0, &device, "", count, &calls));
    LONGS_EQUAL(2, calls);
}

TEST(Program, BinaryRoundTripsAndBuildsAreRepeatable)
{
    set_env("ACL_CACHE_SIZE_MB", "0");
    open();
    const std::string binary = binary_of(built(answering("42")));
    CHECK(binary == binary_of(built(answering("42"))));
    cl_program again = from_binary(binary);
    LONGS_EQUAL(CL_PROGRAM_BINARY_TYPE_EXECUTABLE, binary_type(again));
    CL_OK(build(again));
    LONGS_EQUAL(42, answer_of(again));
    CHECK(binary == binary_of(again));
    STRCMP_EQUAL("", text_of(clGetProgramInfo, again, CL_PROGRAM_SOURCE).c_str());
    CL_EQUAL(CL_INVALID_OPERATION,
             clCompileProgram(again, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
}

TEST(Program, EachBinaryGetsItsOwnStatus)
{
    set_env("ACL_STUB_BOARDS", "stub,stub_mixed");
    open();
    const std::string image = compile_image(answering("42"));
    const auto *bytes = reinterpret_cast<const unsigned char *>(image.data());
    const unsigned char *binaries[] = {bytes, bytes};
    size_t sizes[] = {image.size(), image.size()};
    cl_int statuses[2] = {};
    const auto create = [&](cl_int *code) {
        return clCreateProgramWithBinary(context, 2, devices.data(), sizes, binaries, statuses,
                                         code);
    };
    REFUSED(CL_INVALID_BINARY, create(&code));
    CL_OK(statuses[0]);
    CL_EQUAL(CL_INVALID_BINARY, statuses[1]);
    REPORTED("compiled for board \"stub\", and this is \"stub_mixed\"");
    sizes[0] = 0;
    REFUSED(CL_INVALID_VALUE, create(&code));
    CL_EQUAL(CL_INVALID_VALUE, statuses[0]);
}

TEST(Program, DevicesOfDifferentKindsAreBuiltForOneByOne)
{
    set_env("ACL_STUB_BOARDS", "stub,stub_mixed");
    open();
    cl_program program = from_source(answering("VALUE"));
    CL_OK(clBuildProgram(program, 1, &devices[1], "-DVALUE=2", nullptr, nullptr));
    LONGS_EQUAL(CL_BUILD_NONE, build_status(program));
    cl_kernel answer = kernel(program, "answer", buffer(4));
    CL_EQUAL(CL_INVALID_PROGRAM_EXECUTABLE, clEnqueueTask(queue, answer, NO_EVENTS));
    release(answer);

    CL_OK(clBuildProgram(program, 1, &devices[0], "-DVALUE=1", nullptr, nullptr));
    LONGS_EQUAL(1, answer_of(program));
    queue = new_queue(0, devices[1]);
    LONGS_EQUAL(2, answer_of(program));
}

TEST(Program, KernelThatDevicesDefineDifferentlyIsRefused)
{
    set_env("ACL_STUB_BOARDS", "2");
    open();
    cl_program program = from_source(answering("1", "kernel void differs(TYPE value) {}"));
    CL_OK(clBuildProgram(program, 1, &devices[0], "-DTYPE=int", nullptr, nullptr));
    CL_OK(clBuildProgram(program, 1, &devices[1], "-DTYPE=long", nullptr, nullptr));
    REFUSED(CL_INVALID_KERNEL_DEFINITION, clCreateKernel(program, "differs", &code));
    cl_uint count = 0;
    CL_OK(clCreateKernelsInProgram(program, 0, nullptr, &count));
    LONGS_EQUAL(1, count);
}

TEST(Program, WithoutACompilerTheLogSaysToCompileOffline)
{
    set_env("ACL_STUB_HIDE", "traits");
    open();
    cl_program program = from_source(answering("42"));
    CL_EQUAL(CL_COMPILER_NOT_AVAILABLE, build(program));
    STRCMP_CONTAINS("compile offline", log_of(program).c_str());
    CL_EQUAL(CL_COMPILER_NOT_AVAILABLE,
             clCompileProgram(program, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
    REFUSED(CL_LINKER_NOT_AVAILABLE,
            clLinkProgram(context, 0, nullptr, "", 1, &program, nullptr, nullptr, &code));
    REFUSED(CL_INVALID_OPERATION, clCreateProgramWithIL(context, "none", 4, &code));
    LONGS_EQUAL(42, answer_of(load(answering("42"))));
}

TEST(Program, BuildsWorkInAProcessThatIgnoresItsChildren)
{
    signal(SIGCHLD, SIG_IGN);
    open();
    LONGS_EQUAL(42, answer_of(built(answering("42"))));
    CL_EQUAL(CL_BUILD_PROGRAM_FAILURE, build(from_source(answering("undeclared"))));
    CL_EQUAL(CL_INVALID_BUILD_OPTIONS, build(from_source(answering("1")), "-no-such-option"));
}

TEST(Program, BuildsLeaveNoTemporaryFilesAndSayWhenTheyCannotMakeThem)
{
    const std::string folder = scratch_path("temporary files");
    set_env("TMPDIR", folder);
    open();
    cl_program program = from_source(answering("VALUE"));
    CL_EQUAL(CL_BUILD_PROGRAM_FAILURE, build(program, "-DVALUE"));
    STRCMP_CONTAINS(folder.c_str(), log_of(program).c_str());
    CHECK(mkdir(folder.c_str(), 0700) == 0);
    CL_EQUAL(CL_BUILD_PROGRAM_FAILURE, build(program));
    check_built(program, build(program, "-DVALUE"));
    LONGS_EQUAL(0, rmdir(folder.c_str()));
}

TEST(Program, BuildsAfterTheCompilerIsUnloaded)
{
    open();
    CL_OK(clUnloadCompiler());
    CL_OK(clUnloadPlatformCompiler(platform));
    LONGS_EQUAL(42, answer_of(built(answering("42"))));
}

TEST(Program, ThreadsBuildAndRunAtOnce)
{
    open();
    run_threads(4, [&](unsigned index) {
        LONGS_EQUAL(index % 2, answer_of(built(answering(std::to_string(index % 2)))));
    });
}
