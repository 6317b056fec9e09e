#include "source/scan_pool.h"

#include <pthread.h>
#include <sched.h>

#include "util/prefetch.h"

/* With more, the thread that takes the items is the limit. */
#define USUAL_THREAD_LIMIT 6
#define BLOCKS_PER_THREAD 4

typedef struct {
    scan_block block;
    gboolean parsed;
    char gap[2 * CACHE_LINE_BYTES]; /* neighbours are written by different cores */
} slot;

/* Uses pthreads, because ThreadSanitizer cannot see into GLib's locks. */
struct scan_pool {
    const scan_plan *plan;
    pthread_t *workers;
    size_t worker_limit;
    size_t worker_count;
    slot *ring;
    size_t ring_size;
    size_t collected;

    pthread_mutex_t lock; /* guards what follows, and each slot's parsed */
    pthread_cond_t has_work;
    pthread_cond_t has_result;
    size_t submitted;
    size_t claimed;
    gboolean stopping;
};

/* A batch job may be bound to fewer cores than its host has. */
static size_t usual_threads(void)
{
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                    : USUAL_THREAD_LIMIT;
    return (size_t)CLAMP(cores, 1, USUAL_THREAD_LIMIT);
}

scan_pool *scan_pool_new(const scan_plan *plan, gint64 threads)
{
    scan_pool *pool = g_new0(scan_pool, 1);
    size_t count = threads > 0 ? (size_t)threads : usual_threads();
    pool->plan = plan;
    pool->worker_limit = count - 1;
    pool->workers = g_new(pthread_t, count);
    pool->ring_size = count > 1 ? count * BLOCKS_PER_THREAD : 1;
    pool->ring = g_new0(slot, pool->ring_size);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    pthread_cond_init(&pool->has_result, NULL);
    return pool;
}

/* With the lock held: parses a block if one waits, or else waits for signal. */
static void work_or_wait(scan_pool *pool, pthread_cond_t *signal)
{
    if (pool->claimed == pool->submitted) {
        pthread_cond_wait(signal, &pool->lock);
        return;
    }
    slot *next = &pool->ring[pool->claimed++ % pool->ring_size];
    pthread_mutex_unlock(&pool->lock);
    scan_block_parse(&next->block, pool->plan);
    pthread_mutex_lock(&pool->lock);
    next->parsed = TRUE;
    pthread_cond_signal(&pool->has_result);
}

static void *work(void *data)
{
    scan_pool *pool = data;
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping)
        work_or_wait(pool, &pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

scan_block *scan_pool_spare(scan_pool *pool)
{
    return pool->submitted - pool->collected < pool->ring_size
               ? &pool->ring[pool->submitted % pool->ring_size].block
               : NULL;
}

void scan_pool_submit(scan_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->ring[pool->submitted++ % pool->ring_size].parsed = FALSE;
    /* Waking a thread holds up the one that takes the items, so it waits for several blocks; but
     * not those of a stream, whose next may be long in coming. */
    if (pool->plan->fd < 0 || pool->submitted - pool->claimed >= BLOCKS_PER_THREAD)
        pthread_cond_signal(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);

    if (pool->submitted < 2 || pool->worker_count == pool->worker_limit)
        return;
    /* Login nodes limit threads; the work is then shared by those that did start. */
    if (pthread_create(&pool->workers[pool->worker_count], NULL, work, pool) == 0)
        pool->worker_count++;
    else
        pool->worker_limit = pool->worker_count;
}

scan_block *scan_pool_collect(scan_pool *pool)
{
    if (pool->collected == pool->submitted)
        return NULL;
    slot *oldest = &pool->ring[pool->collected++ % pool->ring_size];
    pthread_mutex_lock(&pool->lock);
    while (!oldest->parsed)
        work_or_wait(pool, &pool->has_result);
    pthread_mutex_unlock(&pool->lock);
    return &oldest->block;
}

void scan_pool_free(scan_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = TRUE;
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i], NULL);

    for (size_t i = 0; i < pool->ring_size; i++)
        scan_block_clear(&pool->ring[i].block);
    pthread_cond_destroy(&pool->has_result);
    pthread_cond_destroy(&pool->has_work);
    pthread_mutex_destroy(&pool->lock);
    g_free(pool->ring);
    g_free(pool->workers);
    g_free(pool);
}
