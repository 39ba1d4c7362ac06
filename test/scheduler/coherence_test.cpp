/* Seeded random commands on two boards, against a plain array. */
#include <numeric>
#include <random>

#include "context.h"

namespace
{

constexpr size_t block = 256; /* ints in the alignment of a sub-buffer */
constexpr size_t total = 8 * block;

struct View {
    cl_mem mem;
    size_t first;
    size_t count;
};

struct Coherence : acl_device_op_test_ctx_t {
    std::mt19937 random;
    std::vector<int> host = std::vector<int>(total);
    std::vector<int> model;
    std::vector<View> views;
    cl_command_queue queues[2]{};
    cl_kernel kernels[2]{};

    size_t below(size_t limit)
    {
        return random() % limit;
    }

    void prepare(cl_mem_flags flags)
    {
        open({'0'}, 2);
        for (size_t i = 0; i < 2; i++) {
            fake_board(i).let_go();
            fake_board(i).loses_memory = below(2) == 0;
            queues[i] = new_queue(0, i);
            kernels[i] = kernel(load({static_cast<char>('a' + i)}));
        }
        std::iota(host.begin(), host.end(), 0);
        model = host;
        views = {{buffer(total, flags, host.data()), 0, total}};
        for (int i = 0; i < 4; i++) {
            const size_t first = below(8) * block;
            const size_t count = 1 + below(total - first);
            views.push_back({sub_buffer(views[0].mem, first, count), first, count});
        }
    }

    void add(cl_command_queue on, const View &view)
    {
        cl_kernel add = kernels[below(2)];
        const size_t items = 1 + below(view.count);
        CL_OK(clSetKernelArg(add, 0, sizeof(cl_mem), &view.mem));
        release(launch(add, on, nullptr, items));
        for (size_t i = 0; i < items; i++)
            model[view.first + i]++;
    }

    void map(cl_command_queue on, const View &view, size_t first, size_t count)
    {
        const cl_map_flags choices[] = {CL_MAP_READ, CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION};
        const cl_map_flags flags = choices[below(3)];
        int *expected = &model[view.first + first];
        auto *mapped = static_cast<int *>(clEnqueueMapBuffer(
            on, view.mem, CL_TRUE, flags, 4 * first, 4 * count, 0, nullptr, nullptr, nullptr));
        if (flags != CL_MAP_WRITE_INVALIDATE_REGION)
            CHECK(std::equal(mapped, mapped + count, expected));
        for (size_t i = 0; flags != CL_MAP_READ && i < count; i++)
            mapped[i] = expected[i] = static_cast<int>(below(1000));
        CL_OK(clEnqueueUnmapMemObject(on, view.mem, mapped, 0, nullptr, nullptr));
    }

    void step()
    {
        cl_command_queue on = queues[below(2)];
        const View &view = views[below(views.size())];
        const size_t first = below(2) ? 0 : below(view.count);
        const size_t count = below(2) ? view.count - first : 1 + below(view.count - first);
        int *expected = &model[view.first + first];
        std::vector<int> data(count, static_cast<int>(below(1000)));
        switch (below(6)) {
        case 0:
            CL_OK(clEnqueueWriteBuffer(on, view.mem, CL_TRUE, 4 * first, 4 * count, data.data(), 0,
                                       nullptr, nullptr));
            std::copy(data.begin(), data.end(), expected);
            break;
        case 1:
            CL_OK(clEnqueueFillBuffer(on, view.mem, data.data(), 4, 4 * first, 4 * count, 0,
                                      nullptr, nullptr));
            std::copy(data.begin(), data.end(), expected);
            break;
        case 2:
            CL_OK(clEnqueueReadBuffer(on, view.mem, CL_TRUE, 4 * first, 4 * count, data.data(), 0,
                                      nullptr, nullptr));
            CHECK(std::equal(data.begin(), data.end(), expected));
            break;
        case 3:
            CL_OK(clEnqueueMigrateMemObjects(
                on, 1, &view.mem, below(2) * CL_MIGRATE_MEM_OBJECT_HOST, 0, nullptr, nullptr));
            break;
        case 4:
            map(on, view, first, count);
            break;
        default:
            add(on, view);
        }
        CL_OK(clFinish(on));
    }
};

} // namespace

TEST_GROUP_BASE(BufferCoherence, Coherence){};

TEST(BufferCoherence, EveryViewSeesTheLastWriteOnEitherBoard)
{
    for (unsigned seed = 0; seed < 16; seed++) {
        random.seed(seed);
        prepare(seed % 2 ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR);
        for (int i = 0; i < 300; i++)
            step();
        close();
    }
}

TEST(BufferCoherence, CopyThatAnotherBoardHasOvertakenMakesRoom)
{
    open({'0'}, 2);
    const size_t ints = board_memory_size * 3 / 4 / sizeof(int);
    cl_mem first = buffer(ints);
    cl_mem second = buffer(ints);
    const auto fill = [](cl_command_queue on, cl_mem mem, int value) {
        const cl_int status = clEnqueueFillBuffer(on, mem, &value, 4, 0, 4, 0, nullptr, nullptr);
        CL_OK(clFinish(on));
        return status;
    };
    CL_OK(fill(queue, first, 1));
    LONGS_EQUAL(CL_MEM_OBJECT_ALLOCATION_FAILURE, fill(queue, second, 2));
    CL_OK(fill(new_queue(0, 1), first, 3));
    CL_OK(fill(queue, second, 2));
    LONGS_EQUAL(3, first_int(first));
    LONGS_EQUAL(2, first_int(second));
}

TEST(BufferCoherence, RegionMappedInPlaceSurvivesAWriteBesideItAndABackup)
{
    open();
    board.loses_memory = true;
    cl_program first = load({'a'});
    cl_program second = load({'b'});
    cl_mem data = buffer(total, CL_MEM_USE_HOST_PTR, host.data());
    run(first, data);
    auto *mapped = static_cast<int *>(
        clEnqueueMapBuffer(queue, data, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, nullptr, nullptr, nullptr));
    const int beside = 9;
    CL_OK(clEnqueueWriteBuffer(queue, data, CL_TRUE, 64, 4, &beside, 0, nullptr, nullptr));
    *mapped = 77;
    run(second);
    CL_OK(clEnqueueUnmapMemObject(queue, data, mapped, 0, nullptr, nullptr));
    LONGS_EQUAL(77, first_int(data));
}
