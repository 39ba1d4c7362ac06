/* Intel's functions that control or observe a board: modes, clocks, temperature and exceptions. */
#include "fault_test.h"

#include <acl/mmd_stub.h>

namespace
{

const cl_context_properties preloaded[] = {CL_CONTEXT_COMPILER_MODE_INTELFPGA,
                                           CL_CONTEXT_COMPILER_MODE_PRELOADED_BINARY_ONLY_INTELFPGA,
                                           0};
const char *const pll_settings = "300000 24 2 1 4 2 2000 20 2";

struct Exceptions {
    Counter calls;
    cl_ulong types = 0;
    std::string details;
};

void CL_CALLBACK record_exception(cl_ulong type, const void *details, size_t size, void *data)
{
    auto *seen = static_cast<Exceptions *>(data);
    seen->types |= type;
    seen->details.assign(static_cast<const char *>(details), size);
    seen->calls.add();
}

} // namespace

// clang-format off
TEST_GROUP_BASE(Control, FaultTest)
{
    Exceptions seen;

    void open_with_preloaded_image()
    {
        open();
        basic();
        close();
        open(0, preloaded);
    }

    cl_program built_in(const char *names, cl_int *status)
    {
        cl_program made = clCreateProgramWithBuiltInKernels(context, 1, &device, names, status);
        return made ? own(made) : nullptr;
    }

    void listen(cl_ulong mask)
    {
        CL_OK(CL_EXT(clSetDeviceExceptionCallbackIntelFPGA)(1, &device, mask, record_exception,
                                                            &seen));
    }

    void raise_exception(cl_ulong type)
    {
        LONGS_EQUAL(0, STUB_FUNCTION(aocl_mmd_stub_raise_exception)(0, type));
    }

    void check_exception_on_an_idle_board()
    {
        open();
        listen(CL_DEVICE_EXCEPTION_ECC_NON_CORRECTABLE_INTEL);
        basic(); // programming may lose the library's handlers
        raise_exception(CL_DEVICE_EXCEPTION_ECC_CORRECTABLE_INTEL);
        raise_exception(CL_DEVICE_EXCEPTION_ECC_NON_CORRECTABLE_INTEL);
        wait_until([&] { return seen.calls.get() == 1; });
        LONGS_EQUAL(CL_DEVICE_EXCEPTION_ECC_NON_CORRECTABLE_INTEL, seen.types);
        CHECK(seen.details == std::string("stub0", sizeof "stub0"));
    }

    void check_reconfiguration(const char *family)
    {
        set_env("ACL_STUB_PLL", family);
        open();
        cl_program program = basic();
        const long before = count("pll_configurations");
        CL_OK(CL_EXT(clReconfigurePLLIntelFPGA)(device, pll_settings));
        LONGS_EQUAL(before + 1, count("pll_configurations"));
        for (const char *bad : {"", "300000 24", "0 24 2 1 4 2 2000 20 2", "a b c d e f g h i"})
            CL_EQUAL(CL_INVALID_OPERATION, CL_EXT(clReconfigurePLLIntelFPGA)(device, bad));
        LONGS_EQUAL(before + 1, count("pll_configurations"));
        check_that_it_runs(program);
    }
};
// clang-format on

