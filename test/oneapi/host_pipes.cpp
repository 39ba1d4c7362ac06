// Host pipes: a non-blocking read of an empty pipe, writes before the kernel is
// submitted, then blocking and non-blocking traffic while the kernel runs.
#include "common.hpp"

#pragma clang diagnostic ignored "-Wdeprecated-declarations" // has_extension

using ToDevice = sycl::ext::intel::experimental::pipe<class ToDeviceId, int, 8>;
using ToHost = sycl::ext::intel::experimental::pipe<class ToHostId, long, 8>;

class Triple;

constexpr int kEarly = 4;
constexpr int kCount = 12;

int main()
{
    return check::run([](sycl::queue &q) {
        // Without the extension, SYCL's host pipe calls silently do nothing.
        if (!q.get_device().has_extension("cl_intel_program_scope_host_pipe"))
            throw std::runtime_error("the device has no host pipes");

        bool ok = true;
        ToHost::read(q, ok);
        check::equal("read of an empty pipe succeeded", ok, false);

        for (int i = 0; i < kEarly; ++i)
            ToDevice::write(q, i);
        q.single_task<Triple>([] {
            for (int i = 0; i < kCount; ++i)
                ToHost::write(3L * ToDevice::read() + 1);
        });
        for (int i = 0; i < kEarly; ++i)
            check::equal("early", ToHost::read(q), 3 * i + 1);

        for (int i = kEarly; i < kCount; ++i) {
            for (ok = false; !ok;)
                ToDevice::write(q, i, ok);
            long got = 0;
            for (ok = false; !ok;)
                got = ToHost::read(q, ok);
            check::equal("round trip", got, 3 * i + 1);
        }
    });
}
