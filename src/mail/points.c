#include "mail/points.h"

#include <string.h>

#include "analysis/evidence.h"
#include "mail/harm.h"

/* Unchanged advice waits 2, 4, 8 and then 16 gaps. */
#define MOST_DOUBLINGS 4
/* After this long without a word, a workload that runs again is new. */
#define MEMORY_DAYS 120
/* People round advice up: a request that has come this share of the way has followed it. */
#define FOLLOWED 0.8
/* A fixed request may grow this much before the fix counts as undone. */
#define DRIFT 1.25

static gint64 submitted(const job_record *job)
{
    return MAX(job->submit >= 0 ? job->submit : job->start, 0);
}

/* Under a catch-all name, the newer run may be any other work. */
static gboolean survives_with_more(const workload_report *workload, gint64 killed_bytes)
{
    const job_record *newest = workload->newest;
    return !workload->is_catch_all && workload->verdict != ADVICE_RAISE &&
           newest->quality != PEAK_KILLED && newest->requested_bytes > MAX(killed_bytes, 0);
}

/* More cores are a common way to get more memory, and make another workload of the same name. One
 * that was running before this was last submitted is its neighbour, not its successor. */
static gboolean succeeds(const workload_report *other, const workload_report *workload)
{
    gint64 last_submit = submitted(workload->newest);
    return strcmp(other->newest->cluster, workload->newest->cluster) == 0 &&
           submitted(other->newest) >= last_submit && other->first_start >= last_submit;
}

static gboolean was_mended(const GPtrArray *namesakes, const workload_report *workload,
                           const kill_record *kill)
{
    for (guint i = 0; i < namesakes->len; i++) {
        const workload_report *other = namesakes->pdata[i];
        if ((other == workload || succeeds(other, workload)) && other->newest->start >= kill->end &&
            survives_with_more(other, kill->requested_bytes))
            return TRUE;
    }
    return FALSE;
}

static int newest_first(gconstpointer first, gconstpointer second)
{
    const kill_record *a = *(kill_record *const *)first;
    const kill_record *b = *(kill_record *const *)second;
    return a->end != b->end ? COMPARE(b->end, a->end) : strcmp(b->job_id, a->job_id);
}

/* Kills are remembered one by one, so neither a missed night nor a late record hides one. */
static void find_kills(const night_facts *facts, const GPtrArray *namesakes, mail_point *point)
{
    const GPtrArray *kills = survey_tally(facts->survey, point->workload)->kills;
    for (guint i = 0; kills && i < kills->len; i++) {
        kill_record *kill = kills->pdata[i];
        if (kill->end >= facts->kills_since && !was_mended(namesakes, point->workload, kill) &&
            !ledger_has_kill(facts->book, point->workload, kill->job_id, kill->end))
            g_ptr_array_add(point->kills, kill);
    }
    g_ptr_array_sort(point->kills, newest_first);
}

static gboolean was_fixed(const night_facts *facts, const mail_point *point)
{
    const workload_report *workload = point->workload;
    const ledger_point *earlier = &point->earlier;
    gint64 asked = workload->newest->requested_bytes;
    if (earlier->times == 0 || earlier->kind == POINT_FIXED)
        return FALSE;
    if (earlier->kind == POINT_KILL)
        return survives_with_more(workload, earlier->requested_bytes) &&
               run_facts_of(workload->newest, WORKLOAD_PLAIN).clean;
    return asked > 0 && asked < earlier->requested_bytes && workload->verdict != ADVICE_RAISE &&
           workload->newest->quality != PEAK_KILLED &&
           (workload->verdict == ADVICE_KEEP ||
            (double)(earlier->requested_bytes - asked) >=
                FOLLOWED * (double)(earlier->requested_bytes - earlier->advised_bytes) ||
            !harm_is_possible(facts->config, workload->newest));
}

static gboolean has_heard(const night_facts *facts, const mail_point *point)
{
    const ledger_point *earlier = &point->earlier;
    const job_record *newest = point->workload->newest;
    if (earlier->times == 0 || earlier->kind == POINT_KILL)
        return FALSE;
    /* A second, finer cut is for the user's own report, not for another message. */
    if (earlier->kind == POINT_FIXED &&
        (double)newest->requested_bytes <= (double)earlier->requested_bytes * DRIFT)
        return TRUE;
    /* Jobs that were queued before the message do not show that it was ignored. */
    gint64 wait_days = facts->config->mail.gap_days << CLAMP(earlier->times, 1, MOST_DOUBLINGS);
    return submitted(newest) < earlier->night ||
           facts->night - earlier->night < nights_s(wait_days);
}

static void recall(const night_facts *facts, mail_point *point)
{
    gint64 days = MAX(MEMORY_DAYS, facts->config->mail.gap_days * ((1 << MOST_DOUBLINGS) + 1));
    if (!ledger_last_point(facts->book, point->workload, &point->earlier))
        return;
    /* A long window keeps showing the very jobs that the message was about. */
    gboolean ran_since = submitted(point->workload->newest) >= point->earlier.night;
    gint64 age_s = facts->night - point->earlier.night;
    if (ABS(age_s) > days * DAY_S && (ran_since || age_s < 0))
        point->earlier = (ledger_point){0};
}

mail_point *point_new(const night_facts *facts, const GPtrArray *namesakes,
                      const workload_report *workload, const workload_report *in_window)
{
    mail_point *point = g_new(mail_point, 1);
    *point = (mail_point){POINT_REPORT, workload, .kills = g_ptr_array_new(),
                          .waste = in_window ? survey_waste(facts->survey, in_window) : 0};
    recall(facts, point);
    find_kills(facts, namesakes, point);
    if (point->kills->len > 0)
        point->kind = POINT_KILL;
    else if (was_fixed(facts, point) && !harm_excludes_job(&facts->config->mail, workload->newest))
        point->kind = POINT_FIXED;
    else if (point->waste > 0 && has_heard(facts, point))
        point->withheld = TRUE;
    else if (point->waste > 0)
        point->kind = POINT_WASTE;
    return point;
}

void point_free(mail_point *point)
{
    g_ptr_array_unref(point->kills);
    g_free(point);
}

void point_record(const mail_point *point, ledger *book, gint64 message)
{
    if (point->kind == POINT_REPORT)
        return;
    /* The count outlasts a fix, or a request that goes up and down would be news every week. */
    gint64 before = point->earlier.kind == POINT_KILL ? 0 : point->earlier.times;
    gint64 times = MAX(before + (point->kind == POINT_WASTE), 1);
    ledger_add_point(book, message, point->workload, point->kind, times);
    for (guint i = 0; i < point->kills->len; i++) {
        const kill_record *kill = point->kills->pdata[i];
        ledger_add_kill(book, message, point->workload, kill->job_id, kill->end);
    }
}
