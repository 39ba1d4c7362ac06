#include "support/process.h"

#include "support/runner.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace acl_test
{

void set_env(const char *name, const char *value)
{
    if (value)
        setenv(name, value, 1);
    else
        unsetenv(name);
}

void set_env(const char *name, const std::string &value)
{
    set_env(name, value.c_str());
}

void set_time_limit(unsigned seconds)
{
    alarm(seconds);
}

std::string scratch_path(const std::string &name)
{
    return scratch_folder() + "/" + name;
}

/* A scratch file name that no other thread or child of this test gets. */
static std::string unique_path(const char *suffix)
{
    static Counter serial;
    return scratch_path(std::to_string(getpid()) + "-" + std::to_string(serial.add()) + suffix);
}

std::string read_file(const std::string &path)
{
    FILE *file = fopen(path.c_str(), "rbe");
    CHECK_TEXT(file, ("cannot read " + path).c_str());
    std::string bytes;
    char block[16384];
    while (const size_t count = fread(block, 1, sizeof block, file))
        bytes.append(block, count);
    fclose(file);
    return bytes;
}

void write_file(const std::string &path, const std::string &bytes)
{
    FILE *file = fopen(path.c_str(), "wbe");
    CHECK_TEXT(file, ("cannot create " + path).c_str());
    const bool written = fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
    CHECK_TEXT(fclose(file) == 0 && written, ("cannot write " + path).c_str());
}

bool contains(const std::string &text, const std::string &part)
{
    return text.find(part) != std::string::npos;
}

size_t count_lines_with(const std::string &text, const std::string &part)
{
    size_t count = 0;
    for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at)) {
        count++;
        at = text.find('\n', at + 1);
    }
    return count;
}

void sleep_ms(unsigned milliseconds)
{
    timespec left = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
}

Capture::Capture(int descriptor)
    : descriptor_(descriptor), saved_(fcntl(descriptor, F_DUPFD_CLOEXEC, 0)),
      path_(unique_path(descriptor == STDOUT_FILENO ? "-stdout.log" : "-stderr.log"))
{
    const int file = open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    CHECK(file >= 0 && saved_ >= 0);
    fflush(nullptr);
    dup2(file, descriptor_);
    close(file);
}

Capture::~Capture()
{
    fflush(nullptr);
    dup2(saved_, descriptor_);
    close(saved_);
}

std::string Capture::text() const
{
    fflush(nullptr);
    return read_file(path_);
}

CommandResult run_command(const std::vector<std::string> &arguments)
{
    std::vector<char *> argv;
    argv.reserve(arguments.size() + 1);
    for (const std::string &argument : arguments)
        argv.push_back(const_cast<char *>(argument.c_str()));
    argv.push_back(nullptr);

    const std::string out = unique_path(".out");
    const std::string err = unique_path(".err");
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
    pid_t child = 0;
    const int error = posix_spawnp(&child, argv[0], &files, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0)
        return {127, "", "cannot run " + arguments[0]};
    const int status = wait_for_child(child);
    return {status, read_file(out), read_file(err)};
}

pid_t start_child(void (*body)(void *), void *argument)
{
    fflush(nullptr);
    const pid_t child = fork();
    CHECK_TEXT(child >= 0, "fork failed");
    if (child > 0)
        return child;
    try {
        body(argument);
    } catch (...) {
        exit_failed();
    }
    exit(EXIT_SUCCESS);
}

int wait_for_child(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR)
            return -1;
    }
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

namespace
{

struct Worker {
    pthread_t thread;
    pthread_barrier_t *start;
    void (*body)(void *, unsigned);
    void *argument;
    unsigned index;
};

void *run_worker(void *data)
{
    const Worker *worker = static_cast<Worker *>(data);
    pthread_barrier_wait(worker->start);
    try {
        worker->body(worker->argument, worker->index);
    } catch (...) {
        exit_failed();
    }
    return nullptr;
}

} // namespace

void run_threads(unsigned count, void (*body)(void *, unsigned), void *argument)
{
    pthread_barrier_t start;
    pthread_barrier_init(&start, nullptr, count);
    std::vector<Worker> workers(count);
    for (unsigned i = 0; i < count; i++) {
        workers[i] = {{}, &start, body, argument, i};
        LONGS_EQUAL(0, pthread_create(&workers[i].thread, nullptr, run_worker, &workers[i]));
    }
    for (const Worker &worker : workers)
        pthread_join(worker.thread, nullptr);
    pthread_barrier_destroy(&start);
}

} // namespace acl_test
