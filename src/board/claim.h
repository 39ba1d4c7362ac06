/* Keeps two processes from using one board, with a lock on a file that is named after the board.
 * The kernel drops the lock when its holder ends, and a forked child does not inherit it. */
#ifndef ACL_BOARD_CLAIM_H
#define ACL_BOARD_CLAIM_H

#include "board/board.h"

#define ACL_NO_CLAIM (-1)

/* `out_claim` is ACL_NO_CLAIM if the board needs none. An error names the process that holds it. */
bool acl_claim_take(const acl_board_identity *board, int *out_claim, acl_error *error);
/* Accepts ACL_NO_CLAIM. */
void acl_claim_drop(int claim);

#endif
