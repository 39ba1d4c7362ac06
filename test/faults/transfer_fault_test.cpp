/* Transfers, allocations, globals and host pipes on a board that fails them. */
#include "fault_test.h"

namespace
{

/* In ints. The runtime moves the first in a blocking call, and the second with a callback. */
constexpr size_t few = 16;
constexpr size_t many = 400000;

} // namespace

// clang-format off
TEST_GROUP_BASE(TransferFaults, FaultTest)
{
    void check_each_direction(const char *fault, size_t size)
    {
        const Ints original = counting(size);
        cl_mem source = on_board(original);
        cl_mem target = on_board(original);
        Ints received(size);

        inject(fault);
        CL_EQUAL(CL_OUT_OF_RESOURCES, try_write(target, counting(size, 7)));
        REPORTED("transfer to write");
        inject(fault);
        CL_EQUAL(CL_OUT_OF_RESOURCES, try_read(source, received));
        REPORTED("transfer to read");
        inject(fault);
        CL_EQUAL(CL_OUT_OF_RESOURCES, outcome_of(copy(source, target, size)));
        REPORTED("transfer to copy");

        CHECK(is_available());
        SAME_VALUES(original, read<int>(source));
        write(target, counting(size, 9));
        SAME_VALUES(counting(size, 9), read<int>(target));
    }

    cl_event copy(cl_mem from, cl_mem to, size_t size)
    {
        cl_event event = nullptr;
        CL_OK(clEnqueueCopyBuffer(queue, from, to, 0, 0, size * sizeof(int), 0, nullptr, &event));
        return own(event);
    }

    cl_event start_write(cl_mem to, const Ints &values, cl_command_queue on)
    {
        cl_event event = nullptr;
        CL_OK(clEnqueueWriteBuffer(on, to, CL_FALSE, 0, values.size() * sizeof(int), values.data(),
                                   0, nullptr, &event));
        return own(event);
    }
};
// clang-format on

TEST(TransferFaults, ErrorByReturnValueFailsOnlyThatCommand)
{
    open();
    check_each_direction("dma-return:1", few);
    check_each_direction("dma-return:1", many);
}

TEST(TransferFaults, ErrorByCallbackFailsOnlyThatCommand)
{
    open();
    check_each_direction("dma-status:1", few);
    check_each_direction("dma-status:1", many);
}

TEST(TransferFaults, TransferThatNeverCompletesRunsOutOfTime)
{
    set_env("ACL_TRANSFER_TIMEOUT_MS", "1000");
    open();
    cl_mem memory = on_board(counting(many));
    Ints received(many);
    inject("dma-lost:1");
    CL_EQUAL(CL_OUT_OF_RESOURCES, try_read(memory, received));
    REPORTED("ACL_TRANSFER_TIMEOUT_MS");
    SAME_VALUES(counting(many), read<int>(memory));
}

TEST(TransferFaults, ErrorInALaterPieceOfAStagedTransferIsNotLost)
{
    open();
    cl_mem memory = on_board(counting(many));
    Bytes host(many * sizeof(int) + 1);
    for (const char *fault : {"dma-status:1@1", "dma-status:1@3", "dma-return:1@3"}) {
        inject(fault);
        CL_EQUAL(CL_OUT_OF_RESOURCES,
                 clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, host.size() - 1, &host[1], 0,
                                     nullptr, nullptr));
        inject(fault);
        CL_EQUAL(CL_OUT_OF_RESOURCES,
                 clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, host.size() - 1, &host[1], 0,
                                      nullptr, nullptr));
    }
}

TEST(TransferFaults, DependentsFailAndARunningKernelGoesOn)
{
    open();
    cl_program program = basic();
    Gate *gate = new_gate();
    cl_mem held = on_board({5});
    cl_mem target = on_board({0});
    cl_event running = launch_on(new_queue(), kernel(program, "hold", gate, held));
    gate->wait_until_reached();

    inject("dma-status:1");
    const Ints sent = {7};
    cl_event writing = start_write(target, sent, queue);
    cl_event dependent = launch_on(new_queue(), kernel(program, "bump", target), {writing});
    wait_for_failure(dependent);
    CL_EQUAL(CL_OUT_OF_RESOURCES, outcome_of(writing));
    LONGS_EQUAL(1, count("starts"));

    gate->open();
    wait_for(running);
    SAME_VALUES(Ints{6}, read<int>(held));
}

TEST(TransferFaults, FailureOfACommandWithoutAnEventShowsAtTheNextFinish)
{
    open();
    cl_mem memory = on_board(counting(few));
    const Ints sent = counting(few, 1);
    inject("dma-status:1");
    CL_OK(clEnqueueWriteBuffer(queue, memory, CL_FALSE, 0, few * sizeof(int), sent.data(), 0,
                               nullptr, nullptr));
    CL_EQUAL(CL_OUT_OF_RESOURCES, clFinish(queue));
    REPORTED("transfer to write");
    CL_OK(clFinish(queue));
}

TEST(TransferFaults, InitialDataSurvivesAFailedUpload)
{
    open();
    cl_program program = basic();
    cl_mem memory = buffer_of(counting(few));
    cl_kernel bump = kernel(program, "bump", memory);
    inject("dma-status");
    const bool ran = outcome_of(launch(bump, few)) == CL_COMPLETE;
    heal();
    // A runtime that uploads at creation has nothing left to fail.
    CHECK_EQUAL(ran, count("faults") == 0);
    wait_for(launch(bump, few));
    SAME_VALUES(counting(few, ran ? 2 : 1), read<int>(memory));
}

