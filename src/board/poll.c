/* Asks a kernel what has happened to it, in the fewest MMD calls that cannot lose a finish. */
#include "base/clock.h"
#include "base/log.h"
#include "board/internal.h"

#include <inttypes.h>

/* How long a kernel must look idle before a finish is taken to have been dropped. */
#define IDLE_LIMIT (50 * ACL_MILLISECOND)

enum {
    ACTIVE = ACL_STATUS_RUNNING | ACL_STATUS_START_WAITING,
    /* The running bit may trail the counter by a little. */
    SETTLING_READS = 64,
};

static bool too_many_finishes(acl_error *error)
{
    return acl_error_set(error, "it reported more finishes than it had starts");
}

/* A finish counted twice would otherwise pass for the finish of the launch queued behind it. */
static bool confirm_idle(acl_board *board, const acl_kernel_slot *slot, acl_error *error)
{
    for (int i = 0; i < SETTLING_READS; i++) {
        uint32_t status = 0;
        if (!acl_csr_get_status(board, slot, &status, error))
            return false;
        if (status & ACL_STATUS_DONE)
            break;
        if (!(status & ACTIVE))
            return true;
    }
    return too_many_finishes(error);
}

/* `was_active` is false only if the kernel had been seen to be idle. */
static bool read_counter(acl_board *board, acl_kernel_slot *slot, bool was_active,
                         uint32_t *out_finished, acl_error *error)
{
    if (!acl_csr_get(board, slot, board->kernels.layout->finish_counter, out_finished, error))
        return false;
    if (*out_finished > slot->in_flight)
        return too_many_finishes(error);
    return *out_finished < 2 || !was_active || confirm_idle(board, slot, error);
}

static bool take_finishes(acl_board *board, acl_kernel_slot *slot, uint32_t status,
                          uint32_t *out_finished, acl_error *error)
{
    if (!board->kernels.layout->finish_counter) {
        *out_finished = 1;
        return slot->in_flight > 0 ? acl_csr_put(board, slot, 0, 0, error)
                                   : too_many_finishes(error);
    }
    /* Version 5 drops a finish that falls in the very clock cycle of the counter's read. */
    const bool active = (status & ACTIVE) != 0;
    slot->finish_at_risk |= active && board->kernels.version == 5;
    return read_counter(board, slot, active, out_finished, error);
}

static uint32_t dropped_finishes(acl_kernel_slot *slot, uint32_t status)
{
    if (status & (ACTIVE | ACL_STATUS_DONE | ACL_STATUS_STALLED)) {
        slot->idle_since = 0;
        return 0;
    }
    const uint64_t now = acl_now();
    if (slot->idle_since == 0)
        slot->idle_since = now;
    if (now - slot->idle_since < IDLE_LIMIT)
        return 0;
    acl_debug("kernel %s is idle, so its finish was dropped", slot->kernel->name);
    return slot->in_flight;
}

static bool read_printf_count(acl_board *board, const acl_kernel_slot *slot, uint32_t *out_count,
                              acl_error *error)
{
    if (!acl_csr_get(board, slot, board->kernels.layout->printf_count, out_count, error))
        return false;
    return *out_count <= slot->printf_capacity ||
           acl_error_set(error, "it reported %" PRIu32 " bytes in a printf buffer of %" PRIu32,
                         *out_count, slot->printf_capacity);
}

static bool acknowledge_sample(acl_board *board, acl_kernel_slot *slot, acl_error *error)
{
    /* On version 3 this write would clear a finish that came just before it. */
    slot->finish_at_risk |= board->kernels.version == 3;
    return acl_csr_change_status(board, slot, ACL_STATUS_SAMPLE_TAKEN, 0, error);
}

static bool poll_status(acl_board *board, acl_kernel_slot *slot, acl_kernel_report *report,
                        acl_error *error)
{
    uint32_t status = 0;
    if (!acl_csr_get_status(board, slot, &status, error))
        return false;
    const bool done = (status & ACL_STATUS_DONE) && !acl_profile_is_autorun(slot);
    const bool prints = slot->kernel->printf_count > 0;
    if (slot->finish_at_risk)
        report->finished = dropped_finishes(slot, status);
    report->stalled = prints && (status & ACL_STATUS_STALLED);

    if (prints && (done || report->finished || report->stalled) &&
        !read_printf_count(board, slot, &report->printf_bytes, error))
        return false;
    if (report->stalled)
        return acl_csr_change_status(board, slot, 0, ACL_STATUS_STALLED, error);
    if (status & ACL_STATUS_SAMPLE_READY) {
        report->sample_ready = !done;
        if (!acknowledge_sample(board, slot, error))
            return false;
    }
    return !done || take_finishes(board, slot, status, &report->finished, error);
}

static bool poll_kernel(acl_board *board, size_t kernel, acl_kernel_report *out_report,
                        acl_error *error)
{
    acl_kernel_slot *slot = acl_kernels_find(board, kernel, error);
    if (!slot)
        return false;
    acl_kernel_report report = {0};
    const bool counter_suffices = board->kernels.version == 4 && acl_kernel_is_plain(slot);
    if (counter_suffices ? !read_counter(board, slot, true, &report.finished, error)
                         : !poll_status(board, slot, &report, error))
        return false;

    slot->in_flight -= report.finished;
    if (slot->in_flight == 0) {
        slot->finish_at_risk = false;
        slot->idle_since = 0;
    }
    *out_report = report;
    return true;
}

acl_board_status acl_board_poll(acl_board *board, size_t kernel, acl_kernel_report *out_report,
                                acl_error *error)
{
    *out_report = (acl_kernel_report){0};
    if (!acl_gate_try_enter(board))
        return ACL_BOARD_BUSY;
    const bool polled = poll_kernel(board, kernel, out_report, error);
    acl_gate_leave(board);
    return acl_board_status_of(polled);
}
