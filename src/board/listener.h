/* Passes a board's interrupts and exceptions on to its listener. */
#ifndef ACL_BOARD_LISTENER_H
#define ACL_BOARD_LISTENER_H

#include "board/board.h"

/* Installs the handlers on the board's current handle. The gate is shut. */
bool acl_listener_attach(acl_board *board, acl_error *error);
/* Does nothing for a closed board. Safe in a signal handler. */
void acl_listener_interrupt(acl_board *board);
/* acl_board_yield for a caller that is inside the gate. True if the library did some work. */
bool acl_listener_yield(acl_board *board);

#endif
