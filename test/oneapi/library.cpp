// SYCL's library in kernels: atomics, group algorithms, reductions, mathematics, vectors,
// hierarchical kernels and the parts of the C++ library that devices have.
#include "common.hpp"

#include <cassert>
#include <cmath>
#include <complex>
#include <cstring>

constexpr int kCount = 256;
constexpr int kGroup = 32;

template <typename T>
using Atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;

// Runs a kernel on a zeroed T, and returns the T.
template <typename T, typename Submit> static T result_of(sycl::queue &q, Submit submit)
{
    T *shared = new (sycl::malloc_shared<T>(1, q)) T();
    submit(shared).wait();
    const T result = *shared;
    sycl::free(shared, q);
    return result;
}

struct Totals {
    int count, least;
    unsigned bits;
    long sum, swapped;
    float halves;
    double most;
};

static void atomics(sycl::queue &q)
{
    const Totals totals = result_of<Totals>(q, [&](Totals *t) {
        return q.parallel_for<class Atomics>(kCount, [=](sycl::id<1> id) {
            const int i = id;
            ++Atomic<int>(t->count);
            Atomic<int>(t->least).fetch_min(-i);
            Atomic<unsigned>(t->bits).fetch_or(1u << i % 20);
            Atomic<long>(t->sum).fetch_add(long{i} << 32);
            Atomic<float>(t->halves).fetch_add(0.5f);
            Atomic<double>(t->most).fetch_max(i);
            Atomic<long> swapped(t->swapped);
            for (long seen = swapped.load(); !swapped.compare_exchange_weak(seen, seen + 3);)
                sycl::atomic_fence(sycl::memory_order::acq_rel, sycl::memory_scope::device);
        });
    });
    check::equal("count", totals.count, kCount);
    check::equal("least", totals.least, 1 - kCount);
    check::equal("bits", totals.bits, 0xfffff);
    check::equal("sum", totals.sum, long{kCount * (kCount - 1) / 2} << 32);
    check::equal("halves", totals.halves, kCount / 2);
    check::equal("most", totals.most, kCount - 1);
    check::equal("swapped", totals.swapped, 3 * kCount);
}

struct PerItem {
    int values[kCount][11];
};

static void group_algorithms(sycl::queue &q)
{
    const PerItem items = result_of<PerItem>(q, [&](PerItem *out) {
        const sycl::nd_range<1> range(kCount, kGroup);
        return q.parallel_for<class Algorithms>(range, [=](sycl::nd_item<1> item) {
            const auto group = item.get_group();
            const auto sub_group = item.get_sub_group();
            const int i = item.get_global_id(0);
            int *values = out->values[i];
            values[0] = sycl::reduce_over_group(group, i, sycl::plus<>());
            values[1] = sycl::exclusive_scan_over_group(group, 2.0f, sycl::plus<>());
            values[2] = sycl::inclusive_scan_over_group(group, long{-i}, sycl::maximum<>());
            values[3] = sycl::group_broadcast(group, i, 5);
            values[4] = sycl::any_of_group(group, i == 40) + 2 * sycl::all_of_group(group, i < 40);
            values[5] = sycl::reduce_over_group(group, 15u + i % 4, sycl::minimum<>());
            values[6] = sycl::reduce_over_group(sub_group, 1, sycl::plus<>()) *
                        sub_group.get_group_linear_range();
            values[7] = sycl::select_from_group(sub_group, i, sub_group.get_local_id());
            values[8] = sycl::reduce_over_group(group, short(i), sycl::maximum<>());
            values[9] = sycl::group_broadcast(group, sycl::short2(i, 1)).x() +
                        sycl::group_broadcast(sub_group, char(7)) +
                        sycl::shift_group_left(sub_group, i, 0);
            values[10] = sycl::ext::oneapi::group_ballot(sub_group, i % 2).count();
            sycl::group_barrier(sub_group);
        });
    });
    for (int i = 0; i < kCount; ++i) {
        const int first = i / kGroup * kGroup;
        const int want[] = {first * kGroup + kGroup * (kGroup - 1) / 2,
                            2 * (i - first),
                            -first,
                            first + 5,
                            (first == kGroup) + 2 * (first == 0),
                            15,
                            kGroup,
                            i,
                            first + kGroup - 1,
                            first + 7 + i,
                            i % 2};
        for (int k = 0; k < 11; ++k)
            check::equal("group algorithm", items.values[i][k], want[k]);
    }
}

static void reduction(sycl::queue &q)
{
    const int sum = result_of<int>(q, [&](int *total) {
        return q.parallel_for<class Sum>(sycl::range<1>(kCount),
                                         sycl::reduction(total, sycl::plus<>()),
                                         [=](sycl::id<1> i, auto &partial) { partial += i; });
    });
    check::equal("reduction", sum, kCount * (kCount - 1) / 2);
}

static void hierarchy(sycl::queue &q)
{
    const PerItem items = result_of<PerItem>(q, [&](PerItem *out) {
        return q.submit([&](sycl::handler &h) {
            h.parallel_for_work_group<class Hierarchy>(
                sycl::range<1>(kCount / kGroup), sycl::range<1>(kGroup), [=](sycl::group<1> group) {
                    int shared[kGroup];
                    group.parallel_for_work_item([&](sycl::h_item<1> item) {
                        shared[item.get_local_id(0)] = item.get_global_id(0);
                    });
                    group.parallel_for_work_item([&](sycl::h_item<1> item) {
                        out->values[item.get_global_id(0)][0] = shared[item.get_local_id(0) ^ 1];
                    });
                });
        });
    });
    for (int i = 0; i < kCount; ++i)
        check::equal("hierarchy", items.values[i][0], i ^ 1);
}

struct Numbers {
    float zero;
    double values[12];
};

static void mathematics(sycl::queue &q)
{
    const Numbers numbers = result_of<Numbers>(q, [&](Numbers *n) {
        return q.single_task<class Mathematics>([=] {
            const float x = n->zero + 2.5f;
            assert(x > 0);
            int exponent = 0;
            const float source[4] = {x, -x, 300, 4};
            float copy[4];
            std::memcpy(copy, source, sizeof copy);
            sycl::float4 v;
            v.load(0, sycl::private_ptr<const float>(copy));
            double *out = n->values;
            *out++ = sycl::sin(x);
            *out++ = std::pow(double{x}, 1.5);
            *out++ = std::frexp(x, &exponent);
            *out++ = exponent;
            *out++ = std::abs(std::exp(std::complex<float>(1, x)));
            *out++ = sycl::dot(v, v);
            *out++ = v.convert<int, sycl::rounding_mode::rtn>().y();
            *out++ = sycl::clamp(v, 0.0f, 3.0f).z();
            *out++ = sycl::popcount(int(v.z())) + sycl::ctz(int(v.z()));
            *out++ = sycl::isnan(sycl::sqrt(v)).y();
            *out++ = std::erf(x) + std::log2(x);
            *out++ = sycl::native::exp(x);
        });
    });
    const double want[] = {std::sin(2.5),
                           std::pow(2.5, 1.5),
                           0.625,
                           2,
                           std::exp(1),
                           90028.5,
                           -3,
                           3,
                           6,
                           -1,
                           std::erf(2.5) + std::log2(2.5),
                           std::exp(2.5)};
    for (int i = 0; i < 12; ++i)
        check::equal("mathematics", std::llround(numbers.values[i] / want[i] * 1e5), 100000);
}

int main()
{
    return check::run([](sycl::queue &q) {
        atomics(q);
        group_algorithms(q);
        reduction(q);
        hierarchy(q);
        mathematics(q);
    });
}
