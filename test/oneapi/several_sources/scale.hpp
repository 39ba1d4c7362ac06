// A kernel template and a device global that several source files share.
#pragma once

#include "../common.hpp"

namespace ex = sycl::ext::oneapi::experimental;

using Counter = ex::device_global<int, decltype(ex::properties(ex::device_image_scope))>;

inline Counter launches;

SYCL_EXTERNAL int multiply(int x, int factor);

template <int Factor> class Scale;

template <int Factor> void scale(sycl::queue &q, int *value)
{
    q.single_task<Scale<Factor>>([=] {
         *value = multiply(*value, Factor);
         launches.get() += 1;
     }).wait();
}

// Each returns how often it has been called, which it counts in a static device global.
int scale_by_6(sycl::queue &q, int *value);
int scale_by_10(sycl::queue &q, int *value);
