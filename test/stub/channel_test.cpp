/* Channels between kernels, autorun kernels, files, host pipes and the deadlock report. */
#include "card.h"

#include <fcntl.h>
#include <sys/stat.h>

namespace
{

std::string bytes_of(const Words &words)
{
    return {reinterpret_cast<const char *>(words.data()), 4 * words.size()};
}

struct HostChannel {
    HostChannel(const Card &owner, std::string name, size_t size, int direction)
        : card(owner), number(MMD(hostchannel_create)(card.handle, name.data(), size, direction))
    {
        CHECK(number > 0);
    }

    unsigned char *offer(size_t *size, int port = 0) const
    {
        int status = -1;
        void *bytes = MMD(hostchannel_get_sideband_buffer)(
            card.handle, number, static_cast<aocl_mmd_hostchannel_port_id_t>(port), size, &status);
        LONGS_EQUAL(0, status);
        return static_cast<unsigned char *>(bytes);
    }

    size_t available() const
    {
        size_t size = 0;
        int status = -1;
        MMD(hostchannel_get_buffer)(card.handle, number, &size, &status);
        LONGS_EQUAL(0, status);
        return size;
    }

    size_t acknowledge(size_t size) const
    {
        int status = -1;
        return MMD(hostchannel_ack_buffer)(card.handle, number, size, &status);
    }

    void send(uint32_t value) const
    {
        size_t size = 0;
        wait_until([&] { return available() > 0; });
        memcpy(offer(&size), &value, 4);
        LONGS_EQUAL(4, acknowledge(4));
    }

    uint32_t receive() const
    {
        size_t size = 0;
        uint32_t value = 0;
        wait_until([&] { return available() > 0; });
        memcpy(&value, offer(&size), 4);
        LONGS_EQUAL(4, acknowledge(4));
        return value;
    }

    const Card &card;
    const int number;
};

/* How many elements a writer gets rid of when nobody reads. */
uint64_t capacity_of(const Card &card, uint32_t channel)
{
    card.launch(RELAY, relay(100, NO_CHANNEL, channel));
    wait_until([&] { return card.counters(RELAY)[ACL_STUB_PROFILE_WRITE_STALLS] > 0; });
    return card.counters(RELAY)[ACL_STUB_PROFILE_WRITES];
}

} // namespace

TEST_GROUP(Channels){};

TEST(Channels, CarryAStreamInAnyLaunchOrderOnAnyNumberOfThreads)
{
    const uint32_t count = 3000;
    const arguments stages[] = {relay(count, NO_CHANNEL, DEEP), relay(count, DEEP, SHALLOW),
                                relay(count, SHALLOW, NO_CHANNEL)};
    for (const char *threads : {"1", "4"}) {
        set_env("ACL_STUB_THREADS", threads);
        Card card;
        card.program();
        for (int turn = 0; turn < 3; turn++) {
            card.write(ddr, Words(count, 0));
            for (int i = 0; i < 3; i++)
                card.launch(RELAY + i, stages[(i + turn) % 3]);
            for (int i = 0; i < 3; i++)
                card.finish(RELAY + i);
            CHECK(counting(count) == card.read(ddr, count));
        }
    }
}

TEST(Channels, DepthIsExact)
{
    Card card;
    card.program();
    LONGS_EQUAL(3, capacity_of(card, DEEP));
    card.reset();
    LONGS_EQUAL(1, capacity_of(card, SHALLOW));
    card.close();
    set_env("ACL_STUB_CHANNEL_DEPTH", "17");
    card.open();
    LONGS_EQUAL(17, capacity_of(card, SHALLOW));
}

TEST(Channels, ContentLastsUntilAReset)
{
    Card card;
    card.program();
    card.run(RELAY, relay(3, NO_CHANNEL, DEEP));
    card.run(RELAY, relay(2, DEEP, NO_CHANNEL));
    SAME_WORDS(counting(2), card.read(ddr, 2));
    card.reset();
    LONGS_EQUAL(3, capacity_of(card, DEEP));
}

