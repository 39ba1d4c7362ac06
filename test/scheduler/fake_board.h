/* Stands in for the whole board layer. Its kernels are those of designs.h. */
#ifndef ACL_TEST_SCHEDULER_FAKE_BOARD_H
#define ACL_TEST_SCHEDULER_FAKE_BOARD_H

#include <deque>
#include <mutex>
#include <string>
#include <vector>

extern "C" {
#include "board/board.h"
}

enum Kernel {
    ADD,
    TWIN,
    TALK,
    KERNELS
};

struct FakeLaunch {
    uint64_t target;
    uint32_t items;
};

/* A test may change this while no command is queued. */
struct FakeState {
    std::string image; /* its autodiscovery string */
    bool holds_kernels = true;
    bool loses_memory = false;
    unsigned programmings_to_fail = 0;
    uint32_t launch_capacity = 1;

    int counter = 0; /* the device global, which each launch of `add` increases */
    unsigned programmings = 0;
    unsigned resets = 0;
    size_t bytes_read = 0;
    size_t bytes_written = 0;
    std::vector<uint32_t> drained;
};

struct acl_board : FakeState {
    std::mutex lock;
    acl_board_identity identity{};
    acl_board_abilities abilities{};
    acl_board_listener listener{};
    std::vector<unsigned char> memory;
    std::deque<FakeLaunch> running[KERNELS];
    acl_kernel_report reports[KERNELS]{};

    size_t in_flight(Kernel kernel);
    /* Ends the kernel's oldest launch, which must have started. */
    void finish(Kernel kernel, uint32_t printf_bytes = 0);
    void stall(Kernel kernel, uint32_t printf_bytes);
    /* Ends all launches, those to come too. */
    void let_go();
};

acl_board &fake_board(size_t index = 0);

#endif
