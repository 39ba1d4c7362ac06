// device_global with device_image_scope: every host_access value, both
// init_mode values, implement_in_csr, an initial value, whole and partial
// queue.copy, and state that lasts from one launch to the next. Needs C++20.
#include "common.hpp"

namespace ex = sycl::ext::oneapi::experimental;

template <typename T, const auto &...Extra>
using ImageGlobal =
    ex::device_global<T, decltype(ex::properties(ex::device_image_scope, Extra...))>;

ImageGlobal<int[8], ex::host_access_read_write, ex::init_mode_reprogram> table;
ImageGlobal<int, ex::host_access_write, ex::implement_in_csr_on> step;
ImageGlobal<long, ex::host_access_read, ex::init_mode_reset> total;
ImageGlobal<int, ex::host_access_none, ex::implement_in_csr_off> launches;
ImageGlobal<int> seeded{42};
static ImageGlobal<int> file_local;

class Accumulate;

int main()
{
    return check::run([](sycl::queue &q) {
        // The first access comes before any kernel has run.
        int value = -1;
        q.copy(seeded, &value).wait();
        check::equal("initial value", value, 42);
        long sum = -1;
        q.copy(total, &sum).wait();
        check::equal("zero initialised", sum, 0);

        const int start[8] = {1, 2, 3, 4, 5, 6, 7, 8};
        const int patch[2] = {30, 40};
        const int five = 5;
        q.copy(start, table, 8).wait();
        q.copy(patch, table, 2, 2).wait();
        q.copy(&five, step).wait();
        q.copy(&five, file_local).wait();

        for (int round = 0; round < 3; ++round)
            q.single_task<Accumulate>([] {
                 launches.get() += 1;
                 for (int i = 0; i < 8; ++i) {
                     table[i] += step.get();
                     total.get() += table[i];
                 }
                 seeded.get() += launches.get();
                 file_local.get() *= 2;
             }).wait();

        const int want[8] = {16, 17, 45, 55, 20, 21, 22, 23};
        int got[8] = {};
        q.copy(table, got, 8).wait();
        for (int i = 0; i < 8; ++i)
            check::equal("table", got[i], want[i]);
        q.copy(table, got, 3, 5).wait();
        for (int i = 0; i < 3; ++i)
            check::equal("table tail", got[i], want[5 + i]);
        q.copy(total, &sum).wait();
        check::equal("total", sum, 3 * 99 + 8 * 5 * (1 + 2 + 3));
        q.copy(seeded, &value).wait();
        check::equal("seeded", value, 42 + 1 + 2 + 3);
        q.copy(file_local, &value).wait();
        check::equal("file_local", value, 40);
    });
}
