/* sacct and sstat as a source, for users without the database's password. */
#include "source/slurm/ids.h"
#include "source/slurm/owners.h"
#include "source/slurm/slurm.h"
#include "source/slurm/text.h"
#include "source/slurm/text_row.h"
#include "util/error.h"
#include "util/timestamp.h"

/* slurmdbd and sacct hold a whole answer in memory, so a long window is read in slices. A slice
 * grows while its answers have fewer rows than this. */
#define SLICE_ROWS 20000
#define SITE_SLICE_S DAY_S
#define USER_SLICE_S (31 * DAY_S)

#define IDS_PER_CALL 500
#define DELIMITER_LENGTH 8

typedef struct {
    const read_request *request;
    char **environment;
    char *noise; /* what Slurm's commands say about the site's configuration on every start */
    char *fields;
    char *delimiter;
    slurm_text *text;
    GHashTable *node_sizes; /* sinfo's lines of MiB, by cluster */
} session;

static void session_clear(session *live)
{
    g_strfreev(live->environment);
    g_free(live->noise);
    g_free(live->fields);
    g_free(live->delimiter);
    slurm_text_free(live->text);
    g_hash_table_unref(live->node_sizes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(session, session_clear)

/* Without the user's own defaults, and with times that no change of the clocks can blur. */
static char **plain_environment(void)
{
    char **environment = g_get_environ();
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "SACCT_") || g_str_has_prefix(*name, "SINFO_") ||
            strcmp(*name, "SLURM_CLUSTERS") == 0)
            environment = g_environ_unsetenv(environment, *name);
    environment = g_environ_setenv(environment, "SLURM_TIME_FORMAT", "%s", TRUE);
    return g_environ_setenv(environment, "TZ", "UTC", TRUE);
}

/* sacct escapes nothing, but nobody can have put a fresh random delimiter in a job's name. */
static char *random_delimiter(void)
{
    GString *option = g_string_new("--delimiter=\x1f");
    for (int i = 1; i < DELIMITER_LENGTH; i++)
        g_string_append_c(option, (char)g_random_int_range(0x0e, 0x1f));
    return g_string_free(option, FALSE);
}

static command_options options_for(const session *live, const char *const *argv)
{
    return (command_options){argv, live->environment,
                             .timeout_s = live->request->config->command_timeout_s};
}

static gboolean is_node_size(const job_record *job, gint64 bytes, void *data)
{
    session *live = data;
    char *sizes = g_hash_table_lookup(live->node_sizes, job->cluster);
    if (!sizes) {
        g_autofree char *cluster = g_strconcat("--clusters=", job->cluster, NULL);
        const char *argv[] = {"sinfo", "--noheader", "--exact", "--format=<%m>", cluster, NULL};
        command_options options = options_for(live, argv);
        g_autoptr(GError) cause = NULL;
        if (!(sizes = command_output(&options, &cause)))
            read_log_assume(live->request->log,
                            "Where memory is not scheduled, a job that asked for none may show its "
                            "node's size as its request: %s",
                            cause->message);
        sizes = sizes ? sizes : g_strdup("");
        g_hash_table_insert(live->node_sizes, g_strdup(job->cluster), sizes);
    }
    return strstr(sizes, label_printf("<%" G_GINT64_FORMAT ">", bytes / MIB).text) != NULL;
}

/* The program's option for those of the wanted fields that its version has. */
static char *format_option(session *live, const char *program, gboolean (*wanted)(text_field),
                           GError **error)
{
    const char *argv[] = {program, "--helpformat", NULL};
    command_options options = options_for(live, argv);
    g_autoptr(command) child = command_start(&options, error);
    g_autofree char *help = child ? command_read_all(child, error) : NULL;
    if (!help)
        return NULL;
    g_free(live->noise);
    live->noise = g_strdup(command_complaint(child));

    g_auto(GStrv) offered = g_strsplit(g_strcanon(help, G_CSET_A_2_Z G_CSET_a_2_z, ' '), " ", -1);
    g_autoptr(GString) list = g_string_new(NULL);
    for (text_field field = 0; field < FIELD_COUNT; field++)
        if (wanted(field) &&
            span_find_word(span_of(text_field_words[field]), (const char *const *)offered) >= 0)
            g_string_append_printf(list, ",%s", text_field_words[field]);
    if (list->len > 0)
        return g_strconcat("--format=", list->str + 1, NULL);
    error_set(error, "%s --helpformat lists none of Slurm's fields%s%s", program,
              *live->noise ? ": " : "", live->noise);
    return NULL;
}

static gboolean is_for_sacct(text_field field)
{
    return field < FIELD_FIRST_SUBSTITUTE;
}

