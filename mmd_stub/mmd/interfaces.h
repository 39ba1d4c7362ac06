/* The handles of a board's three interfaces. */
#ifndef STUB_MMD_INTERFACES_H
#define STUB_MMD_INTERFACES_H

enum {
    STUB_KERNEL_INTERFACE = 0x4000,
    STUB_PLL_INTERFACE = 0xC000,
    STUB_MEMORY_INTERFACE = 0x100000,
};

#endif
