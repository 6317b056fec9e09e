#include "source/proc/peaks.h"

static process_peak peak_of_member(const family_member *member, const proc_memory *memory)
{
    process_peak peak = {.pid = member->pid,
                         .peak_bytes = memory->resident_peak_bytes,
                         .virtual_bytes = memory->virtual_peak_bytes};
    g_strlcpy(peak.name, member->stat.name, sizeof peak.name);
    return peak;
}

/* Keeps the largest few in order, each process once. */
static void rank_process(measurement *found, process_peak process)
{
    process_peak *list = found->largest;
    int place = 0;
    while (place < found->largest_count && list[place].pid != process.pid)
        place++;
    if (place < found->largest_count) {
        if (process.peak_bytes < list[place].peak_bytes)
            return;
    } else if (place < MEASUREMENT_PROCESSES) {
        found->largest_count++;
    } else if (process.peak_bytes <= list[--place].peak_bytes) {
        return;
    }
    for (; place > 0 && list[place - 1].peak_bytes < process.peak_bytes; place--)
        list[place] = list[place - 1];
    list[place] = process;
}

static gboolean went_while_growing(const family_member *member)
{
    gint64 last = member->before.resident_bytes;
    return member->now.resident_bytes == 0 && last > 0 &&
           !footprint_is_close(last - member->growth_bytes, last);
}

static void consider_suspect(run_peaks *peaks, const GPtrArray *members,
                             const family_member *member)
{
    const proc_memory *last = &member->before;
    gint64 likely = MAX(last->resident_peak_bytes, last->resident_bytes + 2 * member->growth_bytes);
    if (likely <= peaks->suspect.likely_bytes)
        return;
    peaks->suspect.process = peak_of_member(member, last);
    peaks->suspect.likely_bytes = likely;
    peaks->suspect.others_bytes = MAX(peaks->previous.low_bytes - last->resident_bytes, 0);
    peaks->suspect.others_summed_bytes = peaks->previous.summed_bytes - last->resident_bytes;
    peaks->suspect.family_virtual_bytes = peaks->previous.virtual_bytes;
    peaks->suspect.growing_peers = 0;
    for (guint i = 0; i < members->len; i++)
        peaks->suspect.growing_peers +=
            members->pdata[i] != member && went_while_growing(members->pdata[i]);
}

/* A process's high-water mark rose since the last sample. All through that time the rest of the
 * family held the lesser of what it held then and holds now, as far as samples can tell. */
static gint64 total_at_mark(gint64 mark, gint64 others_before, gint64 others_now)
{
    return mark + MAX(MIN(others_before, others_now), 0);
}

/* The family's sizes at the highest of the marks set since the last sample. */
static footprint find_spike(const run_peaks *peaks, const GPtrArray *members, const footprint *size)
{
    const footprint *previous = &peaks->previous;
    footprint spike = *size;
    for (guint i = 0; i < members->len; i++) {
        const family_member *member = members->pdata[i];
        const proc_memory *now = &member->now;
        const proc_memory *before = &member->before;
        gint64 mark = now->resident_peak_bytes;
        if (mark > before->resident_peak_bytes) {
            gint64 low = total_at_mark(mark, previous->low_bytes - before->resident_bytes,
                                       size->low_bytes - now->resident_bytes);
            gint64 summed = total_at_mark(mark, previous->summed_bytes - before->resident_bytes,
                                          size->summed_bytes - now->resident_bytes);
            spike.low_bytes = MAX(spike.low_bytes, low);
            spike.summed_bytes = MAX(spike.summed_bytes, summed);
            /* Several processes may have spiked together. */
            spike.high_bytes += mark - now->resident_bytes;
        }
        if (now->virtual_peak_bytes > before->virtual_peak_bytes) {
            gint64 total = total_at_mark(now->virtual_peak_bytes,
                                         previous->virtual_bytes - before->virtual_bytes,
                                         size->virtual_bytes - now->virtual_bytes);
            spike.virtual_bytes = MAX(spike.virtual_bytes, total);
        }
    }
    return spike;
}

/* Pages once copied stay copied while their processes live, so a later walk answers for the
 * bounds before it. Once the family has shrunk it cannot. */
