/* Asks qstat about running jobs: its list has their start, slots and host, and -j their use. */
#include "source/sge/listing.h"
#include "source/sge/qstat.h"
#include "source/sge/sge.h"
#include "util/error.h"

#define JOBS_PER_CALL 500

static command *start(const read_request *request, const char *const *argv, GError **error)
{
    return command_start(
        &(command_options){.argv = argv, .timeout_s = request->config->command_timeout_s}, error);
}

static gboolean odd_output(command *qstat, const char *text, const char *expected, GError **error)
{
    const char *said = *command_complaint(qstat) ? command_complaint(qstat) : text;
    return error_set(error, "qstat did not print %s%s%.*s", expected, *said ? ": " : "",
                     (int)MIN(strcspn(said, "\n"), 200), said);
}

/* user may be NULL, for everyone. */
static GHashTable *list_running(const read_request *request, const char *user, GError **error)
{
    const char *argv[] = {"qstat", "-xml", "-s", "rs", "-u", user ? user : "*", NULL};
    g_autoptr(command) qstat = start(request, argv, error);
    g_autofree char *xml = qstat ? command_read_all(qstat, error) : NULL;
    GHashTable *listing = xml ? sge_listing_parse(xml) : NULL;
    if (xml && !listing)
        odd_output(qstat, xml, "a list of jobs", error);
    return listing;
}

/* Returns the text of qstat -j, which is empty if all the jobs have gone. */
static char *describe(const read_request *request, const gint64 *numbers, guint count,
                      GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(list, "%s%" G_GINT64_FORMAT, i > 0 ? "," : "", numbers[i]);
    const char *argv[] = {"qstat", "-j", list->str, NULL};
    g_autoptr(command) qstat = start(request, argv, error);
    g_autofree char *text = qstat ? command_read_all(qstat, error) : NULL;
    if (text && sge_qstat_recognise(span_of(text)))
        return g_steal_pointer(&text);
    if (qstat && (strstr(command_complaint(qstat), "do not exist") ||
                  (text && strstr(text, "do not exist")))) {
        g_clear_error(error);
        return g_strdup("");
    }
    if (text)
        odd_output(qstat, text, "a job", error);
    return NULL;
}

static int by_value(gconstpointer first, gconstpointer second)
{
    gint64 one = *(const gint64 *)first;
    gint64 other = *(const gint64 *)second;
    return (one > other) - (one < other);
}

static void sort_without_repeats(GArray *numbers)
{
    g_array_sort(numbers, by_value);
    guint kept = 0;
    for (guint i = 0; i < numbers->len; i++) {
        gint64 number = g_array_index(numbers, gint64, i);
        if (kept == 0 || number != g_array_index(numbers, gint64, kept - 1))
            g_array_index(numbers, gint64, kept++) = number;
    }
    g_array_set_size(numbers, kept);
}

static GArray *listed_numbers(GHashTable *listing)
{
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GList) entries = g_hash_table_get_values(listing);
    for (const GList *entry = entries; entry; entry = entry->next)
        g_array_append_val(numbers, ((const sge_listed *)entry->data)->job);
    return numbers;
}

/* Returns the text of qstat -j for the jobs wanted, and sets *listing where it can. */
static GString *ask_qstat(const read_request *request, GHashTable **listing, GError **error)
{
    const job_query *query = request->query;
    if (!query->job_ids && !(*listing = list_running(request, query->user, error)))
        return NULL;
    g_autoptr(GArray) numbers = query->job_ids ? sge_job_numbers(query) : listed_numbers(*listing);
    sort_without_repeats(numbers);

    g_autoptr(GString) all = g_string_new(NULL);
    for (guint i = 0; i < numbers->len; i += JOBS_PER_CALL) {
        g_autofree char *text = describe(request, &g_array_index(numbers, gint64, i),
                                         MIN(JOBS_PER_CALL, numbers->len - i), error);
        if (!text)
            return NULL;
        g_string_append(all, text);
    }
    /* Named jobs are shown even without the list, which only adds to them. */
    if (query->job_ids && all->len > 0)
        *listing = list_running(request, query->user, NULL);
    return g_steal_pointer(&all);
}

gboolean sge_running_read(const read_request *request, GError **error)
{
    g_autoptr(GHashTable) listing = NULL;
    g_autoptr(GError) failure = NULL;
    g_autoptr(GString) text = ask_qstat(request, &listing, &failure);
    if (!text && request->query->finished) {
        /* A finished job can be shown while the qmaster is down. */
        read_log_assume(request->log, "Running jobs are not shown (%s).", failure->message);
        return TRUE;
    }
    if (!text) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return FALSE;
    }
    if (text->len == 0)
        return TRUE;
    g_autoptr(sge_site) site = sge_site_new(request, TRUE, error);
    g_autoptr(input) in = input_from_text("qstat -j", (span){text->str, text->len});
    return site && sge_qstat_read(site, in, listing, error);
}
