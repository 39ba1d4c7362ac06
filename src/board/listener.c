#include "board/listener.h"

#include "board/internal.h"

void acl_listener_interrupt(acl_board *board)
{
    if (atomic_load_explicit(&board->listening, memory_order_acquire) && board->listener.interrupt)
        board->listener.interrupt(board->listener.data);
}

static void on_interrupt(int handle, void *board)
{
    (void)handle;
    acl_listener_interrupt(board);
}

static void on_exception(int handle, aocl_mmd_interrupt_info *info, void *data)
{
    (void)handle;
    acl_board *board = data;
    if (!info || !atomic_load_explicit(&board->listening, memory_order_acquire) ||
        !board->listener.exception)
        return;
    board->listener.exception(board->listener.data, info->exception_type, info->user_private_info,
                              info->user_private_info ? info->user_cb : 0);
}

bool acl_listener_attach(acl_board *board, acl_error *error)
{
    const acl_mmd *mmd = &board->library->mmd;
    const int result = mmd->set_interrupt_handler(board->handle, on_interrupt, board);
    if (result < 0)
        return acl_error_set(error, "the library refused the interrupt handler (error %d)", result);
    /* A library may export this and still have no exceptions to report on some boards. */
    if (mmd->set_device_interrupt_handler)
        mmd->set_device_interrupt_handler(board->handle, on_exception, board);
    return true;
}

/* One thread at a time is enough, and a library need not expect more. */
bool acl_listener_yield(acl_board *board)
{
    if (board->handle < 0 || atomic_exchange_explicit(&board->yielding, true, memory_order_acquire))
        return false;
    const bool worked = board->library->mmd.yield(board->handle) != 0;
    atomic_store_explicit(&board->yielding, false, memory_order_release);
    return worked;
}

void acl_board_yield(acl_board *board)
{
    if (!board->identity.uses_yield || !acl_gate_try_enter(board))
        return;
    acl_listener_yield(board);
    acl_gate_leave(board);
}
