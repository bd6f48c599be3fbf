// The threads that upload. Unless the whole build has other sanitizers, ThreadSanitizer watches.
#include "ferry/workers.h"

#include <dirent.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/pattern.h"
#include "support/random.h"
#include "support/test.h"

enum {
    COPIES = 4,
    LARGEST = 3 << 20,
};

static void *start_all(void *copies) {
    for (int i = 0; i < COPIES; i++)
        ferry_copy_start((ferry_copy *)copies + i);
    return NULL;
}

static void *finish_all(void *copies) {
    for (int i = 0; i < COPIES; i++)
        ferry_copy_finish((ferry_copy *)copies + i);
    return NULL;
}

// CUDA starts and awaits copies from a thread of its own, and the program awaits them too.
TEST(copies_that_overlap_in_time_each_arrive_whole) {
    static _Alignas(16) char from[LARGEST + 64],
        to[COPIES][LARGEST + 8]; // only some rows are aligned
    ferry_pattern_fill(from, sizeof from, 0, 1);
    ferry_copy copies[COPIES];
    ferry_workers *workers = NULL;
    assert_int_equal(ferry_workers_start(&workers), FERRY_OK);
    for (int round = 0; round < 40; round++) {
        for (int i = 0; i < COPIES; i++) {
            const size_t bytes = random_below(8) ? (size_t)random_below(LARGEST + 1) : 0;
            copies[i] = (ferry_copy){workers, to[i], from + round + i, bytes};
            to[i][bytes] = '!';
        }
        pthread_t cuda;
        assert_true(pthread_create(&cuda, NULL, start_all, copies) == 0 &&
                    pthread_join(cuda, NULL) == 0);
        assert_int_equal(pthread_create(&cuda, NULL, finish_all, copies), 0);
        for (int i = COPIES - 1; i >= 0; i--) {
            ferry_copy_finish(&copies[i]);
            assert_true(memcmp(to[i], copies[i].from, copies[i].bytes) == 0 &&
                        to[i][copies[i].bytes] == '!');
        }
        assert_int_equal(pthread_join(cuda, NULL), 0);
    }
    ferry_workers_stop(workers);
}

// The times that the workers have been put on a core, or -1 if one is not asleep.
static long count_wakings(void) {
    DIR *threads = opendir("/proc/self/task");
    long wakings = 0;
    for (const struct dirent *entry; wakings >= 0 && (entry = readdir(threads));) {
        char path[300], status[4096] = "";
        snprintf(path, sizeof path, "/proc/self/task/%s/status", entry->d_name);
        FILE *file = fopen(path, "r");
        if (file && fread(status, 1, sizeof status - 1, file) > 0 &&
            strstr(status, "ferry upload")) {
            const char *key = "\nvoluntary_ctxt_switches:";
            wakings = strstr(status, "(sleeping)")
                          ? wakings + 1 + strtol(strstr(status, key) + strlen(key), NULL, 10)
                          : -1;
        }
        if (file)
            fclose(file);
    }
    closedir(threads);
    return wakings;
}

TEST(idle_workers_sleep_and_are_never_woken) {
    static char from[LARGEST], to[LARGEST];
    ferry_copy copy = {NULL, to, from, LARGEST};
    assert_int_equal(ferry_workers_start(&copy.workers), FERRY_OK);
    ferry_copy_start(&copy);
    ferry_copy_finish(&copy);
    long before = -1, after = -2;
    for (int tries = 0; tries < 50 && (before < 0 || after != before); tries++) {
        before = count_wakings();
        usleep(300000);
        after = count_wakings();
    }
    assert_true(before > 0 && after == before);
    ferry_workers_stop(copy.workers);
    assert_int_equal(count_wakings(), 0);
}

// ---- A program that leaves in the middle of a copy ----------------------------------------------

static ferry_copy endless = {.bytes = 64 << 20};

// As a GL driver does.
static void unmap_at_exit(void) {
    munmap(endless.to, endless.bytes);
    usleep(50000);
}

// As CUDA's thread does for a backward frame. It goes on running while the process exits.
static void *await_endless(void *unused) {
    ferry_copy_finish(&endless);
    return unused;
}

static int leave_in_mid_copy(bool forks) {
    endless.to = mmap(NULL, endless.bytes, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    endless.from = mmap(NULL, endless.bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (atexit(unmap_at_exit) != 0 || ferry_workers_start(&endless.workers) != FERRY_OK)
        return 1;
    ferry_copy_start(&endless);
    pthread_t cuda;
    if (pthread_create(&cuda, NULL, await_endless, NULL) != 0 || pthread_detach(cuda) != 0)
        return 1;
    usleep(2000);
    const pid_t child = forks ? fork() : 0;
    alarm(30);
    int status = 0;
    return child == 0 || (waitpid(child, &status, 0) == child && status == 0) ? 0 : 1;
}

TEST(a_program_and_its_child_can_exit_while_workers_copy) {
    for (int forks = 0; forks < 2; forks++) {
        const pid_t program = fork();
        if (program == 0)
            execl("/proc/self/exe", "workers", forks ? "fork" : "leave", (char *)NULL);
        int status = -1;
        assert_true(program > 0 && waitpid(program, &status, 0) == program);
        assert_int_equal(status, 0);
    }
}

int main(int argc, char **argv) {
    if (argc > 1)
        return leave_in_mid_copy(strcmp(argv[1], "fork") == 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_that_overlap_in_time_each_arrive_whole),
        cmocka_unit_test(idle_workers_sleep_and_are_never_woken),
        cmocka_unit_test(a_program_and_its_child_can_exit_while_workers_copy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
