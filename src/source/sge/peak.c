#include "source/sge/peak.h"

#include <math.h>
#include <stdlib.h>

#define WRAP_BYTES (4 * GIB)
#define NEAR_WRAP_BYTES (GIB / 2)

/* A task that ends sooner without any figure is a helper, not a gap in the record. */
#define LEAST_TASK_S 5

/* MPI ranks spin while they wait, so from this long on a whole job keeps its slots busy. */
#define LEAST_SPINNING_S (10 * MINUTE_S)

static gint64 part_bytes(const sge_run *run, size_t index, memory_kind kind)
{
    const sge_usage *part = sge_run_part(run, index);
    gint64 sampled = run->master->maxvmem_kind == kind ? part->maxvmem_bytes : 0;
    if (kind == MEMORY_VIRTUAL)
        return sampled;
    /* ru_maxrss is exact, and so catches a spike between samples. */
    return MAX(MAX(sampled, part->maxrss_bytes), part->ru_maxrss_bytes);
}

gint64 sge_peak_part(const sge_peak *peak, const sge_run *run, size_t index)
{
    return part_bytes(run, index, peak->kind);
}

typedef struct {
    const char *host;
    gint64 time;
    gint64 change;
} event;

/* Ends come before starts: tasks that share only a second ran in turn. */
static int by_time(const void *first, const void *second)
{
    const event *one = first;
    const event *other = second;
    if (one->time != other->time)
        return one->time < other->time ? -1 : 1;
    return (one->change > other->change) - (one->change < other->change);
}

static int by_host_and_time(const void *first, const void *second)
{
    int order = strcmp(((const event *)first)->host, ((const event *)second)->host);
    return order != 0 ? order : by_time(first, second);
}

static gint64 highest_total(const event *events, size_t count)
{
    byte_seconds total = 0;
    byte_seconds highest = 0;
    for (size_t i = 0; i < count; i++) {
        total += events[i].change;
        highest = MAX(highest, total);
    }
    return (gint64)MIN(highest, SIZE_LIMIT_BYTES);
}

/* The largest sum over records that ran at the same time. If peak is not NULL, also finds its
 * hosts and host_bytes. */
static gint64 concurrent_bytes(const sge_run *run, memory_kind kind, sge_peak *peak)
{
    if (run->task_count == 0) {
        gint64 bytes = part_bytes(run, 0, kind);
        if (peak)
            peak->host_bytes = bytes;
        return bytes;
    }
    size_t count = 2 * (run->task_count + 1);
    g_autofree event *events = g_new(event, count);
    for (size_t i = 0; i <= run->task_count; i++) {
        const sge_usage *part = sge_run_part(run, i);
        gint64 bytes = part_bytes(run, i, kind);
        events[2 * i] = (event){part->host, part->start, bytes};
        events[2 * i + 1] = (event){part->host, MAX(part->end, part->start + 1), -bytes};
    }
    if (peak) {
        qsort(events, count, sizeof *events, by_host_and_time);
        peak->host_bytes = highest_total(events, count);
        for (size_t i = 1; i < count; i++)
            peak->hosts += strcmp(events[i - 1].host, events[i].host) != 0;
    }
    qsort(events, count, sizeof *events, by_time);
    return highest_total(events, count);
}

/* The record then has cpu = run time x slots, and maxvmem = the limit, or 0 without one. */
static gboolean is_reserved(const sge_site *site, const sge_record *record)
{
    const sge_usage *usage = &record->usage;
    double held_s = usage->cpu_s / (double)MAX(record->slots, 1);
    /* qstat's figures lag by a report from the host, and its text may give no run time. */
    gboolean ended = record->live_state == STATE_UNKNOWN;
    if (usage->cpu_s == 0 || (ended && fabs(held_s - (double)sge_record_elapsed_s(record)) > 2))
        return FALSE;
    gint64 bytes = usage->maxvmem_bytes;
    double mem = (double)bytes / GIB * held_s;
    if (fabs(usage->mem - mem) > 0.001 + mem / 1000)
        return FALSE;
    if (bytes > 0 && (bytes == sge_resources_limit(site->resources, "h_vmem", record, 1) ||
                      bytes == sge_resources_limit(site->resources, "s_vmem", record, 1)))
        return TRUE;
    /* The limit may be the queue's, which the record does not show. */
    return bytes % MIB == 0 && held_s == floor(held_s) &&
           fabs(usage->cpu_s - usage->rusage_cpu_s) > 0.01 * usage->cpu_s;
}

static gboolean shows_wrap(const sge_site *site, const sge_run *run, size_t index)
{
    const sge_record *master = run->master;
    const sge_usage *part = sge_run_part(run, index);
    gint64 bytes = part->maxvmem_bytes;
    gboolean hidden = FALSE;
    if (master->wrap == WRAP_MAYBE) {
        hidden = part->ru_maxrss_bytes == 0 && llabs(bytes - WRAP_BYTES) <= NEAR_WRAP_BYTES / 2;
    } else if (bytes >= WRAP_BYTES - NEAR_WRAP_BYTES) {
        /* A growing process is last sampled just below 4 GiB. */
        hidden = (bytes + NEAR_WRAP_BYTES) % WRAP_BYTES <= 2 * NEAR_WRAP_BYTES ||
                 bytes / MAX(master->slots, 1) >= WRAP_BYTES - NEAR_WRAP_BYTES;
    }
    if (master->wrap == WRAP_YES &&
        part->ru_maxrss_bytes > MAX(bytes, WRAP_BYTES - NEAR_WRAP_BYTES))
        return TRUE;
    if (!hidden)
        return FALSE;
    gint64 limit = sge_resources_limit(site->resources, "h_vmem", master, 1);
    return limit == 0 || limit > WRAP_BYTES;
}

