/* Boards of several libraries in one context, and the routes by which libraries are found. */
#include "fault_test.h"

#include <dlfcn.h>
#include <sys/stat.h>

namespace
{

const char *const stub_library = ACL_BUILD_DIR "/lib/libacl_mmd_stub.so";

} // namespace

// clang-format off
TEST_GROUP_BASE(Libraries, FaultTest)
{
    bool has_two_libraries = false;

    /* To the dynamic loader a copy is another library, with boards of its own. */
    static std::string copy_of_the_stub()
    {
        set_env("ACL_STUB_BOARD_PACKAGE", ACL_BUILD_DIR "/share/aclrt/boards/stub");
        std::string path = scratch_path("libother_mmd.so");
        write_file(path, read_file(stub_library));
        return path;
    }

    static void register_libraries(const std::string &lines)
    {
        LONGS_EQUAL(0, mkdir("fcd", 0700));
        write_file("fcd/boards.fcd", lines);
        set_env("ACL_BOARD_VENDOR_PATH", scratch_path("fcd"));
    }

    /* The fixture counts misuses by a board's position in the first library. */
    void teardown() override
    {
        if (has_two_libraries)
            devices.resize(1);
        FaultTest::teardown();
    }

    void open_two_libraries()
    {
        register_libraries(std::string(stub_library) + "\n" + copy_of_the_stub());
        has_two_libraries = true;
        open();
        LONGS_EQUAL(2, devices.size());
        CHECK(board_symbol("aocl_mmd_open", devices[0]) != board_symbol("aocl_mmd_open", devices[1]));
    }

    std::string library_of_the_first_board() const
    {
        Dl_info origin = {};
        CHECK(dladdr(board_symbol("aocl_mmd_open"), &origin));
        return origin.dli_fname;
    }

    /* The first board takes a second to program. The other has its image already. */
    void check_that_programming_delays_no_other_board()
    {
        cl_program program = basic();
        cl_command_queue other = new_queue(0, devices[1]);
        check_that_it_runs(program, 1, other);
        cl_event slow = launch(kernel(program, "nothing"));
        sleep_ms(50);
        check_that_it_runs(program, 1, other);
        LONGS_EQUAL(0, count("programmings"));
        wait_for(slow);
    }
};
// clang-format on

TEST(Libraries, BufferMigratesBetweenBoardsOfTwoLibraries)
{
    open_two_libraries();
    cl_command_queue queues[] = {queue, new_queue(0, devices[1])};
    cl_mem values = buffer_of(counting(50000));
    cl_kernel bump = kernel(basic(), "bump", values);
    cl_event last = launch(bump, 50000);
    for (int turn = 1; turn < 6; turn++)
        last = launch_on(queues[turn % 2], bump, {last}, 50000);
    wait_for(last);
    SAME_VALUES(counting(50000, 6), read<int>(values));
    LONGS_EQUAL(3, count("starts"));
}

TEST(Libraries, BadLinesAndOddTextHideNoBoard)
{
    write_file("not_a_library.so", "text");
    register_libraries("\xEF\xBB\xBF" + scratch_path("not_a_library.so") +
                       "\r\n\r\nlibabsent_mmd.so\r\n  " + stub_library + " \r\n" + stub_library);
    const Capture errors(2);
    open();
    LONGS_EQUAL(1, devices.size());
    check_that_it_runs(basic());
    STRCMP_EQUAL("", errors.text().c_str());
}

TEST(Libraries, NamedLibraryReplacesTheRegisteredOnes)
{
    std::string named = copy_of_the_stub();
    // The loader must not list the devices first, as it does to sort the platforms.
    set_env("OCL_ICD_PLATFORM_SORT", "none");
    CL_OK(clGetPlatformIDs(1, &platform, nullptr));
    CL_EXT(clSetBoardLibraryIntelFPGA)(named.data());
    open();
    LONGS_EQUAL(1, devices.size());
    STRCMP_EQUAL(named.c_str(), library_of_the_first_board().c_str());
    check_that_it_runs(basic());
}

TEST(Libraries, LibraryThatTheProgramHasLoadedReplacesTheRegisteredOnes)
{
    const std::string loaded = copy_of_the_stub();
    CHECK(dlopen(loaded.c_str(), RTLD_NOW | RTLD_GLOBAL));
    open();
    LONGS_EQUAL(1, devices.size());
    STRCMP_EQUAL(loaded.c_str(), library_of_the_first_board().c_str());
    check_that_it_runs(basic());
}

TEST(Libraries, SlowBoardDelaysNoneOfAnotherLibrary)
{
    set_env("ACL_STUB_PROFILE", "ofs");
    set_env("ACL_STUB_HIDE", "traits");
    set_env("ACL_STUB_PROGRAM_MS", "700");
    set_env("AOCL_EAGERLY_LOAD_FIRST_BINARY", "0");
    open_two_libraries();
    check_that_programming_delays_no_other_board();
}

TEST(Libraries, OwnerCanDeclareTheBoardsOfALibraryIndependent)
{
    set_env("ACL_STUB_BOARDS", "2");
    set_env("ACL_STUB_HIDE", "traits");
    set_env("ACL_INDEPENDENT_BOARDS", "1");
    set_env("ACL_STUB_PROGRAM_MS_0", "700");
    set_env("AOCL_EAGERLY_LOAD_FIRST_BINARY", "0");
    open();
    check_that_programming_delays_no_other_board();
}

TEST(Libraries, SlowTransferDelaysNoOtherBoardOfItsLibrary)
{
    set_env("ACL_STUB_BOARDS", "2");
    set_env("ACL_STUB_PROFILE", "ofs");
    set_env("ACL_STUB_TRANSFER_US_0", "700000");
    open();
    cl_program program = basic();
    const Ints sent(1 << 16);
    cl_event slow = nullptr;
    CL_OK(clEnqueueWriteBuffer(queue, buffer(1 << 18), CL_FALSE, 0, 1 << 18, sent.data(), 0,
                               nullptr, &slow));
    check_that_it_runs(program, 1, new_queue(0, devices[1]));
    CHECK(status_of(own(slow)) > CL_COMPLETE);
    wait_for(slow);
}

TEST(Libraries, LibraryThatIsNotThreadSafeSeesNoForbiddenOverlap)
{
    set_env("ACL_STUB_BOARDS", "2");
    set_env("ACL_STUB_PROFILE", "ofs");
    set_env("ACL_STUB_PROGRAM_MS", "1");
    open();
    cl_program programs[] = {basic(), other_basic()};
    run_threads(4, [&](unsigned thread) {
        cl_command_queue own_queue = new_queue(0, devices[thread % 2]);
        cl_mem values = buffer_of(counting(20000));
        cl_mem copied = buffer(20000 * sizeof(int));
        for (int turn = 0; turn < 10; turn++) {
            launch_on(own_queue, kernel(programs[turn % 2], "bump", values), {}, 20000);
            CL_OK(clEnqueueCopyBuffer(own_queue, values, copied, 0, 0, 20000 * sizeof(int), 0,
                                      nullptr, nullptr));
            void *host = CL_EXT(clHostMemAllocINTEL)(context, nullptr, 64, 0, nullptr);
            CHECK(host);
            CL_OK(CL_EXT(clMemFreeINTEL)(context, host));
            device_info<cl_int>(CL_DEVICE_CORE_TEMPERATURE_INTELFPGA);
        }
        SAME_VALUES(counting(20000, 505), read<int>(copied, own_queue));
    });
}
