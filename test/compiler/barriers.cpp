/* Work-groups: barriers, local memory, and what lives across them. */
#include "support/fixture.h"

#include <numeric>

using namespace acl_test;
using Ints = std::vector<cl_int>;

namespace
{

const char *const source = R"(
    #define WAIT barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
    int from_next(local int *restrict slots, int value)
    {
        slots[get_local_id(0)] = value;
        WAIT;
        value = slots[(get_local_id(0) + 1) % get_local_size(0)];
        WAIT;
        return value;
    }
    kernel void rotate_twice(global int *a)
    {
        local int slots[64];
        size_t i = get_global_id(0);
        a[i] = from_next(slots, from_next(slots, a[i]));
    }
    kernel void calls_a_kernel(global int *a)
    {
        local int own[64];
        own[get_local_id(0)] = 1000;
        rotate_twice(a);
        a[get_global_id(0)] += own[63 - get_local_id(0)];
    }
    kernel void leaves_early(global int *a, int count)
    {
        local int slots[64];
        int me = get_local_id(0);
        if (me >= count)
            return;
        slots[me] = a[me];
        WAIT;
        a[me] = slots[count - 1 - me];
    }
    kernel void bound_from_memory(global int *a, global int *rounds)
    {
        local int slots[64];
        int value = a[get_global_id(0)];
        for (int i = 0; i < rounds[get_group_id(0)]; i++)
            value = from_next(slots, value);
        a[get_global_id(0)] = value;
    }
    kernel void differs_by_path(global int *a, int common)
    {
        int me = get_global_id(0), chosen = common, rounds = 0;
        if (me % 3 == 0) {
            a[me] = 0;
            chosen = 1000;
        }
        for (volatile int left = me % 4; left; left--)
            rounds += common;
        WAIT;
        a[me] += chosen + rounds;
    }
    kernel void keeps_every_type(global int *a)
    {
        int me = get_global_id(0), v = a[me];
        bool odd = v & 1;
        char small = v;
        double3 three = (double3)(v, 1, 2) / 2;
        long16 wide = (long16)(v) * v;
        struct { char tag; int values[5]; } array = {1, {0}};
        int *inside = &array.values[v % 5];
        global int *mine = odd ? a + v : a + me;
        *inside = v;
        WAIT;
        *inside += array.tag;
        WAIT;
        *mine = odd + small + 2 * three.x + wide.sf + array.values[me % 5];
    }
    kernel void local_addresses(global int *a, local int *first, local int *second)
    {
        local char byte;
        local int aligned __attribute__((aligned(512)));
        local int grid[4][4];
        local int *const places[] = {&grid[1][2], &aligned, first, second + 255};
        byte = 5;
        if (get_local_id(0) < 4)
            *places[get_local_id(0)] = 10 + get_local_id(0);
        WAIT;
        a[0] = grid[1][2], a[1] = aligned, a[2] = first[0], a[3] = second[255];
        a[4] = byte + (size_t)&aligned % 512 + (&grid[1][0] - &grid[0][0]);
    }
    __attribute__((reqd_work_group_size(64, 64, 1))) kernel void transposes(global int *a)
    {
        local int tile[64][64];
        int x = get_local_id(0), y = get_local_id(1), own = a[64 * y + x];
        tile[y][x] = own;
        WAIT;
        a[64 * y + x] = tile[x][y] - own;
    })";

struct GroupFixture : Fixture {
    cl_program program = nullptr;

    void setup() override
    {
        open();
        program = load(source);
    }
    cl_mem counting(size_t count)
    {
        Ints values(count);
        std::iota(values.begin(), values.end(), 0);
        return buffer_of(values);
    }
    template <typename Expected> void check_each(cl_mem memory, Expected expected)
    {
        const Ints values = read<cl_int>(memory);
        for (size_t i = 0; i < values.size(); i++)
            LONGS_EQUAL(expected(static_cast<int>(i)), values[i]);
    }
};

} // namespace

TEST_GROUP_BASE(Barriers, GroupFixture){};

TEST(Barriers, WorkInHelpersForEveryGroupSize)
{
    for (int size : {1, 2, 7, 16, 33, 64}) {
        cl_mem values = counting(3 * size);
        launch(kernel(program, "rotate_twice", values), 3 * size, size);
        check_each(values, [&](int i) { return i / size * size + (i + 2) % size; });
    }
}

TEST(Barriers, ACalledKernelHasLocalVariablesOfItsOwn)
{
    cl_mem values = counting(64);
    launch(kernel(program, "calls_a_kernel", values), 64, 64);
    check_each(values, [](int i) { return 1000 + (i + 2) % 64; });
}

TEST(Barriers, ItemsThatReturnEarlyDoNotHoldUpTheRest)
{
    cl_mem values = counting(64);
    launch(kernel(program, "leaves_early", values, 21), 64, 64);
    check_each(values, [](int i) { return i < 21 ? 20 - i : i; });
}

TEST(Barriers, GroupsMayLoopForDifferentTimes)
{
    cl_mem values = counting(96);
    launch(kernel(program, "bound_from_memory", values, buffer_of<cl_int>({0, 5, 10})), 96, 32);
    check_each(values, [](int i) { return i / 32 * 32 + (i + i / 32 * 5) % 32; });
}

TEST(Barriers, SharedValuesDifferOnceItemsTakeDifferentPaths)
{
    cl_mem values = counting(32);
    launch(kernel(program, "differs_by_path", values, 100), 32, 32);
    check_each(values, [](int i) { return (i % 3 ? i + 100 : 1000) + i % 4 * 100; });
}

TEST(Barriers, ValuesOfEveryTypeSurvive)
{
    cl_mem values = counting(111);
    launch(kernel(program, "keeps_every_type", values), 111, 37);
    check_each(values, [](int v) { return v % 2 + v + v + v * v + v + 1; });
}

TEST(Barriers, LocalVariablesAndArgumentsKeepApart)
{
    cl_mem values = counting(5);
    launch(kernel(program, "local_addresses", values, Local{4}, Local{1024}), 8, 8);
    CHECK((Ints{10, 11, 12, 13, 9} == read<cl_int>(values)));
}

TEST(Barriers, ARequiredGroupMayBeLargerThanTheDefaultLimit)
{
    const size_t size[] = {64, 64};
    cl_mem values = counting(4096);
    CL_OK(clEnqueueNDRangeKernel(queue, kernel(program, "transposes", values), 2, nullptr, size,
                                 size, 0, nullptr, nullptr));
    check_each(values, [](int i) { return i % 64 * 64 + i / 64 - i; });
}
