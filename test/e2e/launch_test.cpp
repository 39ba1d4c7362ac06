#include "board_test.h"

#include <sys/mman.h>
#include <unistd.h>

// clang-format off
TEST_GROUP_BASE(Launch, BoardTest)
{
    void setup() override
    {
        open();
    }

    void check_ids(cl_uint dimensions, const size_t (&offset)[3], const size_t (&size)[3],
                   const size_t (&group)[3])
    {
        const size_t items = size[0] * size[1] * size[2];
        Ints expected;
        for (size_t place = 0; place < items; place++) {
            const size_t id[] = {place % size[0], place / size[0] % size[1],
                                 place / size[0] / size[1]};
            for (int d = 0; d < 3; d++)
                expected.push_back(static_cast<int>(id[d] + offset[d]));
            for (int d = 0; d < 3; d++)
                expected.push_back(static_cast<int>(id[d] % group[d]));
            for (int d = 0; d < 3; d++)
                expected.push_back(static_cast<int>(id[d] / group[d]));
        }
        cl_mem out = buffer(expected.size() * sizeof(int));
        CL_OK(clEnqueueNDRangeKernel(queue, kernel(design("ranges"), "identify", out), dimensions,
                                     offset, size, group, 0, nullptr, nullptr));
        SAME_VALUES(expected, read<int>(out));
    }
};
// clang-format on

TEST(Launch, TaskRunsOnce)
{
    cl_mem total = buffer_of<int>({0});
    CL_OK(
        clEnqueueTask(queue, kernel(design("ranges"), "count_items", total), 0, nullptr, nullptr));
    SAME_VALUES(Ints{1}, read<int>(total));
}

TEST(Launch, WorkItemsKnowTheirPlaceAsTheRangeChanges)
{
    check_ids(3, {5, 60, 700}, {6, 10, 4}, {3, 2, 4});
    check_ids(2, {0, 9, 0}, {8, 3, 1}, {4, 1, 1});
    check_ids(1, {0, 0, 0}, {1, 1, 1}, {1, 1, 1});
}

TEST(Launch, RuntimeChoosesAGroupForAnySize)
{
    cl_mem total = buffer(sizeof(int));
    cl_kernel count_items = kernel(design("ranges"), "count_items", total);
    for (const int items : {1, 7, 1024, 1025, 65537, 100000}) {
        write<int>(total, {0});
        launch(count_items, items);
        SAME_VALUES(Ints{items}, read<int>(total));
    }
}

TEST(Launch, EmptyRangeCompletesInItsTurn)
{
    cl_mem total = buffer_of<int>({0});
    cl_event start = user_event();
    cl_event empty = launch_on(queue, kernel(design("ranges"), "count_items", total), {start}, 0);
    check_pending(empty);
    CL_OK(clSetUserEventStatus(start, CL_COMPLETE));
    wait_for(empty);
    SAME_VALUES(Ints{0}, read<int>(total));
}

TEST(Launch, GroupsReduceThroughLocalMemory)
{
    constexpr int group = 256;
    constexpr int groups = 40;
    cl_mem sums = buffer(groups * sizeof(int));
    launch(kernel(design("ranges"), "sum_groups", buffer_of(counting(group * groups)), sums,
                  Local{group * sizeof(int)}),
           group * groups, group);
    Ints expected;
    for (int i = 0; i < groups; i++)
        expected.push_back(i * group * group + group * (group - 1) / 2);
    SAME_VALUES(expected, read<int>(sums));
}

TEST(Launch, LocalAreasDoNotOverlap)
{
    cl_mem values = buffer_of(counting(48));
    launch(kernel(design("ranges"), "mirror", values, Local{64}, Local{64}), 48, 16);
    Ints expected;
    for (int i = 0; i < 48; i++)
        expected.push_back(21000 + (i ^ 15));
    SAME_VALUES(expected, read<int>(values));
}

TEST(Launch, ArgumentsOfEveryKindArrive)
{
    const struct {
        cl_char tag;
        cl_long wide;
        cl_short parts[3];
    } record = {9, 77L << 32, {1, 2, -3}};
    cl_mem out = buffer(10 * sizeof(int));
    cl_kernel take_all =
        kernel(design("ranges"), "take_all", cl_char{-5}, out, cl_short{300}, 2.25, record,
               cl_uchar{200}, cl_int4{{11, 12, 13, 14}}, buffer_of<int>({41, 42}));
    launch(take_all);
    SAME_VALUES((Ints{-5, 300, 9, 9, 77, -3, 200, 11, 14, 42}), read<int>(out));

    const cl_short changed = -2;
    CL_OK(clSetKernelArg(take_all, 2, sizeof changed, &changed));
    CL_OK(clSetKernelArg(take_all, 7, sizeof(cl_mem), nullptr));
    launch(take_all);
    SAME_VALUES((Ints{-5, -2, 9, 9, 77, -3, 200, 11, 14, -1}), read<int>(out));
}

