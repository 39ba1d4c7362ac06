#include "builtins/evaluate.h"

#include <cstdint>
#include <cstring>

namespace builtins
{
namespace
{

constexpr size_t edge_count = 48;

/* SplitMix64 */
uint64_t next_random(uint64_t &state)
{
    uint64_t bits = state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

Real edge_value(const Type &type, size_t index)
{
    const Real epsilon = ldexpl(1, 1 - type.digits);
    const Real normal = ldexpl(1, type.min_exponent - 1);
    const Real top = type.highest();
    const Real reals[edge_count / 2] = {0,
                                        normal * epsilon,
                                        normal * (1 - epsilon),
                                        normal,
                                        0x1p-25,
                                        0.25,
                                        0.5,
                                        1 - epsilon / 2,
                                        1,
                                        1 + epsilon,
                                        1.5,
                                        M_PI_2l,
                                        2,
                                        2.5,
                                        3,
                                        127.5,
                                        65520,
                                        0x1p31,
                                        0x1p32,
                                        1 / epsilon + 1,
                                        0x1p63,
                                        top,
                                        INFINITY,
                                        NAN};
    const Real integers[edge_count / 2] = {0,      1,          2,       3,       5,     7,
                                           8,      31,         32,      63,      64,    127,
                                           128,    255,        32767,   32768,   65535, 0x1p24 + 1,
                                           0x1p31, 0x1p53 + 1, top / 2, top - 1, top,   top + 1};
    const Real magnitude = (type.digits ? reals : integers)[index % edge_count / 2];
    return type.fit(index % 2 ? -magnitude : magnitude);
}

/* Any bits at all, or values of the sizes at which functions change their method. */
Real random_value(const Type &type, uint64_t &state)
{
    const uint64_t bits = next_random(state);
    const uint64_t choice = next_random(state);
    const int scale = static_cast<int>(choice >> 8 & 63);
    const Real fraction = ldexpl(static_cast<int64_t>(bits), -63);
    switch (choice % 4) {
    case 0:
        return type.load(&bits);
    case 1:
        return type.fit(ldexpl(fraction, scale % 12));
    case 2:
        return type.fit(type.digits ? 1 + ldexpl(fraction, -scale / 2) : fraction * 8);
    default:
        return type.fit(ldexpl(fraction, type.digits ? scale - 28 : scale));
    }
}

template <typename T> Real load_as(const void *element)
{
    T value;
    memcpy(&value, element, sizeof value);
    return value;
}

template <typename T> void store_as(T value, void *element)
{
    memcpy(element, &value, sizeof value);
}

} // namespace

Real Type::lowest() const
{
    return digits ? -highest() : is_signed ? -highest() - 1 : 0;
}

Real Type::highest() const
{
    return !digits ? ldexpl(1, bits - is_signed) - 1 : bits == 32 ? FLT_MAX : DBL_MAX;
}

Real Type::fit(Real value) const
{
    uint64_t element = 0;
    store(value, &element);
    return load(&element);
}

Real Type::load(const void *element) const
{
    if (digits)
        return bits == 32 ? load_as<float>(element) : load_as<double>(element);
    uint64_t word = 0;
    memcpy(&word, element, bits / 8);
    return is_signed && word >> (bits - 1) ? word - ldexpl(1, bits) : word;
}

void Type::store(Real value, void *element) const
{
    if (digits)
        return bits == 32 ? store_as<float>(value, element) : store_as<double>(value, element);
    const auto word = static_cast<uint64_t>(static_cast<__int128>(value));
    memcpy(element, &word, bits / 8);
}

std::vector<Real> inputs(const Type &type, int position, size_t count)
{
    std::vector<Real> values(count);
    uint64_t state = 1000003 * (position + 1);
    for (size_t i = 0; i < count; i++) {
        const size_t edges[] = {i, i / edge_count, 7 * i + i / edge_count};
        values[i] = i < edge_count * edge_count ? edge_value(type, edges[position])
                                                : random_value(type, state);
    }
    return values;
}

} // namespace builtins
