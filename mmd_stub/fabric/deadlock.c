#include "fabric/deadlock.h"

#include "base/clock.h"
#include "fabric/fabric.h"
#include "model/board.h"

#include <inttypes.h>
#include <stdio.h>

#define CHECKS_PER_PERIOD 4

/* A kernel with channels has one runner. */
static unsigned wait_of(const stub_unit *unit)
{
    return unit->code ? atomic_load(&unit->launch.runners[0].waits_for) : 0;
}

static bool is_running(stub_unit *unit)
{
    stub_spin_lock(&unit->lock);
    const bool running = unit->state.running;
    stub_spin_unlock(&unit->lock);
    return running;
}

/* Autorun kernels wait for work whenever there is none, so a launch has to be waiting too. */
static bool all_wait(stub_fabric *fabric)
{
    bool a_launch_waits = false;
    for (stub_unit *unit = fabric->units; unit < fabric->units + fabric->unit_count; unit++) {
        if (wait_of(unit))
            a_launch_waits |= unit->kernel != NULL;
        else if (is_running(unit))
            return false;
    }
    return a_launch_waits;
}

static uint64_t activity_of(stub_fabric *fabric)
{
    uint64_t activity = atomic_load(&fabric->board->counts.values[STUB_COUNT_STARTS]);
    for (size_t i = 0; i < fabric->link_count; i++)
        activity += stub_channel_measure(&fabric->links[i].channel).moves;
    return activity;
}

static const char *far_end(const stub_link *link)
{
    if (stub_link_reaches_host(link))
        return "host pipe";
    return link->declared->kind == ACL_STUB_CHANNEL_INTERNAL ? "channel" : "io channel";
}

static void report_unit(stub_fabric *fabric, const stub_unit *unit, unsigned wait)
{
    stub_link *link = &fabric->links[wait >> STUB_WAIT_CHANNEL_SHIFT];
    const stub_channel_level level = stub_channel_measure(&link->channel);
    char copy[48] = "";
    if (!unit->kernel)
        snprintf(copy, sizeof copy, " (autorun %u,%u,%u)", unit->compute_id[0], unit->compute_id[1],
                 unit->compute_id[2]);
    stub_report(fabric->board, "  %s%s waits to %s %s %s, which holds %zu of %zu", unit->code->name,
                copy, wait & STUB_WAIT_TO_WRITE ? "write" : "read", far_end(link),
                link->declared->name, level.elements, level.depth);
}

static void report(stub_fabric *fabric)
{
    stub_board *board = fabric->board;
    stub_report(board,
                "deadlock: every running kernel is blocked, and nothing has moved for %" PRIu64
                " ms",
                board->options.deadlock_time / ACL_MILLISECOND);
    for (stub_unit *unit = fabric->units; unit < fabric->units + fabric->unit_count; unit++) {
        const unsigned wait = wait_of(unit);
        if (wait)
            report_unit(fabric, unit, wait);
    }
    stub_count(&board->counts, STUB_COUNT_DEADLOCKS, 1);
}

uint64_t stub_deadlock_check(stub_fabric *fabric, uint64_t now)
{
    stub_deadlock_watch *watch = &fabric->deadlock;
    const uint64_t period = fabric->board->options.deadlock_time;
    if (period == 0 || fabric->link_count == 0)
        return ACL_FOREVER;
    const uint64_t activity = activity_of(fabric);
    if (activity != watch->activity || !all_wait(fabric)) {
        *watch = (stub_deadlock_watch){.activity = activity};
    } else if (watch->still_since == 0) {
        watch->still_since = now;
    } else if (!watch->reported && now - watch->still_since >= period) {
        watch->reported = true;
        report(fabric);
    }
    return period / CHECKS_PER_PERIOD;
}