TEST(TransferFaults, FailedMapGivesNoPointerAndLeavesNoMapping)
{
    open();
    cl_mem memory = on_board(counting(few));
    wait_for(launch(kernel(basic(), "bump", memory), few));
    inject("dma-return:1");
    cl_int status = CL_SUCCESS;
    POINTERS_EQUAL(nullptr, clEnqueueMapBuffer(queue, memory, CL_TRUE, CL_MAP_READ, 0,
                                               few * sizeof(int), 0, nullptr, nullptr, &status));
    CHECK(status == CL_OUT_OF_RESOURCES || status == CL_MAP_FAILURE);
    cl_uint mappings = 1;
    CL_OK(clGetMemObjectInfo(memory, CL_MEM_MAP_COUNT, sizeof mappings, &mappings, nullptr));
    LONGS_EQUAL(0, mappings);
    SAME_VALUES(counting(few, 1), read<int>(memory));
}

TEST(TransferFaults, FailedMigrationLeavesTheDataOnTheOtherBoard)
{
    set_env("ACL_STUB_BOARDS", "2");
    open();
    cl_mem memory = on_board(counting(few));
    cl_kernel bump = kernel(basic(), "bump", memory);
    cl_command_queue second = new_queue(0, devices[1]);
    wait_for(launch(bump, few));
    for (int board : {0, 1}) {
        inject("dma-status", board);
        wait_for_failure(launch_on(second, bump, {}, few));
        REPORTED(board == 0 ? "of stub0 failed" : "of stub1 failed");
        heal(board);
    }
    wait_for(launch_on(second, bump, {}, few));
    SAME_VALUES(counting(few, 2), read<int>(memory));
}

TEST(TransferFaults, DeadLinkFailsEveryTransfer)
{
    open();
    cl_mem memory = on_board(counting(few));
    wait_for(launch(kernel(basic(), "bump", memory), few));
    Ints received(few);
    inject("link");
    CL_EQUAL(CL_OUT_OF_RESOURCES, try_read(memory, received));
    CL_EQUAL(CL_OUT_OF_RESOURCES, try_write(buffer(few * sizeof(int)), received));
    heal();
    SAME_VALUES(counting(few, 1), read<int>(memory));
}

TEST(TransferFaults, DataOfAllOnesIsNotTakenForADeadLink)
{
    open();
    cl_program program = design("globals", "-DMODE=\"reprogram\"");
    const Ints ones(few, -1);
    SAME_VALUES(ones, read<int>(on_board(ones)));
    write_global(program, "in_register", -1);
    LONGS_EQUAL(-1, read_global(program, "in_register"));
}

TEST(TransferFaults, GlobalsReportEveryKindOfFailure)
{
    open();
    cl_program program = design("globals", "-DMODE=\"reprogram\"");
    write_global(program, "counter", 11);
    write_global(program, "in_register", 12);
    const struct {
        const char *fault;
        const char *name;
    } cases[] = {{"global", "counter"}, {"register", "in_register"}, {"link", "in_register"}};
    for (const auto &broken : cases) {
        inject(broken.fault);
        for (bool writes : {false, true}) {
            int value = 0;
            CL_EQUAL(CL_OUT_OF_RESOURCES,
                     access_global(writes, program, broken.name, &value, sizeof value));
            REPORTED(broken.name);
        }
    }
    heal();
    LONGS_EQUAL(11, read_global(program, "counter"));
    LONGS_EQUAL(12, read_global(program, "in_register"));
}

TEST(TransferFaults, BlockingPipeCommandsFailRatherThanWait)
{
    open();
    cl_program program = design("host_pipes");
    const struct {
        const char *fault;
        const char *pipe;
    } cases[] = {{"channel", "stream_out"},
                 {"link", "stream_out"},
                 {"register", "register_out"},
                 {"link", "register_out"},
                 {"link", "level"}};
    int value = 0;
    for (const auto &broken : cases) {
        inject(broken.fault);
        CL_EQUAL(CL_OUT_OF_RESOURCES,
                 CL_EXT(clEnqueueReadHostPipeINTEL)(queue, program, broken.pipe, CL_TRUE, &value,
                                                    sizeof value, 0, nullptr, nullptr));
        REPORTED(broken.pipe);
    }
    heal();
    value = 21;
    CL_OK(CL_EXT(clEnqueueWriteHostPipeINTEL)(queue, program, "stream_in", CL_TRUE, &value,
                                              sizeof value, 0, nullptr, nullptr));
    wait_for(launch(kernel(program, "stream", 1)));
    CL_OK(CL_EXT(clEnqueueReadHostPipeINTEL)(queue, program, "stream_out", CL_TRUE, &value,
                                             sizeof value, 0, nullptr, nullptr));
    LONGS_EQUAL(42, value);
}

TEST(TransferFaults, FailedAllocationIsAnErrorAndTheNextOneWorks)
{
    open();
    inject("alloc:2");
    cl_int status = CL_SUCCESS;
    POINTERS_EQUAL(nullptr, CL_EXT(clHostMemAllocINTEL)(context, nullptr, 64, 0, &status));
    CL_EQUAL(CL_OUT_OF_HOST_MEMORY, status);
    REPORTED("64 bytes");
    POINTERS_EQUAL(nullptr,
                   CL_EXT(clSharedMemAllocINTEL)(context, device, nullptr, 64, 0, &status));
    CL_EQUAL(CL_OUT_OF_HOST_MEMORY, status);
    int *value = shared_ints(1);
    *value = 1;
    wait_for(launch(kernel(basic(), "bump", value)));
    LONGS_EQUAL(2, *value);
}
