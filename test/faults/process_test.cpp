/* Exit, fork, and two processes that want one board. */
#include "fault_test.h"

#include <acl/mmd_stub.h>

#include <csignal>
#include <cstdlib>
#include <unistd.h>

static bool is_forked_amid_threads;

// What only the parent's other threads point to would pass for a leak in the child.
extern "C" __attribute__((visibility("default"))) int __lsan_is_turned_off()
{
    return is_forked_amid_threads;
}

namespace
{

struct Launcher {
    cl_command_queue queue;
    cl_kernel kernels[2];
    cl_mem memory;
    Counter turns;
};

/* Uses no checks: the test framework is torn down while this still runs. */
void *launch_for_ever(void *data)
{
    auto *launcher = static_cast<Launcher *>(data);
    const size_t one = 1;
    int value = 0;
    for (;;) {
        const long turn = launcher->turns.add();
        clEnqueueNDRangeKernel(launcher->queue, launcher->kernels[turn % 16 == 0], 1, nullptr, &one,
                               nullptr, 0, nullptr, nullptr);
        if (turn % 3 == 0)
            clEnqueueReadBuffer(launcher->queue, launcher->memory, CL_TRUE, 0, sizeof value, &value,
                                0, nullptr, nullptr);
    }
}

decltype(&aocl_mmd_stub_get_count) get_count;

/* Stands for a vendor library's static destructor, after which any call into it may crash. */
void check_that_the_library_is_left_alone()
{
    const auto calls = [] {
        return get_count(0, "register_reads") + get_count(0, "register_writes") +
               get_count(0, "memory_reads") + get_count(0, "yields");
    };
    const int64_t before = calls();
    sleep_ms(3);
    if (calls() != before)
        _exit(3);
}

} // namespace

// clang-format off
TEST_GROUP_BASE(Processes, FaultTest)
{
    void start_launching_threads()
    {
        cl_program programs[] = {basic(), other_basic()};
        static Launcher launchers[3];
        for (Launcher &launcher : launchers) {
            launcher.queue = new_queue();
            launcher.memory = buffer_of<int>({0});
            for (int i : {0, 1})
                launcher.kernels[i] = kernel(programs[i], "bump", launcher.memory);
            pthread_t thread = {};
            LONGS_EQUAL(0, pthread_create(&thread, nullptr, launch_for_ever, &launcher));
            pthread_detach(thread);
        }
        for (const Launcher &launcher : launchers)
            wait_until([&] { return launcher.turns.get() > 3; });
    }

    /* A process that has the board open until it is killed. */
    pid_t start_holder()
    {
        const pid_t holder = start_child([&] {
            open();
            write_file("holding", "");
            pause();
        });
        wait_until([] { return access("holding", F_OK) == 0; });
        return holder;
    }

    static void kill_holder(pid_t holder)
    {
        kill(holder, SIGKILL);
        LONGS_EQUAL(128 + SIGKILL, wait_for_child(holder));
    }

    /* The child must also get through the exit handlers that its parent has set. */
    template <typename Body> static void check_in_forked_child(Body body)
    {
        LONGS_EQUAL(0, run_in_child([&] {
            is_forked_amid_threads = true;
            set_time_limit(10);
            body();
        }));
    }
};
// clang-format on

TEST(Processes, ExitWhileThreadsLaunchIsCleanAHundredTimes)
{
    const char *const profiles[] = {"default", "inline", "threaded", "signal", "ofs"};
    set_time_limit(150);
    const Capture errors(2);
    for (unsigned run = 0; run < 100; run++) {
        const char *profile = profiles[run % std::size(profiles)];
        const int status = run_in_child([&] {
            set_time_limit(20);
            set_env("ACL_STUB_PROFILE", profile);
            atexit(check_that_the_library_is_left_alone);
            open();
            get_count = STUB_FUNCTION(aocl_mmd_stub_get_count);
            start_launching_threads();
            usleep(run * 37);
        });
        LONGS_EQUAL_TEXT(0, status, profile);
    }
    STRCMP_EQUAL("", errors.text().c_str());
}

