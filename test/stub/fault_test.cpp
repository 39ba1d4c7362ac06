/* The faults that tests of a runtime rely on. */
#include "card.h"

TEST_GROUP(Faults){};

TEST(Faults, StrikeAfterTheSkippedChancesAndAsOftenAsAsked)
{
    set_env("ACL_STUB_FAULT", "open:1, version:2@1");
    const Reports reports;
    LONGS_EQUAL(-1, MMD(open)("stub0"));
    const Card card;
    for (bool struck : {false, true, true, false})
        CHECK_EQUAL(struck, card.get(0) != 0xA0C00002);
    LONGS_EQUAL(3, card.count("faults"));
}

TEST(Faults, ABadListIsRefusedWithAReason)
{
    set_env("ACL_STUB_FAULT", "gremlins");
    const Reports reports;
    LONGS_EQUAL(-1, MMD(open)("stub0"));
    REPORTED(reports, "no fault named 'gremlins'");
    LONGS_EQUAL(-1, MMD(stub_set_faults)(0, "hang:x"));
    REPORTED(reports, "NAME[:TIMES][@SKIP]");
    LONGS_EQUAL(-1, MMD(stub_set_faults)(1, "hang"));
}

TEST(Faults, InTheRom)
{
    Card card;
    card.arm("rom:1");
    CHECK(!contains(card.rom(), "stub"));
    card.arm("rom-length:1");
    STRCMP_EQUAL("", card.rom().c_str());
    CHECK(contains(card.rom(), "stub"));
}

TEST(Faults, AHungKernelOutlastsAStuckReset)
{
    Card card;
    card.program();
    card.arm("hang:1,reset:1");
    card.launch(MARK_FAST, with(1));
    card.put(0x30, 0);
    LONGS_EQUAL(0, card.get(0x30));
    LONGS_EQUAL(RUNNING, card.status(MARK_FAST) & 0xFFFF);
    card.reset();
    card.run(MARK_FAST, with(1));
    SAME_WORDS(Words{1}, card.read(ddr, 1));
}

TEST(Faults, ADeadLinkReadsAllOnesWithoutAnError)
{
    Card card;
    card.program();
    card.arm("link");
    card.launch(MARK_FAST, with(1));
    LONGS_EQUAL(UINT32_MAX, card.status(MARK_FAST));
    LONGS_EQUAL(-1, MMD(write)(card.handle, nullptr, 1, "x", card.memory, ddr));
    LONGS_EQUAL(-1, card.try_program(Image().bitstream()));
    card.arm("register:1");
    uint32_t word = 0;
    LONGS_EQUAL(-1, MMD(read)(card.handle, nullptr, 4, &word, card.registers, 0));
    LONGS_EQUAL(0, card.count("starts"));
}

TEST(Faults, AnExtraFinishIsCounted)
{
    Card card;
    card.program();
    card.arm("extra-finish");
    card.launch(MARK, with(1));
    LONGS_EQUAL(2, card.finish(MARK));
}

TEST(Faults, InProgramming)
{
    const Reports reports;
    Card card;
    card.program();
    card.bump();
    card.arm("program:1");
    LONGS_EQUAL(-1, card.try_program(Image().bitstream()));
    card.arm("program-silent:1");
    CHECK(card.try_program(Image().bitstream()) >= 0);
    LONGS_EQUAL(KEPT_INITIAL + 2, card.bump()[0]);
    card.arm("program-blank:2");
    LONGS_EQUAL(-1, card.try_program(Image().bitstream()));
    CHECK(!contains(card.rom(), "mark_fast"));
    SAME_WORDS(Words{KEPT_INITIAL + 2}, card.read(ddr, 1));
    LONGS_EQUAL(-1, card.try_program(Image().bitstream(), 0));
    SAME_WORDS(Words{0}, card.read(ddr, 1));
}

TEST(Faults, InChannelsAndGlobals)
{
    Card card;
    card.program();
    card.arm("channel:1,global:1");
    char name[] = "host_in";
    uint32_t word = 0;
    for (bool works : {false, true}) {
        CHECK_EQUAL(works, MMD(hostchannel_create)(card.handle, name, 4, 1) > 0);
        CHECK_EQUAL(works, MMD(simulation_device_global_interface_read)(card.handle, "kept", &word,
                                                                        0x40, 4) == 0);
    }
}

TEST(Faults, ExceptionsArriveEvenInYieldMode)
{
    set_env("ACL_STUB_MODE", "yield");
    Counter types;
    Card card;
    card.program();
    const auto handler = [](int, aocl_mmd_interrupt_info *info, void *data) {
        if (info->user_cb == 6 && memcmp(info->user_private_info, "stub0", 6) == 0)
            static_cast<Counter *>(data)->add(static_cast<long>(info->exception_type));
    };
    LONGS_EQUAL(0, MMD(set_device_interrupt_handler)(card.handle, handler, &types));
    card.arm("ecc:1,ecc-fatal:1");
    card.run(MARK, with(1));
    wait_until([&] { return types.get() == 3; });
    LONGS_EQUAL(0, MMD(stub_raise_exception)(0, 64));
    wait_until([&] { return types.get() == 67; });
    card.close();
    LONGS_EQUAL(-1, MMD(stub_raise_exception)(0, 1));
}
