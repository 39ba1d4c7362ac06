// Pipes that leave the design: registers, host pipes filled far past their minimum capacity before
// the launch, and I/O pipes, which the software board backs with files named by their ids.
#include "common.hpp"

#include <fstream>

namespace intel = sycl::ext::intel;
namespace fpga = sycl::ext::intel::experimental;
namespace ex = sycl::ext::oneapi::experimental;

template <typename Id, typename T, const auto &...Properties>
using HostPipe = fpga::pipe<Id, T, 0, decltype(ex::properties(Properties...))>;

struct Beat {
    short data[3];
    bool last;
};

using Beats = fpga::pipe<class BeatsId, Beat>;
using Factor = HostPipe<class FactorId, int, fpga::protocol_avalon_mm, fpga::uses_valid_off>;
using Go = HostPipe<class GoId, bool, fpga::protocol_avalon_mm, fpga::uses_valid_on>;
using Progress = HostPipe<class ProgressId, int, fpga::protocol_avalon_mm>;
using Total = HostPipe<class TotalId, long, fpga::protocol_avalon_mm_uses_ready>;
using Inner = fpga::pipe<class InnerId, int, 2>;

template <int Id> struct Port {
    static constexpr unsigned id = Id;
};
using Input = intel::kernel_readable_io_pipe<Port<0>, int, 4>;
using Output = intel::kernel_writeable_io_pipe<Port<1>, int, 4>;

constexpr int kCount = 1000;

static void registers(sycl::queue &q)
{
    for (short i = 0; i < kCount; ++i)
        Beats::write(q, {{i, 0, 1}, i == kCount - 1});
    Factor::write(q, 3);
    sycl::event summed = q.single_task<class Sum>([] {
        long total = 0;
        int count = 0;
        for (bool more = Go::read(); more;) {
            const Beat beat = Beats::read();
            total += Factor::read() * beat.data[0] + beat.data[2];
            Progress::write(++count);
            more = !beat.last;
        }
        Total::write(total);
    });
    Go::write(q, true);
    check::equal("total", Total::read(q), 3 * kCount * (kCount - 1) / 2 + kCount);
    summed.wait();
    check::equal("a register holds the latest value", Progress::read(q), kCount);
}

static void ports(sycl::queue &q)
{
    q.single_task<class Receive>([] {
        for (int i = 0; i < 3; ++i)
            Inner::write(Input::read(), ex::properties(fpga::latency_anchor_id<1>));
    });
    q.single_task<class Send>([] {
        for (int i = 0; i < 3; ++i)
            Output::write(-Inner::read());
    });
    q.wait();
    int got[3] = {};
    std::ifstream("1").read(reinterpret_cast<char *>(got), sizeof got);
    for (int i = 0; i < 3; ++i)
        check::equal("I/O pipe", got[i], -5 - i);
}

int main()
{
    const int input[3] = {5, 6, 7};
    std::ofstream("0").write(reinterpret_cast<const char *>(input), sizeof input);
    return check::run([](sycl::queue &q) {
        registers(q);
        ports(q);
    });
}