/* Whether records that sampling missed may hold a real share of the peak. */
static gboolean is_unsampled(const sge_run *run, const sge_peak *peak)
{
    if (peak->kind == MEMORY_RESIDENT && !peak->whole_resident)
        return TRUE;
    double unsampled = 0;
    for (size_t i = 0; i <= run->task_count; i++) {
        const sge_usage *part = sge_run_part(run, i);
        if (part->maxvmem_bytes > 0 || part->maxrss_bytes > 0)
            continue;
        if (part->ru_maxrss_bytes == 0 && part->end - part->start >= LEAST_TASK_S)
            return TRUE;
        unsampled = MAX(unsampled, (double)part->ru_maxrss_bytes);
    }
    return unsampled > (double)peak->high_bytes / 10;
}

static sge_doubt find_doubt(sge_site *site, const sge_run *run, const sge_peak *peak)
{
    const sge_record *master = run->master;
    for (size_t i = 0; master->wrap != WRAP_NO && i <= run->task_count; i++)
        if (shows_wrap(site, run, i))
            return DOUBT_WRAPPED;
    if (run->lacks_master)
        return DOUBT_NO_MASTER;
    if (is_unsampled(run, peak))
        return DOUBT_UNSAMPLED;
    if (run->task_count > 0 || master->slots < 2 || !sge_site_is_multi_host(site, master->pe))
        return DOUBT_NONE;
    gint64 elapsed_s = sge_record_elapsed_s(master);
    gboolean idle = peak->cpu_s * 2 <= (double)elapsed_s * (double)master->slots;
    return idle && elapsed_s >= LEAST_SPINNING_S ? DOUBT_OTHER_HOSTS : DOUBT_SUMMED;
}

static memory_kind choose_kind(const sge_record *master, const sge_peak *peak)
{
    /* A virtual size below the resident one is not the peak. */
    if (peak->virtual_bytes < peak->resident_bytes)
        return MEMORY_RESIDENT;
    const sge_resource *resource = master->request.resource;
    gboolean limits_virtual = resource && resource->limits == MEMORY_VIRTUAL;
    return peak->whole_resident && !limits_virtual ? MEMORY_RESIDENT : MEMORY_VIRTUAL;
}

/* Summing processes counts shared pages again for each, so only the largest process, or the
 * proportional size, is certain. */
static gint64 lower_bound(const sge_run *run, const sge_peak *peak)
{
    if (peak->doubt == DOUBT_SUMMED && peak->kind == MEMORY_RESIDENT && peak->mean_bytes > 0)
        return peak->mean_bytes; /* even ru_maxrss is summed there */
    gint64 low = 0;
    for (size_t i = 0; i <= run->task_count; i++) {
        const sge_usage *part = sge_run_part(run, i);
        gint64 certain = MAX(part->ru_maxrss_bytes, part->maxpss_bytes);
        if (peak->kind == MEMORY_VIRTUAL || certain == 0)
            certain = sge_peak_part(peak, run, i);
        low = MAX(low, certain);
    }
    return low;
}

/* Only the kernel's own figures are real then. */
static sge_peak reserved_peak(const sge_run *run)
{
    sge_peak peak = {MEMORY_RESIDENT, .hosts = 1, .doubt = DOUBT_RESERVED};
    for (size_t i = 0; i <= run->task_count; i++) {
        peak.high_bytes = MAX(peak.high_bytes, sge_run_part(run, i)->ru_maxrss_bytes);
        peak.cpu_s += sge_run_part(run, i)->rusage_cpu_s;
    }
    peak.low_bytes = peak.host_bytes = peak.resident_bytes = peak.high_bytes;
    return peak;
}

sge_peak sge_peak_of(sge_site *site, const sge_run *run)
{
    const sge_record *master = run->master;
    if (is_reserved(site, master))
        return reserved_peak(run);

    sge_peak peak = {.hosts = 1, .whole_resident = master->maxvmem_kind == MEMORY_RESIDENT};
    double mem = 0;
    for (size_t i = 0; i <= run->task_count; i++) {
        const sge_usage *part = sge_run_part(run, i);
        peak.cpu_s += part->cpu_s;
        mem += part->mem;
        peak.whole_resident |= part->maxrss_bytes > 0;
    }
    if (peak.cpu_s > 0)
        peak.mean_bytes = (gint64)MIN(mem / peak.cpu_s * GIB, (double)SIZE_LIMIT_BYTES);

    peak.kind = MEMORY_RESIDENT;
    if (master->maxvmem_kind == MEMORY_VIRTUAL) {
        peak.resident_bytes = concurrent_bytes(run, MEMORY_RESIDENT, NULL);
        peak.virtual_bytes = concurrent_bytes(run, MEMORY_VIRTUAL, NULL);
        peak.kind = choose_kind(master, &peak);
    }
    peak.high_bytes = concurrent_bytes(run, peak.kind, &peak);
    peak.doubt = find_doubt(site, run, &peak);
    peak.low_bytes = lower_bound(run, &peak);
    return peak;
}