TEST(Processes, ExitDoesNotWaitForAKernelThatNeverEnds)
{
    LONGS_EQUAL(0, run_in_child([&] {
                    set_time_limit(10);
                    open();
                    Gate *gate = new_gate();
                    launch(kernel(basic(), "hold_too", gate));
                    gate->wait_until_reached();
                }));
}

TEST(Processes, ProgramsOwnExitHandlerMayFinishItsWork)
{
    static Fixture *fixture = this;
    static cl_mem value = nullptr;
    const auto finish_work = [] {
        const int result = fixture->read<int>(value)[0];
        fixture->close();
        _exit(result);
    };
    const int status = run_in_child([&] {
        set_time_limit(10);
        atexit(finish_work);
        open();
        value = buffer_of<int>({0});
        cl_kernel bumps[] = {kernel(basic(), "bump", value), kernel(other_basic(), "bump", value)};
        for (int turn : {0, 1, 0, 0})
            launch(bumps[turn]);
    });
    LONGS_EQUAL(103, status);
}

TEST(Processes, CallbackMayExit)
{
    const auto leave = [](cl_event, cl_int, void *) { exit(7); };
    const int status = run_in_child([&] {
        set_time_limit(10);
        open();
        Gate *gate = new_gate();
        cl_event running = launch(kernel(basic(), "hold_too", gate));
        CL_OK(clSetEventCallback(running, CL_COMPLETE, leave, nullptr));
        gate->open();
        pause();
    });
    LONGS_EQUAL(7, status);
}

TEST(Processes, ExitDuringProgrammingLeavesABoardThatTheNextProcessCanUse)
{
    set_env("ACL_STUB_STATE_DIR", scratch_path("state"));
    const int status = run_in_child([&] {
        set_env("ACL_STUB_PROGRAM_MS", "300");
        set_env("AOCL_EAGERLY_LOAD_FIRST_BINARY", "0");
        open();
        launch(kernel(basic(), "nothing"));
        sleep_ms(50);
    });
    LONGS_EQUAL(0, status);
    open();
    check_that_it_runs(basic());
}

TEST(Processes, ForkedChildGetsErrorsAndTheParentGoesOn)
{
    open();
    cl_program program = basic();
    Gate *gate = new_gate();
    cl_mem value = on_board({1});
    cl_kernel nothing = kernel(program, "nothing");
    cl_event running = launch(kernel(program, "hold", gate, value));
    gate->wait_until_reached();
    check_in_forked_child([&] {
        std::string message;
        CL_EQUAL(CL_OUT_OF_RESOURCES, try_context(device, &message));
        STRCMP_CONTAINS("forked child", message.c_str());
        Ints received(1);
        CL_EQUAL(CL_OUT_OF_RESOURCES, try_read(value, received));
        CL_EQUAL(CL_OUT_OF_RESOURCES, clEnqueueTask(queue, nothing, 0, nullptr, nullptr));
        CL_EQUAL(CL_OUT_OF_RESOURCES, clWaitForEvents(1, &running));
        CL_EQUAL(CL_OUT_OF_RESOURCES, clFinish(queue));
        CL_EQUAL(CL_OUT_OF_RESOURCES, reset_kernels());
        cl_int status = CL_SUCCESS;
        POINTERS_EQUAL(nullptr, CL_EXT(clHostMemAllocINTEL)(context, nullptr, 4, 0, &status));
        CL_EQUAL(CL_OUT_OF_RESOURCES, status);
        CHECK_FALSE(is_available());
        close();
    });
    gate->open();
    SAME_VALUES(Ints{2}, read<int>(value));
}

