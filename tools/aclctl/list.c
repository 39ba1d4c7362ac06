/* Lists the machine's boards. */
#include "boards.h"
#include "command.h"

static void list_board(ctl_board *board, const ctl_request *request, cJSON *object)
{
    const bool open = !request->options[CTL_OPTION_NO_OPEN];
    acl_error error;
    const bool opened = open && ctl_board_open(board, &error);
    if (request->command == &ctl_list_devices)
        ctl_board_describe_as_aocl(board, object);
    else
        ctl_board_describe(board, object);
    if (open)
        ctl_add_flag(object, "available", opened);
    if (open && !opened) {
        ctl_say("  Unavailable:  %s\n", error.text);
        ctl_add_text(object, "error", error.text);
    }
    ctl_board_close(board);
}

static ctl_status list(const ctl_request *request)
{
    cJSON *boards = ctl_add_array(ctl_result(), "boards");
    if (ctl_board_count() == 0)
        ctl_note("%s", ctl_no_boards_advice);
    for (size_t i = 0; i < ctl_board_count(); i++) {
        if (i > 0)
            ctl_say("\n");
        ctl_board board;
        ctl_board_at(i, &board);
        list_board(&board, request, ctl_add_object(boards, NULL));
    }
    return CTL_OK;
}

const ctl_command ctl_list = {
    .name = "list",
    .summary = "List the boards and the images that they hold",
    .details = "Opens each board for a moment, as an OpenCL program that lists devices does. That\n"
               "resets its kernels. A board that another aclrt process is using is left alone.",
    .options = CTL_TAKES(NO_OPEN) | CTL_TAKES(STUB),
    .run = list,
};

const ctl_command ctl_list_devices = {
    .name = "list-devices",
    .details = "Does what list does, in the layout of aocl.",
    .options = CTL_TAKES(NO_OPEN) | CTL_TAKES(STUB),
    .run = list,
};
