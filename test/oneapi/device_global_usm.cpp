// device_global without device_image_scope. The SYCL runtime keeps the value in
// device USM and writes only its address into the program's variable.
#include "common.hpp"

sycl::ext::oneapi::experimental::device_global<int[4]> counters;

class Bump;

int main()
{
    return check::run([](sycl::queue &q) {
        const int start[2] = {10, 20};
        q.copy(start, counters, 2, 1).wait();
        for (int round = 0; round < 2; ++round)
            q.single_task<Bump>([] {
                 for (int i = 0; i < 4; ++i)
                     counters[i] += i + 1;
             }).wait();

        const int want[4] = {2, 14, 26, 8};
        int got[4] = {};
        q.copy(counters, got, 4).wait();
        for (int i = 0; i < 4; ++i)
            check::equal("counters", got[i], want[i]);
    });
}
