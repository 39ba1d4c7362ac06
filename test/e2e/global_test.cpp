#include "board_test.h"

#include <cstdint>

// clang-format off
TEST_GROUP_BASE(Globals, BoardTest)
{
    cl_program program;

    void start()
    {
        open();
        program = design("globals", "-DMODE=\"reprogram\"");
    }

    /* counter, writable, hidden, in_register and table[5], as a kernel sees them. */
    Ints seen_by_kernels()
    {
        cl_mem out = buffer(5 * sizeof(int));
        launch(kernel(program, "report", out));
        return read<int>(out);
    }

    int follow_pointer()
    {
        cl_mem out = buffer(sizeof(int));
        launch(kernel(program, "follow_pointer", out));
        return read<int>(out)[0];
    }

    void swap_the_image_out()
    {
        wait_for(launch(kernel(basic(), "nothing")));
    }
};
// clang-format on

TEST(Globals, HostReadsInitialValuesBeforeAnyLaunch)
{
    set_env("AOCL_EAGERLY_LOAD_FIRST_BINARY", "0");
    start();
    LONGS_EQUAL(100, read_global(program, "counter"));
    LONGS_EQUAL(4, read_global(program, "in_register"));
    LONGS_EQUAL(1, count("programmings"));
}

TEST(Globals, WriteBeforeAnyLaunchIsNotWipedByIt)
{
    set_env("AOCL_EAGERLY_LOAD_FIRST_BINARY", "0");
    start();
    write_global(program, "counter", 7);
    write_global(program, "writable", 8);
    write_global(program, "in_register", 9);
    SAME_VALUES((Ints{7, 8, 3, 9, 50}), seen_by_kernels());
}

TEST(Globals, KernelsShareThemAndValuesLast)
{
    start();
    launch(kernel(program, "add", 5));
    launch(kernel(program, "add", 20));
    SAME_VALUES((Ints{125, 2, 28, 29, 50}), seen_by_kernels());
    LONGS_EQUAL(26, read_global(program, "readable"));
    LONGS_EQUAL(29, read_global(program, "in_register"));
}

TEST(Globals, PartsAreReachedByOffset)
{
    start();
    Ints part = {-5, -6};
    CL_OK(access_global(true, program, "table", part.data(), 8, 20));
    Ints all(8);
    CL_OK(access_global(false, program, "table", all.data(), 32));
    SAME_VALUES((Ints{0, 10, 20, 30, 40, -5, -6, 70}), all);

    unsigned char byte = 1;
    CL_OK(access_global(true, program, "in_register", &byte, 1, 1));
    SAME_VALUES((Ints{100, 2, 3, 260, -5}), seen_by_kernels());
}

TEST(Globals, AccessesAreCommandsInTheirQueuesOrder)
{
    start();
    cl_event gate = user_event();
    const int written = 1000;
    int fetched = 0;
    cl_event writing = nullptr;
    cl_event reading = nullptr;
    std::string name = "counter";
    CL_OK(CL_EXT(clEnqueueWriteGlobalVariableINTEL)(queue, program, name.c_str(), CL_FALSE, 4, 0,
                                                    &written, 1, &gate, &writing));
    launch(kernel(program, "add", 1));
    CL_OK(CL_EXT(clEnqueueReadGlobalVariableINTEL)(queue, program, name.c_str(), CL_FALSE, 4, 0,
                                                   &fetched, 0, nullptr, &reading));
    name = "table"; // the commands do not keep the caller's string
    check_pending(own(writing));
    CL_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    wait_for(own(reading));
    LONGS_EQUAL(1001, fetched);
    LONGS_EQUAL(CL_COMMAND_WRITE_GLOBAL_VARIABLE_INTEL, type_of(writing));
    LONGS_EQUAL(CL_COMMAND_READ_GLOBAL_VARIABLE_INTEL, type_of(reading));
}

