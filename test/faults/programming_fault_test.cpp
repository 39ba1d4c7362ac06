/* Programming that fails, in each of the ways that a library can fail it. */
#include "fault_test.h"

namespace
{

const char *const bitstream = ".acl.fpga.bin";

} // namespace

// clang-format off
TEST_GROUP_BASE(ProgrammingFaults, FaultTest)
{
    cl_program first = nullptr;
    cl_mem values = nullptr;
    int *usm_values = nullptr;

    /* Leaves the first image on the board, and data that exists nowhere else. */
    void start()
    {
        open();
        first = basic();
        values = on_board(counting(5000));
        usm_values = device_ints(10);
        copy_in(usm_values, counting(10));
        wait_for(launch(kernel(first, "bump", values), 5000));
    }

    void check_data(int added)
    {
        SAME_VALUES(counting(5000, added), read<int>(values));
        SAME_VALUES(counting(10), copy_out(usm_values, 10));
    }

    void check_failure_and_retry(const char *fault, const char *reason)
    {
        start();
        cl_kernel bump = kernel(other_basic(), "bump", values);
        inject(fault);
        for (int attempt = 0; attempt < 2; attempt++) {
            CL_EQUAL(CL_OUT_OF_RESOURCES, outcome_of(launch(bump, 5000)));
            REPORTED(reason);
        }
        LONGS_EQUAL(1, count("starts"));
        heal();
        check_data(1);
        wait_for(launch(bump, 5000));
        check_data(101);
        check_that_it_runs(first);
    }

    cl_program program_now(const std::string &bytes, cl_int *status)
    {
        const size_t size = bytes.size();
        const auto *binary = reinterpret_cast<const unsigned char *>(bytes.data());
        return CL_EXT(clCreateProgramWithBinaryAndProgramDeviceIntelFPGA)(context, 1, &device, &size,
                                                                          &binary, nullptr, status);
    }
};
// clang-format on

TEST(ProgrammingFaults, FailureKeepsBuffersAndTheNextUseRetries)
{
    check_failure_and_retry("program", "failed to program");
}

TEST(ProgrammingFaults, FailureThatBlanksTheBoardKeepsBuffersToo)
{
    check_failure_and_retry("program-blank", "failed to program");
}

TEST(ProgrammingFaults, FalseSuccessRunsNothingOnTheOldImage)
{
    check_failure_and_retry("program-silent", "after programming it holds image");
}

TEST(ProgrammingFaults, BadRomAfterProgrammingIsAFailure)
{
    check_failure_and_retry("rom", "ROM");
}

TEST(ProgrammingFaults, FailureOnABoardThatLosesMemoryKeepsBuffers)
{
    set_env("ACL_STUB_LOSE_MEMORY", "1");
    set_env("ACL_STUB_NEW_HANDLE", "1");
    check_failure_and_retry("rom", "ROM");
}

TEST(ProgrammingFaults, WriteBetweenAFailureAndTheRetryIsKept)
{
    start();
    cl_kernel bump = kernel(other_basic(), "bump", values);
    inject("program-blank");
    wait_for_failure(launch(bump, 5000));
    heal();
    Ints expected = counting(5000, 1);
    expected[7] = -7;
    CL_OK(clEnqueueWriteBuffer(queue, values, CL_TRUE, 7 * sizeof(int), sizeof(int), &expected[7],
                               0, nullptr, nullptr));
    Ints expected_usm = counting(10);
    expected_usm[3] = -3;
    copy_in(usm_values + 3, {-3});
    wait_for(launch(bump, 5000));
    SAME_VALUES(plus(expected, 100), read<int>(values));
    SAME_VALUES(expected_usm, copy_out(usm_values, 10));
}

TEST(ProgrammingFaults, BoardIsNotProgrammedIfItsBuffersCannotBeSaved)
{
    set_env("ACL_STUB_LOSE_MEMORY", "1");
    check_failure_and_retry("dma-status", "transfer to read");
}

TEST(ProgrammingFaults, BlankedBoardIsNotTrustedEvenIfTheAttemptEndedEarly)
{
    start();
    inject("program-blank:1,dma-status");
    wait_for_failure(launch(kernel(other_basic(), "nothing")));
    heal();
    check_that_it_runs(first);
    check_data(1);
}

