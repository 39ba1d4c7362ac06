#include "mmd/gate.h"

#include "base/clock.h"
#include "model/callback.h"

/* Counted over all boards, under the `ofs` profile alone. */
static atomic_uint calls;
static atomic_uint lone_calls;
static atomic_uint allocator_calls;

static bool is_ofs(const stub_library_options *library)
{
    return library->profile == STUB_PROFILE_OFS;
}

static bool join_library(stub_board *board, const char *name, bool alone)
{
    const unsigned others = atomic_fetch_add(&calls, 1);
    const unsigned lone_others = atomic_fetch_add(&lone_calls, alone);
    if (lone_others == 0 && (!alone || others == 0))
        return true;
    atomic_fetch_sub(&lone_calls, alone);
    atomic_fetch_sub(&calls, 1);
    return stub_misuse(board,
                       alone ? "%s overlaps another call" : "%s overlaps open, close or program",
                       name ? name : "a call");
}

static stub_call admit(stub_board *board, const char *name, bool alone)
{
    if (is_ofs(board->library) && !join_library(board, name, alone))
        return (stub_call){0};
    return (stub_call){board, board->library->profile == STUB_PROFILE_SIGNAL && stub_hold_signal()};
}

static void dismiss(stub_call call, bool alone)
{
    if (is_ofs(call.board->library)) {
        atomic_fetch_sub(&lone_calls, alone);
        atomic_fetch_sub(&calls, 1);
    }
    if (call.holds_signal)
        stub_allow_signal();
}

stub_call stub_enter_beside_image(int handle, const char *name)
{
    stub_board *board = stub_board_of(handle);
    if (!board) {
        if (name)
            stub_misuse(handle > 0 ? stub_board_at((handle - 1) % STUB_MAX_BOARDS) : NULL,
                        "%s was given handle %d, which is not open in this process", name, handle);
        return (stub_call){0};
    }
    return admit(board, name, false);
}

void stub_leave_beside_image(stub_call call)
{
    dismiss(call, false);
}

stub_call stub_enter(int handle, const char *name)
{
    const stub_call call = stub_enter_beside_image(handle, name);
    stub_board *board = call.board;
    if (!board)
        return call;
    atomic_fetch_add(&board->callers, 1);
    if (!atomic_load(&board->is_held) && atomic_load(&board->handle) == handle)
        return call;
    stub_leave(call);
    if (name)
        stub_misuse(board, "%s was called while it was being programmed or closed", name);
    return (stub_call){0};
}

void stub_leave(stub_call call)
{
    atomic_fetch_sub(&call.board->callers, 1);
    dismiss(call, false);
}

static bool may_be_alone(stub_board *board, const char *name)
{
    if (board->is_inherited) {
        stub_report(board, "%s: the board belongs to the process that this one was forked from",
                    name);
        return false;
    }
    return !stub_in_callback() || stub_misuse(board, "%s was called from a callback", name);
}

stub_call stub_enter_alone(stub_board *board, const char *name)
{
    if (!may_be_alone(board, name))
        return (stub_call){0};
    stub_interrupts_pause(board);
    const stub_call call = admit(board, name, true);
    if (!call.board) {
        stub_interrupts_resume(board, false);
        return call;
    }
    atomic_store(&board->is_held, true);
    while (atomic_load(&board->callers) > 0)
        acl_sleep(20 * ACL_MICROSECOND);
    return call;
}

void stub_leave_alone(stub_call call, bool forget_handlers)
{
    atomic_store(&call.board->is_held, false);
    dismiss(call, true);
    stub_interrupts_resume(call.board, forget_handlers);
}

bool stub_enter_allocator(const char *name)
{
    if (!is_ofs(stub_options()))
        return true;
    if (atomic_fetch_add(&allocator_calls, 1) == 0 && atomic_load(&lone_calls) == 0)
        return true;
    atomic_fetch_sub(&allocator_calls, 1);
    return stub_misuse(stub_board_at(0), "%s overlaps an allocator, open, close or program", name);
}

void stub_leave_allocator(void)
{
    if (is_ofs(stub_options()))
        atomic_fetch_sub(&allocator_calls, 1);
}
