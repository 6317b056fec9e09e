/* memreport run: measure a command, and say what to ask for. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/run_place.h"
#include "model/csv_line.h"
#include "render/run_view.h"
#include "source/proc/supervise.h"
#include "util/error.h"
#include "util/span.h"

/* A row is logged when this share of the run so far has passed, up to a second, or when the size
 * has moved by this share. A week's run then logs megabytes, not gigabytes. */
#define LOG_DIVISOR 20

static char *log_option;
static char *cores_option;

typedef struct {
    char *path;
    FILE *stream;
    gboolean started;
    usage_sample logged;
} sample_log;

static void sample_log_clear(sample_log *log)
{
    g_clear_pointer(&log->stream, fclose);
    g_clear_pointer(&log->path, g_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sample_log, sample_log_clear)

/* Ranks run the same line, so each gets a file of its own: FILE.RANK. */
static char *own_path(const char *path, const run_place *place)
{
    if (!place->has_peers || g_str_has_prefix(path, "/dev/"))
        return g_strdup(path);
    return g_strdup_printf("%s.%" G_GINT64_FORMAT, path, place->rank);
}

static gboolean open_log(sample_log *log, const run_place *place, GError **error)
{
    log->path = own_path(log_option, place);
    log->stream = fopen(log->path, "we");
    return log->stream || error_errno(error, "cannot write %s", log->path);
}

static gboolean is_news(const usage_sample *logged, const usage_sample *sample)
{
    gint64 step_bytes = MAX(logged->resident_bytes / LOG_DIVISOR, MIB);
    return sample->elapsed_s - logged->elapsed_s >= MIN(sample->elapsed_s / LOG_DIVISOR, 1) ||
           llabs(sample->resident_bytes - logged->resident_bytes) >= step_bytes ||
           sample->peak_bytes - logged->peak_bytes >= step_bytes;
}

/* A log that fails is given up: the command matters more. */
static void log_sample(const usage_sample *sample, gboolean last, void *data)
{
    sample_log *log = data;
    if (!log->stream || !(last || is_news(&log->logged, sample)))
        return;
    log->logged = *sample;
    g_autoptr(GString) row = g_string_new(NULL);
    if (!log->started)
        csv_line_append_header(row, usage_sample_columns);
    log->started = TRUE;
    csv_line_append(row, usage_sample_columns, sample);
    fputs(row->str, log->stream);
    if (fflush(log->stream) != 0 || ferror(log->stream)) {
        g_autoptr(GError) error = NULL;
        error_errno(&error, "cannot write %s", log->path);
        cli_warn("%s; the command goes on", error->message);
        sample_log_clear(log);
    }
}

/* Keeps our own files off a standard descriptor that was closed. The command finds it closed. */
static void reserve_standard_descriptors(void)
{
    int fd = 0;
    while ((fd = open("/dev/null", O_RDWR | O_CLOEXEC)) >= 0 && fd <= STDERR_FILENO)
        continue;
    if (fd >= 0)
        close(fd);
}

static void write_view(const cli_context *context, const run_view *view, FILE *out)
{
    terminal screen = terminal_for(out);
    if (context->format == FORMAT_JSON)
        run_view_write_json(out, view);
    else
        run_view_print(&screen, view);
}

static gboolean save_view(const cli_context *context, const run_view *view, const char *path,
                          GError **error)
{
    g_autoptr(output) out = output_open(path, 0666, error);
    if (!out)
        return FALSE;
    write_view(context, view, output_stream(out));
    return output_commit(out, error);
}

/* A run may have taken days, so a report that cannot be saved is shown instead. */
static void report(const cli_context *context, const run_place *place, const measurement *result)
{
    g_autoptr(GArray) requests = run_place_requests(place, context->config, result);
    run_view view = {context->arguments,
                     g_get_host_name(),
                     place->rank,
                     place->has_peers,
                     place->cores,
                     result,
                     requests};
    if (context->output_path) {
        g_autofree char *path = own_path(context->output_path, place);
        g_autoptr(GError) error = NULL;
        if (save_view(context, &view, path, &error))
            return;
        cli_warn("%s", error->message);
    }
    write_view(context, &view, stderr);
}

/* Our parent then sees what it would have seen of the command. Its core file is the only one. */
static void die_of(int signal_number)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    prctl(PR_SET_DUMPABLE, 0);
    supervise_raise(signal_number);
}

static gboolean check_usage(const cli_context *context, gint64 *cores, GError **error)
{
    const char *output_path = context->output_path;
    if (!context->arguments[0])
        return error_usage(error, "give a command to run");
    if (g_strcmp0(output_path, "-") == 0 || g_strcmp0(output_path, "/dev/stdout") == 0 ||
        g_strcmp0(log_option, "-") == 0)
        return error_usage(error, "standard output is the command's; name a file");
    return !cores_option ||
           (span_to_integer(span_of(cores_option), COUNT_LIMIT, cores) && *cores > 0) ||
           error_usage(error, "--cores: expected a whole number above 0, found \"%s\"",
                       cores_option);
}

static gboolean run(cli_context *context, GError **error)
{
    gint64 cores = UNKNOWN;
    if (!check_usage(context, &cores, error))
        return FALSE;
    reserve_standard_descriptors();
    run_place place = run_place_find(context->config, cores);
    g_auto(sample_log) log = {0};
    if (log_option && !open_log(&log, &place, error))
        return FALSE;

    measurement result;
    g_autoptr(GError) fault = NULL;
    if (!supervise(context->arguments, log_sample, &log, &result, &fault)) {
        cli_warn("%s", fault->message);
        context->exit_status = (int)result.exit_status;
        return TRUE;
    }
    report(context, &place, &result);
    if (result.signal > 0)
        die_of((int)result.signal);
    context->exit_status = (int)(result.signal > 0 ? 128 + result.signal : result.exit_status);
    return TRUE;
}

static const GOptionEntry options[] = {
    {"log", 'l', 0, G_OPTION_ARG_FILENAME, &log_option, "Write the samples as CSV as they come",
     "FILE"},
    {"cores", 0, 0, G_OPTION_ARG_FILENAME, &cores_option, "Advise per core, for a job with N cores",
     "N"},
    {NULL},
};

const cli_command run_command = {
    .name = "run",
    .usage = "[--] COMMAND [ARGUMENT...]",
    .summary = "Measure a command and its descendants, and say what to ask for",
    .details = "The report goes to standard error, unless --output is given. The command keeps\n"
               "its streams, signals and exit status: 127 if it is not found, and 126 if it\n"
               "cannot be run. Under srun or mpirun, put memreport after the launcher; each\n"
               "rank then labels its lines, and adds .RANK to the names of its files.\n",
    .takes = TAKES_PROGRAM,
    .formats = FORMAT_BIT(FORMAT_TEXT) | FORMAT_BIT(FORMAT_JSON),
    .tolerates_bad_config = TRUE,
    .options = options,
    .run = run,
};
