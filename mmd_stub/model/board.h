/* One software board. Boards are never freed: like cards, they are there while the library is. */
#ifndef STUB_MODEL_BOARD_H
#define STUB_MODEL_BOARD_H

#include "model/counts.h"
#include "model/dma.h"
#include "model/faults.h"
#include "model/host_channels.h"
#include "model/image.h"
#include "model/interrupts.h"
#include "model/kernel_interface.h"
#include "model/memory.h"
#include "model/options.h"
#include "model/pll.h"
#include "model/state.h"

#define STUB_CLOSED 0

struct stub_board {
    stub_interrupts interrupts;
    unsigned index;
    char name[16];
    const stub_library_options *library;

    /* Opening, closing and programming need the board to themselves; mmd/gate.h sees to that. They
     * alone change the members from `variant` to `options`. */
    atomic_int handle; /* or STUB_CLOSED */
    atomic_uint callers;
    atomic_bool is_held;
    bool is_inherited; /* it was open when this process was forked, so its threads are missing */

    acl_board_variant *variant;
    stub_image *image;
    struct stub_fabric *fabric;
    unsigned handles_issued;
    char *armed_setting; /* ACL_STUB_FAULT at the last open */
    stub_board_options options;

    stub_kernel_interface interface;
    stub_memory memory;
    stub_dma dma;
    stub_pll pll;
    stub_host_channels host_channels;
    stub_state state;
    stub_faults faults;
    stub_counts counts;
};

/* Each gives NULL if there is no such board. A handle must be the board's current one. */
stub_board *stub_board_at(int index);
stub_board *stub_board_named(const char *name);
stub_board *stub_board_of(int handle);

/* These two return the handle, or -1 after a report. */
int stub_board_open(stub_board *board);
int stub_board_program(stub_board *board, const void *bitstream, size_t size, bool preserve_memory);
void stub_board_close(stub_board *board);

/* For open and program. */
void stub_board_issue_handle(stub_board *board);
/* Sleeps for all of that time, whatever signals arrive. */
void stub_take_time(uint64_t nanoseconds);

/* Whether the fault happens at this chance. */
static inline bool stub_strikes(stub_board *board, stub_fault fault)
{
    return (atomic_load_explicit(&board->faults.armed, memory_order_relaxed) >> fault & 1) &&
           stub_fault_take_chance(board, fault);
}

#endif