TEST(Launch, ShortOrNullValueIsRefusedAndNotRead)
{
    const size_t page = static_cast<size_t>(getpagesize());
    auto *pages = static_cast<char *>(
        mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    LONGS_EQUAL(0, mprotect(pages + page, page, PROT_NONE));
    cl_mem out = buffer_of<int>({0});
    cl_kernel store = kernel(basic(), "store", out, 0, 42);

    CL_EQUAL(CL_INVALID_ARG_SIZE, clSetKernelArg(store, 2, 1, pages + page - 1));
    CL_EQUAL(CL_INVALID_ARG_SIZE, clSetKernelArg(store, 0, 1, pages + page - 1));
    CL_EQUAL(CL_INVALID_ARG_VALUE, clSetKernelArg(store, 2, sizeof(int), nullptr));
    launch(store);
    SAME_VALUES(Ints{42}, read<int>(out));
    munmap(pages, 2 * page);
}

TEST(Launch, QueuedLaunchesKeepTheArgumentsTheyHad)
{
    cl_mem list = buffer_of(Ints(201));
    cl_kernel append = kernel(basic(), "append");
    cl_event start = user_event();
    CL_OK(clEnqueueBarrierWithWaitList(queue, 1, &start, nullptr));
    for (int i = 1; i <= 200; i++) {
        set_args(append, list, i);
        launch(append);
    }
    CL_OK(clSetUserEventStatus(start, CL_COMPLETE));
    Ints expected = counting(201);
    expected[0] = 200;
    SAME_VALUES(expected, read<int>(list));
}

TEST(Launch, SixtyFourKernelsFromEightThreadsGetTheirOwnArguments)
{
    cl_program program = basic();
    cl_mem outs[64];
    run_threads(8, [&](unsigned thread) {
        cl_command_queue mine = thread % 2 ? queue : new_queue();
        for (int i = static_cast<int>(thread); i < 64; i += 8) {
            outs[i] = buffer_of(Ints(64));
            launch_on(mine, kernel(program, "store", outs[i], i, 1000 + i));
        }
        CL_OK(clFinish(mine));
    });
    for (int i = 0; i < 64; i++) {
        Ints expected(64);
        expected[i] = 1000 + i;
        SAME_VALUES(expected, read<int>(outs[i]));
    }
}

TEST(Launch, DifferentKernelsAndTransfersRunTogether)
{
    cl_program program = basic();
    Gate *first = new_gate();
    Gate *second = new_gate();
    cl_event held = launch_on(new_queue(), kernel(program, "hold", first, cl_mem{}));
    cl_event held_too = launch_on(new_queue(), kernel(program, "hold_too", second));
    first->wait_until_reached();
    second->wait_until_reached();

    cl_mem values = buffer_of(counting(100000));
    launch(kernel(program, "bump", values), 100000);
    SAME_VALUES(counting(100000, 1), read<int>(values));

    second->open();
    wait_for(held_too);
    CL_EQUAL(CL_RUNNING, status_of(held));
    first->open();
    wait_for(held);
}

TEST(Launch, ManyLaunchesWaitBehindARunningOneOfTheSameKernel)
{
    Gate *gate = new_gate();
    cl_mem value = buffer_of<int>({0});
    cl_kernel hold = kernel(basic(), "hold", gate, value);
    cl_command_queue unordered = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    for (int i = 0; i < 10; i++) {
        launch(hold);
        launch_on(unordered, hold);
    }
    gate->wait_until_reached();
    gate->open();
    CL_OK(clFinish(unordered));
    SAME_VALUES(Ints{20}, read<int>(value));
}

TEST(Launch, ResetEndsAKernelThatNeverWould)
{
    cl_program program = basic();
    Gate *gate = new_gate();
    cl_mem values = buffer_of<int>({7});
    cl_event endless = launch(kernel(program, "hold", gate, values));
    gate->wait_until_reached();
    CL_OK(CL_EXT(clResetKernelsIntelFPGA)(context, 0, nullptr));
    wait_for_failure(endless);

    launch(kernel(program, "bump", values));
    SAME_VALUES(Ints{8}, read<int>(values));
}