TEST(ProgrammingFaults, OldImageIsProgrammedAgainAfterAFailure)
{
    start();
    inject("program-blank");
    wait_for_failure(launch(kernel(other_basic(), "nothing")));
    heal();
    check_that_it_runs(first);
    LONGS_EQUAL(2, count("programmings"));
    check_data(1);
}

TEST(ProgrammingFaults, LaunchesQueuedBehindAFailureRunOnTheirOwnImageOrNotAtAll)
{
    start();
    cl_program second = other_basic();
    cl_mem list = on_board(Ints(8));
    cl_event gate = user_event();
    std::vector<cl_event> launches;
    for (int i = 1; i <= 4; i++)
        launches.push_back(launch_on(queue, kernel(second, "append", list, i), {gate}));
    inject("program-silent:1");
    CL_OK(clSetUserEventStatus(gate, CL_COMPLETE));

    Ints expected = {0};
    for (int i = 1; i <= 4; i++) {
        if (outcome_of(launches[i - 1]) == CL_COMPLETE)
            expected.push_back(100 * i);
    }
    expected[0] = static_cast<int>(expected.size()) - 1;
    expected.resize(8);
    CHECK(status_of(launches[0]) < 0);
    SAME_VALUES(expected, read<int>(list));
}

TEST(ProgrammingFaults, FailedEagerLoadStillGivesAProgram)
{
    set_env("ACL_STUB_FAULT", "program:2");
    open();
    cl_program program = basic();
    REPORTED("failed to program");
    check_that_it_runs(program);
}

TEST(ProgrammingFaults, ProgrammingOnRequestReportsItsFailure)
{
    start();
    inject("program");
    cl_int status = CL_SUCCESS;
    POINTERS_EQUAL(nullptr, program_now(image("basic", "-DAMOUNT=1"), &status));
    CL_EQUAL(CL_DEVICE_NOT_AVAILABLE, status);
    REPORTED("failed to program");
    heal();
    own(program_now(image("basic", "-DAMOUNT=1"), &status));
    CL_OK(status);
    LONGS_EQUAL(2, count("programmings"));
    check_data(1);
}

TEST(ProgrammingFaults, StatefulImageDoesNotRunOnStaleGlobalsAfterAFailure)
{
    open();
    cl_program earlier = design("globals", "-DMODE=\"reprogram\"");
    write_global(earlier, "counter", 5);
    release(earlier);
    inject("program");
    cl_program program = design("globals", "-DMODE=\"reprogram\"");
    int value = 0;
    CL_EQUAL(CL_OUT_OF_RESOURCES, access_global(false, program, "counter", &value, sizeof value));
    heal();
    LONGS_EQUAL(100, read_global(program, "counter"));
}

TEST(ProgrammingFaults, ImageWithoutABitstreamFailsAndLeavesTheBoardAlone)
{
    start();
    cl_program hollow = load_image(without_section(image("basic", "-DAMOUNT=100"), bitstream));
    wait_for_failure(launch(kernel(hollow, "bump", values), 5000));
    REPORTED("no bitstream");
    check_data(1);
    check_that_it_runs(first);
    LONGS_EQUAL(1, count("programmings"));
}

TEST(ProgrammingFaults, ImageWithAnEmptyBitstreamFailsAndLeavesTheBoardAlone)
{
    start();
    cl_program hollow = load_image(with_section(image("basic", "-DAMOUNT=100"), bitstream, ""));
    wait_for_failure(launch(kernel(hollow, "nothing")));
    REPORTED("no bitstream");
    check_that_it_runs(first);
    LONGS_EQUAL(1, count("programmings"));
}

TEST(ProgrammingFaults, ImageWithoutABitstreamRunsIfTheBoardHoldsIt)
{
    start();
    check_that_it_runs(load_image(without_section(image("basic", "-DAMOUNT=1"), bitstream)));
    LONGS_EQUAL(1, count("programmings"));
}

TEST(ProgrammingFaults, BitstreamThatTheLibraryRejectsKeepsBuffers)
{
    start();
    cl_program damaged =
        load_image(with_section(image("basic", "-DAMOUNT=100"), bitstream, "not a bitstream"));
    const Capture complaints(2);
    wait_for_failure(launch(kernel(damaged, "nothing")));
    REPORTED("failed to program");
    check_data(1);
    check_that_it_runs(first);
}
