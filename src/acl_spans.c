#include "acl_spans.h"

#include <stdlib.h>
#include <string.h>

enum {
    EDGES_OF_AN_EXTENT = 2
};

void acl_spans_init(acl_spans *spans, size_t size, acl_holders holders)
{
    *spans = (acl_spans){.items = &spans->only, .count = 1, .capacity = 1, .only = {size, holders}};
}

void acl_spans_destroy(acl_spans *spans)
{
    if (spans->items != &spans->only)
        free(spans->items);
}

bool acl_spans_reserve(acl_spans *spans)
{
    const size_t needed = spans->count + spans->promised + EDGES_OF_AN_EXTENT;
    if (needed <= spans->capacity)
        return true;
    acl_span *items = calloc(2 * needed, sizeof *items);
    if (!items)
        return false;
    memcpy(items, spans->items, spans->count * sizeof *items);
    acl_spans_destroy(spans);
    spans->items = items;
    spans->capacity = 2 * needed;
    return true;
}

bool acl_spans_promise(acl_spans *spans)
{
    if (!acl_spans_reserve(spans))
        return false;
    spans->promised += EDGES_OF_AN_EXTENT;
    return true;
}

void acl_spans_withdraw_promise(acl_spans *spans)
{
    spans->promised -= EDGES_OF_AN_EXTENT;
}

static size_t start_of(const acl_spans *spans, size_t index)
{
    return index ? spans->items[index - 1].end : 0;
}

/* `count` for the end of the buffer. */
static size_t index_at(const acl_spans *spans, size_t offset)
{
    size_t low = 0;
    for (size_t high = spans->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (spans->items[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The index of the span that now starts at `offset`. */
static size_t split_at(acl_spans *spans, size_t offset)
{
    const size_t index = index_at(spans, offset);
    if (start_of(spans, index) == offset)
        return index;
    acl_span *span = &spans->items[index];
    memmove(span + 1, span, (spans->count++ - index) * sizeof *span);
    span->end = offset;
    return index + 1;
}

static void merge_equal_neighbours(acl_spans *spans)
{
    size_t last = 0;
    for (size_t i = 1; i < spans->count; i++) {
        last += spans->items[i].holders != spans->items[last].holders;
        spans->items[last] = spans->items[i];
    }
    spans->count = last + 1;
}

void acl_spans_change(acl_spans *spans, acl_extent extent, acl_span_change change)
{
    const size_t first = split_at(spans, extent.start);
    const size_t end = split_at(spans, extent.end);
    for (size_t i = first; i < end; i++) {
        acl_holders *holders = &spans->items[i].holders;
        if (!change.if_any || (*holders & change.if_any))
            *holders = (*holders & ~change.remove) | change.add;
    }
    merge_equal_neighbours(spans);
}

bool acl_spans_has_sole_holder(const acl_spans *spans, acl_holders holder)
{
    for (size_t i = 0; i < spans->count; i++) {
        if (spans->items[i].holders == holder)
            return true;
    }
    return false;
}

bool acl_spans_drop_redundant(acl_spans *spans, acl_holders holder)
{
    const acl_extent whole = {0, spans->items[spans->count - 1].end};
    acl_spans_change(spans, whole, (acl_span_change){.if_any = ~holder, .remove = holder});
    return !acl_spans_has_sole_holder(spans, holder);
}

bool acl_spans_find_missing(const acl_spans *spans, acl_extent extent, acl_holders holder,
                            acl_holders sources, acl_extent *out_part, acl_holders *out_holders)
{
    size_t start = extent.start;
    for (size_t i = index_at(spans, start); start < extent.end; start = spans->items[i++].end) {
        const acl_span *span = &spans->items[i];
        if ((span->holders & sources) && !(span->holders & holder)) {
            *out_part = (acl_extent){start, span->end < extent.end ? span->end : extent.end};
            *out_holders = span->holders & sources;
            return true;
        }
    }
    return false;
}
