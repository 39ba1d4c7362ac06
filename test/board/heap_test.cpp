#include <CppUTest/TestHarness.h>

#include <string>
#include <vector>

extern "C" {
#include "base/heap.h"
}

constexpr uint64_t K = 1024;
constexpr uint64_t NONE = UINT64_MAX;

TEST_GROUP(Heap)
{
    acl_heap *heap = nullptr;

    void teardown() override
    {
        acl_heap_destroy(heap);
    }

    uint64_t take(uint64_t size, uint64_t from = 0)
    {
        uint64_t address = 0;
        return acl_heap_allocate(heap, size, from, &address) ? address : NONE;
    }
};

TEST(Heap, UsesOnlyWholeAlignedBlocks)
{
    heap = acl_heap_create(1, 4 * K - 1);
    CHECK_EQUAL(NONE, take(2 * K + 1));
    CHECK_EQUAL(K, take(0));
    CHECK_EQUAL(2 * K, take(K));
    CHECK_EQUAL(NONE, take(1));
}

TEST(Heap, SizesAndAddressesNearTheTopDoNotWrap)
{
    heap = acl_heap_create(0 - 3 * K, UINT64_MAX);
    CHECK_EQUAL(NONE, take(UINT64_MAX));
    CHECK_EQUAL(NONE, take(UINT64_MAX - K));
    CHECK_EQUAL(0 - 3 * K, take(2 * K, UINT64_MAX));
}

TEST(Heap, AgreesWithAMapOfItsBlocks)
{
    constexpr size_t BLOCKS = 300;
    heap = acl_heap_create(0, BLOCKS * K);
    std::string map(BLOCKS, '.');
    std::vector<std::pair<size_t, size_t>> live;
    uint32_t seed = 1;
    const auto below = [&](size_t limit) {
        return ((seed = seed * 1664525 + 1013904223) >> 8) % limit;
    };

    for (int round = 0; round < 20000; round++) {
        if (!live.empty() && below(100) < 45) {
            std::swap(live[below(live.size())], live.back());
            const auto [start, length] = live.back();
            live.pop_back();
            acl_heap_free(heap, start * K, length * K - below(K));
            map.replace(start, length, length, '.');
            continue;
        }
        const std::string wanted(1 + below(12), '.');
        const size_t from = below(2) ? below(BLOCKS) : 0;
        size_t start = map.find(wanted, from);
        if (start == std::string::npos)
            start = map.find(wanted);
        CHECK_EQUAL(start == std::string::npos ? NONE : start * K,
                    take(wanted.size() * K, from * K));
        if (start != std::string::npos) {
            map.replace(start, wanted.size(), wanted.size(), '#');
            live.emplace_back(start, wanted.size());
        }
    }
}

TEST(Heap, JoinsAHundredThousandHolesIntoOne)
{
    constexpr uint64_t BLOCKS = 200000;
    heap = acl_heap_create(0, BLOCKS * K);
    for (uint64_t i = 0; i < BLOCKS; i++)
        take(K);
    for (const uint64_t first : {0, 1}) {
        CHECK_EQUAL(NONE, take(2 * K));
        for (uint64_t i = first; i < BLOCKS; i += 2)
            acl_heap_free(heap, i * K, K);
    }
    CHECK_EQUAL(0, take(BLOCKS * K));
}
