// Three kernels joined by pipes that are much shorter than the data. They are
// submitted consumer first to one queue, so they must all run at the same time.
#include "common.hpp"

#include <vector>

struct Pair {
    int index;
    long square;
};

using Numbers = sycl::ext::intel::pipe<class NumbersId, int, 4>;
using Pairs = sycl::ext::intel::pipe<class PairsId, Pair>;

class Produce;
class Square;
class Consume;

constexpr int kCount = 1000;

int main()
{
    return check::run([](sycl::queue &q) {
        std::vector<long> result(kCount, -1);
        {
            sycl::buffer buf(result);
            q.submit([&](sycl::handler &h) {
                sycl::accessor out(buf, h, sycl::write_only, sycl::no_init);
                h.single_task<Consume>([=] {
                    for (int i = 0; i < kCount; ++i) {
                        const Pair pair = Pairs::read();
                        out[i] = pair.square + pair.index;
                    }
                });
            });
            q.single_task<Square>([] {
                for (int i = 0; i < kCount; ++i) {
                    int n = 0;
                    for (bool ok = false; !ok;)
                        n = Numbers::read(ok);
                    Pairs::write({i, long{n} * n});
                }
            });
            q.single_task<Produce>([] {
                for (int i = 0; i < kCount; ++i)
                    for (bool ok = false; !ok;)
                        Numbers::write(i + 2, ok);
            });
        }
        for (long i = 0; i < kCount; ++i)
            check::equal("result", result[i], (i + 2) * (i + 2) + i);
    });
}
