#include "board_test.h"

#include <cstring>

// clang-format off
TEST_GROUP_BASE(HostPipes, BoardTest)
{
    cl_program program;

    void start()
    {
        open();
        program = design("host_pipes");
    }

    cl_int access(bool write, const char *name, void *data, size_t size, cl_bool blocking = CL_TRUE,
                  cl_command_queue on = nullptr, cl_event *event = nullptr)
    {
        if (write)
            return CL_EXT(clEnqueueWriteHostPipeINTEL)(on ? on : queue, program, name, blocking,
                                                       data, size, 0, nullptr, event);
        return CL_EXT(clEnqueueReadHostPipeINTEL)(on ? on : queue, program, name, blocking, data,
                                                  size, 0, nullptr, event);
    }

    void put(const char *name, int value, cl_command_queue on = nullptr)
    {
        CL_OK(access(true, name, &value, sizeof value, CL_TRUE, on));
    }

    int get(const char *name, cl_command_queue on = nullptr)
    {
        int value = -1;
        CL_OK(access(false, name, &value, sizeof value, CL_TRUE, on));
        return value;
    }

    /* Whether a non-blocking command moved its element. */
    bool attempt(bool write, const char *name, int *value)
    {
        cl_event event = nullptr;
        CL_OK(access(write, name, value, sizeof *value, CL_FALSE, queue, &event));
        own(event);
        return clWaitForEvents(1, &event) == CL_SUCCESS;
    }

    void echo_through(const char *kernel_name, const char *in, const char *out)
    {
        constexpr int count = 50;
        cl_event echo = launch_on(new_queue(), kernel(program, kernel_name, count));
        run_threads(2, [&](unsigned reader) {
            cl_command_queue mine = new_queue();
            for (int i = 0; i < count; i++) {
                if (reader)
                    LONGS_EQUAL(2 * i, get(out, mine));
                else
                    put(in, i, mine);
            }
        });
        wait_for(echo);
    }
};
// clang-format on

TEST(HostPipes, StreamThroughHostChannels)
{
    start();
    echo_through("stream", "stream_in", "stream_out");
}

TEST(HostPipes, StreamThroughRegisters)
{
    start();
    echo_through("registers", "register_in", "register_out");
}

TEST(HostPipes, RegisterWithoutAHandshakeHoldsTheLatestValue)
{
    start();
    launch(kernel(program, "raise_level", 1000));
    LONGS_EQUAL(1000, get("level"));
    LONGS_EQUAL(1000, get("level"));
}

TEST(HostPipes, SidebandsTravelWithTheirData)
{
    struct Beat {
        cl_int data;
        cl_uchar starts_packet;
        cl_uchar ends_packet;
        cl_uchar unused[2];
    };
    start();
    launch_on(new_queue(), kernel(program, "beats", 3));
    for (int i = 0; i < 3; i++) {
        Beat beat = {i, i == 0, i == 2, {}};
        CL_OK(access(true, "beats_in", &beat, sizeof beat));
    }
    for (const int data : {100, 1, 1002}) {
        Beat beat = {};
        CL_OK(access(false, "beats_out", &beat, sizeof beat));
        SAME_VALUES((Ints{data, data == 100, data == 1002}),
                    (Ints{beat.data, beat.starts_packet, beat.ends_packet}));
    }
}

TEST(HostPipes, WorkBeforeAnyLaunchAndAfterAReprogram)
{
    set_env("AOCL_EAGERLY_LOAD_FIRST_BINARY", "0");
    start();
    for (int round = 1; round <= 2; round++) {
        put("stream_in", round);
        put("register_in", 10 * round);
        launch(kernel(program, "stream", 1));
        launch(kernel(program, "registers", 1));
        LONGS_EQUAL(2 * round, get("stream_out"));
        LONGS_EQUAL(20 * round, get("register_out"));
        put("stream_in", -1); // lost with the image
        launch(kernel(basic(), "nothing"));
    }
    CL_OK(clFinish(queue));
    LONGS_EQUAL(4, count("programmings"));
}

