#include "scale.hpp"

static Counter calls;

int scale_by_6(sycl::queue &q, int *value)
{
    scale<2>(q, value);
    scale<3>(q, value);
    q.single_task<class CountSix>([] { calls.get() += 1; }).wait();
    int count = 0;
    q.copy(calls, &count).wait();
    return count;
}
