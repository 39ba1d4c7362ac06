/* The kernels and channels of design.c, for it and for the tests. */
#ifndef ACL_TEST_STUB_DESIGN_H
#define ACL_TEST_STUB_DESIGN_H

#include <stdint.h>

/* Every kernel takes these arguments; PRINT also takes the printf pair. */
typedef struct __attribute__((packed)) arguments {
    uint32_t count;
    uint64_t data; /* points to uint32_t */
    uint32_t from; /* a channel, or NO_CHANNEL */
    uint32_t to;
    uint64_t printf_buffer;
    uint32_t printf_size;
} arguments;

enum kernel_index {
    MARK,      /* adds `count` to each work-item's element, counted from the origin */
    MARK_FAST, /* the same, declared cheap */
    MARK_WIDE, /* the same, with 4 vector lanes */
    MEET,      /* each group counts itself in data[0], then waits until `count` have */
    WHERE,     /* cheap; data[0] = the thread's id, data[1] = whether it rounds up */
    HOLD,      /* waits until data[0] is not 0, then appends `count` to the list at data[1] */
    BUMP,      /* adds 1 to each global; data = their values, then the one behind `pointer` */
    PRINT,     /* each work-item prints `count` records of 32 bytes: its id and a number */
    RELAY,     /* moves `count` elements from a channel or 0, 1, 2... to a channel or data */
    RELAY_2,
    RELAY_POLLING, /* with non-blocking calls */
    KERNEL_COUNT,
};

/* Elements are uint32_t. */
enum channel_index {
    DEEP, /* depth 3 */
    SHALLOW,
    FILE_IN,
    FILE_OUT,
    HOST_IN,
    HOST_OUT,
    FRAMED_IN, /* with sidebands */
    FRAMED_OUT,
    REGISTER_IN,
    REGISTER_OUT,
    LATCH_IN,
    LATCH_OUT,
    STAGE_0, /* autorun copy i polls stage i, and writes 10 * value + i to the next */
    STAGE_1,
    STAGE_2,
    CHANNEL_COUNT,
    NO_CHANNEL = CHANNEL_COUNT,
};

enum initial_value {
    KEPT_INITIAL = 100,  /* init_mode reprogram */
    RESET_INITIAL = 200, /* init_mode reset */
    CSR_INITIAL = 300,   /* in registers */
};

#endif
