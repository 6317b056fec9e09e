/* Reads accounting files: chooses what to scan, and passes the records on. */
#include <fcntl.h>
#include <unistd.h>

#include "source/sge/dialect.h"
#include "source/sge/joiner.h"
#include "source/sge/line.h"
#include "source/sge/sge.h"
#include "util/error.h"

/* An open file survives a rotation, but a site may have more files than we may keep open. */
#define MOST_OPEN_FILES 64

/* How long after its master a task may end. */
#define TASK_LAG_S HOUR_S

/* A file with task records from before the window. */
typedef struct {
    char *name;
    int fd; /* or -1 */
    gint64 last_time;
} earlier_file;

typedef struct {
    sge_site *site; /* made for the first file */
    sge_joiner *joiner;
    GArray *job_numbers;
    GArray *earlier;
    sge_line_filter filter;
    const char *name; /* of the file being read */
    sge_dialect dialect;
} accounting;

static gboolean parse_line(const void *data, scan_line *line, void *item)
{
    return sge_line_parse(&((const accounting *)data)->filter, line, item);
}

static void log_fault(const accounting *reader, const sge_item *item, gint64 line)
{
    read_log *log = reader->site->request->log;
    if (!item->field)
        read_log_skip(log, reader->name, line, "%s", item->text);
    else if (*item->text)
        read_log_skip(log, reader->name, line, "expected a number in range for %s, found \"%.40s\"",
                      item->field, item->text);
    else
        read_log_skip(log, reader->name, line, "expected a number in range for %s", item->field);
}

static gboolean take_item(void *data, void *item_data, gint64 line, GError **error)
{
    accounting *reader = data;
    sge_item *item = item_data;
    switch (item->kind) {
    case ITEM_RECORD:
        sge_dialect_apply(&reader->dialect, reader->site, &item->record);
        return sge_joiner_add(reader->joiner, &item->record, error);
    case ITEM_VERSION:
        reader->dialect = sge_dialect_of_version(span_of(item->text));
        sge_joiner_mark_seam(reader->joiner);
        break;
    case ITEM_MALFORMED:
        log_fault(reader, item, line);
        break;
    case ITEM_SHORT:
        read_log_skip(reader->site->request->log, reader->name, line,
                      "expected 43 or more fields, found %zu", item->field_count);
        break;
    case ITEM_UNENDED:
        read_log_assume(
            reader->site->request->log,
            "The last line of %s has no newline, so it is left out as still being written.",
            reader->name);
        break;
    }
    return TRUE;
}

static gboolean take_sample(void *data, void *item_data, gint64 line, GError **error)
{
    (void)line;
    (void)error;
    accounting *sampler = data;
    const sge_item *item = item_data;
    if (item->kind == ITEM_RECORD)
        sge_dialect_sample(&sampler->dialect, &item->record);
    return item->kind != ITEM_VERSION;
}

/* For the records before any header. Judged from the file's start, whatever the query. */
static sge_dialect guess_dialect(const accounting *reader, const input *in)
{
    static const line_format format = {"", sizeof(sge_item), parse_line, take_sample};
    span head = input_head(in);
    if (span_starts_with(head, "# Version:") || span_starts_with(head, "{"))
        return (sge_dialect){0};
    head.length = MIN(head.length, 64 * KIB);
    g_autoptr(input) start = input_from_text("", head);
    accounting sampler = {.filter = {reader->site}};
    scan_input(start, &format, &sampler, &(scan_range){.until = QUERY_NO_END},
               &(scan_options){.threads = 1}, NULL, NULL);
    return sampler.dialect;
}

static gboolean scan_file(accounting *reader, input *in, const scan_range *range,
                          block_summary *seen, GError **error)
{
    static const line_format format = {"gridengine1", sizeof(sge_item), parse_line, take_item};
    const site_config *config = reader->site->request->config;
    scan_options options = {
        .threads = config->sge.threads,
        .indexed = config->sge.index,
        .state_dir = config->state_dir,
        .publish = sge_site_owns(&config->sge, in),
    };
    reader->name = input_name(in);
    reader->dialect = guess_dialect(reader, in);
    sge_joiner_mark_seam(reader->joiner);
    return scan_input(in, &format, reader, range, &options, seen, error);
}

static void earlier_file_clear(gpointer data)
{
    earlier_file *file = data;
    g_free(file->name);
    if (file->fd >= 0)
        close(file->fd);
}