TEST(Channels, TwoReadersOfOneChannelBothGetOn)
{
    Card card;
    card.program();
    card.launch(RELAY, relay(20, DEEP, NO_CHANNEL));
    card.launch(RELAY_2, relay(20, DEEP, NO_CHANNEL, ddr + 80));
    card.run(RELAY_POLLING, relay(40, NO_CHANNEL, DEEP));
    card.finish(RELAY);
    card.finish(RELAY_2);
    uint64_t seen = 0;
    for (uint32_t value : card.read(ddr, 40))
        seen |= uint64_t{1} << value;
    CHECK(seen == (uint64_t{1} << 40) - 1);
}

TEST(Channels, CountersGiveTransfersForEachChannel)
{
    Card card;
    card.program();
    card.launch(RELAY, relay(50, NO_CHANNEL, DEEP));
    card.launch(RELAY_2, relay(50, DEEP, SHALLOW));
    card.run(RELAY_POLLING, relay(50, SHALLOW, NO_CHANNEL));
    card.finish(RELAY_2);
    const auto counters = card.counters(RELAY_2);
    LONGS_EQUAL(50, counters[ACL_STUB_PROFILE_READS]);
    LONGS_EQUAL(50, counters[ACL_STUB_PROFILE_WRITES]);
    LONGS_EQUAL(50, counters[ACL_STUB_PROFILE_CHANNELS + 2 * SHALLOW]);
    LONGS_EQUAL(counters[ACL_STUB_PROFILE_READ_STALLS],
                counters[ACL_STUB_PROFILE_CHANNELS + 2 * DEEP + 1]);
    card.run(RELAY_2, relay(1, NO_CHANNEL, DEEP));
    LONGS_EQUAL(1, card.counters(RELAY_2)[ACL_STUB_PROFILE_WRITES]);
}

TEST(Channels, AutorunCopiesKnowTheirIdsAndWakeFromIdleness)
{
    Card card;
    card.program();
    for (int round = 0; round < 2; round++) {
        sleep_ms(20);
        card.launch(RELAY, relay(10, NO_CHANNEL, STAGE_0));
        card.run(RELAY_2, relay(10, STAGE_2, NO_CHANNEL));
        SAME_WORDS(counting(10, 1, 100), card.read(ddr, 10));
        wait_until([&] { return card.counters(KERNEL_COUNT)[ACL_STUB_PROFILE_WRITES] == 20; });
        card.reset();
    }
}

TEST(Channels, DeadlockIsReportedOnce)
{
    set_env("ACL_STUB_DEADLOCK_MS", "8");
    const Reports reports;
    Card card;
    card.program();
    sleep_ms(40);
    LONGS_EQUAL(0, card.count("deadlocks"));
    card.launch(MEET, with(2));
    card.launch(RELAY, relay(9, NO_CHANNEL, DEEP));
    card.launch(RELAY_POLLING, relay(1, HOST_IN, NO_CHANNEL));
    sleep_ms(40);
    LONGS_EQUAL(0, card.count("deadlocks"));
    card.run(MARK, with(1, ddr)); // lets MEET end
    wait_until([&] { return card.count("deadlocks") > 0; });
    REPORTED(reports, "relay waits to write channel deep, which holds 3 of 3");
    REPORTED(reports, "relay_polling waits to read host pipe host_in, which holds 0 of 4");
    REPORTED(reports, "stage (autorun 0,1,0) waits to read channel stage[1]");
    sleep_ms(40);
    LONGS_EQUAL(1, card.count("deadlocks"));
}

TEST_GROUP(Files){};

