#include "board_test.h"

#include <cstdint>
#include <cstring>

// clang-format off
TEST_GROUP_BASE(Buffers, BoardTest)
{
    void setup() override
    {
        open();
    }

    /* Sends and fetches `size` bytes at host addresses `shift` past a multiple of 64. */
    void round_trip(size_t size, size_t shift)
    {
        constexpr size_t margin = 128;
        const Bytes source = noise(size + 2 * margin, static_cast<unsigned>(shift));
        const auto start_in = [&](const Bytes &bytes) {
            return 64 - reinterpret_cast<uintptr_t>(bytes.data()) % 64 + shift;
        };
        const unsigned char *sent = &source[start_in(source)];
        Bytes on_board(size + 2 * margin, 0xAA);
        cl_mem memory = buffer_of(on_board);
        CL_OK(clEnqueueWriteBuffer(queue, memory, CL_TRUE, 67, size, sent, 0, nullptr, nullptr));
        memcpy(&on_board[67], sent, size);
        SAME_VALUES(on_board, read<unsigned char>(memory));

        Bytes target(size + 2 * margin, 0x55);
        Bytes expected = target;
        memcpy(&expected[start_in(target)], sent, size);
        CL_OK(clEnqueueReadBuffer(queue, memory, CL_TRUE, 67, size, &target[start_in(target)], 0,
                                  nullptr, nullptr));
        SAME_VALUES(expected, target);
        release(memory);
    }

    int *map(cl_mem memory, cl_map_flags flags, size_t first, size_t count)
    {
        cl_int status = CL_SUCCESS;
        void *mapped = clEnqueueMapBuffer(queue, memory, CL_TRUE, flags, first * sizeof(int),
                                          count * sizeof(int), 0, nullptr, nullptr, &status);
        CL_OK(status);
        return static_cast<int *>(mapped);
    }

    void unmap(cl_mem memory, void *mapped)
    {
        CL_OK(clEnqueueUnmapMemObject(queue, memory, mapped, 0, nullptr, nullptr));
    }

    cl_int write_int(cl_mem memory, size_t offset, int value)
    {
        return clEnqueueWriteBuffer(queue, memory, CL_TRUE, offset, sizeof value, &value, 0,
                                    nullptr, nullptr);
    }

    int read_int(cl_mem memory, size_t offset)
    {
        int value = 0;
        CL_OK(clEnqueueReadBuffer(queue, memory, CL_TRUE, offset, sizeof value, &value, 0, nullptr,
                                  nullptr));
        return value;
    }

    /* The number of ints between the places where sub-buffers may start. */
    size_t stride()
    {
        return device_info<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8 / sizeof(int);
    }
};
// clang-format on

TEST(Buffers, UnalignedHostMemoryMovesExactlyAndSilently)
{
    const Capture errors(2);
    for (size_t shift = 1; shift < 64; shift++) {
        for (const size_t size : {1, 63, 65})
            round_trip(size, shift);
    }
    round_trip((8 << 20) + 1, 63);
    STRCMP_EQUAL("", (errors.text() + messages()).c_str());
}

TEST(Buffers, LargestBufferWorksAtBothEnds)
{
    const auto size = device_info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    cl_kernel store = kernel(basic(), "store");
    cl_mem largest = buffer(size);
    CL_OK(write_int(largest, 0, 11));
    CL_OK(write_int(largest, size - 4, 22));
    set_args(store, largest, static_cast<int>(size / 4 - 2), 33);
    launch(store);
    LONGS_EQUAL(11, read_int(largest, 0));
    LONGS_EQUAL(22, read_int(largest, size - 4));
    LONGS_EQUAL(33, read_int(largest, size - 8));
}

TEST(Buffers, FullMemoryIsAnErrorAndAReleaseMakesRoom)
{
    const size_t size = device_info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE) / 8;
    std::vector<cl_mem> placed;
    cl_int status = CL_SUCCESS;
    while (status == CL_SUCCESS && placed.size() < 9) {
        placed.push_back(buffer(size));
        status = write_int(placed.back(), 0, static_cast<int>(placed.size()));
    }
    CL_EQUAL(CL_MEM_OBJECT_ALLOCATION_FAILURE, status);
    REPORTED(std::to_string(size).c_str());
    CHECK(placed.size() >= 8);

    release(placed[3]);
    CL_OK(write_int(placed.back(), 0, 99));
    LONGS_EQUAL(99, read_int(placed.back(), 0));
    LONGS_EQUAL(3, read_int(placed[2], 0));
    LONGS_EQUAL(5, read_int(placed[4], 0));
}