static void track_upper_bound(run_peaks *peaks, const footprint *size, gint64 spike_high_bytes,
                              gboolean walked)
{
    measurement *found = &peaks->found;
    gint64 shrinkage = peaks->previous.summed_bytes - size->summed_bytes;
    if (shrinkage > peaks->previous.summed_bytes / 4)
        found->peak_high_bytes =
            MAX(found->peak_high_bytes, MAX(peaks->open_bytes, peaks->reach_bytes));
    /* Spikes are gone before any walk can see them. */
    found->peak_high_bytes =
        MAX(found->peak_high_bytes, size->low_bytes + spike_high_bytes - size->high_bytes);
    /* Copying may go on at the same pace after the last sample, and sets no high-water mark. */
    gint64 doubt = size->high_bytes - size->low_bytes;
    gint64 pace = MAX(doubt - (peaks->previous.high_bytes - peaks->previous.low_bytes), 0);
    peaks->reach_bytes = MIN(size->high_bytes + pace, size->summed_bytes);
    peaks->open_bytes = walked ? 0 : MAX(peaks->open_bytes, size->high_bytes);
}

gint64 peaks_add(run_peaks *peaks, const family *all, const footprint *size, gboolean walked)
{
    measurement *found = &peaks->found;
    const GPtrArray *members = family_members(all);
    for (guint i = 0; i < members->len; i++) {
        const family_member *member = members->pdata[i];
        if (member->now.resident_bytes > 0)
            rank_process(found, peak_of_member(member, &member->now));
        else if (member->before.resident_bytes > 0)
            consider_suspect(peaks, members, member);
        peaks->highest_mark_bytes = MAX(peaks->highest_mark_bytes, member->now.resident_peak_bytes);
    }
    footprint spike = find_spike(peaks, members, size);
    track_upper_bound(peaks, size, spike.high_bytes, walked);
    peaks->sampled_bytes = MAX(peaks->sampled_bytes, size->low_bytes);
    found->peak_bytes = MAX(found->peak_bytes, spike.low_bytes);
    found->summed_peak_bytes = MAX(found->summed_peak_bytes, spike.summed_bytes);
    found->virtual_peak_bytes = MAX(found->virtual_peak_bytes, spike.virtual_bytes);
    found->most_processes = MAX(found->most_processes, size->processes);
    peaks->previous = *size;
    return spike.low_bytes;
}

void peaks_add_last_mark(run_peaks *peaks, gint64 mark_bytes)
{
    if (mark_bytes <= peaks->highest_mark_bytes)
        return;
    measurement *found = &peaks->found;
    gint64 total = mark_bytes + peaks->suspect.others_bytes;
    gint64 unseen = MAX(mark_bytes - peaks->suspect.process.peak_bytes, 0);
    if (peaks->suspect.process.virtual_bytes < mark_bytes)
        found->virtual_peak_bytes =
            MAX(found->virtual_peak_bytes, peaks->suspect.family_virtual_bytes + unseen);
    found->peak_high_bytes =
        MAX(found->peak_high_bytes, total + size_times(unseen, peaks->suspect.growing_peers));
    found->peak_bytes = MAX(found->peak_bytes, total);
    found->summed_peak_bytes =
        MAX(found->summed_peak_bytes, mark_bytes + peaks->suspect.others_summed_bytes);

    /* Among several processes the kernel does not say whose mark it is. */
    process_peak process = peaks->suspect.process;
    if (peaks->suspect.likely_bytes < mark_bytes / 2 && found->largest_count != 1)
        process = (process_peak){"(too brief to see)", UNKNOWN, 0, UNKNOWN};
    process.peak_bytes = mark_bytes;
    if (process.virtual_bytes < mark_bytes)
        process.virtual_bytes = UNKNOWN;
    rank_process(found, process);
}

void peaks_finish(const run_peaks *peaks, measurement *result)
{
    *result = peaks->found;
    gint64 high = MAX(result->peak_high_bytes, peaks->open_bytes);
    result->peak_high_bytes =
        footprint_is_close(result->peak_bytes, high) ? result->peak_bytes : high;
    result->summed_peak_bytes = MAX(result->summed_peak_bytes, result->peak_bytes);
    result->spiked = !footprint_is_close(peaks->sampled_bytes, result->peak_bytes);
}
