/* One program, run again and again with a fault at each successive chance, until it runs out of
 * chances. This reaches the error paths that no one thought of testing by name. */
#include "fault_test.h"

namespace
{

constexpr size_t items = 64;
/* Polling makes register accesses without end; a run that finishes at once has fewer than this. */
constexpr int most_chances = 80;

} // namespace

// clang-format off
TEST_GROUP_BASE(Sweep, FaultTest)
{
    cl_program images[2] = {};
    cl_mem bystander = nullptr;
    int *usm_bystander = nullptr;

    /* Programs the board twice, and uses every kind of transfer. False if any step failed. */
    bool run_program()
    {
        cl_mem input = buffer(items * sizeof(int));
        cl_mem output = buffer(items * sizeof(int));
        cl_kernel add_100 = kernel(images[1], "bump", input);
        cl_kernel add_1 = kernel(images[0], "bump", output);
        Ints result(items);
        const bool succeeded =
            try_write(input, counting(items)) == CL_SUCCESS &&
            outcome_of(launch(add_100, items)) == CL_COMPLETE && copy(input, output) &&
            outcome_of(launch(add_1, items)) == CL_COMPLETE &&
            try_read(output, result) == CL_SUCCESS;
        if (succeeded)
            SAME_VALUES(counting(items, 101), result);
        for (void *object : std::vector<void *>{add_100, add_1, input, output})
            release(object);
        return succeeded;
    }

    bool copy(cl_mem from, cl_mem to)
    {
        cl_event event = nullptr;
        CL_OK(clEnqueueCopyBuffer(queue, from, to, 0, 0, items * sizeof(int), 0, nullptr, &event));
        return outcome_of(own(event)) == CL_COMPLETE;
    }

    /* `fault` is NAME or NAME:TIMES. */
    void sweep(const std::string &fault)
    {
        open();
        images[0] = basic();
        images[1] = other_basic();
        bystander = on_board(counting(items));
        usm_bystander = device_ints(items);
        copy_in(usm_bystander, counting(items));
        int failures = 0;
        for (int chance = 0; chance < most_chances; chance++) {
            // A kernel's results exist on the board alone, whatever was saved in the last round.
            wait_for(launch(kernel(images[0], "bump", bystander), items));
            const long struck_before = count("faults");
            const std::string plan = fault + "@" + std::to_string(chance);
            write_file(scratch_path("fault.log"), plan);
            inject(plan);
            const bool succeeded = run_program();
            heal();
            CHECK_TEXT(succeeded || !take_messages().empty(), "a failure had no reason");
            failures += !succeeded;
            SAME_VALUES(counting(items, chance + 1), read<int>(bystander));
            SAME_VALUES(counting(items), copy_out(usm_bystander, items));
            if (count("faults") == struck_before) {
                CHECK(succeeded);
                break;
            }
        }
        CHECK(failures > 0);
        CHECK(run_program());
    }

    void sweep_without_memory(const std::string &fault)
    {
        set_env("ACL_STUB_LOSE_MEMORY", "1");
        set_env("ACL_STUB_NEW_HANDLE", "1");
        sweep(fault);
    }
};
// clang-format on

TEST(Sweep, OneRegisterError)
{
    sweep("register:1");
}

TEST(Sweep, RegisterErrorsFromThenOn)
{
    sweep_without_memory("register");
}

TEST(Sweep, DeadLink)
{
    sweep("link");
}

TEST(Sweep, DeadLinkOnABoardThatLosesMemory)
{
    sweep_without_memory("link");
}

TEST(Sweep, OneTransferError)
{
    sweep_without_memory("dma-return:1");
}

TEST(Sweep, TransferErrorsFromThenOn)
{
    sweep_without_memory("dma-status");
}

TEST(Sweep, ProgrammingThatBlanksTheBoard)
{
    sweep("program-blank:2");
}

TEST(Sweep, ProgrammingThatBlanksABoardThatLosesMemory)
{
    sweep_without_memory("program-blank:2");
}

TEST(Sweep, PreservedGlobalsOutliveAnErrorInSavingOrRestoringThem)
{
    set_env("ACL_PRESERVE_GLOBALS", "1");
    open();
    cl_program stateful = design("globals", "-DMODE=\"reprogram\"");
    cl_kernel other_image = kernel(basic(), "nothing");
    int chance = 0;
    for (; count("faults") == chance; chance++) {
        write_global(stateful, "counter", chance);
        inject("global:1@" + std::to_string(chance));
        outcome_of(launch(other_image));
        int value = -1;
        if (access_global(false, stateful, "counter", &value, sizeof value) == CL_SUCCESS)
            LONGS_EQUAL(chance, value);
        heal();
        LONGS_EQUAL(chance, read_global(stateful, "counter"));
    }
    CHECK(chance > 3);
}