TEST(Buffers, InitialDataIsCopiedAtCreation)
{
    Ints values = counting(100);
    cl_mem memory = buffer(400, CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, values.data());
    values.assign(100, -1);
    CL_OK(write_int(memory, 0, 1000));
    Ints expected = counting(100);
    expected[0] = 1000;
    SAME_VALUES(expected, read<int>(memory));
}

TEST(Buffers, FillRepeatsEveryPatternSizeWithinItsRange)
{
    for (size_t width = 1; width <= 128; width *= 2) {
        Bytes expected = noise(width * 70);
        Bytes pattern = noise(width, 9);
        cl_mem memory = buffer_of(expected);
        cl_event start = user_event();
        CL_OK(clEnqueueFillBuffer(queue, memory, pattern.data(), width, 3 * width, 65 * width, 1,
                                  &start, nullptr));
        for (size_t i = 3; i < 68; i++)
            memcpy(&expected[i * width], pattern.data(), width);
        pattern.assign(width, 0); // the command has its own copy
        CL_OK(clSetUserEventStatus(start, CL_COMPLETE));
        SAME_VALUES(expected, read<unsigned char>(memory));
    }
}

TEST(Buffers, CopiesMoveOddRangesBetweenAndWithinBuffers)
{
    const Bytes source = noise(5000);
    Bytes expected = noise(6000, 2);
    cl_mem to = buffer_of(expected);
    CL_OK(clEnqueueCopyBuffer(queue, buffer_of(source), to, 13, 7, 2001, 0, nullptr, nullptr));
    CL_OK(clEnqueueCopyBuffer(queue, to, to, 1, 3000, 2999, 0, nullptr, nullptr));
    memcpy(&expected[7], &source[13], 2001);
    memcpy(&expected[3000], &expected[1], 2999);
    SAME_VALUES(expected, read<unsigned char>(to));
}

TEST(Buffers, RectanglesTouchOnlyTheirOwnBytes)
{
    struct Side {
        size_t origin[3];
        size_t row;
        size_t slice;
        Bytes bytes;

        unsigned char &at(size_t x, size_t y, size_t z)
        {
            return bytes[origin[0] + x + (origin[1] + y) * row + (origin[2] + z) * slice];
        }
    };
    const size_t region[] = {5, 3, 2};
    const auto model_copy = [&](Side &from, Side &to) {
        for (size_t i = 0; i < 30; i++)
            to.at(i % 5, i / 5 % 3, i / 15) = from.at(i % 5, i / 5 % 3, i / 15);
    };
    Side source = {{1, 0, 1}, 7, 28, noise(200, 1)};
    Side first = {{2, 1, 0}, 9, 45, noise(200, 2)};
    Side second = {{0, 2, 1}, 5, 30, noise(200, 3)};
    Side target = {{3, 1, 2}, 10, 40, noise(200, 4)};
    cl_mem first_buffer = buffer_of(first.bytes);
    cl_mem second_buffer = buffer_of(second.bytes);
    Bytes received = target.bytes;

    CL_OK(clEnqueueWriteBufferRect(queue, first_buffer, CL_FALSE, first.origin, source.origin,
                                   region, first.row, first.slice, source.row, source.slice,
                                   source.bytes.data(), 0, nullptr, nullptr));
    CL_OK(clEnqueueCopyBufferRect(queue, first_buffer, second_buffer, first.origin, second.origin,
                                  region, first.row, first.slice, second.row, second.slice, 0,
                                  nullptr, nullptr));
    CL_OK(clEnqueueReadBufferRect(queue, second_buffer, CL_TRUE, second.origin, target.origin,
                                  region, second.row, second.slice, target.row, target.slice,
                                  received.data(), 0, nullptr, nullptr));
    model_copy(source, first);
    model_copy(first, second);
    model_copy(second, target);
    SAME_VALUES(first.bytes, read<unsigned char>(first_buffer));
    SAME_VALUES(second.bytes, read<unsigned char>(second_buffer));
    SAME_VALUES(target.bytes, received);
}

