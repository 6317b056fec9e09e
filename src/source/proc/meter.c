#include "source/proc/meter.h"

#include <math.h>
#include <time.h>

#include "source/proc/peaks.h"
#include "source/proc/timeline.h"
#include "util/span.h"

/* Shares of one core: for samples, and for walks over the pages. Each starts with some seconds of
 * credit, so that a short command is measured closely. */
#define SAMPLING_SHARE 0.004
#define SAMPLING_CREDIT_S 0.005
#define WALKING_SHARE 0.003
#define WALKING_CREDIT_S 0.03
#define MOST_WALKING_CREDIT_S 30.0
#define FIRST_WALK_S_PER_GIB 0.01

/* The size holds still once it has not moved for as long as this many walks would take. */
#define STEADY_WALKS 20

/* The wait is a tenth of the time run so far, within these, unless the budget needs it longer. */
#define SHORTEST_WAIT_S 0.01
#define LONGEST_WAIT_S 0.1

/* A process may not have mapped its libraries before this. */
#define SETTLING_S 0.02

/* Programs whose work is started by a daemon, and so is no descendant of theirs. */
static const char *const launchers[] = {"srun",  "sbatch", "qsub",   "qrsh",
                                        "aprun", "pbsdsh", "docker", NULL};

struct meter {
    family *all;
    footprint size;
    run_peaks peaks;
    timeline line;
    gint64 start_us;
    double start_cpu_s;
    double sampling_debt_s; /* negative while in credit */
    double walking_credit_s;
    double walk_s_per_byte;
    gint64 level_bytes; /* the upper bound has stayed close to this */
    double level_since_s;
    double last_sample_s;
    double last_seen_s; /* when a sample last found a process */
    double last_cpu_s;
    double reaped_cpu_s;
    double command_cpu_s;
    gint64 reaped_mark_bytes;
    const char *launcher;
};

