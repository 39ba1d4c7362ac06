#include <CppUTest/TestHarness.h>

#include <stdlib.h>
#include <string>

extern "C" {
#include "board/printf_format.h"
}

TEST_GROUP(Printf)
{
    acl_design_printf table[2] = {{9, ""}, {4, "text"}};
    std::string records;
    acl_error error = {};

    template <typename T> static void put(std::string & record, T value)
    {
        record.resize((record.size() + sizeof value - 1) / sizeof value * sizeof value, '?');
        record.append(reinterpret_cast<const char *>(&value), sizeof value);
    }

    template <typename... Values> void add(size_t padded_size, Values... values)
    {
        std::string record;
        (put(record, values), ...);
        record.resize(padded_size, '?');
        records += record;
    }

    std::string print(const char *format, bool sound = true)
    {
        table[0].text = format;
        acl_design_kernel kernel = {"k"};
        kernel.printf_count = 2;
        kernel.printfs = table;
        char *text = nullptr;
        size_t size = 0;
        FILE *out = open_memstream(&text, &size);
        const bool printed =
            acl_printf_format(&kernel, records.data(), records.size(), out, &error);
        fclose(out);
        std::string result(text, size);
        free(text);
        records.clear();
        CHECK_EQUAL(sound, printed);
        return result;
    }

    // The second record shows whether the first one's size was worked out right.
    template <typename... Values>
    void expect(const std::string &text, const char *format, size_t padded_size, Values... values)
    {
        add(padded_size, 9, values...);
        add(32, 4);
        STRCMP_EQUAL((text + "text").c_str(), print(format).c_str());
    }
};

TEST(Printf, Integers)
{
    expect("-1 4294967295 ff 0X1F 017", "%d %u %x %#X %#o", 32, -1, -1, 255, 31, 15);
    expect("-128 255 -2 65535", "%hhd %hhu %hd %hu", 32, 0x180, -1, short{-2}, short{-1});
    expect("1 -5000000000 ffffffffffffffff", "%i %ld %llx", 32, 1, int64_t{-5000000000},
           int64_t{-1});
    expect("[+0007][7    ][  007]", "[%+05d][%-5d][%5.3d]", 32, 7, 7, 7);
}

TEST(Printf, RealsAreDoublesUnlessInAVector)
{
    expect("1.500000 2.5e+00 inf", "%f %.1le %g", 32, 1.5, 2.5, __builtin_inf());
    expect("1.0,2.5,-3.0", "%.1v3hlf", 32, 1.0F, 2.5F, -3.0F);
    expect("0x1p+0,0x1p-1", "%v2la", 32, 1.0, 0.5);
    expect("1,-2,5.96046e-08,inf", "%v4hg", 32, uint16_t{0x3C00}, uint16_t{0xC000}, uint16_t{1},
           uint16_t{0x7C00});
}

TEST(Printf, VectorsAreSeparateElements)
{
    expect("1,-2,3|4", "%v3hhd|%hd", 32, char{1}, int8_t{-2}, char{3}, short{4});
    expect("0x1,0x2", "%#v2x", 32, 1, 2);
    expect("1,2,3,4,5,6,7,8", "%v8hld", 64, 1, 2, 3, 4, 5, 6, 7, 8);
    expect("1,1,1,1,2,2,2,2,3,3,3,3,4,4,4,4", "%v16hhu", 32, 0x01010101, 0x02020202, 0x03030303,
           0x04040404);
}

TEST(Printf, ARecordIsPaddedToAPowerOfTwo)
{
    expect("1234567", "%d%d%d%d%d%d%d", 32, 1, 2, 3, 4, 5, 6, 7);
    const int64_t one = 1;
    expect("1,1,1,1,1,1,1,1", "%v8ld", 128, one, one, one, one, one, one, one, one);
}

TEST(Printf, CharactersStringsAndPointers)
{
    expect("a|  te||0xbeef|100%", "%c|%4.2s|%s|%p|100%%", 32, int{'a'}, 4, 77, uint64_t{0xBEEF});
}

TEST(Printf, AnInvalidConversionIsPrintedAsItIsWritten)
{
    expect("%n %*d %v5d %hf %hls 3 %", "%n %*d %v5d %hf %hls %d %", 32, 3);
    expect("%0000000000000000000000000001d", "%0000000000000000000000000001d", 32);
}

TEST(Printf, StopsAtADamagedRecord)
{
    add(32, 4);
    add(32, 5);
    STRCMP_EQUAL("text", print("", false).c_str());
    STRCMP_CONTAINS("byte 32 has the unknown format 5", error.text);
    add(12, 9, 1, 2);
    STRCMP_EQUAL("1 ", print("%d %ld", false).c_str());
    STRCMP_CONTAINS("cut short", error.text);
    records = "ab";
    STRCMP_EQUAL("", print("", false).c_str());
}
