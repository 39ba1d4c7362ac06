#include "program.h"

#include "base/clock.h"
#include "board/claim.h"
#include "command.h"
#include "image/fitness.h"
#include "progress.h"

#include <acl/mmd.h>
#include <string.h>

ctl_status ctl_open_programmable(const char *path, ctl_input *out_image)
{
    ctl_status status = ctl_input_open_image(path, out_image);
    if (status == CTL_OK)
        status = ctl_input_parse(out_image);
    acl_error error;
    if (status == CTL_OK &&
        !acl_image_can_program(&out_image->container, out_image->design, &error))
        return ctl_fail(CTL_BAD_INPUT, "%s: %s", path, error.text);
    return status;
}

acl_program_result ctl_load_image(ctl_board *board, const ctl_input *image, bool preserve,
                                  acl_error *error)
{
    const acl_section *bitstream = acl_container_find(&image->container, ACL_SECTION_BITSTREAM);
    const acl_section *pll = acl_container_find(&image->container, ACL_SECTION_PLL_CONFIG);
    const acl_board_image content = {image->design, bitstream->data, bitstream->size,
                                     pll ? pll->data : NULL, pll ? pll->size : 0};
    return acl_board_program(board->board, &content, preserve, error);
}

#define MMD_FUNCTION(board, name)                                                                  \
    ((__typeof__(aocl_mmd_##name) *)acl_board_symbol(board, "aocl_mmd_" #name))

static bool hand_to_library(const ctl_board *board, const acl_section *bitstream, acl_error *error)
{
    const int handle = MMD_FUNCTION(board->board, open)(board->identity->name);
    if (handle < 0)
        return acl_error_set(error, "the library failed to open it (error %d)", handle);
    __typeof__(aocl_mmd_program) *program = MMD_FUNCTION(board->board, program);
    __typeof__(aocl_mmd_reprogram) *reprogram = MMD_FUNCTION(board->board, reprogram);
    void *bytes = (void *)bitstream->data;
    int result = -1;
    if (program)
        result = program(handle, bytes, bitstream->size, AOCL_MMD_PROGRAM_PRESERVE_GLOBAL_MEM);
    if (program && result < 0)
        result = program(handle, bytes, bitstream->size, 0);
    if (reprogram && result < 0)
        result = reprogram(handle, bytes, bitstream->size);
    MMD_FUNCTION(board->board, close)(result < 0 ? handle : result);
    return result >= 0 ||
           acl_error_set(error, "the library failed to program it (error %d)", result);
}

/* A board whose design is broken or too old cannot be started, so the library is asked directly,
 * with no access to registers. Opening the board afterwards shows whether that worked. */
static ctl_status rescue(ctl_board *board, const ctl_input *image, acl_error *error)
{
    int claim = ACL_NO_CLAIM;
    if (!acl_claim_take(board->identity, &claim, error))
        return CTL_NO_BOARD;
    const bool loaded =
        hand_to_library(board, acl_container_find(&image->container, ACL_SECTION_BITSTREAM), error);
    acl_claim_drop(claim);
    if (!loaded || !ctl_board_open(board, error))
        return CTL_FAILED;
    if (strcmp(board->resident->hash, image->design->hash) == 0)
        return CTL_OK;
    acl_error_set(error, "after programming it holds image %s rather than %s",
                  board->resident->hash, image->design->hash);
    return CTL_FAILED;
}

static ctl_status open_and_load(ctl_board *board, const ctl_input *image, bool force,
                                acl_error *error)
{
    if (!ctl_board_open(board, error))
        return force ? rescue(board, image, error) : CTL_NO_BOARD;
    if (!force && !acl_image_is_for_board(&image->container, board->resident->board, error))
        return CTL_BAD_INPUT;
    return ctl_load_image(board, image, false, error) == ACL_PROGRAM_DONE ? CTL_OK : CTL_FAILED;
}

static ctl_status program_board(ctl_board *board, const ctl_input *image, bool force)
{
    acl_error error;
    const uint64_t start = acl_now();
    ctl_progress *progress = ctl_progress_begin("Programming", 0);
    const ctl_status status = open_and_load(board, image, force, &error);
    ctl_board_close(board);
    ctl_progress_end(progress);
    ctl_board_add_names(board, ctl_result());
    if (status != CTL_OK)
        return ctl_fail(status, "%s: %s", board->device, error.text);

    const double seconds = (double)(acl_now() - start) / (double)ACL_SECOND;
    ctl_say("Programmed %s (%s) with %s in %s\n", board->device, board->identity->name, image->path,
            ctl_time_phrase(seconds).text);
    ctl_add_text(ctl_result(), "hash", image->design->hash);
    ctl_add_number(ctl_result(), "seconds", seconds);
    return CTL_OK;
}

static ctl_status program(const ctl_request *request)
{
    ctl_input image;
    ctl_board board;
    ctl_status status = ctl_open_programmable(request->operands[1], &image);
    if (status == CTL_OK)
        status = ctl_board_find(request->operands[0], &board);
    if (status == CTL_OK)
        status = program_board(&board, &image, request->options[CTL_OPTION_FORCE] != NULL);
    if (status == CTL_OK && request->as_aocl)
        ctl_say("Program succeed.\n"); /* what scripts look for */
    ctl_input_close(&image);
    return status;
}

const ctl_command ctl_program = {
    .name = "program",
    .operands = "BOARD IMAGE",
    .summary = "Load an image into a board",
    .details = "Loads IMAGE, whatever BOARD holds, and reads the board's ROM to confirm it. With\n"
               "--force the image may be for another variant of the board, and the board may hold\n"
               "a design that is broken or too old to open.",
    .least_operands = 2,
    .most_operands = 2,
    .options = CTL_TAKES(FORCE) | CTL_TAKES(STUB),
    .run = program,
};
