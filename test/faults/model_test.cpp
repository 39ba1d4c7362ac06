/* Threads give random commands for three images to two boards that have random faults. Whatever
 * is reported as a success must agree with a model that knows only arithmetic.
 *
 * ACL_TEST_SEED and ACL_TEST_ROUNDS choose another run. The seed fixes the commands and the faults,
 * but not how the threads interleave. */
#include "fault_test.h"

#include <cstdlib>

namespace
{

constexpr unsigned thread_count = 4;
constexpr unsigned board_count = 2;
constexpr unsigned batches_per_round = 3;
constexpr unsigned longest_batch = 5;
/* In ints; the last is large enough to move with a callback. */
constexpr size_t buffer_sizes[] = {16, 16, 20000};
constexpr int amounts[] = {1, 100};
constexpr int first_ticket = 100;

unsigned setting(const char *name, unsigned fallback)
{
    const char *text = getenv(name);
    return text ? static_cast<unsigned>(strtoul(text, nullptr, 10)) : fallback;
}

class Random
{
  public:
    explicit Random(uint64_t seed = 0) : state_(seed) {}
    unsigned below(size_t limit)
    {
        state_ = state_ * 6364136223846793005U + 1442695040888963407U;
        return static_cast<unsigned>((state_ >> 33) % limit);
    }

  private:
    uint64_t state_;
};

struct Buffer {
    cl_mem memory = nullptr;
    size_t size = 0;
    /* It holds counting(size, first), unless a failed command has spoilt it. If the reset failed
     * too, a kernel may still be writing to it, so it stays spoilt until the board has recovered.
     */
    int first = 0;
    bool spoilt = false;
};

enum Action {
    WRITE,
    BUMP,
    COPY,
    READ,
    MIGRATE,
    ACTIONS
};

struct Command {
    Action action;
    Buffer *target;
    const Buffer *source;
    int number;
    Ints host;
    cl_event event;
};

/* What one thread owns. */
struct Player {
    Random random;
    cl_command_queue queues[2 * board_count]; /* in order for each board, then out of order */
    cl_kernel bumps[std::size(amounts)];
    Buffer buffers[std::size(buffer_sizes)];
};

class Model : public FaultTest
{
  public:
    void play(unsigned seed);

  private:
    void prepare(unsigned seed);
    void renew(Buffer &model, size_t size, int first);
    Command choose(Player &player);
    void enqueue(Player &player, Command &command, cl_command_queue on, const cl_event *after);
    void settle(const Command &command);
    void play_batch(Player &player);
    void take_ticket();
    std::string choose_fault();
    void recover();

    Random random_;
    Player players_[thread_count];
    cl_program plain_ = nullptr;
    cl_kernel ticket_kernel_ = nullptr;
    int *bystander_ = nullptr; /* device USM, which has no copy elsewhere */
    int *ticket_ = nullptr;
    int lowest_next_ticket_ = first_ticket;
    int highest_next_ticket_ = first_ticket;
    Counter checked_reads_;
    Counter failures_;
};

void Model::renew(Buffer &model, size_t size, int first)
{
    if (model.memory)
        release(model.memory);
    model = {buffer_of(counting(size, first)), size, first, false};
}

void Model::prepare(unsigned seed)
{
    set_env("ACL_STUB_BOARDS", std::to_string(board_count));
    set_env("ACL_STUB_LOSE_MEMORY_0", "1");
    set_env("ACL_STUB_CSR_VERSION_1", "4");
    open();
    random_ = Random(seed);
    plain_ = basic();
    cl_program programs[] = {plain_, other_basic()};
    bystander_ = device_ints(100);
    copy_in(bystander_, counting(100));
    ticket_ = host_ints(1);
    ticket_kernel_ = kernel(design("globals", "-DMODE=\"reprogram\""), "take_ticket", ticket_, 0);
    for (Player &player : players_) {
        player.random = Random(random_.below(1U << 30));
        for (unsigned i = 0; i < board_count; i++) {
            player.queues[i] = new_queue(0, devices[i]);
            player.queues[board_count + i] =
                new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, devices[i]);
        }
        for (size_t i = 0; i < std::size(programs); i++)
            player.bumps[i] = kernel(programs[i], "bump");
        for (size_t i = 0; i < std::size(buffer_sizes); i++)
            renew(player.buffers[i], buffer_sizes[i], 0);
    }
}

Command Model::choose(Player &player)
{
    Command command = {};
    command.action = static_cast<Action>(player.random.below(ACTIONS));
    command.target = &player.buffers[player.random.below(std::size(player.buffers))];
    command.number = static_cast<int>(player.random.below(100000));
    if (command.action == COPY) {
        command.target = &player.buffers[command.number % 2];
        command.source = &player.buffers[command.number % 2 + 1];
    }
    return command;
}

void Model::enqueue(Player &player, Command &command, cl_command_queue on, const cl_event *after)
{
    const cl_uint waits = after ? 1 : 0;
    cl_mem memory = command.target->memory;
    const size_t size = command.target->size;
    const size_t bytes = size * sizeof(int);
    cl_kernel bump = player.bumps[command.number % std::size(amounts)];
    command.host = command.action == WRITE ? counting(size, command.number) : Ints(size);
    if (command.action == WRITE) {
        CL_OK(clEnqueueWriteBuffer(on, memory, CL_FALSE, 0, bytes, command.host.data(), waits,
                                   after, &command.event));
    } else if (command.action == READ) {
        CL_OK(clEnqueueReadBuffer(on, memory, CL_FALSE, 0, bytes, command.host.data(), waits, after,
                                  &command.event));
    } else if (command.action == MIGRATE) {
        CL_OK(clEnqueueMigrateMemObjects(on, 1, &memory,
                                         command.number % 2 ? CL_MIGRATE_MEM_OBJECT_HOST : 0, waits,
                                         after, &command.event));
    } else if (command.action == COPY) {
        CL_OK(clEnqueueCopyBuffer(on, command.source->memory, memory, 0, 0, bytes, waits, after,
                                  &command.event));
    } else {
        set_args(bump, memory);
        CL_OK(clEnqueueNDRangeKernel(on, bump, 1, nullptr, &size, nullptr, waits, after,
                                     &command.event));
    }
}

