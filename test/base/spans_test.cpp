#include <algorithm>
#include <random>
#include <vector>

extern "C" {
#include "acl_spans.h"
}

#include <CppUTest/TestHarness.h>

namespace
{

constexpr size_t size = 40;

acl_extent random_extent(std::mt19937 &random)
{
    const size_t start = random() % size;
    return {start, start + 1 + random() % (size - start)};
}

std::vector<acl_holders> per_byte(const acl_spans &spans)
{
    std::vector<acl_holders> holders;
    for (size_t i = 0; i < spans.count; i++) {
        CHECK(i == 0 || spans.items[i].holders != spans.items[i - 1].holders);
        holders.resize(spans.items[i].end, spans.items[i].holders);
    }
    return holders;
}

} // namespace

TEST_GROUP(Spans){};

TEST(Spans, AgreeWithAMaskForEachByte)
{
    std::mt19937 random(7);
    acl_spans spans;
    acl_spans_init(&spans, size, 0);
    std::vector<acl_holders> model(size);
    for (int step = 0; step < 3000; step++) {
        acl_extent extent = random_extent(random);
        const acl_span_change change = {random() % 8, random() % 8, random() % 8};
        CHECK(acl_spans_reserve(&spans));
        acl_spans_change(&spans, extent, change);
        for (size_t i = extent.start; i < extent.end; i++) {
            if (!change.if_any || (model[i] & change.if_any))
                model[i] = (model[i] & ~change.remove) | change.add;
        }
        CHECK(per_byte(spans) == model);

        extent = random_extent(random);
        size_t expected = extent.start;
        while (expected < extent.end && (!(model[expected] & 6) || (model[expected] & 1)))
            expected++;
        acl_extent part{};
        acl_holders holders = 0;
        const bool found = acl_spans_find_missing(&spans, extent, 1, 6, &part, &holders);
        LONGS_EQUAL(expected, found ? part.start : extent.end);
    }
    acl_spans_destroy(&spans);
}

TEST(Spans, PromisedExtentsNeverNeedMoreRoom)
{
    std::mt19937 random(8);
    acl_spans spans;
    acl_spans_init(&spans, size, 0);
    std::vector<acl_extent> extents(12);
    for (acl_extent &extent : extents) {
        extent = random_extent(random);
        CHECK(acl_spans_promise(&spans));
    }
    for (int step = 0; step < 1000; step++) {
        acl_spans_change(&spans, extents[random() % extents.size()], {0, 15, random() % 16});
        CHECK(spans.count <= spans.capacity);
    }
    acl_spans_destroy(&spans);
}
