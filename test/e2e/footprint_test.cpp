/* Memory, threads and descriptors must not grow with the work that has been done. */
#include "board_test.h"

#include <glob.h>
#include <malloc.h>

namespace
{

Counter allocations;

} // namespace

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)

extern "C" size_t __sanitizer_get_current_allocated_bytes();

extern "C" void __sanitizer_malloc_hook(const volatile void *, size_t)
{
    allocations.add();
}

static long heap_bytes()
{
    return static_cast<long>(__sanitizer_get_current_allocated_bytes());
}

#else

extern "C" void *__libc_malloc(size_t);
extern "C" void *__libc_calloc(size_t, size_t);
extern "C" void *__libc_realloc(void *, size_t);
extern "C" void *__libc_memalign(size_t, size_t);

void *malloc(size_t size) noexcept
{
    allocations.add();
    return __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size) noexcept
{
    allocations.add();
    return __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size) noexcept
{
    allocations.add();
    return __libc_realloc(ptr, size);
}

void *aligned_alloc(size_t alignment, size_t size) noexcept
{
    allocations.add();
    return __libc_memalign(alignment, size);
}

static long heap_bytes()
{
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<long>(heap.uordblks + heap.hblkhd);
}

#endif

static long entries_matching(const char *pattern)
{
    glob_t found;
    LONGS_EQUAL(0, glob(pattern, GLOB_NOSORT, nullptr, &found));
    const long count = static_cast<long>(found.gl_pathc);
    globfree(&found);
    return count;
}

// clang-format off
TEST_GROUP_BASE(Footprint, BoardTest)
{
    static constexpr long noise_bytes = 64 * 1024;

    void launch_and_wait(cl_kernel what, int times)
    {
        for (int i = 0; i < times; i++) {
            cl_event done = nullptr;
            CL_OK(clSetKernelArg(what, 2, sizeof i, &i));
            CL_OK(clEnqueueTask(queue, what, 0, nullptr, &done));
            wait_for(done);
            CL_OK(clReleaseEvent(done));
        }
    }

    void cycle_contexts(const std::string &bytes, int times)
    {
        for (int i = 0; i < times; i++) {
            open();
            cl_mem value = buffer_of<int>({i});
            launch(kernel(load_image(bytes), "bump", value));
            LONGS_EQUAL(i + 1, read<int>(value)[0]);
            close();
        }
    }
};
// clang-format on

TEST(Footprint, HundredThousandLaunchesLeaveMemoryFlatAndAllocateNothing)
{
    open();
    cl_mem value = buffer_of<int>({0});
    cl_kernel store = kernel(basic(), "store", value, 0, 0);
    launch_and_wait(store, 1000);
    const long bytes_before = heap_bytes();
    const long allocations_before = allocations.get();
    CHECK(allocations_before > 0);
    launch_and_wait(store, 100000);
    // A thread that starts late may allocate a little.
    CHECK(allocations.get() - allocations_before < 100);
    CHECK(heap_bytes() - bytes_before < noise_bytes);
    SAME_VALUES(Ints{99999}, read<int>(value));
}

TEST(Footprint, ThousandContextsLeaveNothingBehind)
{
    const std::string bytes = image("basic", "-DAMOUNT=1");
    cycle_contexts(bytes, 20);
    const long bytes_before = heap_bytes();
    const long threads_before = entries_matching("/proc/self/task/*");
    const long files_before = entries_matching("/proc/self/fd/*");
    cycle_contexts(bytes, 1000);
    CHECK(heap_bytes() - bytes_before < noise_bytes);
    // The last context's threads may still be on their way out.
    wait_until([&] { return entries_matching("/proc/self/task/*") <= threads_before + 1; });
    wait_until([&] { return entries_matching("/proc/self/fd/*") <= files_before; });
}

TEST(Footprint, BufferOnTheBoardKeepsNoHostCopy)
{
    open();
    cl_kernel bump = kernel(basic(), "bump");
    const Ints values(1 << 20);
    const long before = heap_bytes();
    for (int i = 0; i < 8; i++) {
        set_args(bump, buffer(4 << 20, CL_MEM_COPY_HOST_PTR, const_cast<int *>(values.data())));
        wait_for(launch(bump));
    }
    CHECK(heap_bytes() - before < 4 << 20);
}