static void *accounting_begin(const read_request *request, GError **error)
{
    (void)error;
    accounting *reader = g_new0(accounting, 1);
    reader->job_numbers = sge_job_numbers(request->query);
    reader->earlier = g_array_new(FALSE, FALSE, sizeof(earlier_file));
    g_array_set_clear_func(reader->earlier, earlier_file_clear);
    if (request->query->user)
        reader->filter.user = span_of(request->query->user);
    return reader;
}

static void accounting_free(void *state)
{
    accounting *reader = state;
    sge_joiner_free(reader->joiner);
    sge_site_free(reader->site);
    g_clear_pointer(&reader->job_numbers, g_array_unref);
    g_array_unref(reader->earlier);
    g_free(reader);
}

/* As jq leaves it. */
static gboolean is_reshaped_json(span head)
{
    span first = {0};
    span rest = span_trim(head);
    span_next(&rest, '\n', &first);
    return (span_starts_with(first, "[{") || span_equals(span_trim(first), "[") ||
            span_equals(span_trim(first), "{")) &&
           span_contains(head, "\"job_number\"");
}

static gboolean accounting_read(void *state, const read_request *request, input *in, GError **error)
{
    accounting *reader = state;
    const job_query *query = request->query;
    if (is_reshaped_json(input_head(in)))
        return error_set(error, "%s: expected one JSON object on each line, as in accounting.jsonl",
                         input_name(in));
    if (!query->finished)
        return TRUE;
    if (!reader->site) {
        reader->site = sge_site_new(request, sge_site_owns(&request->config->sge, in), error);
        if (!reader->site)
            return FALSE;
        reader->filter.site = reader->site;
        reader->joiner = sge_joiner_new(reader->site);
    }

    /* A pipe cannot be read again for the early tasks of a long job, so none of it is passed over.
     */
    int fd = input_file_fd(in);
    scan_range range = {fd < 0 ? QUERY_NO_START : query->since,
                        MIN(query->until, QUERY_NO_END - TASK_LAG_S) + TASK_LAG_S,
                        reader->job_numbers};
    if (range.since == QUERY_NO_START)
        return scan_file(reader, in, &range, NULL, error);

    block_summary seen;
    if (!scan_file(reader, in, &range, &seen, error))
        return FALSE;
    if (block_summary_has(&seen, LINE_PART) && seen.first_time < range.since) {
        gboolean keep = reader->earlier->len < MOST_OPEN_FILES;
        earlier_file file = {g_strdup(input_name(in)), keep ? fcntl(fd, F_DUPFD_CLOEXEC, 3) : -1,
                             seen.last_time};
        g_array_append_val(reader->earlier, file);
    }
    return TRUE;
}

static input *reopen(earlier_file *file, GError **error)
{
    int fd = file->fd;
    if (fd < 0 || lseek(fd, 0, SEEK_SET) != 0)
        return input_open(file->name, error);
    file->fd = -1;
    return input_from_fd(file->name, fd, error);
}

/* First fetches the tasks that ended before the window, of jobs that ended in it. */
static gboolean accounting_finish(void *state, const read_request *request, GError **error)
{
    accounting *reader = state;
    if (!reader->joiner)
        return TRUE;
    scan_range range = {sge_joiner_close(reader->joiner), request->query->since,
                        reader->job_numbers, .parts_only = TRUE};
    for (guint i = 0; range.since < range.until && i < reader->earlier->len; i++) {
        earlier_file *file = &g_array_index(reader->earlier, earlier_file, i);
        if (file->last_time < range.since)
            continue;
        g_autoptr(input) in = reopen(file, error);
        if (!in || !scan_file(reader, in, &range, NULL, error))
            return FALSE;
    }
    return sge_joiner_finish(reader->joiner, error);
}

/* Looks past a title, or the broken first line that tail -c leaves. A file that was just
 * rotated has only its header. */
static gboolean recognise(span head)
{
    if (is_reshaped_json(head))
        return TRUE;
    span line;
    for (int i = 0; i < 20 && span_next(&head, '\n', &line); i += line.length > 0) {
        line = span_trim(line);
        if (span_starts_with(line, "# DO NOT MODIFY THIS FILE") || sge_json_recognise(line) ||
            sge_colon_recognise(line) || (i == 0 && span_starts_with(line, "# Version: ")))
            return TRUE;
    }
    return FALSE;
}

const file_format sge_accounting_format = {
    "Grid Engine accounting", recognise,         accounting_begin,
    accounting_read,          accounting_finish, accounting_free,
};
