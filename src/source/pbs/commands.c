/* Asks a running server, through qselect and qstat -f. */
#include <unistd.h>

#include "source/pbs/pbs.h"
#include "source/pbs/site.h"
#include "util/error.h"

#define IDS_PER_CALL 200
#define ANSWER_LIMIT_BYTES GIB

typedef struct {
    const read_request *request;
    const char *qstat;
    gboolean history; /* pass PBS Pro's -x; to Torque it means XML */
} server;

/* Collects the output even of a command that fails, as qstat does if one id of many is unknown.
 * Sets *complaint, to g_free, unless the command could not run to its end. */
static gboolean collect(const server *pbs, GPtrArray *words, GString *answer, char **complaint,
                        GError **error)
{
    g_ptr_array_add(words, NULL);
    command_options options = {.argv = (const char *const *)words->pdata,
                               .timeout_s = pbs->request->config->command_timeout_s};
    g_autoptr(command) child = command_start(&options, error);
    if (!child)
        return FALSE;
    char buffer[16384];
    gssize count = 0;
    while ((count = command_read(child, buffer, sizeof buffer, error)) > 0)
        if (g_string_append_len(answer, buffer, count)->len > ANSWER_LIMIT_BYTES)
            return error_set(error, "%s printed more than 1 GiB", options.argv[0]);
    if (count < 0 && command_exit_status(child) < 0)
        return FALSE;
    *complaint = g_strdup(command_complaint(child));
    if (count == 0 && answer->len == 0 && **complaint)
        return error_set(error, "%s failed: %s", options.argv[0], *complaint);
    return count == 0;
}

/* Runs a program with arguments, and returns its output or NULL. That a job is unknown is no
 * failure, and neither is a server without history. */
static GString *ask(server *pbs, const char *program, const char *const *arguments, GError **error)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_add(words, (char *)program);
    if (pbs->history)
        g_ptr_array_add(words, (char *)"-x");
    for (const char *const *each = arguments; *each; each++)
        g_ptr_array_add(words, (char *)*each);

    g_autoptr(GString) answer = g_string_new(NULL);
    g_autofree char *complaint = NULL;
    g_autoptr(GError) fault = NULL;
    if (collect(pbs, words, answer, &complaint, &fault))
        return g_steal_pointer(&answer);
    if (complaint && pbs->history && strstr(complaint, "history")) {
        pbs->history = FALSE;
        return ask(pbs, program, arguments, error);
    }
    if (complaint && (strstr(complaint, "Unknown Job Id") || strstr(complaint, "has finished")))
        return g_steal_pointer(&answer);
    g_propagate_error(error, g_steal_pointer(&fault));
    return NULL;
}

/* Reads the jobs with these ids, or with none all jobs. Sets *found if there are any. */
static gboolean read_jobs(server *pbs, char *const *ids, guint count, gboolean *found,
                          GError **error)
{
    const char *arguments[IDS_PER_CALL + 3] = {"-f", "-t"};
    for (guint i = 0; i < count; i++)
        arguments[i + 2] = ids[i];
    g_autoptr(GString) answer = ask(pbs, pbs->qstat, arguments, error);
    if (!answer)
        return FALSE;
    span text = span_trim((span){answer->str, answer->len});
    *found = text.length > 0;
    if (!*found)
        return TRUE;
    if (!pbs_qstat_format.recognise(text))
        return error_set(error, "%s did not answer as PBS does: \"%.*s\"", pbs->qstat,
                         SPAN_FORMAT(text));
    g_autoptr(input) in = input_from_text("qstat -f", text);
    return pbs_qstat_format.read(NULL, pbs->request, in, error);
}

/* Whether another of ids is the same job, or the array that holds it. */
static gboolean is_covered(const char *const *ids, size_t index)
{
    g_autofree char *array = g_strndup(ids[index], strcspn(ids[index], "["));
    for (size_t i = 0; ids[i]; i++)
        if (strcmp(ids[i], ids[index]) == 0 ? i < index : strcmp(ids[i], array) == 0)
            return TRUE;
    return FALSE;
}

