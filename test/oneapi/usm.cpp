// Device, host and shared USM: memcpy, memset, fill, a pointer into the middle
// of an allocation, a struct passed by value and a pointer reached indirectly.
#include "common.hpp"

#include <vector>

class Scale;
class Indirect;

constexpr int kCount = 64;

struct Line {
    int slope;
    short offset;
};

struct Holder {
    int *data;
};

int main()
{
    return check::run([](sycl::queue &q) {
        int *device = sycl::malloc_device<int>(kCount, q);
        int *host = sycl::malloc_host<int>(kCount, q);
        int *shared = sycl::malloc_shared<int>(kCount, q);
        Holder *holder = sycl::malloc_shared<Holder>(1, q);
        if (!device || !host || !shared || !holder)
            throw std::runtime_error("USM allocation failed");

        auto is = [&](const void *p, sycl::usm::alloc kind) {
            return sycl::get_pointer_type(p, q.get_context()) == kind;
        };
        std::vector<int> plain(kCount);
        check::equal("device kind", is(device + 5, sycl::usm::alloc::device), true);
        check::equal("host kind", is(host, sycl::usm::alloc::host), true);
        check::equal("shared kind", is(shared, sycl::usm::alloc::shared), true);
        check::equal("plain kind", is(plain.data(), sycl::usm::alloc::unknown), true);

        for (int i = 0; i < kCount; ++i) {
            plain[i] = i * i;
            host[i] = -i;
        }
        sycl::event copied = q.memcpy(device, plain.data(), kCount * sizeof(int));
        sycl::event cleared = q.memset(shared, 0, kCount * sizeof(int));
        const Line line{3, 7};
        int *upper_half = device + kCount / 2;
        q.single_task<Scale>({copied, cleared}, [=] {
             for (int i = 0; i < kCount / 2; ++i)
                 shared[i] = line.slope * upper_half[i] + line.offset + host[i];
         }).wait();
        for (int i = 0; i < kCount; ++i)
            check::equal("scale", shared[i],
                         i < kCount / 2 ? 3 * plain[i + kCount / 2] + 7 - i : 0);

        q.fill(device, 11, kCount).wait();
        holder->data = device;
        q.single_task<Indirect>([=] {
             for (int i = 0; i < kCount; ++i)
                 holder->data[i] += i;
         }).wait();
        q.memcpy(plain.data(), device, kCount * sizeof(int)).wait();
        for (int i = 0; i < kCount; ++i)
            check::equal("indirect", plain[i], 11 + i);

        sycl::free(holder, q);
        sycl::free(shared, q);
        sycl::free(host, q);
        sycl::free(device, q);
    });
}
