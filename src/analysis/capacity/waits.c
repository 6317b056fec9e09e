#include "analysis/capacity/waits.h"

#include "analysis/capacity/histogram.h"

/* The first class ends at 1G, and the last is open. */
#define CLASSES 7

/* Each class ends this many doublings above the one before. */
static const int doublings[WAIT_BASES] = {[WAIT_BY_CORE] = 1, [WAIT_BY_JOB] = 2};

typedef struct {
    histogram waits;
    double core_s;
    double measured_core_s;
} wait_class;

struct queue_waits {
    wait_class classes[WAIT_BASES][CLASSES];
};

queue_waits *waits_new(void)
{
    return g_new0(queue_waits, 1);
}

void waits_free(queue_waits *waits)
{
    if (!waits)
        return;
    for (int basis = 0; basis < WAIT_BASES; basis++)
        for (int size = 0; size < CLASSES; size++)
            histogram_clear(&waits->classes[basis][size].waits);
    g_free(waits);
}

static gint64 class_end(wait_basis basis, int size)
{
    return GIB << (size * doublings[basis]);
}

static void add_wait(queue_waits *waits, wait_basis basis, gint64 parts, const sized_job *job)
{
    const job_sample *sample = job->sample;
    int size = 0;
    for (int i = 0; i < CLASSES - 1; i++)
        size += sample->requested_bytes > class_end(basis, i) * parts;
    wait_class *class = &waits->classes[basis][size];
    histogram_add(&class->waits, sample->wait_s, 1);
    class->core_s += job->core_s;
    class->measured_core_s += sample->peak_bytes > 0 ? job->core_s : 0;
}

void waits_add(queue_waits *waits, const sized_job *job)
{
    const job_sample *sample = job->sample;
    if (sample->requested_bytes <= 0 || sample->wait_s < 0)
        return;
    if (sample->cores > 0)
        add_wait(waits, WAIT_BY_CORE, sample->cores, job);
    add_wait(waits, WAIT_BY_JOB, 1, job);
}

void waits_merge(queue_waits *waits, const queue_waits *more)
{
    for (int basis = 0; basis < WAIT_BASES; basis++) {
        for (int size = 0; size < CLASSES; size++) {
            wait_class *class = &waits->classes[basis][size];
            const wait_class *other = &more->classes[basis][size];
            histogram_merge(&class->waits, &other->waits);
            class->core_s += other->core_s;
            class->measured_core_s += other->measured_core_s;
        }
    }
}

void waits_report(const queue_waits *waits, capacity_report *report)
{
    for (wait_basis basis = 0; basis < WAIT_BASES; basis++) {
        for (int size = 0; size < CLASSES; size++) {
            const wait_class *class = &waits->classes[basis][size];
            if (class->waits.count == 0)
                continue;
            histogram_rank ranks[101];
            histogram_percentiles(&class->waits, ranks);
            capacity_wait row = {
                .basis = basis,
                .above_bytes = size > 0 ? class_end(basis, size - 1) : 0,
                .up_to_bytes = size < CLASSES - 1 ? class_end(basis, size) : UNKNOWN,
                .jobs = class->waits.count,
                .median_s = ranks[50].value,
                .p90_s = ranks[90].value,
                .measured_share = fraction_of(class->measured_core_s, class->core_s),
            };
            capacity_append(report, TABLE_WAITS, &row);
        }
    }
}
