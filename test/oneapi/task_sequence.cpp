// Must not link: the compiler refuses task_sequence, by name.
#include "common.hpp"

#include <sycl/ext/intel/experimental/task_sequence.hpp>

int twice(int x)
{
    return 2 * x;
}

int main()
{
    return check::run([](sycl::queue &q) {
        int *value = sycl::malloc_shared<int>(1, q);
        q.single_task<class Tasks>([=] {
            sycl::ext::intel::experimental::task_sequence<twice> task;
            task.async(*value);
            *value = task.get();
        });
    });
}
