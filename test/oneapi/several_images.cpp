// Built with one image for each kernel, so that every launch here reprograms the board. A global
// kept in USM outlasts that. One with device_image_scope starts again, unless the argument
// "preserved" says that ACL_PRESERVE_GLOBALS is set.
#include "common.hpp"

namespace ex = sycl::ext::oneapi::experimental;

ex::device_global<int, decltype(ex::properties(ex::device_image_scope))> in_image{100};
ex::device_global<int> in_usm;

constexpr int kRounds = 3;

int main(int argc, char **argv)
{
    const bool preserved = argc > 1 && std::string(argv[1]) == "preserved";
    return check::run([=](sycl::queue &q) {
        int *seen = sycl::malloc_device<int>(2 * kRounds, q);
        for (int round = 0; round < kRounds; ++round) {
            q.single_task<class InImage>([=] { seen[2 * round] = ++in_image.get(); }).wait();
            q.single_task<class InUsm>([=] { seen[2 * round + 1] = ++in_usm.get(); }).wait();
        }
        int got[2 * kRounds];
        q.copy(seen, got, 2 * kRounds).wait();
        for (int round = 0; round < kRounds; ++round) {
            check::equal("in the image", got[2 * round], preserved ? 101 + round : 101);
            check::equal("in USM", got[2 * round + 1], 1 + round);
        }
        sycl::free(seen, q);
    });
}