static gboolean is_for_sstat(text_field field)
{
    return field == FIELD_JOB_ID || field == FIELD_TASKS || field == FIELD_MAX_RSS ||
           field == FIELD_MAX_RSS_NODE || field == FIELD_AVE_RSS || field == FIELD_USAGE_TOTAL;
}

/* Reads a command's table. Both commands can fail and still exit 0, so complaint receives any
 * error that it printed, to g_free. */
static gboolean read_command(session *live, const read_request *request, const char *const *argv,
                             slurm_text_cut cut, char **complaint, GError **error)
{
    command_options options = options_for(live, argv);
    g_autoptr(input) in = input_from_command(&options, error);
    if (!in)
        return FALSE;
    gboolean silent = span_trim(input_head(in)).length == 0;
    if (!silent && !slurm_text_read(live->text, request, in, cut, error))
        return FALSE;
    const char *said = command_complaint(input_command(in));
    if (g_str_has_prefix(said, live->noise))
        said += strlen(live->noise);
    if (strstr(said, "error"))
        *complaint = g_strstrip(g_strdup(said));
    return !silent || *complaint ||
           error_set(error, "%s printed nothing, not even a header%s%s", argv[0], *said ? ": " : "",
                     said);
}

/* sacct refuses a user that this machine does not know, who may still have jobs. */
static label user_option(const job_query *query)
{
    gint64 uid = query->user ? slurm_owner_uid(query->user) : UNKNOWN;
    return uid == UNKNOWN ? label_printf("--allusers")
                          : label_printf("--user=%" G_GINT64_FORMAT, uid);
}

/* clusters is an option or NULL, and selectors are up to three more, ended by NULL. */
static gboolean read_sacct(session *live, const job_query *query, const char *clusters,
                           const char *const *selectors, slurm_text_cut cut, GError **error)
{
    label user = user_option(query);
    const char *argv[12] = {"sacct",      "--parsable2",   "--noconvert", "--duplicates",
                            live->fields, live->delimiter, user.text};
    size_t count = 7;
    while (*selectors)
        argv[count++] = *selectors++;
    argv[count] = clusters;
    read_request request = *live->request;
    request.query = query;
    g_autofree char *complaint = NULL;
    return read_command(live, &request, argv, cut, &complaint, error) &&
           (!complaint || error_set(error, "sacct failed: %s", complaint));
}

static gboolean read_jobs(session *live, const job_query *query, const char *clusters,
                          const char *jobs, GError **error)
{
    return read_sacct(live, query, clusters, (const char *[]){jobs, NULL}, (slurm_text_cut){0},
                      error);
}

/* --jobs options that name the ids between them, a limited number in each. */
static GPtrArray *jobs_options(const GArray *ids)
{
    GPtrArray *options = g_ptr_array_new_with_free_func(g_free);
    for (guint first = 0; first < ids->len; first += IDS_PER_CALL) {
        GString *option = g_string_new("--jobs");
        for (guint i = first; i < MIN(first + IDS_PER_CALL, ids->len); i++)
            g_string_append_printf(option, "%c%" G_GINT64_FORMAT, i == first ? '=' : ',',
                                   g_array_index(ids, gint64, i));
        g_ptr_array_add(options, g_string_free(option, FALSE));
    }
    return options;
}

/* A selection by time or state leaves out the steps that ended before its moment, and they may
 * have been the largest. So jobs that had started by then are read again, by id. */
static gboolean read_selection(session *live, const job_query *query, const char *clusters,
                               const char *const *selectors, gint64 moment, GError **error)
{
    g_autoptr(GArray) left_out = g_array_new(FALSE, FALSE, sizeof(gint64));
    if (!read_sacct(live, query, clusters, selectors, (slurm_text_cut){moment, left_out}, error))
        return FALSE;
    g_autoptr(GPtrArray) options = jobs_options(left_out);
    for (guint i = 0; i < options->len; i++)
        if (!read_jobs(live, query, clusters, options->pdata[i], error))
            return FALSE;
    return TRUE;
}

static label time_option(const char *option, gint64 seconds)
{
    return label_printf("%s=%.19s", option, timestamp_label_iso(seconds).text);
}