/* The server knows an array only as "123[]". */
static gboolean read_named_jobs(server *pbs, const char *const *ids, GError **error)
{
    for (size_t i = 0; ids[i]; i++) {
        if (strspn(ids[i], G_CSET_DIGITS "[]") != strlen(ids[i]) || is_covered(ids, i))
            continue;
        g_autofree char *id = g_strdup(ids[i]);
        g_autofree char *array = g_strconcat(id, "[]", NULL);
        gboolean found = FALSE;
        if (!read_jobs(pbs, &id, 1, &found, error) ||
            (!found && !strchr(id, '[') && !read_jobs(pbs, &array, 1, &found, error)))
            return FALSE;
    }
    return TRUE;
}

/* Each job and array once: qstat -t expands an array, and Torque lists its tasks. */
static GPtrArray *list_ids(const char *qselect, span text, GError **error)
{
    g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    span line;
    while (span_next(&text, '\n', &line)) {
        g_autofree char *id = span_copy(span_trim(line));
        if (*id && !g_ascii_isdigit(*id)) {
            error_set(error, "%s did not answer as PBS does: \"%.*s\"", qselect, SPAN_FORMAT(line));
            return NULL;
        }
        char *open = strchr(id, '[');
        const char *close = open ? strchr(open, ']') : NULL;
        if (close)
            memmove(open + 1, close, strlen(close) + 1);
        if (*id && !g_hash_table_contains(seen, id)) {
            g_hash_table_add(seen, id);
            g_ptr_array_add(ids, g_steal_pointer(&id));
        }
    }
    return g_steal_pointer(&ids);
}

/* qstat -f cannot select by user, and a large site's whole history would burden its server. */
static gboolean read_selected_jobs(server *pbs, GError **error)
{
    const char *user = pbs->request->query->user;
    g_autofree char *folder = g_path_get_dirname(pbs->qstat);
    g_autofree char *qselect = g_build_filename(folder, "qselect", NULL);
    gboolean found = FALSE;
    if (!user || access(qselect, X_OK) != 0)
        return read_jobs(pbs, NULL, 0, &found, error);

    g_autoptr(GString) answer = ask(pbs, qselect, (const char *[]){"-u", user, NULL}, error);
    g_autoptr(GPtrArray) ids =
        answer ? list_ids(qselect, (span){answer->str, answer->len}, error) : NULL;
    for (guint i = 0; ids && i < ids->len; i += IDS_PER_CALL)
        if (!read_jobs(pbs, (char **)ids->pdata + i, MIN(ids->len - i, IDS_PER_CALL), &found,
                       error))
            return FALSE;
    return ids != NULL;
}

gboolean pbs_commands_read(const read_request *request, GError **error)
{
    const job_query *query = request->query;
    g_autofree char *qstat = pbs_find_qstat();
    if (!qstat)
        return error_set(error, "cannot run qstat: it is not installed, or not on the path");
    gboolean history = query->finished && pbs_find_scheduler() == SCHEDULER_PBS;
    server pbs = {request, qstat, history};
    if (!(query->job_ids ? read_named_jobs(&pbs, query->job_ids, error)
                         : read_selected_jobs(&pbs, error)))
        return FALSE;

    if (history && !pbs.history)
        read_log_assume(request->log,
                        "You cannot read PBS's accounting logs, and its server keeps no history "
                        "of finished jobs (job_history_enable).");
    else if (query->finished && !query->job_ids)
        read_log_assume(request->log, "You cannot read PBS's accounting logs, so this covers only "
                                      "the finished jobs that its server still remembers.");
    return TRUE;
}

gboolean pbs_running_read(const read_request *request, GError **error)
{
    job_query running = *request->query;
    running.finished = FALSE;
    read_request narrowed = *request;
    narrowed.query = &running;
    if (!request->query->finished)
        return pbs_commands_read(&narrowed, error);

    /* The logs can show a finished job while the server is down. */
    g_autoptr(GError) failure = NULL;
    pbs_commands_read(&narrowed, &failure);
    if (failure)
        read_log_assume(request->log, "Running jobs are not shown (%s).", failure->message);
    return TRUE;
}
