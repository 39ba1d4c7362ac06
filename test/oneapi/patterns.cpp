// Ways in which FPGA designs are driven: kernels that start before main() and never end, kernels
// that poll, pointers sent through pipes, host tasks between launches, and kernel bundles.
#include "common.hpp"

#include <numeric>
#include <vector>

namespace fpga = sycl::ext::intel::experimental;
namespace ex = sycl::ext::oneapi::experimental;

constexpr int kCount = 500;

using Questions = fpga::pipe<class QuestionsId, int>;
using Answers = fpga::pipe<class AnswersId, int>;
using Ticks = fpga::pipe<class TicksId, int>;
using Rows = fpga::pipe<class RowsId, const int *>;
using Stop = fpga::pipe<class StopId, bool, 0,
                        decltype(ex::properties(fpga::protocol_avalon_mm, fpga::uses_valid_on))>;

// It has a queue of its own, and still runs when the program exits.
static const struct Service {
    sycl::queue q{check::pick_device()};

    Service()
    {
        q.single_task<class Negate>([] {
            for (;;)
                Answers::write(-Questions::read());
        });
    }
} service;

static void endless_kernel(sycl::queue &q)
{
    std::vector<int> answers(kCount);
    {
        sycl::buffer buffer(answers);
        q.single_task<class Ask>([] {
            for (int i = 0; i < kCount; ++i)
                Questions::write(i);
        });
        q.submit([&](sycl::handler &h) {
            sycl::accessor out(buffer, h, sycl::write_only, sycl::no_init);
            h.single_task<class Listen>([=] {
                for (int i = 0; i < kCount; ++i)
                    out[i] = Answers::read();
            });
        });
    }
    for (int i = 0; i < kCount; ++i)
        check::equal("answer", answers[i], -i);
}

struct Counter {
    int first;

    void operator()() const
    {
        for (int next = first;;) {
            bool written = false;
            Ticks::write(next, written);
            next += written;
            bool asked = false;
            if (Stop::read(asked) && asked)
                return;
        }
    }
};

// What the first run left in the pipe comes before the second run's values.
static void restarted_kernel(sycl::queue &q)
{
    sycl::event running = q.single_task(Counter{0});
    for (int i = 0; i < kCount; ++i)
        check::equal("tick", Ticks::read(q), i);
    Stop::write(q, true);
    running.wait();

    running = q.single_task(Counter{-kCount});
    int tick = 0;
    for (int left_over = kCount; (tick = Ticks::read(q)) >= 0; ++left_over)
        check::equal("left over", tick, left_over);
    check::equal("first tick after the restart", tick, -kCount);
    Stop::write(q, true);
    running.wait();
}

static void pointers_in_a_pipe(sycl::queue &q)
{
    int *matrix = sycl::malloc_shared<int>(4, q, fpga::property::usm::buffer_location(1));
    int *sums = sycl::malloc_host<int>(2, q, fpga::property::usm::buffer_location(2));
    if (!matrix || !sums)
        throw std::runtime_error("USM allocation in a buffer location failed");
    std::iota(matrix, matrix + 4, 1);
    sycl::event summed = q.single_task<class SumRows>([=] {
        for (int i = 0; i < 2; ++i) {
            const int *row = Rows::read();
            sums[i] = row[0] + row[1];
        }
    });
    Rows::write(q, matrix + 2);
    Rows::write(q, matrix);
    summed.wait();
    check::equal("second row", sums[0], 7);
    check::equal("first row", sums[1], 3);
    sycl::free(matrix, q);
    sycl::free(sums, q);
}

static void double_buffering(sycl::queue &q)
{
    using sycl::property::buffer::mem_channel;
    sycl::buffer<int> buffers[] = {{kCount, {mem_channel{1}}}, {kCount, {mem_channel{2}}}};
    long totals[6] = {};
    for (int round = 0; round < 6; ++round) {
        sycl::buffer<int> &buffer = buffers[round % 2];
        q.submit([&](sycl::handler &h) {
            h.fill(sycl::accessor(buffer, h, sycl::write_only, sycl::no_init), round);
        });
        q.submit([&](sycl::handler &h) {
            sycl::accessor data(buffer, h);
            h.parallel_for<class Square>(kCount, [=](sycl::id<1> i) { data[i] *= data[i]; });
        });
        q.submit([&](sycl::handler &h) {
            sycl::accessor data(buffer, h, sycl::read_only_host_task);
            h.host_task(
                [=, &totals] { totals[round] = std::accumulate(data.begin(), data.end(), 0L); });
        });
    }
    q.wait();
    for (int round = 0; round < 6; ++round)
        check::equal("total", totals[round], round * round * kCount);
}

static void kernel_bundle(sycl::queue &q)
{
    const auto bundle = sycl::get_kernel_bundle<sycl::bundle_state::executable>(q.get_context());
    int *value = sycl::malloc_shared<int>(1, q);
    q.submit([&](sycl::handler &h) {
         h.use_kernel_bundle(bundle);
         h.single_task<class Bundled>([=] { *value = 42; });
     }).wait();
    check::equal("from a bundle", *value, 42);
    sycl::free(value, q);
}

int main()
{
    return check::run([](sycl::queue &q) {
        endless_kernel(q);
        restarted_kernel(q);
        pointers_in_a_pipe(q);
        double_buffering(q);
        kernel_bundle(q);
    });
}
