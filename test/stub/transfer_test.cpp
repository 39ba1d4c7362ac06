/* Memory transfers and their callbacks. */
#include "card.h"

namespace
{

struct Token {
    Counter calls, status, on_caller;
};

void listen(const Card &card)
{
    const auto handler = [](int, void *, void *op, int status) {
        auto *token = static_cast<Token *>(op);
        token->status.add(status);
        token->on_caller.add(gettid() == getpid());
        token->calls.add();
    };
    LONGS_EQUAL(0, MMD(set_status_handler)(card.handle, handler, nullptr));
}

long await(const Token &token)
{
    wait_until([&] { return token.calls.get() > 0; });
    return token.status.get();
}

} // namespace

TEST_GROUP(Transfers){};

TEST(Transfers, EachProfileCallsBackOnceForEach)
{
    for (const char *profile : {"default", "inline", "threaded", "signal", "ofs"}) {
        with_setting("ACL_STUB_PROFILE", profile, [] {
            Card card;
            listen(card);
            Token tokens[3];
            char text[8] = "-------";
            LONGS_EQUAL(0, MMD(write)(card.handle, &tokens[0], 5, "hello", card.memory, ddr + 1));
            LONGS_EQUAL(0, await(tokens[0]));
            LONGS_EQUAL(0, MMD(copy)(card.handle, &tokens[1], 5, card.memory, ddr + 1, ddr + 3));
            LONGS_EQUAL(0, await(tokens[1]));
            LONGS_EQUAL(0, MMD(read)(card.handle, &tokens[2], 6, text, card.memory, ddr + 2));
            LONGS_EQUAL(0, await(tokens[2]));
            STRCMP_EQUAL("ehello-", text);
            card.close();
            for (const Token &token : tokens)
                LONGS_EQUAL(1, token.calls.get());
        });
    }
}

TEST(Transfers, ByDefaultTheyEndInsideTheCall)
{
    const Card card;
    listen(card);
    Token token;
    MMD(write)(card.handle, &token, 1, "x", card.memory, ddr);
    LONGS_EQUAL(1, token.on_caller.get());
}

TEST(Transfers, ClosingEndsThoseThatAreQueued)
{
    set_env("ACL_STUB_PROFILE", "threaded");
    set_env("ACL_STUB_TRANSFER_US", "2000");
    Card card;
    listen(card);
    Token token;
    for (int i = 0; i < 10; i++)
        MMD(write)(card.handle, &token, 1, "x", card.memory, ddr);
    card.close();
    LONGS_EQUAL(10, token.calls.get());
    LONGS_EQUAL(0, token.on_caller.get());
}

TEST(Transfers, StayWithinTheMemory)
{
    const Reports reports;
    const Card card;
    const uint64_t end = ddr + (uint64_t{4} << 30);
    card.write(end - 4, {1});
    uint32_t word = 0;
    for (uint64_t address : {uint64_t{0}, ddr - 1, end - 3, UINT64_MAX - 1}) {
        LONGS_EQUAL(-1, MMD(read)(card.handle, nullptr, 4, &word, card.memory, address));
        LONGS_EQUAL(-1, MMD(copy)(card.handle, nullptr, 4, card.memory, ddr, address));
    }
    LONGS_EQUAL(-1, MMD(read)(card.handle, nullptr, SIZE_MAX, &word, card.memory, ddr + 8));
    LONGS_EQUAL(-1, MMD(read)(card.handle, nullptr, 4, nullptr, card.memory, ddr));
    LONGS_EQUAL(-1, MMD(read)(card.handle, nullptr, 4, &word, card.registers, 0x1FFE));
    LONGS_EQUAL(11, card.count("misuses"));
}

TEST(Transfers, AreCounted)
{
    const Card card;
    alignas(64) char bytes[128] = "";
    MMD(write)(card.handle, nullptr, 100, bytes, card.memory, ddr + 1);
    MMD(read)(card.handle, nullptr, 7, bytes + 1, card.memory, ddr);
    LONGS_EQUAL(100, card.count("bytes_written"));
    LONGS_EQUAL(7, card.count("bytes_read"));
    LONGS_EQUAL(7, card.count("unaligned_bytes"));
    LONGS_EQUAL(-1, card.count("sheep"));
}

TEST(Transfers, EachFaultFailsInItsOwnWay)
{
    const Card card;
    listen(card);
    Token refused, failed, lost;
    card.arm("dma-return:1");
    LONGS_EQUAL(-1, MMD(write)(card.handle, &refused, 1, "x", card.memory, ddr));
    card.arm("dma-status:2");
    LONGS_EQUAL(0, MMD(write)(card.handle, &failed, 1, "x", card.memory, ddr));
    LONGS_EQUAL(-1, await(failed));
    LONGS_EQUAL(-1, MMD(write)(card.handle, nullptr, 1, "x", card.memory, ddr));
    card.arm("dma-lost");
    LONGS_EQUAL(0, MMD(write)(card.handle, &lost, 1, "x", card.memory, ddr));
    LONGS_EQUAL(0, refused.calls.get() + lost.calls.get());
    SAME_WORDS(Words{0}, card.read(ddr, 1));
}
