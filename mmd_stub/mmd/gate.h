/* Which calls into the library may run together. Most share a board; opening, closing and
 * programming need it to themselves. The `ofs` profile also refuses what its model cannot take. */
#ifndef STUB_MMD_GATE_H
#define STUB_MMD_GATE_H

#include "model/board.h"

/* A call in progress. */
typedef struct stub_call {
    stub_board *board; /* NULL if the call was refused, and then there is nothing to leave */
    bool holds_signal;
} stub_call;

/* `name` is the function's, for the report of a refusal. With NULL there is no report. */
stub_call stub_enter(int handle, const char *name);
void stub_leave(stub_call call);
/* For calls that do not touch the image, and so may overlap programming. */
stub_call stub_enter_beside_image(int handle, const char *name);
void stub_leave_beside_image(stub_call call);

/* Waits for the calls and the interrupt handler that are running, and keeps others out. */
stub_call stub_enter_alone(stub_board *board, const char *name);
void stub_leave_alone(stub_call call, bool forget_handlers);

/* Around an allocator's work. */
bool stub_enter_allocator(const char *name);
void stub_leave_allocator(void);

#endif
