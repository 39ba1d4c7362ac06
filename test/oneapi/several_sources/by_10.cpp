#include "scale.hpp"

static Counter calls;

int scale_by_10(sycl::queue &q, int *value)
{
    scale<2>(q, value);
    scale<5>(q, value);
    q.single_task<class CountTen>([] { calls.get() += 1; }).wait();
    int count = 0;
    q.copy(calls, &count).wait();
    return count;
}
