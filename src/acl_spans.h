/* Which copies of a buffer hold the current contents of each of its bytes. Not thread safe. */
#ifndef ACL_SPANS_H
#define ACL_SPANS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A bit for each copy. No holders means that the bytes were never written. */
typedef uint64_t acl_holders;

typedef struct acl_extent {
    size_t start;
    size_t end; /* exclusive */
} acl_extent;

typedef struct acl_span {
    size_t end; /* it starts where the previous one ends */
    acl_holders holders;
} acl_span;

/* Neighbours never have the same holders. */
typedef struct acl_spans {
    acl_span *items;
    size_t count;
    size_t capacity;
    size_t promised; /* room kept for the edges of extents that must never fail to change */
    acl_span only;
} acl_spans;

/* If a span has any of `if_any`, or that is 0, it loses `remove` and gains `add`. */
typedef struct acl_span_change {
    acl_holders if_any;
    acl_holders remove;
    acl_holders add;
} acl_span_change;

void acl_spans_init(acl_spans *spans, size_t size, acl_holders holders);
void acl_spans_destroy(acl_spans *spans);

/* Makes room for one change of any extent. False if memory runs out. */
bool acl_spans_reserve(acl_spans *spans);
/* Makes room for all changes of one extent, until the promise is withdrawn. */
bool acl_spans_promise(acl_spans *spans);
void acl_spans_withdraw_promise(acl_spans *spans);

/* The extent is the whole, or is promised, or there is room reserved for it. */
void acl_spans_change(acl_spans *spans, acl_extent extent, acl_span_change change);
/* Takes `holder` from every span that has another. True if it is left with none. */
bool acl_spans_drop_redundant(acl_spans *spans, acl_holders holder);
bool acl_spans_has_sole_holder(const acl_spans *spans, acl_holders holder);

/* The first part of `extent` that one of `sources` holds and `holder` does not. */
bool acl_spans_find_missing(const acl_spans *spans, acl_extent extent, acl_holders holder,
                            acl_holders sources, acl_extent *out_part, acl_holders *out_holders);

#endif
