#include "board_test.h"

namespace
{

void CL_CALLBACK count_buffer(cl_mem, void *counter)
{
    static_cast<Counter *>(counter)->add();
}

void CL_CALLBACK count_context(cl_context, void *counter)
{
    static_cast<Counter *>(counter)->add();
}

} // namespace

/* Five launches and a read wait behind a user event, and each test releases something they use. */
// clang-format off
TEST_GROUP_BASE(Lifetime, BoardTest)
{
    static constexpr size_t items = 1000;
    cl_program program;
    cl_mem values;
    cl_kernel bump;
    cl_event start;
    cl_event last;
    Ints result = Ints(items);

    void setup() override
    {
        open();
        basic(); // on the board first, so that the launches also need their image's bytes
        program = other_basic();
        values = buffer_of(counting(items));
        bump = kernel(program, "bump", values);
        start = user_event();
        for (int i = 0; i < 5; i++)
            release(launch_on(queue, bump, {start}, items));
        CL_OK(clEnqueueReadBuffer(queue, values, CL_FALSE, 0, items * sizeof(int), result.data(), 0,
                                  nullptr, &last));
    }

    void check_that_the_work_is_done()
    {
        CL_OK(clSetUserEventStatus(start, CL_COMPLETE));
        wait_for(last);
        CL_OK(clReleaseEvent(last));
        SAME_VALUES(counting(items, 500), result);
    }
};
// clang-format on

TEST(Lifetime, BufferLastsUntilItsCommandsEnd)
{
    Counter destroyed;
    CL_OK(clSetMemObjectDestructorCallback(values, count_buffer, &destroyed));
    release(values);
    // This would take the released buffer's place on the board.
    write(buffer(items * sizeof(int)), Ints(items, -1), new_queue());
    LONGS_EQUAL(0, destroyed.get());
    check_that_the_work_is_done();
    wait_until([&] { return destroyed.get() == 1; });
}

TEST(Lifetime, KernelMayBeReleased)
{
    release(bump);
    check_that_the_work_is_done();
}

TEST(Lifetime, ProgramAndKernelMayBeReleased)
{
    release(program);
    release(bump);
    check_that_the_work_is_done();
}

TEST(Lifetime, QueueMayBeReleased)
{
    release(queue);
    check_that_the_work_is_done();
}

TEST(Lifetime, ContextMayBeReleased)
{
    release(context);
    check_that_the_work_is_done();
}

TEST(Lifetime, EverythingMayBeReleasedAndThenGoes)
{
    Counter destroyed;
    CL_OK(clSetContextDestructorCallback(context, count_context, &destroyed));
    CL_OK(clRetainEvent(start));
    close();
    LONGS_EQUAL(0, destroyed.get());
    check_that_the_work_is_done();
    CL_OK(clReleaseEvent(start));
    wait_until([&] { return destroyed.get() == 1; });
}

TEST(Lifetime, WorkThatNobodyWaitsForFinishesAndFreesItsContext)
{
    Counter destroyed;
    CL_OK(clSetContextDestructorCallback(context, count_context, &destroyed));
    CL_OK(clReleaseEvent(last));
    CL_OK(clSetUserEventStatus(start, CL_COMPLETE));
    close();
    wait_until([&] { return destroyed.get() == 1; });
    SAME_VALUES(counting(items, 500), result);
}