static gboolean read_finished(session *live, const char *jobs, GError **error)
{
    job_query slice = *live->request->query;
    slice.running = FALSE;
    g_autofree char *cluster = slice.cluster ? g_ascii_strdown(slice.cluster, -1) : NULL;
    g_autofree char *clusters =
        cluster ? g_strconcat("--clusters=", cluster, NULL) : g_strdup("--allclusters");
    if (jobs)
        return read_jobs(live, &slice, clusters, jobs, error);

    gint64 last = MIN(slice.until, g_get_real_time() / G_USEC_PER_SEC + MINUTE_S);
    gint64 length = slice.since == QUERY_NO_START ? last : slice.user ? USER_SLICE_S : SITE_SLICE_S;
    for (; slice.since < last; slice.since = slice.until) {
        slice.until = MIN(slice.since + length, last);
        /* sacct lists the jobs alive in its window, and takes a start of 0 as today. */
        label from = time_option("--starttime", MAX(slice.since - 1, 1));
        label to = time_option("--endtime", slice.until);
        gint64 rows = slurm_text_rows(live->text);
        if (!read_selection(live, &slice, clusters, (const char *[]){from.text, to.text, NULL},
                            slice.since, error))
            return FALSE;
        if (slurm_text_rows(live->text) - rows < SLICE_ROWS)
            length = MIN(2 * length, USER_SLICE_S);
    }
    return TRUE;
}

/* A job between two steps is no fault, but any error beside that is. */
static gboolean is_idle_complaint(const char *complaint)
{
    g_auto(GStrv) errors = g_strsplit(complaint, "error: ", -1);
    for (char **said = errors + 1; *said; said++)
        if (g_ascii_strncasecmp(*said, "no steps running", MIN(strlen(*said), 16)) != 0)
            return FALSE;
    return errors[1] != NULL;
}

static gboolean read_sstat(session *live, const char *fields, const char *jobs, GError **error)
{
    const char *argv[] = {"sstat", "--allsteps", "--parsable2", "--noconvert", fields, jobs, NULL};
    gint64 rows = slurm_text_rows(live->text);
    g_autofree char *complaint = NULL;
    if (!read_command(live, live->request, argv, (slurm_text_cut){0}, &complaint, error))
        return FALSE;
    if (!complaint)
        return TRUE;
    const char *hint = strstr(complaint, "Invalid user id")
                           ? " (it serves only a job's owner and administrators)"
                           : "";
    if (slurm_text_rows(live->text) == rows && !is_idle_complaint(complaint))
        return error_set(error, "sstat failed%s: %.200s", hint, complaint);
    read_log_assume(live->request->log, "sstat could not measure every running job%s: %.200s", hint,
                    complaint);
    return TRUE;
}

/* Only the local cluster's, because sstat reaches no other. */
static gboolean read_running(session *live, const char *jobs, GError **error)
{
    job_query query = *live->request->query;
    query.finished = FALSE;
    const char *selectors[] = {"--allocations", "--state=RUNNING,SUSPENDED", NULL};
    if (jobs ? !read_jobs(live, &query, NULL, jobs, error)
             : !read_selection(live, &query, NULL, selectors, G_MAXINT64, error))
        return FALSE;
    g_autoptr(GArray) ids = slurm_text_running(live->text);
    g_autoptr(GPtrArray) options = jobs_options(ids);
    g_autofree char *fields = NULL;
    if (options->len > 0 && !(fields = format_option(live, "sstat", is_for_sstat, error)))
        return FALSE;
    for (guint i = 0; i < options->len; i++)
        if (!read_sstat(live, fields, options->pdata[i], error))
            return FALSE;
    return TRUE;
}

/* It prints a package's name and then the release: "slurm-wlm 22.05.8". */
static void log_version(const session *live)
{
    command_options options = options_for(live, (const char *[]){"sacct", "--version", NULL});
    g_autofree char *said = command_output(&options, NULL);
    const char *release = said && g_str_has_prefix(said, "slurm") ? strchr(said, ' ') : NULL;
    if (release)
        read_log_version(live->request->log, "Slurm %.*s", (int)strcspn(release + 1, "\n"),
                         release + 1);
}

gboolean slurm_commands_read(const read_request *request, GError **error)
{
    const job_query *query = request->query;
    g_autofree char *ids = query->job_ids ? slurm_id_list(query->job_ids) : NULL;
    if (query->job_ids && !ids)
        return TRUE;
    g_autofree char *jobs = ids ? g_strconcat("--jobs=", ids, NULL) : NULL;
    g_auto(session) live = {.request = request,
                            .environment = plain_environment(),
                            .delimiter = random_delimiter(),
                            .node_sizes =
                                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    live.text = slurm_text_new(is_node_size, &live);
    /* Running jobs come first, so that one which ends meanwhile is not missed. */
    if (!(live.fields = format_option(&live, "sacct", is_for_sacct, error)) ||
        (query->running && !read_running(&live, jobs, error)) ||
        (query->finished && !read_finished(&live, jobs, error)))
        return FALSE;
    log_version(&live);
    return slurm_text_finish(live.text, request, error);
}
