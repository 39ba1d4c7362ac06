#include "board/profile.h"

#include "base/settings.h"
#include "board/internal.h"

#include <string.h>

/* The profile control register. */
enum {
    CLEAR_COUNTERS = 1 << 1,
    COUNTING = 1 << 2,
    SNAPSHOT = 1 << 3,
    SELECTOR_SHIFT = 4,
    SELECTOR_MASK = 3 << SELECTOR_SHIFT,
};

/* Counters go on changing for some cycles after they are stopped; these writes wait that out. */
enum {
    SETTLING_WRITES = 6
};

acl_profile_settings acl_profile_read_settings(void)
{
    return (acl_profile_settings){
        .active = acl_setting_flag("ACL_RUNTIME_PROFILING_ACTIVE", false),
        .selector = (int)acl_setting_number("ACL_INTERAL_SHARED_CONTROL_SETTING", -1, 3, -1),
        .start_cycle = acl_setting_number("ACL_PROFILE_START_CYCLE", 0, INT64_MAX, -1),
        .stop_cycle = acl_setting_number("ACL_PROFILE_STOP_CYCLE", 0, INT64_MAX, -1),
    };
}

static bool change_control(acl_board *board, const acl_kernel_slot *slot, uint32_t set,
                           uint32_t clear, acl_error *error)
{
    const uint32_t offset = board->kernels.layout->profile_control;
    const uint32_t commands = CLEAR_COUNTERS | SNAPSHOT;
    uint32_t control = 0;
    return acl_csr_get(board, slot, offset, &control, error) &&
           acl_csr_put(board, slot, offset, (control & ~commands & ~clear) | set, error);
}

static bool write_cycle(acl_board *board, const acl_kernel_slot *slot, uint32_t offset,
                        int64_t cycle, acl_error *error)
{
    return cycle < 0 || acl_window_write(board, (uint64_t)slot->kernel->register_offset + offset,
                                         &cycle, sizeof cycle, error);
}

bool acl_profile_is_autorun(const acl_kernel_slot *slot)
{
    return slot->kernel->profile_words > 0 &&
           strcmp(slot->kernel->name, "Intel_Internal_Collect_Autorun_Profiling") == 0;
}

bool acl_profile_select(acl_board *board, const acl_kernel_slot *slot, acl_error *error)
{
    if (board->profile.selector < 0 || slot->kernel->profile_words == 0)
        return true;
    return change_control(board, slot, (uint32_t)board->profile.selector << SELECTOR_SHIFT,
                          SELECTOR_MASK, error);
}

static bool start_kernel(acl_board *board, const acl_kernel_slot *slot, acl_error *error)
{
    const acl_csr_layout *layout = board->kernels.layout;
    if (!write_cycle(board, slot, layout->profile_start_cycle, board->profile.start_cycle, error) ||
        !write_cycle(board, slot, layout->profile_stop_cycle, board->profile.stop_cycle, error))
        return false;
    return !acl_profile_is_autorun(slot) || (acl_profile_select(board, slot, error) &&
                                             change_control(board, slot, CLEAR_COUNTERS, 0, error));
}

bool acl_profile_start(acl_board *board, acl_error *error)
{
    for (size_t i = 0; i < board->kernels.count; i++) {
        if (!start_kernel(board, &board->kernels.slots[i], error))
            return false;
    }
    return true;
}

static bool read_out(acl_board *board, const acl_kernel_slot *slot, uint64_t *counters,
                     acl_error *error)
{
    const uint64_t data =
        (uint64_t)slot->kernel->register_offset + board->kernels.layout->profile_data;
    if (!change_control(board, slot, SNAPSHOT, 0, error))
        return false;
    for (uint32_t i = 0; i < slot->kernel->profile_words; i++) {
        if (!acl_window_read(board, data, &counters[i], sizeof counters[i], error))
            return false;
    }
    return acl_csr_change_status(board, slot, ACL_STATUS_SAMPLE_TAKEN, 0, error);
}

static bool read_out_paused(acl_board *board, const acl_kernel_slot *slot, uint64_t *counters,
                            acl_error *error)
{
    for (int i = 0; i < SETTLING_WRITES; i++) {
        if (!change_control(board, slot, 0, COUNTING, error))
            return false;
    }
    return read_out(board, slot, counters, error) && acl_profile_select(board, slot, error) &&
           change_control(board, slot, COUNTING, 0, error);
}

static bool read_profile(acl_board *board, size_t kernel, bool on_demand, uint64_t *counters,
                         acl_error *error)
{
    acl_kernel_slot *slot = acl_kernels_find(board, kernel, error);
    if (!slot)
        return false;
    /* On version 3 a write to the status would clear a finish that came just before it. */
    slot->finish_at_risk |= board->kernels.version == 3 && slot->in_flight > 0;
    return on_demand ? read_out_paused(board, slot, counters, error)
                     : read_out(board, slot, counters, error);
}

bool acl_board_read_profile(acl_board *board, size_t kernel, bool on_demand, uint64_t *out_counters,
                            acl_error *error)
{
    acl_gate_enter(board);
    const bool read = read_profile(board, kernel, on_demand, out_counters, error);
    acl_gate_leave(board);
    return read;
}

int acl_board_profile_selector(const acl_board *board)
{
    return board->profile.selector;
}