TEST(Files, AReaderWaitsForItsFileToAppearAndGrow)
{
    const Reports reports;
    Card card;
    card.program();
    const std::string input = bytes_of(counting(20000, 5));
    card.launch(RELAY, relay(20000, FILE_IN, FILE_OUT));
    wait_until([&] { return contains(reports.text(), "cannot open ./adc"); });
    const int file = open("adc", O_WRONLY | O_CREAT, 0600);
    LONGS_EQUAL(6, write(file, input.data(), 6));
    wait_until([&] { return card.counters(RELAY)[ACL_STUB_PROFILE_WRITES] == 1; });
    LONGS_EQUAL(input.size() - 6, write(file, input.data() + 6, input.size() - 6));
    close(file);
    card.finish(RELAY);
    CHECK(input == read_file("dac"));
    card.reset();
    card.run(RELAY, relay(1, FILE_IN, FILE_OUT));
    CHECK(bytes_of({5}) == read_file("dac"));
}

TEST(Files, MayBeEmptiedOrReplacedBetweenLaunches)
{
    const Reports reports;
    LONGS_EQUAL(0, symlink("dac", "adc"));
    Card card;
    card.program();
    for (uint32_t count : {4, 9, 2, 6}) {
        if (count == 2)
            unlink("dac");
        write_file("dac", "");
        card.run(RELAY, relay(count, NO_CHANNEL, FILE_OUT));
        card.run(RELAY_2, relay(count - 1, FILE_IN, NO_CHANNEL));
        CHECK(bytes_of(counting(count)) == read_file("dac"));
        SAME_WORDS(counting(count - 1), card.read(ddr, count - 1));
    }
}

TEST(Files, AFifoJoinsTwoBoardsAndHoldsTheWriterBack)
{
    set_env("ACL_STUB_BOARDS", "2");
    set_env("ACL_STUB_IO_DIR", "wires");
    LONGS_EQUAL(0, mkdir("wires", 0700) | mkfifo("wires/dac", 0600) | symlink("dac", "wires/adc"));
    Card sender(0), receiver(1);
    sender.program();
    receiver.program();
    const uint32_t count = 20000;
    sender.launch(RELAY, relay(count, NO_CHANNEL, FILE_OUT));
    receiver.run(RELAY, relay(count, FILE_IN, NO_CHANNEL));
    sender.finish(RELAY);
    CHECK(counting(count) == receiver.read(ddr, count));
}

TEST_GROUP(HostPipes){};

TEST(HostPipes, ChannelsOfferTheirWholeSizeAndWrapAround)
{
    Card card;
    card.program();
    const HostChannel in(card, "host_in", 12, 1), out(card, "host_out", 8, 0);
    LONGS_EQUAL(12, in.available());
    LONGS_EQUAL(0, out.available());
    for (uint32_t value : {0, 1, 2})
        in.send(value);
    LONGS_EQUAL(0, in.available());
    LONGS_EQUAL(0, in.acknowledge(4));
    card.launch(RELAY, relay(20, HOST_IN, HOST_OUT));
    for (uint32_t i = 0; i < 20; i++) {
        LONGS_EQUAL(i, out.receive());
        if (i + 3 < 20)
            in.send(i + 3);
    }
    card.finish(RELAY);
}

TEST(HostPipes, AChannelMayComeBeforeItsImageAndOutlastIt)
{
    Card card;
    const HostChannel out(card, "host_out", 16, 0);
    LONGS_EQUAL(0, out.available());
    for (int round = 0; round < 2; round++) {
        card.program();
        card.run(RELAY, relay(3, NO_CHANNEL, HOST_OUT));
        LONGS_EQUAL(0, out.receive());
        LONGS_EQUAL(8, out.available());
    }
}

TEST(HostPipes, WhatAKernelWroteBeforeTheChannelExistedIsKept)
{
    Card card;
    card.program();
    card.run(RELAY, relay(4, NO_CHANNEL, HOST_OUT));
    const HostChannel out(card, "host_out", 4, 0);
    for (uint32_t i = 0; i < 4; i++)
        LONGS_EQUAL(i, out.receive());
}

