#include "source/archive/update.h"

#include "source/archive/digest.h"
#include "source/archive/matcher.h"
#include "source/csv/job_csv.h"

/* About 45 MB. Past it, the days with most waiting are written. */
#define MOST_WAITING_JOBS 120000

typedef struct {
    day_changes changes;
    gboolean failed;
} waiting_day;

struct archive_update {
    const archive_store *store;
    workload_labeller labeller;
    read_log *log;
    archive_matcher *matcher;
    GHashTable *days; /* waiting_day, by day */
    guint waiting_jobs;
    archive_counts counts;
    GError *first_fault;
};

static void free_day(gpointer data)
{
    waiting_day *day = data;
    g_ptr_array_unref(day->changes.added);
    g_hash_table_unref(day->changes.replaced);
    g_free(day);
}

archive_update *archive_update_new(const archive_store *store, workload_labeller labeller,
                                   read_log *log)
{
    archive_update *update = g_new(archive_update, 1);
    *update = (archive_update){store, labeller, log, matcher_new(store, &query_everything),
                               g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_day)};
    return update;
}

void archive_update_free(archive_update *update)
{
    if (!update)
        return;
    matcher_free(update->matcher);
    g_hash_table_unref(update->days);
    g_clear_error(&update->first_fault);
    g_free(update);
}

static waiting_day *find_day(archive_update *update, gint64 number)
{
    waiting_day *day = g_hash_table_lookup(update->days, &number);
    if (day)
        return day;
    day = g_new(waiting_day, 1);
    *day = (waiting_day){{number, g_ptr_array_new_with_free_func((GDestroyNotify)job_free),
                          g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)job_free)}};
    g_hash_table_insert(update->days, &day->changes.day, day);
    return day;
}

static GError **next_fault(archive_update *update)
{
    return update->first_fault ? NULL : &update->first_fault;
}

static guint count_waiting(const waiting_day *day)
{
    return day->changes.added->len + g_hash_table_size(day->changes.replaced);
}

static int compare_most_waiting(gconstpointer a, gconstpointer b)
{
    return (int)count_waiting(b) - (int)count_waiting(a);
}

static void write_days(archive_update *update, guint jobs_to_leave)
{
    g_autoptr(GList) days =
        g_list_sort(g_hash_table_get_values(update->days), compare_most_waiting);
    for (const GList *each = days; each && update->waiting_jobs > jobs_to_leave;
         each = each->next) {
        waiting_day *day = each->data;
        day->failed =
            !day_write(update->store, &day->changes, &update->labeller, next_fault(update));
        update->waiting_jobs -= count_waiting(day);
        g_ptr_array_set_size(day->changes.added, 0);
        g_hash_table_remove_all(day->changes.replaced);
    }
}

static void plan_change(archive_update *update, waiting_day *day, const job_record *job,
                        archive_match match)
{
    update->counts.kept += match.kind == MATCH_ARCHIVED;
    if (match.kind == MATCH_ARCHIVED ||
        (match.kind == MATCH_LIVE && match.content == fingerprint_content(job)))
        return;
    if (!job_csv_can_hold(job)) {
        read_log_skip(update->log, job->job_id, 0, "this job is past the limits of a CSV row");
        return;
    }
    if (match.kind == MATCH_NONE) {
        g_ptr_array_add(day->changes.added, job_copy(job));
        update->counts.added++;
    } else {
        g_hash_table_insert(day->changes.replaced, GUINT_TO_POINTER(match.row), job_copy(job));
        update->counts.updated++;
    }
    update->waiting_jobs++;
}

gboolean archive_update_add(job_record *job, void *data, GError **error)
{
    (void)error;
    archive_update *update = data;
    update->counts.read++;
    if (job->end == UNKNOWN) {
        read_log_skip(update->log, job->job_id, 0, "this job has no end time to archive it by");
        return TRUE;
    }
    waiting_day *day = find_day(update, job->end / DAY_S);
    archive_match match;
    day->failed = day->failed || !matcher_pair(update->matcher, job, &match, next_fault(update));
    if (!day->failed)
        plan_change(update, day, job, match);
    if (update->waiting_jobs >= MOST_WAITING_JOBS)
        write_days(update, MOST_WAITING_JOBS / 2);
    return TRUE;
}

/* Also for the days that no job came for, so that a lost cache does not slow reports for good. */
static void refresh_digests(archive_update *update)
{
    const GArray *days = update->store->days;
    for (guint i = 0; i < days->len; i++)
        g_bytes_unref(
            digest_load(update->store, g_array_index(days, gint64, i), next_fault(update)));
}

gboolean archive_update_finish(archive_update *update, archive_counts *counts, GError **error)
{
    write_days(update, 0);
    store_sync(update->store, next_fault(update));
    refresh_digests(update);
    *counts = update->counts;
    if (!update->first_fault)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&update->first_fault));
    return FALSE;
}
