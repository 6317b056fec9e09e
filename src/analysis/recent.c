#include "analysis/recent.h"

struct recent_suffix {
    gint64 end;
    evidence from_here;
};

void recent_add(recent_runs *runs, int lane, recent_run *run)
{
    if (!runs->newest)
        runs->first_newer_end = run->facts.end;
    run->older[lane] = runs->newest;
    runs->newest = run;
    runs->lane = lane;
    evidence_add(&runs->newer, &run->facts);
}

/* Turns the newer runs that are still wanted into the older stack, whose top is the oldest. */
static void turn_over(recent_runs *runs, gint64 since)
{
    runs->older = g_renew(recent_suffix, runs->older, (gsize)runs->newer.runs);
    evidence total = {0};
    for (const recent_run *run = runs->newest; run && run->facts.end >= since;
         run = run->older[runs->lane]) {
        evidence_add(&total, &run->facts);
        runs->older[runs->older_count++] = (recent_suffix){run->facts.end, total};
    }
    runs->newer = (evidence){0};
    runs->newest = NULL;
}

evidence recent_evidence(recent_runs *runs, gint64 since)
{
    while (runs->older_count > 0 && runs->older[runs->older_count - 1].end < since)
        runs->older_count--;
    if (runs->newest && runs->first_newer_end < since)
        turn_over(runs, since);
    evidence total = runs->newer;
    if (runs->older_count > 0)
        evidence_merge(&total, &runs->older[runs->older_count - 1].from_here);
    return total;
}

void recent_clear(recent_runs *runs)
{
    g_free(runs->older);
    *runs = (recent_runs){0};
}