/* Waits for a command, and does to the model what it did to the buffer. */
void Model::settle(const Command &command)
{
    Buffer &target = *command.target;
    const bool succeeded = outcome_of(command.event) == CL_COMPLETE;
    CL_OK(clReleaseEvent(command.event));
    if (!succeeded) {
        failures_.add();
        target.spoilt |= command.action != READ && command.action != MIGRATE;
    } else if (command.action == WRITE) {
        target.first = command.number;
    } else if (command.action == BUMP) {
        target.first += amounts[command.number % std::size(amounts)];
    } else if (command.action == COPY) {
        target.first = command.source->first;
        target.spoilt |= command.source->spoilt;
    } else if (command.action == READ && !target.spoilt) {
        SAME_VALUES(counting(target.size, target.first), command.host);
        checked_reads_.add();
    }
}

void Model::play_batch(Player &player)
{
    // Either one in-order queue gives the order, or a chain of events across all the queues.
    const bool chained = player.random.below(2) == 0;
    cl_command_queue on = player.queues[player.random.below(board_count)];
    const cl_event *after = nullptr;
    std::vector<Command> batch(1 + player.random.below(longest_batch));
    for (Command &command : batch) {
        command = choose(player);
        if (chained)
            on = player.queues[player.random.below(std::size(player.queues))];
        enqueue(player, command, on, after);
        after = chained ? &command.event : nullptr;
    }
    for (const Command &command : batch)
        settle(command);
    Buffer &replaced = player.buffers[player.random.below(std::size(player.buffers))];
    if (player.random.below(4) == 0 && !replaced.spoilt)
        renew(replaced, replaced.size, static_cast<int>(player.random.below(1000)));
}

/* The stateful image's counter either goes on from its last value or starts afresh. */
void Model::take_ticket()
{
    if (outcome_of(launch(ticket_kernel_)) != CL_COMPLETE) {
        lowest_next_ticket_ = first_ticket;
        highest_next_ticket_++;
        return;
    }
    const int ticket = *ticket_;
    CHECK(ticket == first_ticket ||
          (ticket >= lowest_next_ticket_ && ticket <= highest_next_ticket_));
    lowest_next_ticket_ = highest_next_ticket_ = ticket + 1;
}

std::string Model::choose_fault()
{
    // A link that came back by itself could lose a write unseen, so it stays down for the round.
    static const struct {
        const char *name;
        unsigned chances;
    } faults[] = {{"dma-return:1", 20},   {"dma-status:2", 20},    {"register:1", 100},
                  {"register:3", 100},    {"extra-finish:1", 4},   {"program:2", 3},
                  {"program-blank:2", 3}, {"program-silent:1", 3}, {"rom:1", 3},
                  {"link", 150},          {"lost-interrupt:1", 4}, {"ecc:1", 4}};
    const auto &fault = faults[random_.below(std::size(faults))];
    return std::string(fault.name) + "@" + std::to_string(random_.below(fault.chances));
}

/* With the faults gone, everything must work and every buffer that was not spoilt be right. */
void Model::recover()
{
    for (unsigned board = 0; board < board_count; board++)
        heal(static_cast<int>(board));
    for (unsigned board = 0; board < board_count; board++) {
        check_that_it_runs(plain_, amounts[0], players_[0].queues[board]);
        CHECK(is_available(devices[board]));
    }
    SAME_VALUES(counting(100), copy_out(bystander_, 100));
    for (Player &player : players_) {
        for (Buffer &model : player.buffers) {
            if (model.spoilt)
                renew(model, model.size, 0);
            else if (random_.below(2) == 0)
                SAME_VALUES(counting(model.size, model.first), read<int>(model.memory));
        }
    }
}

void Model::play(unsigned seed)
{
    prepare(seed);
    const unsigned rounds = setting("ACL_TEST_ROUNDS", 40);
    std::string history = "seed " + std::to_string(seed) + "\n";
    for (unsigned round = 0; round < rounds; round++) {
        set_time_limit(60);
        for (unsigned board = 0; board < board_count; board++) {
            const std::string fault = choose_fault();
            history += "stub" + std::to_string(board) + ": " + fault + "\n";
            inject(fault, static_cast<int>(board));
        }
        write_file(scratch_path("faults.log"), history);
        const bool resets = random_.below(4) == 0;
        run_threads(thread_count, [&](unsigned thread) {
            for (unsigned batch = 0; batch < batches_per_round; batch++) {
                play_batch(players_[thread]);
                if (thread == 0)
                    take_ticket();
                if (thread == 1 && resets)
                    reset_kernels();
            }
        });
        recover();
    }
    CHECK(checked_reads_.get() > 0);
    CHECK(failures_.get() > 0);
}

} // namespace

TEST_GROUP_BASE(RandomFaults, Model){};

TEST(RandomFaults, EverySuccessAgreesWithTheModel)
{
    play(setting("ACL_TEST_SEED", 1));
}
