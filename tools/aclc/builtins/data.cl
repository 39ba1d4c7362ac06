/* The built-ins that are not math functions, compiled once for each width. */
#include "width.h"

/* Each part uses helpers of the ones before it. */
// clang-format off
#include "data/convert.cl"
#include "data/memory.cl"
#include "data/half.cl"
#include "data/integer.cl"
#include "data/atomic.cl"
// clang-format on
