#include "source/proc/footprint.h"

#include <unistd.h>

#define CLOSE_BYTES (4 * MIB)
#define CLOSE_DIVISOR 50

gboolean footprint_is_close(gint64 low_bytes, gint64 high_bytes)
{
    return high_bytes - low_bytes <= MAX(CLOSE_BYTES, low_bytes / CLOSE_DIVISOR);
}

/* After exec all anonymous pages are a process's own. After fork it has its parent's, as they
 * were at some moment since the last sample. */
static process_baseline first_baseline(const family *all, const family_member *member)
{
    if (!member->stat.forked)
        return (process_baseline){0};
    gint64 own = member->now.anonymous_bytes;
    const family_member *parent = family_find(all, member->stat.parent);
    if (!parent || parent->now.resident_bytes == 0)
        return (process_baseline){.anonymous_bytes = own, .doubt_bytes = own};
    gint64 earlier = parent->before.anonymous_bytes;
    gint64 later = parent->now.anonymous_bytes;
    gint64 most = MIN(own, MAX(earlier, later));
    gint64 doubt = most - MIN(most, MIN(earlier, later));
    /* Whatever is its own took faults, of at most a huge page each. */
    gint64 huge_page_bytes = getpagesize() / (gint64)sizeof(void *) * getpagesize();
    doubt = MIN(doubt, size_times(member->stat.faults, huge_page_bytes));
    return (process_baseline){.anonymous_bytes = most, .doubt_bytes = doubt};
}

/* What was resident at the baseline, but counted to other processes. */
static gint64 overlap_bytes(const process_baseline *base)
{
    return MAX(base->anonymous_bytes + base->mapped_bytes - base->counted_bytes, 0);
}

typedef struct {
    gint64 certain;        /* counted at the baselines, with anonymous growth since */
    gint64 counted_mapped; /* at most this much of it is files and shared memory */
    gint64 largest;
    gint64 largest_mapped;
    gint64 new_files; /* mapped since the baselines, so maybe by several processes */
    gint64 new_shmem;
    gint64 overlap;
    gint64 copied; /* may have been copied on write, which changes no counter but the faults */
} tally;

static void add_member(tally *sums, const family_member *member)
{
    const process_baseline *base = &member->baseline;
    const proc_memory *now = &member->now;
    gint64 mapped = proc_mapped_bytes(now);
    gint64 more_anonymous = now->anonymous_bytes - base->anonymous_bytes;
    gint64 more_mapped = mapped - base->mapped_bytes;
    sums->certain += MAX(base->counted_bytes + more_anonymous + MIN(more_mapped, 0), 0);
    sums->counted_mapped += MIN(base->mapped_bytes, base->counted_bytes);
    sums->largest = MAX(sums->largest, now->resident_bytes);
    sums->largest_mapped = MAX(sums->largest_mapped, mapped);
    gint64 new_shmem = CLAMP(more_mapped, 0, MAX(now->shmem_bytes, 0));
    sums->new_shmem += new_shmem;
    sums->new_files += MAX(more_mapped, 0) - new_shmem;

    gint64 faulted = size_times(MAX(member->stat.faults - base->faults, 0), getpagesize());
    gint64 unexplained = faulted - MAX(more_anonymous, 0) - MAX(more_mapped, 0);
    /* Pages that it has let go of may live on in the processes that shared them. */
    gint64 released = MAX(-more_anonymous, 0) + MAX(-more_mapped, 0);
    sums->overlap += overlap_bytes(base);
    sums->copied += CLAMP(unexplained, 0, now->anonymous_bytes) + base->doubt_bytes + released;
}

/* However many processes map it, there is no more shared memory than the host has. */
static gint64 bound_shmem(gint64 bytes)
{
    gint64 host = bytes > CLOSE_BYTES ? procfs_host_shmem_bytes() : UNKNOWN;
    return host >= 0 ? MIN(bytes, host) : bytes;
}

void footprint_update(footprint *size, const family *all)
{
    const GPtrArray *members = family_members(all);
    *size = (footprint){.bequeathed_bytes = size->bequeathed_bytes};
    tally sums = {0};
    for (guint i = 0; i < members->len; i++) {
        family_member *member = members->pdata[i];
        process_baseline *base = &member->baseline;
        if (member->fresh || member->now.resident_bytes == 0) {
            size->bequeathed_bytes += MIN(base->counted_bytes, overlap_bytes(base));
            *base = member->fresh ? first_baseline(all, member) : (process_baseline){0};
        }
        if (member->now.resident_bytes == 0)
            continue;
        add_member(&sums, member);
        size->summed_bytes += member->now.resident_bytes;
        size->virtual_bytes += member->now.virtual_bytes;
        size->processes++;
    }
    size->bequeathed_bytes = MIN(size->bequeathed_bytes, sums.overlap);

    gint64 low = sums.certain + MAX(sums.largest_mapped - sums.counted_mapped, 0);
    gint64 high = sums.certain + sums.new_files + bound_shmem(sums.new_shmem) +
                  MIN(sums.copied + size->bequeathed_bytes, sums.overlap);
    size->low_bytes = CLAMP(low, sums.largest, size->summed_bytes);
    size->high_bytes = CLAMP(high, size->low_bytes, size->summed_bytes);
}

static process_baseline walk_member(const family_member *member)
{
    /* What may not be inspected counts in full. */
    proc_rollup pages;
    if (!procfs_read_rollup(member->pid, &pages))
        pages = (proc_rollup){member->now.resident_bytes, member->now.anonymous_bytes,
                              member->now.resident_bytes};
    return (process_baseline){.counted_bytes = pages.proportional_bytes,
                              .anonymous_bytes = pages.anonymous_bytes,
                              .mapped_bytes = pages.resident_bytes - pages.anonymous_bytes,
                              .faults = member->stat.faults};
}

static gint64 summed_now(const GPtrArray *members)
{
    gint64 bytes = 0;
    for (guint i = 0; i < members->len; i++) {
        const family_member *member = members->pdata[i];
        proc_memory memory;
        if (member->now.resident_bytes > 0 &&
            procfs_read_memory(member->pid, &member->stat, &memory))
            bytes += MIN(memory.resident_bytes, member->now.resident_bytes);
    }
    return bytes;
}

gboolean footprint_walk(footprint *size, const family *all)
{
    const GPtrArray *members = family_members(all);
    g_autofree process_baseline *found = g_new0(process_baseline, members->len);
    gint64 total = 0;
    gint64 largest = 0;
    for (guint i = 0; i < members->len; i++) {
        const family_member *member = members->pdata[i];
        if (member->now.resident_bytes > 0)
            found[i] = walk_member(member);
        total += found[i].counted_bytes;
        largest = MAX(largest, member->now.resident_bytes);
    }
    if (!footprint_is_close(summed_now(members), size->summed_bytes))
        return FALSE;
    for (guint i = 0; i < members->len; i++)
        ((family_member *)members->pdata[i])->baseline = found[i];
    size->bequeathed_bytes = 0;
    /* Pages shared with strangers are divided among them too, but one process's all count. */
    size->low_bytes = size->high_bytes = CLAMP(total, largest, size->summed_bytes);
    return TRUE;
}