static double own_cpu_s(void)
{
    struct timespec used = {0};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

meter *meter_new(GError **error)
{
    family *all = family_new(error);
    if (!all)
        return NULL;
    meter *gauge = g_new0(meter, 1);
    gauge->all = all;
    gauge->start_us = g_get_monotonic_time();
    gauge->start_cpu_s = gauge->last_cpu_s = own_cpu_s();
    gauge->sampling_debt_s = -SAMPLING_CREDIT_S;
    gauge->walking_credit_s = WALKING_CREDIT_S;
    gauge->walk_s_per_byte = FIRST_WALK_S_PER_GIB / (double)GIB;
    return gauge;
}

void meter_exclude(meter *gauge, int pid)
{
    family_exclude(gauge->all, pid);
}

static void track_level(meter *gauge)
{
    gint64 bytes = gauge->size.high_bytes;
    if (footprint_is_close(MIN(bytes, gauge->level_bytes), MAX(bytes, gauge->level_bytes)))
        return;
    gauge->level_bytes = bytes;
    gauge->level_since_s = gauge->last_sample_s;
}

/* The credit is kept for a moment that may be the peak, and at which the size holds still. */
static gboolean is_worth_walking(const meter *gauge)
{
    const footprint *size = &gauge->size;
    if (footprint_is_close(size->low_bytes, size->high_bytes))
        return FALSE;
    gboolean may_be_peak = !footprint_is_close(gauge->peaks.found.peak_bytes, size->high_bytes);
    double cost_s = gauge->walk_s_per_byte * (double)size->summed_bytes;
    gboolean steady = gauge->last_sample_s - gauge->level_since_s > STEADY_WALKS * cost_s;
    double reserve_s = may_be_peak && steady ? 0 : WALKING_CREDIT_S + 2 * cost_s;
    return gauge->walking_credit_s >= cost_s + reserve_s;
}

static gboolean walk(meter *gauge)
{
    double before_s = own_cpu_s();
    gboolean exact = footprint_walk(&gauge->size, gauge->all);
    double cost_s = own_cpu_s() - before_s;
    gauge->walking_credit_s -= cost_s;
    gauge->last_cpu_s += cost_s;
    /* A small family's walk is mostly the cost of opening files. */
    if (gauge->size.summed_bytes >= 256 * MIB)
        gauge->walk_s_per_byte = cost_s / (double)gauge->size.summed_bytes;
    return exact;
}

static void read_activity(meter *gauge)
{
    const GPtrArray *members = family_members(gauge->all);
    double cpu_s = gauge->reaped_cpu_s;
    for (guint i = 0; i < members->len; i++) {
        const family_member *member = members->pdata[i];
        cpu_s += member->gone ? 0 : member->stat.cpu_s;
        int launcher = span_find_word(span_of(member->stat.name), launchers);
        if (launcher >= 0)
            gauge->launcher = launchers[launcher];
    }
    gauge->command_cpu_s = MAX(gauge->command_cpu_s, cpu_s);
}

static void describe(const meter *gauge, usage_sample *sample)
{
    const footprint *size = &gauge->size;
    *sample = (usage_sample){.time = time(NULL),
                             .elapsed_s = gauge->last_sample_s,
                             .resident_bytes = size->low_bytes,
                             .resident_high_bytes = size->high_bytes,
                             .summed_bytes = size->summed_bytes,
                             .virtual_bytes = size->virtual_bytes,
                             .peak_bytes = gauge->peaks.found.peak_bytes,
                             .processes = size->processes,
                             .cpu_s = gauge->command_cpu_s};
}

/* All the CPU time since the last sample counts, that of waking and of the log included. */
static double choose_wait(meter *gauge, double waited_s)
{
    double cpu_s = own_cpu_s();
    double debt_s = gauge->sampling_debt_s - waited_s * SAMPLING_SHARE;
    gauge->sampling_debt_s = MAX(debt_s, -SAMPLING_CREDIT_S) + cpu_s - gauge->last_cpu_s;
    gauge->last_cpu_s = cpu_s;
    return MAX(CLAMP(gauge->last_sample_s / 10, SHORTEST_WAIT_S, LONGEST_WAIT_S),
               gauge->sampling_debt_s / SAMPLING_SHARE);
}

double meter_sample(meter *gauge, usage_sample *sample)
{
    double elapsed_s = (double)(g_get_monotonic_time() - gauge->start_us) / G_USEC_PER_SEC;
    double waited_s = elapsed_s - gauge->last_sample_s;
    gauge->last_sample_s = elapsed_s;
    gauge->walking_credit_s =
        MIN(gauge->walking_credit_s + waited_s * WALKING_SHARE, MOST_WALKING_CREDIT_S);

    family_refresh(gauge->all);
    footprint_update(&gauge->size, gauge->all);
    track_level(gauge);
    gboolean walked = is_worth_walking(gauge) && walk(gauge);
    gint64 recent_bytes = peaks_add(&gauge->peaks, gauge->all, &gauge->size, walked);
    timeline_add(&gauge->line, elapsed_s, gauge->size.low_bytes, recent_bytes);
    if (gauge->size.processes > 0)
        gauge->last_seen_s = elapsed_s;
    read_activity(gauge);
    describe(gauge, sample);
    return choose_wait(gauge, waited_s);
}

static double seconds_of(struct timeval amount)
{
    return (double)amount.tv_sec + (double)amount.tv_usec / G_USEC_PER_SEC;
}

void meter_reaped(meter *gauge, int pid, const struct rusage *usage)
{
    if (family_is_stranger(gauge->all, pid))
        return;
    gauge->reaped_cpu_s += seconds_of(usage->ru_utime) + seconds_of(usage->ru_stime);
    gauge->reaped_mark_bytes = MAX(gauge->reaped_mark_bytes, usage->ru_maxrss * KIB);
}

void meter_finish(meter *gauge, usage_sample *sample, measurement *result)
{
    gauge->command_cpu_s = 0;
    meter_sample(gauge, sample);
    peaks_add_last_mark(&gauge->peaks, gauge->reaped_mark_bytes);
    describe(gauge, sample);

    peaks_finish(&gauge->peaks, result);
    if (gauge->last_seen_s < SETTLING_S) {
        result->virtual_peak_bytes = UNKNOWN;
        result->largest_count = 0;
    }
    result->most_processes = MAX(result->most_processes, 1);
    result->elapsed_s = gauge->last_sample_s;
    result->cpu_s = gauge->command_cpu_s;
    result->growth_bytes = timeline_growth(&gauge->line);
    result->history_count = timeline_points(&gauge->line, result->history, MEASUREMENT_POINTS);
    result->left_running = gauge->size.processes;
    result->launcher = gauge->launcher;
    result->own_cpu_s = own_cpu_s() - gauge->start_cpu_s;
}

void meter_free(meter *gauge)
{
    if (gauge)
        family_free(gauge->all);
    g_free(gauge);
}
