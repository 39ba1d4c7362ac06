#include "board_test.h"

// clang-format off
TEST_GROUP_BASE(SeveralBoards, BoardTest)
{
    void setup() override
    {
        set_env("ACL_STUB_BOARDS", "3");
    }

    std::string name_of(cl_device_id of)
    {
        char name[256];
        CL_OK(clGetDeviceInfo(of, CL_DEVICE_NAME, sizeof name, name, nullptr));
        return name;
    }
};
// clang-format on

TEST(SeveralBoards, BufferFollowsItsKernelsFromBoardToBoard)
{
    open();
    const cl_command_queue queues[] = {queue, new_queue(0, devices[1]), new_queue(0, devices[2])};
    cl_mem values = buffer_of(counting(3000));
    cl_kernel bump = kernel(basic(), "bump", values);
    cl_event start = user_event();
    cl_event last = start;
    for (int i = 0; i < 30; i++)
        last = launch_on(queues[i % 3], bump, {last}, 3000);
    CL_OK(clSetUserEventStatus(start, CL_COMPLETE));
    wait_for(last);
    SAME_VALUES(counting(3000, 30), read<int>(values));
    for (int board = 0; board < 3; board++)
        LONGS_EQUAL(10, count("starts", board));
}

TEST(SeveralBoards, PartialWriteOnAnotherBoardKeepsTheRest)
{
    open();
    cl_mem values = buffer_of(counting(3000));
    wait_for(launch(kernel(basic(), "bump", values), 3000));
    write<int>(values, {-1}, new_queue(0, devices[1]));
    Ints expected = counting(3000, 1);
    expected[0] = -1;
    SAME_VALUES(expected, read<int>(values, new_queue(0, devices[2])));
    SAME_VALUES(expected, read<int>(values));
}

TEST(SeveralBoards, AllReadOneInputAtOnce)
{
    open();
    cl_program program = basic();
    cl_mem input = buffer(3000 * sizeof(int));
    write(input, counting(3000));
    run_threads(3, [&](unsigned board) {
        cl_command_queue mine = new_queue(0, devices[board]);
        cl_mem output = buffer(3000 * sizeof(int));
        cl_kernel copy = kernel(program, "copy", input, output);
        for (int i = 0; i < 10; i++)
            launch_on(mine, copy, {}, 3000);
        SAME_VALUES(counting(3000), read<int>(output, mine));
    });
}

TEST(SeveralBoards, EachWorksOnItsOwnSubBufferAtOnce)
{
    open();
    constexpr size_t part = 4096;
    cl_program program = basic();
    cl_mem parent = buffer_of(counting(3 * part));
    run_threads(3, [&](unsigned board) {
        cl_command_queue mine = new_queue(0, devices[board]);
        cl_mem share = sub_buffer(parent, board * part * sizeof(int), part * sizeof(int));
        cl_kernel bump = kernel(program, "bump", share);
        for (int i = 0; i < 10; i++)
            launch_on(mine, bump, {}, part);
        CL_OK(clFinish(mine));
    });
    SAME_VALUES(counting(3 * part, 10), read<int>(parent));
}

TEST(SeveralBoards, EachHasItsOwnGlobals)
{
    open();
    cl_program program = design("globals", "-DMODE=\"reprogram\"");
    launch(kernel(program, "add", 5));
    LONGS_EQUAL(105, read_global(program, "counter"));
    queue = new_queue(0, devices[1]);
    LONGS_EQUAL(100, read_global(program, "counter"));
}

TEST(SeveralBoards, ErrorCrossesBoardsThroughAWaitList)
{
    open();
    cl_kernel nothing = kernel(basic(), "nothing");
    cl_event start = user_event();
    cl_event first = launch_on(queue, nothing, {start});
    cl_event second = launch_on(new_queue(0, devices[1]), nothing, {first});
    CL_OK(clSetUserEventStatus(start, -1));
    wait_for_failure(second);
    LONGS_EQUAL(0, count("starts", 1));
}

TEST(SeveralBoards, DeviceAllocationsBelongToOneBoard)
{
    open();
    int *here = device_ints(1000);
    device = devices[1];
    queue = new_queue();
    int *there = device_ints(1000);
    CHECK(here != there);
    CL_EQUAL(CL_INVALID_VALUE,
             CL_EXT(clEnqueueMemcpyINTEL)(queue, CL_FALSE, there, here, 4000, 0, nullptr, nullptr));
    REPORTED("another device");
    cl_program program = basic();
    CL_EQUAL(CL_INVALID_KERNEL_ARGS,
             clEnqueueTask(queue, kernel(program, "bump", here), 0, nullptr, nullptr));
    REPORTED("another device");

    copy_in(there, counting(1000));
    launch(kernel(program, "bump", there), 1000);
    SAME_VALUES(counting(1000, 1), copy_out(there, 1000));
}

TEST(SeveralBoards, VisibleDevicesSelectsAndOrders)
{
    set_env("ACL_VISIBLE_DEVICES", "2,0");
    open();
    LONGS_EQUAL(2, devices.size());
    STRCMP_CONTAINS("stub2", name_of(devices[0]).c_str());
    STRCMP_CONTAINS("stub0", name_of(devices[1]).c_str());
    wait_for(launch(kernel(basic(), "nothing")));
    LONGS_EQUAL(1, count("starts", 2));
    LONGS_EQUAL(0, count("opens", 1));
}

TEST(SeveralBoards, EmptyVisibleDevicesHidesThemAll)
{
    set_env("ACL_VISIBLE_DEVICES", "");
    cl_uint found = 0;
    CL_OK(clGetPlatformIDs(1, &platform, nullptr));
    CL_EQUAL(CL_DEVICE_NOT_FOUND, clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &found));
}
