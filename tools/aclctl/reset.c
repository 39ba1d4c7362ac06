/* Resets a board's kernels. */
#include "boards.h"
#include "command.h"

static ctl_status reset(const ctl_request *request)
{
    ctl_board board;
    const ctl_status status = ctl_board_find(request->operands[0], &board);
    if (status != CTL_OK)
        return status;
    ctl_board_add_names(&board, ctl_result());
    acl_error error;
    /* Opening a board resets its kernels and waits until that is over. */
    if (!ctl_board_open(&board, &error))
        return ctl_fail(CTL_NO_BOARD, "%s: %s", board.device, error.text);
    ctl_board_close(&board);
    ctl_say("Reset the kernels of %s (%s)\n", board.device, board.identity->name);
    return CTL_OK;
}

const ctl_command ctl_reset = {
    .name = "reset",
    .operands = "BOARD",
    .summary = "Stop and reset a board's kernels",
    .details = "Ends whatever a dead process left running, and restores device globals whose\n"
               "init_mode is reset. The image and the memory stay as they are.",
    .least_operands = 1,
    .most_operands = 1,
    .options = CTL_TAKES(STUB),
    .run = reset,
};
