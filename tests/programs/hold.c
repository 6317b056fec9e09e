/* hold MODE MIB SECONDS: programs of known size, for the tests and benchmark of "memreport run".
 * Each holds its peak for SECONDS. MIB is the size of one block. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define WORKERS 4
#define LEAK_STEPS 50

static size_t size;
static double seconds;
static char *block;

static void rest(double length_s)
{
    time_t whole = (time_t)length_s;
    nanosleep(&(struct timespec){whole, (long)((length_s - (double)whole) * 1e9)}, NULL);
}

static char *map(size_t bytes, int sharing)
{
    char *start =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) {
        perror("hold: mmap");
        exit(1);
    }
    return start;
}

static char *touch(char *start, size_t bytes)
{
    size_t page = (size_t)getpagesize();
    for (size_t i = 0; i < bytes; i += page)
        ((volatile char *)start)[i] = 1;
    return start;
}

static void fill_own(int worker)
{
    (void)worker;
    touch(map(size, MAP_PRIVATE), size);
}

static void fill_block(int worker)
{
    (void)worker;
    touch(block, size);
}

static void fill_quarter(int worker)
{
    touch(block + size / WORKERS * (size_t)worker, size / WORKERS);
}

static void fill_nothing(int worker)
{
    (void)worker;
}

static void churn(int worker)
{
    (void)worker;
    size_t bytes = 1 << 20;
    for (size_t i = 0; i < 2 * size / bytes; i++)
        munmap(touch(map(bytes, MAP_PRIVATE), bytes), bytes);
}

/* No worker's time starts until all are full, however busy the machine is. */
static void run_workers(int count, void (*work)(int))
{
    int ready[2];
    if (pipe(ready) != 0)
        exit(1);
    for (int i = 0; i < count; i++) {
        if (fork() != 0)
            continue;
        work(i);
        close(ready[1]);
        char nothing = 0;
        if (read(ready[0], &nothing, 1) == 0)
            rest(seconds);
        _exit(0);
    }
    close(ready[1]);
    while (wait(NULL) > 0)
        continue;
    close(ready[0]);
}

static void one(void)
{
    fill_own(0);
    rest(seconds);
}

static void four(void)
{
    run_workers(WORKERS, fill_own);
}

static void many(void)
{
    run_workers(128, fill_own);
}

static void in_turn(void)
{
    for (int i = 0; i < WORKERS; i++)
        run_workers(1, fill_own);
}

static void shared(void)
{
    block = map(size, MAP_SHARED);
    run_workers(WORKERS, fill_block);
}

static void quarters(void)
{
    block = map(size, MAP_SHARED);
    run_workers(WORKERS, fill_quarter);
}

static void fork_full(void (*work)(int))
{
    block = touch(map(size, MAP_PRIVATE), size);
    run_workers(WORKERS, work);
}

static void inherited(void)
{
    fork_full(fill_nothing);
}

static void copied(void)
{
    fork_full(fill_block);
}

static void churning(void)
{
    fork_full(churn);
}

static void spike(void)
{
    rest(seconds / 2);
    munmap(touch(map(size, MAP_PRIVATE), size), size);
    rest(seconds / 2);
}

static void last_spike(void)
{
    rest(seconds);
    fill_own(0);
}

static void leak(void)
{
    for (int i = 0; i < LEAK_STEPS; i++) {
        touch(map(size / LEAK_STEPS, MAP_PRIVATE), size / LEAK_STEPS);
        rest(seconds / LEAK_STEPS);
    }
}

static void untouched(void)
{
    map(size, MAP_PRIVATE);
    rest(seconds);
}

/* As posix_spawn does, but slowly. */
static void borrowed(void)
{
    fill_own(0);
    if (vfork() == 0) { /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
        rest(seconds);  /* NOLINT(clang-analyzer-unix.Vfork) */
        _exit(0);
    }
    wait(NULL);
}

static void *one_later(void *unused)
{
    rest(0.2);
    one();
    return unused;
}

static void headless(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, one_later, NULL);
    pthread_exit(NULL);
}

static const struct {
    const char *name;
    void (*run)(void);
} modes[] = {
    {"one", one},               /* 1 block */
    {"four", four},             /* 4, one in each worker */
    {"many", many},             /* 128 */
    {"in-turn", in_turn},       /* 1: four workers, one after another */
    {"shared", shared},         /* 1, which sums to 4 */
    {"quarters", quarters},     /* 1, of which each worker maps a quarter */
    {"inherited", inherited},   /* 1, which sums to 5 */
    {"copied", copied},         /* 5: the workers write to what they inherit */
    {"churning", churning},     /* 1: the workers fault pages in, and keep none */
    {"spike", spike},           /* 1, for an instant */
    {"last-spike", last_spike}, /* 1, just before the exit */
    {"leak", leak},             /* 1, reached at the end */
    {"untouched", untouched},   /* 0, and 1 of address space */
    {"borrowed", borrowed},     /* 1, seen through a child of vfork too */
    {"headless", headless},     /* 1, after the main thread has left */
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 4 && i < sizeof modes / sizeof *modes; i++) {
        if (strcmp(argv[1], modes[i].name) != 0)
            continue;
        size = strtoul(argv[2], NULL, 10) << 20;
        seconds = strtod(argv[3], NULL);
        modes[i].run();
        return 0;
    }
    fputs("usage: hold MODE MIB SECONDS\n", stderr);
    return 2;
}
