/* Loading an image into a board. */
#ifndef ACLCTL_PROGRAM_H
#define ACLCTL_PROGRAM_H

#include "boards.h"
#include "input.h"

/* Opens and parses an image, and fails unless a board could take it. Close it in any case. */
ctl_status ctl_open_programmable(const char *path, ctl_input *out_image);
/* The image must stay open until the board is closed. */
acl_program_result ctl_load_image(ctl_board *board, const ctl_input *image, bool preserve,
                                  acl_error *error);

#endif
