#include "board_test.h"

#include <unistd.h>

// clang-format off
TEST_GROUP_BASE(Channels, BoardTest)
{
    static constexpr int stages = 36;

    /* Launches stage (i * step) % stages as the i-th. */
    void run_chain(int step, bool queue_each)
    {
        constexpr int count = 200;
        cl_program program = design("chain");
        cl_mem out = buffer(count * sizeof(int));
        std::vector<cl_event> all;
        for (int i = 1; i <= stages; i++) {
            const int stage = i * step % stages;
            cl_kernel next = kernel(program, ("stage" + std::to_string(stage)).c_str(), count);
            if (stage == stages - 1)
                set_args(next, count, out);
            all.push_back(launch_on(queue_each ? new_queue() : queue, next));
        }
        CL_OK(clWaitForEvents(stages, all.data()));
        SAME_VALUES(counting(count, stages - 2), read<int>(out));
    }

    int result_of(cl_program program, const char *name, int input = 0)
    {
        cl_mem value = buffer_of<int>({input});
        launch(kernel(program, name, value));
        return read<int>(value)[0];
    }
};
// clang-format on

TEST(Channels, StructsArriveInOrderWhicheverEndStartsFirst)
{
    open();
    cl_program program = design("channels");
    for (const bool producer_first : {true, false}) {
        cl_mem out = buffer(5000 * sizeof(int));
        cl_kernel produce = kernel(program, "produce", 5000);
        cl_kernel consume = kernel(program, "consume", out, 5000);
        cl_event first = launch_on(new_queue(), producer_first ? produce : consume);
        check_pending(first);
        wait_for(launch(producer_first ? consume : produce));
        wait_for(first);
        SAME_VALUES(counting(5000), read<int>(out));
    }
}

TEST(Channels, DepthIsHonouredAndContentsOutliveTheKernel)
{
    open();
    cl_program program = design("channels");
    LONGS_EQUAL(13, result_of(program, "fill_tank"));
    LONGS_EQUAL(0, result_of(program, "fill_tank"));
    cl_mem out = buffer(14 * sizeof(int));
    launch(kernel(program, "drain_tank", out));
    Ints expected = counting(14, -1);
    expected[0] = 13;
    SAME_VALUES(expected, read<int>(out));
}

TEST(Channels, ReprogrammingEmptiesThem)
{
    open();
    cl_program program = design("channels");
    LONGS_EQUAL(13, result_of(program, "fill_tank"));
    launch(kernel(basic(), "nothing"));
    LONGS_EQUAL(13, result_of(program, "fill_tank"));
}

TEST(Channels, WorkItemsUseThemInOrder)
{
    open();
    cl_program program = design("channels");
    cl_mem out = buffer(1024 * sizeof(int));
    launch_on(new_queue(), kernel(program, "send_ids"), {}, 1024, 64);
    launch(kernel(program, "receive_ids", out), 1024, 16);
    SAME_VALUES(counting(1024), read<int>(out));
}

TEST(Channels, IoChannelsAreFiles)
{
    const auto bytes_of = [](const Ints &values) {
        return std::string(reinterpret_cast<const char *>(values.data()), values.size() * 4);
    };
    write_file("wire_in", bytes_of({1, 20, 300}));
    open();
    wait_for(launch(kernel(design("channels"), "double_the_wire", 3)));
    CHECK(bytes_of({2, 40, 600}) == read_file("wire_out"));
}

TEST(Channels, DozensOfKernelsRunOnOneQueueInAnyOrder)
{
    open(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    for (const int step : {1, stages - 1, 13})
        run_chain(step, false);
}

TEST(Channels, DozensOfKernelsRunOnAQueueEach)
{
    open();
    run_chain(23, true);
}

TEST(Channels, ConnectedKernelsAreNotPartedByALaunchOfAnotherImage)
{
    open();
    cl_program program = design("channels");
    cl_mem out = buffer(100 * sizeof(int));
    launch_on(new_queue(), kernel(program, "produce", 100));
    cl_event intruder = launch_on(new_queue(), kernel(basic(), "nothing"));
    launch(kernel(program, "consume", out, 100));
    SAME_VALUES(counting(100), read<int>(out));
    wait_for(intruder);
}

TEST(Channels, DeadlockIsReportedAndAResetEndsIt)
{
    set_env("ACL_STUB_DEADLOCK_MS", "20");
    const Capture errors(STDERR_FILENO);
    open();
    cl_program program = design("channels");
    cl_event asker = launch_on(new_queue(), kernel(program, "shy_asker"));
    cl_event teller = launch_on(new_queue(), kernel(program, "shy_teller"));
    wait_until([&] { return contains(errors.text(), "shy_teller"); });
    CL_OK(CL_EXT(clResetKernelsIntelFPGA)(context, 0, nullptr));
    wait_for_failure(asker);
    wait_for_failure(teller);
    for (const char *part : {"shy_asker", "answer", "0 of 5", "question", "0 of 3"})
        STRCMP_CONTAINS(part, errors.text().c_str());
    LONGS_EQUAL(13, result_of(program, "fill_tank"));
}

TEST(Channels, AutorunUnitsServeFromProgrammingOn)
{
    open();
    cl_program program = design("autorun");
    cl_mem values = buffer_of(counting(100));
    launch(kernel(program, "pass_through", values, 100));
    SAME_VALUES(counting(100, 111111), read<int>(values));
    LONGS_EQUAL(-5, result_of(program, "negate", 5));

    cl_int status = CL_SUCCESS;
    clCreateKernel(program, "poller", &status);
    CL_EQUAL(CL_INVALID_KERNEL_NAME, status);
}

TEST(Channels, AutorunKernelsRestartAtResetAndReprogram)
{
    open();
    cl_program program = design("autorun", "-DSPINNER");
    const auto check_fresh = [&] {
        LONGS_EQUAL(0, result_of(program, "take_ticket"));
        LONGS_EQUAL(1, result_of(program, "take_ticket"));
        wait_until([&] { return read_global(program, "spins") != 0; });
    };
    check_fresh();
    CL_OK(CL_EXT(clResetKernelsIntelFPGA)(context, 0, nullptr));
    check_fresh();
    launch(kernel(basic(), "nothing"));
    check_fresh();
}

TEST(Channels, ProcessExitsWhileAutorunKernelsBlockAndLoop)
{
    const std::string bytes = image("autorun", "-DSPINNER");
    LONGS_EQUAL(0, run_in_child([&] {
                    open();
                    LONGS_EQUAL(-5, result_of(load_image(bytes), "negate", 5));
                }));
}
