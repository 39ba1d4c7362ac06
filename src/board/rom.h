/* The configuration ROM, which describes the image that a board holds. */
#ifndef ACL_BOARD_ROM_H
#define ACL_BOARD_ROM_H

#include "board/board.h"

/* The kernels have been reset since the board was opened or programmed, as the ROM may be on their
 * side. The caller frees the design. */
bool acl_rom_read(acl_board *board, struct acl_design **out_design, acl_error *error);

#endif
