/* The images that the scheduler tests load. All have these kernels:
 *
 *     add(global int *target, global int *other)   adds 1 to each of its work-items' ints
 *     twin(global int *target, global int *other)  the same, in other hardware
 *     talk()                                       has a printf record */
#ifndef ACL_TEST_SCHEDULER_DESIGNS_H
#define ACL_TEST_SCHEDULER_DESIGNS_H

#include <string>

struct Image {
    char letter; /* its hash repeats this hexadecimal digit */
    enum Global {
        NO_GLOBAL,
        RESET_GLOBAL,
        REPROGRAM_GLOBAL
    } global = NO_GLOBAL;

    std::string autodiscovery() const;
    std::string bytes() const;
};

constexpr size_t board_memory_size = 1 << 20;

#endif
