// C++ and SYCL constructs whose SPIR-V is unusual. Each function runs in a kernel and on the host,
// and the two must agree.
#include "common.hpp"

#include <sycl/ext/oneapi/bfloat16.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <cstring>
#include <optional>
#include <tuple>
#include <vector>

constexpr int kCount = 48;

template <long (*Function)(int)> struct Apply {
    long *results;

    void operator()(sycl::id<1> i) const
    {
        results[i] = Function(i);
    }
};

template <long (*Function)(int)> static void agree(sycl::queue &q, const char *what)
{
    long *results = sycl::malloc_shared<long>(kCount, q);
    q.parallel_for(kCount, Apply<Function>{results}).wait();
    for (int i = 0; i < kCount; ++i)
        check::equal(what, results[i], Function(i));
    sycl::free(results, q);
}

constexpr int kPrimes[] = {2, 3, 5, 7, 11};
constexpr const char *kWords[] = {"one", "three", "fifteen"};

long tables(int i)
{
    constexpr std::array<std::array<short, 2>, 2> kMatrix{{{1, 2}, {3, 4}}};
    return kPrimes[i % 5] * kMatrix[i % 2][i / 2 % 2] + kWords[i % 3][2];
}

long control_flow(int i)
{
    long total = 0;
    for (int k = 0; k < 9; ++k) {
        switch ((long{i} + k) % 5 << 32) {
        case 0:
            continue;
        case 1L << 32:
            total += k;
            [[fallthrough]];
        case 2L << 32:
            total *= 3;
            break;
        default:
            if (total > 200)
                return -total;
        }
    }
    return total;
}

long aggregates(int i)
{
    struct [[gnu::packed]] Packed {
        char tag;
        long value;
        unsigned low : 3, high : 13;
    } packed[3] = {};
    packed[i % 3] = {'x', i, unsigned(i), 5000};
    std::memmove(packed + 1, packed, 2 * sizeof *packed);
    std::array<int, 40> many;
    std::memset(many.data(), i, sizeof many);
    const std::optional<std::tuple<bool, double>> maybe =
        i % 2 ? std::optional(std::tuple(i % 3 == 0, i / 4.0)) : std::nullopt;
    return packed[1].value + packed[2].low + packed[1].high + many[i % 40] +
           (maybe && std::get<0>(*maybe) ? long(std::get<1>(*maybe)) : -1);
}

long large_private_array(int i)
{
    int squares[1 << 18];
    for (int k = 0; k < 1 << 18; ++k)
        squares[k] = k % 1000 * i;
    return squares[i * 5003];
}

long bits(int i)
{
    const unsigned x = 0x9e3779b9u * i;
    return std::popcount(x) + std::countl_zero(x) + std::countr_zero(x) + std::rotl(x, i) +
           __builtin_bswap32(x) + __builtin_bitreverse16(x) + sycl::bit_cast<int>(1.5f * i) +
           sycl::mul_hi(x, x) + sycl::add_sat(x, x) + sycl::abs_diff(i, 20) + sycl::rotate(x, 3u);
}

long vectors(int i)
{
    const sycl::int4 a{i, -i, 2 * i, 7};
    const sycl::int4 chosen = sycl::select(a, sycl::int4(a.swizzle<3, 2, 1, 0>()), a > 7);
    const sycl::float3 crossed = sycl::cross(sycl::float3(i, 1, 2), sycl::float3(3, i, 5));
    const sycl::marray<double, 5> many = sycl::fabs(sycl::marray<double, 5>(-0.5 * i));
    const sycl::uchar4 bytes = a.as<sycl::vec<unsigned char, 16>>().lo().hi();
    return chosen.x() + chosen.z() + long(crossed.z()) + long(many[4]) + bytes.y() +
           sycl::any(a < 0) + sycl::all(-a) + a.convert<char>().z();
}

long second_results(int i)
{
    float whole = 0;
    float cosine = 0;
    int quotient = 0;
    const auto generic = [](auto *p) {
        return sycl::address_space_cast<sycl::access::address_space::generic_space,
                                        sycl::access::decorated::no>(p);
    };
    const float sum = sycl::modf(i / 4.0f, generic(&whole)) +
                      sycl::sincos(i * 1.0f, generic(&cosine)) +
                      sycl::remquo(i * 1.0f, 7.0f, generic(&quotient));
    return long(sycl::round(16 * (sum + cosine))) + long(whole) + quotient % 8;
}

long standard_library(int i)
{
    const double x = 0.37 * (i + 1);
    const std::complex<double> z = std::sqrt(std::complex(x, 1.0) / std::complex(2.0, x));
    std::array values{i, 17, 40 - i};
    std::reverse(values.begin(), values.end());
    return std::round(1000 * (std::tgamma(1 + x / 8) + std::hypot(x, 3) + std::scalbn(x, 2) +
                              std::fmod(x, 0.7) + std::nearbyint(x) + std::cbrt(x) + z.imag())) +
           std::div(i, 5).rem + std::labs(i - 9L) + *std::max_element(values.begin(), values.end());
}

long short_floats(int i)
{
    const sycl::ext::oneapi::bfloat16 x = 1.01f * i;
    return long(256 * float(x * x));
}

constexpr sycl::specialization_id<int> kStep(3);

static void three_dimensions(sycl::queue &q)
{
    std::vector<int> cube(4 * 6 * 8, -1);
    {
        sycl::buffer buffer(cube.data(), sycl::range(4, 6, 8));
        q.submit([&](sycl::handler &h) {
            sycl::accessor inner(buffer, h, sycl::range(2, 6, 4), sycl::id(1, 0, 4));
            h.parallel_for<class Cube>(
                sycl::nd_range<3>({2, 6, 4}, {1, 3, 2}),
                [=](sycl::nd_item<3> item, sycl::kernel_handler handler) {
                    auto &ids = *sycl::ext::oneapi::group_local_memory<int[6]>(item.get_group());
                    ids[item.get_local_linear_id()] = item.get_global_linear_id();
                    sycl::group_barrier(item.get_group());
                    inner[item.get_global_id()] = ids[item.get_local_linear_id() ^ 1] *
                                                  handler.get_specialization_constant<kStep>();
                });
        });
    }
    for (int i = 0; i < 4 * 6 * 8; ++i) {
        const int x = i / 48 - 1, y = i / 8 % 6, z = i % 8 - 4;
        const bool inside = x >= 0 && x < 2 && z >= 0;
        check::equal("cube", cube[i], inside ? 3 * ((24 * x + 4 * y + z) ^ 1) : -1);
    }
}

int main()
{
    return check::run([](sycl::queue &q) {
        agree<tables>(q, "tables");
        agree<control_flow>(q, "control flow");
        agree<aggregates>(q, "aggregates");
        agree<large_private_array>(q, "large private array");
        agree<bits>(q, "bits");
        agree<vectors>(q, "vectors");
        agree<second_results>(q, "second results");
        agree<standard_library>(q, "standard library");
        agree<short_floats>(q, "bfloat16");
        three_dimensions(q);
    });
}
