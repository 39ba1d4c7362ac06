/* The PLL that clocks the kernels, on boards whose library leaves it to the runtime. */
#ifndef ACL_BOARD_PLL_H
#define ACL_BOARD_PLL_H

#include "board/board.h"

/* Checks an image's .acl.pll_config, which may be NULL, before the board is touched. */
bool acl_pll_check_config(const acl_board *board, const char *config, size_t size,
                          acl_error *error);
/* Applies the settings of a new image, or of the one found at open, and waits for the clock. */
bool acl_pll_start(acl_board *board, const char *config, size_t size, acl_error *error);

#endif
