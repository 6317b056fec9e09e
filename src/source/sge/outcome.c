#include "source/sge/outcome.h"

#include "source/sge/category.h"
#include "util/timestamp.h"

/* Values of the "failed" field. Those from 44 to 47 are Univa's. */
enum {
    FAILED_MIGRATING = 24,
    FAILED_RESCHEDULED = 25,
    FAILED_LIMIT = 37,
    FAILED_H_RT = 44,
    FAILED_H_CPU = 45,
    FAILED_H_VMEM = 46,
    FAILED_H_RSS = 47,
    FAILED_SIGNAL = 100,
};

/* 128 plus the signal's number on Linux. */
enum {
    EXIT_USR1 = 138,
    EXIT_XCPU = 152
};

typedef enum {
    LIMIT_UNSET,
    LIMIT_CLEAR,
    LIMIT_REACHED,
} limit_state;

static limit_state time_limit(const sge_record *record, const char *name, double used_s)
{
    span value;
    double limit_s = 0;
    if (!sge_category_find(record->category, name, &value) || !duration_parse(value, &limit_s) ||
        limit_s == 0)
        return LIMIT_UNSET;
    return used_s >= limit_s - MIN(1, limit_s / 10) ? LIMIT_REACHED : LIMIT_CLEAR;
}

/* The last sample before a kill may fall a little short of the limit. */
static limit_state memory_limit(const sge_site *site, const sge_run *run, const sge_peak *peak,
                                const char *name, gint64 used_bytes)
{
    gint64 limit = sge_resources_limit(site->resources, name, run->master, peak->hosts);
    if (limit == 0 || peak->doubt == DOUBT_RESERVED)
        return LIMIT_UNSET;
    return used_bytes >= limit - limit / 20 ? LIMIT_REACHED : LIMIT_CLEAR;
}

/* Limits are enforced on each host, so the busiest one counts. */
static gint64 limited_bytes(const sge_peak *peak, memory_kind kind)
{
    gint64 total =
        kind == MEMORY_VIRTUAL ? MAX(peak->virtual_bytes, peak->high_bytes) : peak->resident_bytes;
    return peak->kind == kind || peak->kind == MEMORY_RESIDENT
               ? MAX(total, size_times(peak->host_bytes, peak->hosts))
               : total;
}

static job_state after_kill(const sge_site *site, const sge_run *run, const sge_peak *peak,
                            gboolean by_limit)
{
    const sge_record *master = run->master;
    const sge_usage *usage = &master->usage;
    if (*master->deleted_by && !g_str_has_prefix(master->deleted_by, "execd@"))
        return STATE_CANCELLED;

    gint64 resident = limited_bytes(peak, MEMORY_RESIDENT);
    limit_state memory =
        memory_limit(site, run, peak, "h_vmem", limited_bytes(peak, MEMORY_VIRTUAL));
    gboolean passed = memory == LIMIT_REACHED &&
                      limited_bytes(peak, MEMORY_VIRTUAL) >
                          sge_resources_limit(site->resources, "h_vmem", master, peak->hosts);
    limit_state rss = memory_limit(site, run, peak, "h_rss", resident);
    limit_state cgroup = memory_limit(site, run, peak, "m_mem_free", resident);
    limit_state wall = time_limit(master, "h_rt", (double)(usage->end - usage->start));
    limit_state cpu = time_limit(master, "h_cpu", peak->cpu_s / (double)MAX(master->slots, 1));

    if (!passed && (wall == LIMIT_REACHED || cpu == LIMIT_REACHED))
        return STATE_TIMEOUT;
    if (memory == LIMIT_REACHED || rss == LIMIT_REACHED || cgroup == LIMIT_REACHED)
        return STATE_OUT_OF_MEMORY;
    if (!by_limit)
        return usage->failed == FAILED_SIGNAL ? STATE_CANCELLED : STATE_FAILED;
    /* Where only one kind of limit was asked for and kept, the queue set the other. */
    if (memory == wall)
        return STATE_FAILED;
    return memory == LIMIT_CLEAR ? STATE_TIMEOUT : STATE_OUT_OF_MEMORY;
}

/* Both s_vmem and s_cpu send SIGXCPU. */
static job_state after_warning(const sge_site *site, const sge_run *run, const sge_peak *peak)
{
    limit_state memory =
        memory_limit(site, run, peak, "s_vmem", limited_bytes(peak, MEMORY_VIRTUAL));
    limit_state cpu = time_limit(run->master, "s_cpu", peak->cpu_s);
    if (memory == LIMIT_REACHED || (memory == LIMIT_CLEAR && cpu != LIMIT_REACHED))
        return STATE_OUT_OF_MEMORY;
    return cpu == LIMIT_REACHED ? STATE_TIMEOUT : STATE_FAILED;
}

static job_state master_outcome(const sge_site *site, const sge_run *run, const sge_peak *peak)
{
    const sge_usage *usage = &run->master->usage;
    switch (usage->failed) {
    case FAILED_MIGRATING:
    case FAILED_RESCHEDULED:
        return STATE_REQUEUED;
    case FAILED_H_RT:
    case FAILED_H_CPU:
        return STATE_TIMEOUT;
    case FAILED_H_VMEM:
    case FAILED_H_RSS:
        return STATE_OUT_OF_MEMORY;
    case FAILED_LIMIT:
        return after_kill(site, run, peak, TRUE);
    default:
        break;
    }
    if (usage->exit_status == EXIT_CHILD_KILLED)
        return after_kill(site, run, peak, *run->master->deleted_by != '\0');
    if (usage->exit_status == EXIT_XCPU)
        return after_warning(site, run, peak);
    if (usage->exit_status == EXIT_USR1 && usage->failed == FAILED_SIGNAL &&
        time_limit(run->master, "s_rt", (double)(usage->end - usage->start)) != LIMIT_CLEAR)
        return STATE_TIMEOUT;
    return usage->failed == 0 && usage->exit_status == 0 ? STATE_COMPLETED : STATE_FAILED;
}

job_state sge_outcome(const sge_site *site, const sge_run *run, const sge_peak *peak)
{
    if (run->master->live_state != STATE_UNKNOWN || run->lacks_master)
        return run->master->live_state;
    for (size_t i = 0; i < run->task_count; i++) {
        gint64 failed = run->tasks[i].failed;
        if (failed == FAILED_H_VMEM || failed == FAILED_H_RSS ||
            (failed == FAILED_LIMIT && after_kill(site, run, peak, TRUE) == STATE_OUT_OF_MEMORY))
            return STATE_OUT_OF_MEMORY;
    }
    return master_outcome(site, run, peak);
}

gboolean sge_outcome_is_unclear(const sge_run *run, job_state state)
{
    return state == STATE_FAILED && run->master->usage.failed == FAILED_LIMIT;
}