TEST(Globals, HostAccessIsEnforced)
{
    start();
    int value = -1;
    for (const char *name : {"readable", "hidden"}) {
        CL_EQUAL(CL_INVALID_OPERATION, access_global(true, program, name, &value, 4));
        REPORTED(name);
    }
    for (const char *name : {"writable", "hidden"}) {
        CL_EQUAL(CL_INVALID_OPERATION, access_global(false, program, name, &value, 4));
        REPORTED(name);
    }
    LONGS_EQUAL(-1, value);
    SAME_VALUES((Ints{100, 2, 3, 4, 50}), seen_by_kernels());
}

TEST(Globals, BoundsAndNamesAreChecked)
{
    start();
    Ints data(9);
    for (const bool write : {false, true}) {
        CL_EQUAL(CL_INVALID_VALUE, access_global(write, program, "table", data.data(), 33));
        CL_EQUAL(CL_INVALID_VALUE, access_global(write, program, "table", data.data(), 4, 29));
        CL_EQUAL(CL_INVALID_VALUE,
                 access_global(write, program, "table", data.data(), 8, SIZE_MAX));
        REPORTED("table");
        CL_EQUAL(CL_INVALID_ARG_VALUE, access_global(write, program, "tabel", data.data(), 4));
        REPORTED("tabel");
    }
    LONGS_EQUAL(50, seen_by_kernels()[4]);
}

TEST(Globals, BoardWithoutAccessByNameSaysSoAndStillServesRegisters)
{
    set_env("ACL_STUB_HIDE", "globals");
    start();
    int value = 0;
    CL_EQUAL(CL_INVALID_OPERATION, access_global(false, program, "counter", &value, 4));
    REPORTED("counter");
    write_global(program, "in_register", 44);
    SAME_VALUES((Ints{100, 2, 3, 44, 50}), seen_by_kernels());
}

TEST(Globals, AnotherImageWipesThemAndDebugSaysSo)
{
    set_env("ACL_DEBUG", "1");
    const Capture errors(2);
    start();
    launch(kernel(program, "add", 5));
    swap_the_image_out();
    LONGS_EQUAL(100, read_global(program, "counter"));
    STRCMP_CONTAINS("device global counter is lost", errors.text().c_str());
}

TEST(Globals, PreservingKeepsThoseTheHostCanReadAndWrite)
{
    set_env("ACL_PRESERVE_GLOBALS", "1");
    start();
    for (int round = 1; round <= 2; round++) {
        launch(kernel(program, "add", 5));
        swap_the_image_out();
        SAME_VALUES((Ints{100 + 5 * round, 2, 3, 4 + 5 * round, 50}), seen_by_kernels());
    }
}

TEST(Globals, PreservedValuesEndWithTheirProgram)
{
    set_env("ACL_PRESERVE_GLOBALS", "1");
    start();
    write_global(program, "counter", 7);
    swap_the_image_out();
    release(program);
    LONGS_EQUAL(100, read_global(design("globals", "-DMODE=\"reprogram\""), "counter"));
}

TEST(Globals, PointerToUsmIsWrittenAgainWhenTheImageReturns)
{
    start();
    for (int *target : {device_ints(1), shared_ints(1)}) {
        copy_in(target, {10});
        write_global(program, "pointer", target);
        LONGS_EQUAL(11, follow_pointer());
        swap_the_image_out();
        LONGS_EQUAL(12, follow_pointer());
    }
}

TEST(Globals, PointerToUsmIsWrittenAgainAfterAReset)
{
    open();
    program = design("globals", "-DMODE=\"reset\"");
    int *target = device_ints(1);
    copy_in(target, {10});
    write_global(program, "pointer", target);
    CL_OK(CL_EXT(clResetKernelsIntelFPGA)(context, 0, nullptr));
    LONGS_EQUAL(11, follow_pointer());
}

TEST(Globals, PointerToFreedUsmIsNotWrittenAgain)
{
    start();
    int *target = device_ints(1);
    write_global(program, "pointer", target);
    free_now(target);
    device_ints(1); // likely at the same address
    swap_the_image_out();
    LONGS_EQUAL(-1, follow_pointer());
}

TEST(Globals, PointerThatTheHostClearedStaysClear)
{
    start();
    write_global(program, "pointer", device_ints(1));
    write_global(program, "pointer", cl_ulong{0});
    swap_the_image_out();
    LONGS_EQUAL(-1, follow_pointer());
}