TEST(Control, PreloadedModeRunsTheBoardsImageWhateverItIsGiven)
{
    open_with_preloaded_image();
    check_that_it_runs(other_basic(), 1);
    check_that_it_runs(load_image("not an image"), 1);
    const char *source = "not OpenCL C";
    cl_program program = own(clCreateProgramWithSource(context, 1, &source, nullptr, nullptr));
    CL_OK(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    check_that_it_runs(program, 1);
    LONGS_EQUAL(1, count("programmings"));
}

TEST(Control, PreloadedModeRecoversFromAFaultWithoutProgramming)
{
    open_with_preloaded_image();
    cl_program program = basic();
    inject("link");
    wait_for_failure(launch(kernel(program, "nothing")));
    heal();
    check_that_it_runs(program);
    CHECK(is_available());
    LONGS_EQUAL(1, count("programmings"));
}

TEST(Control, BuiltInKernelsAreThoseOnTheBoard)
{
    open_with_preloaded_image();
    char names[256] = "";
    CL_OK(clGetDeviceInfo(device, CL_DEVICE_BUILT_IN_KERNELS, sizeof names, names, nullptr));
    STRCMP_CONTAINS("bump", names);
    cl_int status = CL_SUCCESS;
    cl_program program = built_in("nothing;bump", &status);
    CL_OK(status);
    check_that_it_runs(program);
    POINTERS_EQUAL(nullptr, built_in("bump;absent", &status));
    CL_EQUAL(CL_INVALID_VALUE, status);
    REPORTED("absent");
}

TEST(Control, DeviceHasOneCompilerModeAtATime)
{
    open();
    std::string message;
    CL_EQUAL(CL_INVALID_VALUE, try_context(device, &message, preloaded));
    STRCMP_CONTAINS("compiler mode", message.c_str());
    close();
    CL_OK(try_context(device, nullptr, preloaded));
}

TEST(Control, BoardWithoutACompilerRefusesSource)
{
    set_env("ACL_STUB_HIDE", "traits");
    open();
    CHECK_FALSE(device_info<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE));
    const char *source = "kernel void nothing(void) {}";
    cl_program program = own(clCreateProgramWithSource(context, 1, &source, nullptr, nullptr));
    CL_EQUAL(CL_COMPILER_NOT_AVAILABLE, clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
}

TEST(Control, TemperatureIsReadWithOrWithoutAContext)
{
    set_env("ACL_STUB_TEMPERATURE", "67");
    find_devices();
    LONGS_EQUAL(67, device_info<cl_int>(CL_DEVICE_CORE_TEMPERATURE_INTELFPGA));
    LONGS_EQUAL(count("opens"), count("closes"));
    set_env("ACL_STUB_TEMPERATURE", "71");
    open();
    LONGS_EQUAL(71, device_info<cl_int>(CL_DEVICE_CORE_TEMPERATURE_INTELFPGA));
}

TEST(Control, ExceptionThatMatchesTheMaskArrivesWithNoFurtherCall)
{
    check_exception_on_an_idle_board();
}

TEST(Control, ExceptionArrivesFromASignalHandler)
{
    set_env("ACL_STUB_PROFILE", "signal");
    check_exception_on_an_idle_board();
}

TEST(Control, ExceptionArrivesInYieldMode)
{
    set_env("ACL_STUB_PROFILE", "ofs");
    check_exception_on_an_idle_board();
}

TEST(Control, ExceptionDuringALaunchDoesNotFailIt)
{
    open();
    listen(CL_DEVICE_EXCEPTION_ECC_CORRECTABLE_INTEL);
    inject("ecc:1");
    check_that_it_runs(basic());
    wait_until([&] { return seen.calls.get() == 1; });
    LONGS_EQUAL(CL_DEVICE_EXCEPTION_ECC_CORRECTABLE_INTEL, seen.types);
}

TEST(Control, Pll20nmIsReconfigured)
{
    check_reconfiguration("20nm");
}

TEST(Control, Pll28nmIsReconfigured)
{
    check_reconfiguration("28nm");
}

TEST(Control, PllTakesTheImagesOwnSettings)
{
    set_env("ACL_STUB_PLL", "20nm");
    open();
    const std::string plain = image("basic", "-DAMOUNT=1");
    check_that_it_runs(load_image(with_section(plain, ".acl.pll_config", "250000 20 2 4 2 1 3")));
    LONGS_EQUAL(1, count("pll_configurations"));
    const std::string other = image("basic", "-DAMOUNT=100");
    wait_for_failure(
        launch(kernel(load_image(with_section(other, ".acl.pll_config", "fast")), "nothing")));
    REPORTED("PLL");
    LONGS_EQUAL(1, count("programmings"));
}

TEST(Control, PllSettingsOfTheEnvironmentApplyAtOpeningAndAfterProgramming)
{
    set_env("ACL_STUB_PLL", "20nm");
    set_env("ACL_PLL_SETTINGS", pll_settings);
    open();
    LONGS_EQUAL(count("opens"), count("pll_configurations"));
    check_that_it_runs(basic());
    LONGS_EQUAL(count("opens") + 1, count("pll_configurations"));
}

TEST(Control, PllIsNotTouchedUnderARunningKernelOrWhereThereIsNone)
{
    set_env("ACL_STUB_BOARDS", "2");
    set_env("ACL_STUB_PLL_0", "20nm");
    open();
    Gate *gate = new_gate();
    cl_event running = launch(kernel(basic(), "hold_too", gate));
    gate->wait_until_reached();
    for (cl_device_id each : devices)
        CL_EQUAL(CL_INVALID_OPERATION, CL_EXT(clReconfigurePLLIntelFPGA)(each, pll_settings));
    gate->open();
    wait_for(running);
    LONGS_EQUAL(0, count("pll_configurations"));
}

TEST(Control, ResetTouchesOnlyTheListedDevices)
{
    set_env("ACL_STUB_BOARDS", "2");
    open();
    cl_program program = basic();
    Gate *gates[] = {new_gate(), new_gate()};
    cl_event running[2] = {};
    for (int board : {0, 1}) {
        running[board] =
            launch_on(new_queue(0, devices[board]), kernel(program, "hold_too", gates[board]));
        gates[board]->wait_until_reached();
    }
    CL_OK(CL_EXT(clResetKernelsIntelFPGA)(context, 1, &devices[1]));
    wait_for_failure(running[1]);
    gates[0]->open();
    wait_for(running[0]);
}