TEST(HostPipes, NonBlockingCommandsFailOnAnEmptyOrFullPipe)
{
    start();
    int value = 0;
    CHECK_FALSE(attempt(false, "stream_out", &value));
    CHECK_FALSE(attempt(false, "register_out", &value));
    while (attempt(true, "stream_in", &value))
        CHECK(++value < 100);
    const int accepted = value;
    CHECK(accepted >= 4);

    launch_on(new_queue(), kernel(program, "stream", accepted));
    for (int i = 0; i < accepted; i++) {
        wait_until([&] { return attempt(false, "stream_out", &value); });
        LONGS_EQUAL(2 * i, value);
    }
}

TEST(HostPipes, BlockedCommandHoldsUpNothingElse)
{
    start();
    cl_command_queue waiting = new_queue();
    run_threads(2, [&](unsigned thread) {
        if (thread == 0) {
            LONGS_EQUAL(42, get("stream_out", waiting));
            return;
        }
        sleep_ms(5);
        cl_mem values = buffer_of(counting(1000));
        launch(kernel(basic(), "bump", values), 1000);
        SAME_VALUES(counting(1000, 1), read<int>(values));
        put("stream_in", 21);
        launch(kernel(program, "stream", 1));
    });
}

TEST(HostPipes, MisuseGetsAnErrorAndAReason)
{
    start();
    cl_long data = 0;
    CL_EQUAL(CL_INVALID_VALUE, access(true, "no_such_pipe", &data, 4));
    REPORTED("no_such_pipe");
    CL_EQUAL(CL_INVALID_VALUE, access(true, "stream_out", &data, 4));
    REPORTED("stream_out");
    CL_EQUAL(CL_INVALID_VALUE, access(false, "stream_in", &data, 4));
    REPORTED("stream_in");
    CL_EQUAL(CL_INVALID_VALUE, access(true, "register_in", &data, 8));
    REPORTED("register_in");
    CL_EQUAL(CL_INVALID_VALUE, access(true, "stream_in", &data, 3));
    REPORTED("stream_in");
}

// clang-format off
TEST_GROUP_BASE(PipeObjects, BoardTest)
{
    using Packet = cl_ulong4;
    cl_mem to_board;
    cl_mem from_board;
    cl_kernel echo;

    void setup() override
    {
        open();
        to_board = new_pipe(CL_MEM_HOST_WRITE_ONLY, sizeof(Packet));
        from_board = new_pipe(CL_MEM_HOST_READ_ONLY, sizeof(Packet));
        echo = kernel(design("pipe_objects"), "echo");
    }

    cl_mem new_pipe(cl_mem_flags flags, cl_uint packet_size)
    {
        cl_int status = CL_SUCCESS;
        cl_mem made = clCreatePipe(context, flags, packet_size, 8, nullptr, &status);
        CL_OK(status);
        return own(made);
    }

    cl_int put(cl_ulong value)
    {
        Packet packet = {{value, 0, 0, ~value}};
        return CL_EXT(clWritePipeIntelFPGA)(to_board, &packet);
    }

    static void check_echo_of(cl_ulong value, const Packet &packet)
    {
        LONGS_EQUAL(value + 1, packet.s[0]);
        LONGS_EQUAL(~value + 1, packet.s[3]);
    }
};
// clang-format on

TEST(PipeObjects, WritesWaitOnTheHostUntilTheKernelRuns)
{
    constexpr int count = 100;
    set_args(echo, to_board, from_board, count);
    int sent = 0;
    while (sent < 8)
        CL_OK(put(sent++));
    CL_EQUAL(CL_PIPE_FULL, put(sent));
    Packet packet;
    CL_EQUAL(CL_PIPE_EMPTY, CL_EXT(clReadPipeIntelFPGA)(from_board, &packet));

    cl_event running = launch(echo);
    for (int received = 0; received < count;) {
        if (sent < count && put(sent) == CL_SUCCESS)
            sent++;
        else if (CL_EXT(clReadPipeIntelFPGA)(from_board, &packet) == CL_SUCCESS)
            check_echo_of(received++, packet);
        else
            sched_yield();
    }
    wait_for(running);
}

