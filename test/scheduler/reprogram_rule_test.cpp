/* Every row of the reprogram table, with eager loading on and off. */
#include "context.h"

namespace
{
const Image plain{'a'};
const Image other{'b'};
const Image resettable{'c', Image::RESET_GLOBAL};
const Image stateful{'d', Image::REPROGRAM_GLOBAL};

struct BothWays : acl_device_op_test_ctx_t {
    /* Eager loading moves the first operation ahead, and must change nothing else. */
    void with_and_without_eager_loading(const Image &resident, const std::function<void()> &check)
    {
        for (const char *eager : {"1", "0"}) {
            set_env("AOCL_EAGERLY_LOAD_FIRST_BINARY", eager);
            open(resident);
            check();
            close();
        }
    }
};

} // namespace

TEST_GROUP_BASE(ReprogramRule, BothWays){};

TEST(ReprogramRule, EagerLoadingProgramsAtCreationOnlyWhenOn)
{
    open();
    load(plain);
    CHECK_STARTED("REPROGRAM");
    close();

    set_env("AOCL_EAGERLY_LOAD_FIRST_BINARY", "0");
    open();
    cl_program program = load(plain);
    CHECK_STARTED("");
    run(program);
    CHECK_STARTED("REPROGRAM KERNEL");
}

TEST(ReprogramRule, AnotherImageIsReplaced)
{
    with_and_without_eager_loading(other, [&] {
        run(load(plain));
        CHECK_STARTED("REPROGRAM KERNEL");
        CHECK(board.image == plain.autodiscovery());
    });
}

TEST(ReprogramRule, SameImageWithoutStateIsOnlyReset)
{
    with_and_without_eager_loading(resettable, [&] {
        cl_program first = load(resettable);
        run(first);
        run(first);
        CHECK_STARTED("TAKE_OVER KERNEL KERNEL");
        LONGS_EQUAL(0, board.resets); /* opening the board has reset it */
        release(first);
        run(load(resettable));
        CHECK_STARTED("TAKE_OVER KERNEL");
        LONGS_EQUAL(1, board.resets);
        LONGS_EQUAL(0, board.programmings);
    });
}

TEST(ReprogramRule, StatefulImageLeftByAnotherProcessIsProgrammedAgain)
{
    with_and_without_eager_loading(stateful, [&] {
        board.counter = 41;
        cl_program program = load(stateful);
        run(program);
        CHECK_STARTED("REPROGRAM KERNEL");
        LONGS_EQUAL(1, read_counter(program));
    });
}

TEST(ReprogramRule, HostAccessIsAUseToo)
{
    with_and_without_eager_loading(stateful, [&] {
        board.counter = 41;
        LONGS_EQUAL(0, read_counter(load(stateful)));
        CHECK_STARTED("REPROGRAM GLOBAL_READ");
    });
}

TEST(ReprogramRule, StatefulImageOfAReleasedProgramIsProgrammedAgain)
{
    with_and_without_eager_loading(other, [&] {
        cl_program first = load(stateful);
        run(first);
        release(first);
        cl_program second = load(stateful);
        run(second);
        CHECK_STARTED("REPROGRAM KERNEL REPROGRAM KERNEL");
        LONGS_EQUAL(1, read_counter(second));
    });
}

TEST(ReprogramRule, LiveProgramsOfOneImageShareItsValues)
{
    with_and_without_eager_loading(other, [&] {
        cl_program first = load(stateful);
        run(first);
        run(first);
        cl_program second = load(stateful);
        run(second);
        release(first);
        run(second);
        CHECK_STARTED("REPROGRAM KERNEL KERNEL KERNEL KERNEL");
        LONGS_EQUAL(4, read_counter(second));
    });
}

TEST(ReprogramRule, NothingRunsAfterAFailedAttemptUntilOneSucceeds)
{
    with_and_without_eager_loading(other, [&] {
        cl_program first = load(plain);
        cl_program second = load(other);
        run(first);
        take_started();
        board.programmings_to_fail = 1;
        cl_event failed = launch(kernel(second));
        LONGS_EQUAL(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents(1, &failed));
        CHECK_STARTED("REPROGRAM");
        run(first);
        CHECK_STARTED("REPROGRAM KERNEL");
    });
}

TEST(ReprogramRule, EveryLaunchPolicyProgramsBeforeEachStatefulLaunch)
{
    set_env("ACL_REPROGRAM_POLICY", "every-launch");
    with_and_without_eager_loading(other, [&] {
        cl_program program = load(stateful);
        take_started();
        run(program);
        run(program);
        LONGS_EQUAL(1, read_counter(program));
        CHECK_STARTED("REPROGRAM KERNEL REPROGRAM KERNEL GLOBAL_READ");

        cl_program stateless = load(resettable);
        run(stateless);
        run(stateless);
        CHECK_STARTED("REPROGRAM KERNEL KERNEL");
    });
}

TEST(ReprogramRule, GoingAwayAndBackStartsFromTheInitialValues)
{
    with_and_without_eager_loading(other, [&] {
        cl_program first = load(stateful);
        cl_program second = load(plain);
        run(first);
        run(second);
        run(first);
        CHECK_STARTED("REPROGRAM KERNEL REPROGRAM KERNEL REPROGRAM KERNEL");
        LONGS_EQUAL(1, read_counter(first));
    });
}