TEST(HostPipes, MisuseIsRefused)
{
    const Reports reports;
    Card card;
    card.program();
    char name[] = "host_out";
    LONGS_EQUAL(-1, MMD(hostchannel_create)(card.handle, name, 16, 1));
    REPORTED(reports, "runs the other way");
    LONGS_EQUAL(-1, MMD(hostchannel_create)(card.handle, name, SIZE_MAX, 0));
    const HostChannel out(card, name, 16, 0);
    LONGS_EQUAL(0, MMD(hostchannel_destroy)(card.handle, out.number));
    size_t size = 1;
    int status = 0;
    CHECK(!MMD(hostchannel_get_buffer)(card.handle, out.number, &size, &status));
    CHECK(status < 0 && size == 0);
}

TEST(HostPipes, SidebandsTravelOnTheirOwnPorts)
{
    Card card;
    card.program();
    const HostChannel in(card, "framed_in", 8, 1), out(card, "framed_out", 8, 0);
    size_t size = 0;
    memcpy(in.offer(&size), "\x11\x22", 2);
    LONGS_EQUAL(2, size);
    *in.offer(&size, AOCL_MMD_HOSTCHANNEL_PORT_AVALON_SOP) = 0x33;
    *in.offer(&size, AOCL_MMD_HOSTCHANNEL_PORT_AVALON_EOP) = 0x44;
    LONGS_EQUAL(0, in.acknowledge(2));
    LONGS_EQUAL(4, in.acknowledge(4));
    LONGS_EQUAL(4, in.acknowledge(4));
    card.run(RELAY, relay(1, FRAMED_IN, NO_CHANNEL));
    SAME_WORDS(Words{0x44332211}, card.read(ddr, 1));
    card.run(RELAY, relay(1, FRAMED_IN, FRAMED_OUT));
    LONGS_EQUAL(0x44, *out.offer(&size, AOCL_MMD_HOSTCHANNEL_PORT_AVALON_EOP));
    MEMCMP_EQUAL("\x11\x22", out.offer(&size), 2);
    LONGS_EQUAL(4, out.acknowledge(4));
    LONGS_EQUAL(0, out.available());
}

TEST(HostPipes, RegisterPipesTakeTurns)
{
    Card card;
    card.program();
    card.put(register_in, 70);
    card.put(register_in + 8, 1);
    LONGS_EQUAL(1, card.get(register_in + 8));
    LONGS_EQUAL(1, card.get(register_out + 8));
    card.launch(RELAY, relay(5, REGISTER_IN, REGISTER_OUT));
    card.put(0x20, 0);
    for (uint32_t i = 0; i < 5; i++) {
        wait_until([&] { return card.get(register_out + 8) == 0; });
        LONGS_EQUAL(70 + i, card.get(register_out));
        card.put(register_out + 8, 1);
        LONGS_EQUAL(0, card.get(register_in + 8));
        card.put(register_in, 71 + i);
        card.put(register_in + 8, 1);
    }
}

TEST(HostPipes, AFlagReadAsEightBytesStoresOnlyFour)
{
    Card card;
    card.program();
    uint32_t words[2] = {9, 9};
    LONGS_EQUAL(0, MMD(read)(card.handle, nullptr, 8, words, card.registers, register_out + 8));
    SAME_WORDS((Words{1, 9}), Words(words, words + 2));
}

TEST(HostPipes, StallFreeRegistersHoldTheLatestValue)
{
    Card card;
    card.program();
    card.put(latch_in, 5);
    card.put(latch_in, 6);
    card.run(RELAY, relay(3, LATCH_IN, NO_CHANNEL));
    SAME_WORDS(Words(3, 6), card.read(ddr, 3));
    card.run(RELAY, relay(10, NO_CHANNEL, LATCH_OUT));
    LONGS_EQUAL(9, card.get(latch_out));
    card.reset();
    LONGS_EQUAL(0, card.get(latch_out));
}