TEST(Processes, ChildForkedAmidLaunchesNeverHangs)
{
    const int status = run_in_child([&] {
        open();
        cl_kernel nothing = kernel(basic(), "nothing");
        cl_event finished = launch(nothing);
        wait_for(finished);
        int *usm = host_ints(1);
        const std::string bytes = image("basic", "-DAMOUNT=1");
        const size_t size = bytes.size();
        const auto *binary = reinterpret_cast<const unsigned char *>(bytes.data());
        start_launching_threads();
        for (int run = 0; run < 20; run++) {
            check_in_forked_child([&] {
                CL_EQUAL(CL_OUT_OF_RESOURCES, clEnqueueTask(queue, nothing, 0, nullptr, nullptr));
                CL_EQUAL(CL_OUT_OF_RESOURCES, clFinish(queue));
                CL_EQUAL(CL_COMPLETE, status_of(finished));
                CL_EQUAL(CL_OUT_OF_RESOURCES, CL_EXT(clMemBlockingFreeINTEL)(context, usm));
                cl_int code = CL_SUCCESS;
                clCreateBuffer(context, 0, 4, nullptr, &code);
                CL_EQUAL(CL_OUT_OF_RESOURCES, code);
                CL_EXT(clDeviceMemAllocINTEL)(context, device, nullptr, 4, 0, &code);
                CL_EQUAL(CL_OUT_OF_RESOURCES, code);
                clCreateProgramWithBinary(context, 1, &device, &size, &binary, nullptr, &code);
                CL_EQUAL(CL_OUT_OF_RESOURCES, code);
                LONGS_EQUAL(0, device_info<cl_int>(CL_DEVICE_CORE_TEMPERATURE_INTELFPGA));
                close();
            });
        }
    });
    LONGS_EQUAL(0, status);
}

TEST(Processes, ChildForkedAfterTheLastContextHasABoardOfItsOwn)
{
    open();
    check_that_it_runs(basic());
    close();
    wait_until([&] { return count("opens") == count("closes"); });
    check_in_forked_child([&] {
        open();
        check_that_it_runs(other_basic(), 100);
    });
}

TEST(Processes, BoardInUseNamesItsHolderAndIsFreeOnceThatDies)
{
    set_env("ACL_STUB_STATE_DIR", scratch_path("state"));
    const pid_t holder = start_holder();
    find_devices();
    std::string message;
    CL_EQUAL(CL_DEVICE_NOT_AVAILABLE, try_context(device, &message));
    STRCMP_CONTAINS(("process " + std::to_string(holder)).c_str(), message.c_str());
    CHECK_FALSE(is_available());
    LONGS_EQUAL(0, count("opens"));
    kill_holder(holder);
    open();
    check_that_it_runs(basic());
}

TEST(Processes, VendorLibraryIsLockedBoardByBoard)
{
    set_env("ACL_STUB_BOARDS", "2");
    set_env("ACL_STUB_HIDE", "traits");
    set_env("ACL_VISIBLE_DEVICES", "1");
    const pid_t holder = start_holder();
    set_env("ACL_VISIBLE_DEVICES", nullptr);
    find_devices();
    CL_OK(try_context(devices[0]));
    CL_EQUAL(CL_DEVICE_NOT_AVAILABLE, try_context(devices[1]));
    kill_holder(holder);
}

TEST(Processes, LockEndsWithTheLastContextThoughAForkedChildLivesOn)
{
    set_env("ACL_STUB_STATE_DIR", scratch_path("state"));
    const pid_t later = start_child([&] {
        wait_until([] { return access("released", F_OK) == 0; });
        open();
    });
    open();
    const pid_t lingering = start_child([] { pause(); });
    close();
    write_file("released", "");
    LONGS_EQUAL(0, wait_for_child(later));
    kill_holder(lingering);
}

TEST(Processes, BoardsThatExistOnlyInMemoryNeverConflict)
{
    const pid_t holder = start_holder();
    open();
    check_that_it_runs(basic());
    kill_holder(holder);
}
