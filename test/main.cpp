#include <CppUTest/CommandLineTestRunner.h>
#include <CppUTest/MemoryLeakWarningPlugin.h>

// The detector replaces operator new before main starts, and is not thread safe.
__attribute__((constructor(101))) static void disable_leak_detector()
{
    MemoryLeakWarningPlugin::turnOffNewDeleteOverloads();
}

int main(int argc, char **argv)
{
    return CommandLineTestRunner::RunAllTests(argc, argv);
}
