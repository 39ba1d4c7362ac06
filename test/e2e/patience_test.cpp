/* What the runtime does while a board takes its time. */
#include "board_test.h"

#include <ctime>

namespace
{

double seconds_on(clockid_t clock)
{
    timespec now = {};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

} // namespace

// clang-format off
TEST_GROUP_BASE(Patience, BoardTest)
{
    /* The kernel waits on a channel, so the board itself uses no CPU. */
    void check_that_waiting_sleeps()
    {
        open();
        cl_program program = design("channels");
        cl_mem out = buffer(sizeof(int));
        cl_kernel produce = kernel(program, "produce", 1);
        cl_event consuming = launch_on(new_queue(), kernel(program, "consume", out, 1));
        run_threads(2, [&](unsigned thread) {
            if (thread == 0) {
                wait_for(consuming);
                return;
            }
            sleep_ms(20);
            const double before = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
            sleep_ms(200);
            // A thread that spins would take all 200 ms. bench/ has the exact figure.
            CHECK(seconds_on(CLOCK_PROCESS_CPUTIME_ID) - before < 0.05);
            launch(produce);
        });
    }
};
// clang-format on

TEST(Patience, OtherThreadsCallsDoNotWaitForATwoSecondReprogram)
{
    set_env("ACL_STUB_BOARDS", "2");
    set_env("ACL_STUB_PROGRAM_MS_0", "2000");
    set_env("AOCL_EAGERLY_LOAD_FIRST_BINARY", "0");
    open();
    const std::string other_image = image("basic", "-DAMOUNT=100");
    cl_program program = basic();
    cl_event slow = launch(kernel(program, "nothing"));
    const Ints sent = {5};
    cl_mem value = nullptr;
    run_threads(2, [&](unsigned thread) {
        if (thread == 0) {
            wait_for(slow);
            return;
        }
        sleep_ms(50);
        cl_command_queue same_board = new_queue();
        value = buffer(sizeof(int));
        CL_OK(clEnqueueWriteBuffer(same_board, value, CL_FALSE, 0, 4, sent.data(), 0, nullptr,
                                   nullptr));
        launch_on(same_board, kernel(program, "bump", value));
        CL_OK(clFlush(same_board));
        release(kernel(load_image(other_image), "bump"));
        release(buffer(1000));
        CHECK(device_info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE) > 0);
        CHECK(device_info<cl_bool>(CL_DEVICE_AVAILABLE));
        wait_for(launch_on(new_queue(0, devices[1]), kernel(program, "nothing")));
        CHECK(status_of(slow) > CL_COMPLETE);
        LONGS_EQUAL_TEXT(0, count("programmings"), "a call waited for the programming");
        CL_OK(clFinish(same_board));
    });
    SAME_VALUES(Ints{6}, read<int>(value));
}

TEST(Patience, KernelsRunDuringASlowTransfer)
{
    set_env("ACL_STUB_TRANSFER_US", "400000");
    open();
    cl_kernel nothing = kernel(basic(), "nothing");
    wait_for(launch(nothing));
    const Ints sent(1 << 18);
    cl_event writing = nullptr;
    CL_OK(clEnqueueWriteBuffer(new_queue(), buffer(1 << 20), CL_FALSE, 0, 1 << 20, sent.data(), 0,
                               nullptr, &writing));
    wait_for(launch(nothing));
    CHECK(status_of(own(writing)) > CL_COMPLETE);
    wait_for(writing);
}

TEST(Patience, WaitingForAnInterruptSleeps)
{
    check_that_waiting_sleeps();
}

TEST(Patience, WaitingInYieldModeSleeps)
{
    set_env("ACL_STUB_MODE", "yield");
    check_that_waiting_sleeps();
}
