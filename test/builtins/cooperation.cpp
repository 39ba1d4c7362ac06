/* Built-ins that work-items use together: atomics and copies. */
#include "support/fixture.h"

namespace
{

const char *const source = R"(
kernel void old_atomics(global int *ints, global long *longs)
{
    int i = get_global_id(0);
    local int in_group;
    if (get_local_id(0) == 0)
        in_group = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&in_group);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&ints[0], in_group);
    atomic_min(&ints[1], -i);
    atomic_max((global uint *)&ints[2], (uint)-i);
    atom_add(&longs[0], 1L << 32);
    atom_min(&longs[1], -((long)i << 32));
    atom_max((global ulong *)&longs[2], (ulong)-i);
}

kernel void c11_atomics(global atomic_int *ints, global atomic_float *sum)
{
    const memory_order relaxed = memory_order_relaxed;
    const memory_scope group = memory_scope_work_group;
    int i = get_global_id(0);
    atomic_fetch_add_explicit(&ints[0], 2, relaxed, group);
    atomic_fetch_min_explicit(&ints[1], -i, relaxed, group);
    atomic_fetch_or_explicit(&ints[2], 1 << ctz(i + 1), relaxed, group);
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, group);
    float seen = -1;
    while (!atomic_compare_exchange_strong_explicit(sum, &seen, seen + 0.5f, relaxed, relaxed, group))
        ;
}

kernel void copies(global const int3 *in, global int3 *out)
{
    local int3 staged[5];
    size_t first = 10 * get_group_id(0);
    event_t done = async_work_group_strided_copy(staged, in + first, 5, 2, 0);
    wait_group_events(1, &done);
    done = async_work_group_copy(out + first, staged, 5, 0);
    wait_group_events(1, &done);
}
)";

constexpr int items = 4096;
constexpr int group = 64;

} // namespace

TEST_GROUP_BASE(Cooperation, acl_test::Fixture)
{
    cl_program program = nullptr;

    void setup() override
    {
        open();
        program = load(source, "-cl-std=CL3.0");
    }
};

TEST(Cooperation, AtomicsLoseNoUpdateAndRespectSigns)
{
    cl_mem ints = buffer_of<cl_int>({0, 0, 0});
    cl_mem longs = buffer_of<cl_long>({0, 0, 0});
    launch(kernel(program, "old_atomics", ints, longs), items, group);
    CHECK((read<cl_int>(ints) == std::vector<cl_int>{items * group, 1 - items, -1}));
    const cl_long step = 1L << 32;
    CHECK((read<cl_long>(longs) == std::vector<cl_long>{items * step, (1 - items) * step, -1}));
}

TEST(Cooperation, C11AtomicsLoseNoUpdate)
{
    cl_mem ints = buffer_of<cl_int>({0, 0, 0});
    cl_mem sum = buffer_of<float>({0});
    launch(kernel(program, "c11_atomics", ints, sum), items, group);
    CHECK((read<cl_int>(ints) == std::vector<cl_int>{2 * items, 1 - items, 2 * items - 1}));
    DOUBLES_EQUAL(items * 0.5, read<float>(sum)[0], 0);
}

TEST(Cooperation, CopiesOfThreeVectorsStepByFourElements)
{
    std::vector<cl_int> values(2 * 10 * 4);
    for (size_t i = 0; i < values.size(); i++)
        values[i] = cl_int(i);
    cl_mem out = buffer_of(std::vector<cl_int>(values.size(), -1));
    launch(kernel(program, "copies", buffer_of(values), out), 6, 3);
    const std::vector<cl_int> got = read<cl_int>(out);
    for (int i = 0; i < 20; i++)
        LONGS_EQUAL(i % 10 < 5 ? 4 * (i + i % 10) + 2 : -1, got[4 * i + 2]);
}
