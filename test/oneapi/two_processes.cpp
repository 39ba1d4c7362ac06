// Run twice on a board that keeps its state. Each run must find the initial value, whether
// INIT_MODE is init_mode_reprogram or init_mode_reset.
#include "common.hpp"

namespace ex = sycl::ext::oneapi::experimental;

ex::device_global<int, decltype(ex::properties(ex::device_image_scope, ex::INIT_MODE))> count{10};

int main()
{
    return check::run([](sycl::queue &q) {
        for (int launch = 1; launch <= 2; ++launch) {
            q.single_task<class Count>([] { count.get() += 1; }).wait();
            int value = 0;
            q.copy(count, &value).wait();
            check::equal("count", value, 10 + launch);
        }
    });
}
