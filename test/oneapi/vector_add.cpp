// Buffers with single_task, parallel_for over a range, and an nd_range kernel
// that uses local memory and a barrier. Also checks event profiling.
#include "common.hpp"

#include <vector>

class AddSingleTask;
class AddParallelFor;
class ReverseInGroup;

constexpr int kCount = 256;
constexpr int kGroup = 16;

int main()
{
    return check::run(
        [](sycl::queue &q) {
            std::vector<int> a(kCount), b(kCount);
            std::vector<int> sum(kCount, -1), twice(kCount, -1), reversed(kCount, -1);
            for (int i = 0; i < kCount; ++i) {
                a[i] = 3 * i + 1;
                b[i] = 1000 - i;
            }
            {
                sycl::buffer buf_a(a), buf_b(b), buf_sum(sum), buf_twice(twice),
                    buf_reversed(reversed);

                sycl::event first = q.submit([&](sycl::handler &h) {
                    sycl::accessor x(buf_a, h, sycl::read_only);
                    sycl::accessor y(buf_b, h, sycl::read_only);
                    sycl::accessor out(buf_sum, h, sycl::write_only, sycl::no_init);
                    h.single_task<AddSingleTask>([=]() [[intel::kernel_args_restrict]] {
#pragma unroll 4
                        for (int i = 0; i < kCount; ++i)
                            out[i] = x[i] + y[i];
                    });
                });

                q.submit([&](sycl::handler &h) {
                    sycl::accessor x(buf_sum, h, sycl::read_only);
                    sycl::accessor y(buf_b, h, sycl::read_only);
                    sycl::accessor out(buf_twice, h, sycl::write_only, sycl::no_init);
                    h.parallel_for<AddParallelFor>(sycl::range<1>(kCount),
                                                   [=](sycl::id<1> i) { out[i] = x[i] + y[i]; });
                });

                q.submit([&](sycl::handler &h) {
                    sycl::accessor x(buf_a, h, sycl::read_only);
                    sycl::accessor out(buf_reversed, h, sycl::write_only, sycl::no_init);
                    sycl::local_accessor<int, 1> tile(kGroup, h);
                    h.parallel_for<ReverseInGroup>(
                        sycl::nd_range<1>(kCount, kGroup), [=](sycl::nd_item<1> item) {
                            const size_t lane = item.get_local_id(0);
                            tile[lane] = x[item.get_global_id(0)];
                            sycl::group_barrier(item.get_group());
                            out[item.get_global_id(0)] = tile[kGroup - 1 - lane];
                        });
                });

                namespace profiling = sycl::info::event_profiling;
                const auto start = first.get_profiling_info<profiling::command_start>();
                const auto end = first.get_profiling_info<profiling::command_end>();
                check::equal("0 < start <= end", 0 < start && start <= end, true);
            }
            for (int i = 0; i < kCount; ++i) {
                check::equal("single_task", sum[i], a[i] + b[i]);
                check::equal("parallel_for", twice[i], a[i] + 2 * b[i]);
                check::equal("nd_range", reversed[i],
                             a[i / kGroup * kGroup + kGroup - 1 - i % kGroup]);
            }
        },
        {sycl::property::queue::enable_profiling()});
}
