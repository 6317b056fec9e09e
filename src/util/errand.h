/* errand.h - run a function beside the caller. Login nodes limit threads, so where none can be had
 * it is run at once instead. */
#ifndef MEMREPORT_ERRAND_H
#define MEMREPORT_ERRAND_H

#include <pthread.h>
#include <stdbool.h>

/* Zeroed, it is finished. */
typedef struct {
    bool has_thread;
    pthread_t thread;
    void *result;
} errand;

static inline errand errand_start(void *(*work)(void *data), void *data)
{
    errand task = {0};
    task.has_thread = pthread_create(&task.thread, NULL, work, data) == 0;
    if (!task.has_thread)
        task.result = work(data);
    return task;
}

/* Waits for what the function returns, which is NULL if the errand was finished before. */
static inline void *errand_finish(errand *task)
{
    if (task->has_thread)
        pthread_join(task->thread, &task->result);
    void *result = task->result;
    *task = (errand){0};
    return result;
}

#endif