TEST(Buffers, MapsSeeKernelsAndKernelsSeeMapsUnderEveryHostFlag)
{
    cl_kernel bump = kernel(basic(), "bump");
    for (const cl_mem_flags flags : {CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR,
                                     CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR}) {
        Ints host = counting(1000);
        cl_mem memory = buffer(4000, flags, host.data());
        set_args(bump, memory);
        launch(bump, 1000);

        int *changed = map(memory, CL_MAP_READ | CL_MAP_WRITE, 10, 20);
        int *replaced = map(memory, CL_MAP_WRITE_INVALIDATE_REGION, 500, 1);
        SAME_VALUES(counting(20, 11), Ints(changed, changed + 20));
        CHECK(flags != CL_MEM_USE_HOST_PTR || changed == &host[10]);
        changed[1] = -10;
        replaced[0] = -20;
        unmap(memory, changed);
        unmap(memory, replaced);
        launch(bump, 1000);

        Ints expected = counting(1000, 2);
        expected[11] = -9;
        expected[500] = -19;
        int *all = map(memory, CL_MAP_READ, 0, 1000);
        SAME_VALUES(expected, Ints(all, all + 1000));
        unmap(memory, all);
        CL_OK(clFinish(queue));
        release(memory);
    }
}

TEST(Buffers, MapsMoveOnlyWhatTheyMust)
{
    cl_mem memory = buffer_of(counting(100000));
    launch(kernel(basic(), "bump", memory), 100000);
    CL_OK(clFinish(queue));
    const long written = count("bytes_written");
    unmap(memory, map(memory, CL_MAP_READ, 1024, 256));
    unmap(memory, map(memory, CL_MAP_WRITE_INVALIDATE_REGION, 2048, 128));
    CL_OK(clFinish(queue));
    LONGS_EQUAL(1024, count("bytes_read"));
    LONGS_EQUAL(512, count("bytes_written") - written);
}

TEST(Buffers, SubBuffersAgreeWithTheirParentAndEachOther)
{
    const size_t step = stride();
    const size_t bytes = step * sizeof(int);
    cl_program program = basic();
    cl_mem parent = buffer_of(Ints(4 * step));
    cl_mem low = sub_buffer(parent, 0, 2 * bytes);
    cl_mem middle = sub_buffer(parent, bytes, 2 * bytes);

    launch(kernel(program, "bump", middle), 2 * step);
    launch(kernel(program, "bump", low), 2 * step);
    launch(kernel(program, "bump", parent), 4 * step);
    int *mapped = map(middle, CL_MAP_WRITE, 1, 1);
    *mapped += 50;
    unmap(middle, mapped);

    Ints expected;
    for (const int bumps : {2, 3, 2, 1})
        expected.insert(expected.end(), step, bumps);
    expected[step + 1] = 53;
    SAME_VALUES(expected, read<int>(parent));
    release(parent);
    SAME_VALUES(Ints(&expected[0], &expected[2 * step]), read<int>(low));
}

TEST(Buffers, DisjointSubBuffersMayBeWrittenAtTheSameTime)
{
    const size_t step = stride();
    cl_program program = basic();
    cl_mem parent = buffer_of(counting(8 * step));
    run_threads(8, [&](unsigned part) {
        cl_mem mine = sub_buffer(parent, part * step * sizeof(int), step * sizeof(int));
        wait_for(launch_on(new_queue(), kernel(program, "bump", mine), {}, step));
    });
    SAME_VALUES(counting(8 * step, 1), read<int>(parent));
}

TEST(Buffers, OneHostBufferMayBePassedTwice)
{
    Ints host = counting(64);
    cl_mem memory = buffer(256, CL_MEM_USE_HOST_PTR, host.data());
    cl_program program = basic();
    launch(kernel(program, "copy", memory, memory), 64);
    launch(kernel(program, "bump", memory), 64);
    SAME_VALUES(counting(64, 1), read<int>(memory));
    release(memory);
}

TEST(Buffers, MigrationToTheHostAndBackKeepsTheContents)
{
    cl_mem memory = buffer_of(counting(5000));
    cl_kernel bump = kernel(basic(), "bump", memory);
    for (const cl_mem_migration_flags flags : {0, CL_MIGRATE_MEM_OBJECT_HOST, 0}) {
        CL_OK(clEnqueueMigrateMemObjects(queue, 1, &memory, flags, 0, nullptr, nullptr));
        launch(bump, 5000);
    }
    SAME_VALUES(counting(5000, 3), read<int>(memory));
}
