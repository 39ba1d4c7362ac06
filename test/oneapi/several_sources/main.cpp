// Three source files instantiate one kernel template, and two have a static global of one name.
#include "scale.hpp"

int multiply(int x, int factor)
{
    return x * factor;
}

int main()
{
    return check::run([](sycl::queue &q) {
        int *value = sycl::malloc_shared<int>(1, q);
        *value = 1;
        scale<2>(q, value);
        check::equal("calls of scale_by_6", scale_by_6(q, value), 1);
        check::equal("calls of scale_by_6", scale_by_6(q, value), 2);
        check::equal("calls of scale_by_10", scale_by_10(q, value), 1);
        check::equal("value", *value, 2 * 6 * 6 * 10);
        int count = 0;
        q.copy(launches, &count).wait();
        check::equal("launches", count, 7);
        sycl::free(value, q);
    });
}
