// A driver that crashes or hangs takes only a child process with it.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/say.h"
#include "doctor/os/os.h"

enum {
    MAX_TASKS = 16,
    FINISHED = 117, // not 0, which a library that gives up might exit with
    POLL_MICROSECONDS = 2000,
    INHERITED_DESCRIPTORS = 256,
};

void *os_shared_memory(size_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void os_shared_memory_free(void *memory, size_t bytes) {
    munmap(memory, bytes);
}

// A child that is stuck in the kernel cannot be killed. So it lets go of the parent's output first,
// or whoever reads that through a pipe would wait for ever.
static _Noreturn void be_child(const os_task *task) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpgid(0, 0); // so that its own children can be killed with it
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    const int nothing = open("/dev/null", O_RDWR);
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        dup2(nothing, descriptor);
    for (int descriptor = STDERR_FILENO + 1; descriptor < INHERITED_DESCRIPTORS; descriptor++)
        close(descriptor);
    task->run(task->data);
    _exit(FINISHED);
}

static bool has_ended(os_task *task, pid_t child) {
    int status = 0;
    if (waitpid(child, &status, WNOHANG) != child)
        return false;
    if (WIFSIGNALED(status))
        FERRY_SET(task->failure, "crashed (%s)", strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) != FINISHED)
        FERRY_SET(task->failure, "ended early, with status %d", WEXITSTATUS(status));
    return true;
}

// Sets each child that ends in time to 0.
static void await_children(os_task *tasks, pid_t *children, int count, double seconds) {
    const double deadline = ferry_now() + seconds;
    for (;; usleep(POLL_MICROSECONDS)) {
        bool running = false;
        for (int i = 0; i < count; i++) {
            if (children[i] > 0 && has_ended(&tasks[i], children[i]))
                children[i] = 0;
            running |= children[i] > 0;
        }
        if (!running || ferry_now() > deadline)
            return;
    }
}

static void run_batch(os_task *tasks, int count, double seconds) {
    pid_t children[MAX_TASKS];
    for (int i = 0; i < count; i++) {
        children[i] = fork();
        if (children[i] == 0)
            be_child(&tasks[i]);
        if (children[i] < 0)
            FERRY_SET(tasks[i].failure, "could not be started (%s)", strerror(errno));
    }
    await_children(tasks, children, count, seconds);

    bool hung[MAX_TASKS];
    for (int i = 0; i < count; i++) {
        hung[i] = children[i] > 0;
        if (hung[i] && kill(-children[i], SIGKILL) != 0)
            kill(children[i], SIGKILL);
    }
    await_children(tasks, children, count, 0.2);
    for (int i = 0; i < count; i++)
        if (hung[i])
            FERRY_SET(tasks[i].failure, "gave no answer in %g s", seconds);
}

void os_run_apart(os_task *tasks, int count, double seconds) {
    // If the caller left SIGCHLD ignored, there would be no status to wait for.
    signal(SIGCHLD, SIG_DFL);
    fflush(NULL);
    for (int first = 0; first < count; first += MAX_TASKS)
        run_batch(tasks + first, count - first < MAX_TASKS ? count - first : MAX_TASKS, seconds);
}