TEST(PipeObjects, MapsMoveSeveralPacketsAndKeepTheirOrder)
{
    const auto map = CL_EXT(clMapHostPipeIntelFPGA);
    const auto unmap = CL_EXT(clUnmapHostPipeIntelFPGA);
    set_args(echo, to_board, from_board, 4);
    size_t size = 0;
    cl_int status = CL_SUCCESS;
    void *mapped = map(to_board, 0, 3 * sizeof(Packet), &size, &status);
    CL_OK(status);
    LONGS_EQUAL(3 * sizeof(Packet), size);
    CL_OK(put(3)); // behind the mapping
    const Packet packets[] = {{{0, 0, 0, ~0UL}}, {{1, 0, 0, ~1UL}}, {{2, 0, 0, ~2UL}}};
    memcpy(mapped, packets, sizeof packets);
    CL_OK(unmap(to_board, mapped, sizeof(Packet), nullptr));
    CL_EQUAL(CL_INVALID_VALUE, unmap(to_board, mapped, 3 * sizeof(Packet), nullptr));
    CL_OK(unmap(to_board, mapped, 2 * sizeof(Packet), nullptr));

    cl_event running = launch(echo);
    for (cl_ulong received = 0; received < 4;) {
        wait_until([&] { return (mapped = map(from_board, 0, 0, &size, &status)) != nullptr; });
        for (size_t at = 0; at < size; at += sizeof(Packet)) {
            Packet packet;
            memcpy(&packet, static_cast<char *>(mapped) + at, sizeof packet);
            check_echo_of(received++, packet);
        }
        CL_OK(unmap(from_board, mapped, size, nullptr));
    }
    wait_for(running);
}

TEST(PipeObjects, MisuseGetsTheSpecifiedError)
{
    Packet packet = {};
    CL_EQUAL(CL_INVALID_KERNEL, put(0));
    CL_EQUAL(CL_INVALID_ARG_VALUE, clSetKernelArg(echo, 0, sizeof(cl_mem), &from_board));
    cl_mem narrow = new_pipe(CL_MEM_HOST_WRITE_ONLY, 4);
    CL_EQUAL(CL_INVALID_ARG_SIZE, clSetKernelArg(echo, 0, sizeof(cl_mem), &narrow));
    set_args(echo, to_board, from_board, 0);
    CL_EQUAL(CL_INVALID_MEM_OBJECT, CL_EXT(clReadPipeIntelFPGA)(to_board, &packet));
    CL_EQUAL(CL_INVALID_MEM_OBJECT, CL_EXT(clWritePipeIntelFPGA)(from_board, &packet));
    CL_EQUAL(CL_INVALID_MEM_OBJECT, CL_EXT(clWritePipeIntelFPGA)(buffer(32), &packet));
}

TEST(PipeObjects, BadBindingsAndMappingsSayWhy)
{
    cl_int status = CL_SUCCESS;
    cl_mem deep = own(
        clCreatePipe(context, CL_MEM_HOST_WRITE_ONLY, sizeof(Packet), 1 << 24, nullptr, &status));
    CL_OK(status);
    CL_EQUAL(CL_INVALID_ARG_VALUE, clSetKernelArg(echo, 0, sizeof(cl_mem), &deep));
    REPORTED("holds at most");

    set_args(echo, to_board, from_board, 0);
    size_t size = 0;
    CHECK_FALSE(CL_EXT(clMapHostPipeIntelFPGA)(to_board, 0, sizeof(Packet) - 1, &size, &status));
    CL_EQUAL(CL_INVALID_VALUE, status);
    REPORTED("at least one packet");
    CL_EQUAL(CL_INVALID_VALUE, CL_EXT(clUnmapHostPipeIntelFPGA)(to_board, &size, 1, nullptr));
    REPORTED("not mapped");
    CL_OK(put(1)); // never sent, so the pipe's release must free it
}
