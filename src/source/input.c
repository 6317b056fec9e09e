#include "source/input.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "util/error.h"
#include "util/file.h"

#define HEAD_BYTES ((size_t)(64 * KIB))
#define BUFFER_BYTES ((size_t)(INPUT_LINE_LIMIT_BYTES + 2))

struct input {
    char *name;
    int fd;         /* read directly only if neither of the next two is set */
    gzFile gzip;    /* for gzip files, and for pipes, which zlib passes through if plain */
    command *child; /* a decompressor or a scheduler's command */
    char *buffer;   /* unread bytes lie from start to end, with room for a NUL after */
    size_t start;
    size_t end;
    gboolean whole_file; /* fd is a regular file, read from its start */
    gboolean exhausted;
    gint64 line_number;
};

static const char *decompressor_for(span head)
{
    if (span_starts_with(head, "\xfd\x37zXZ"))
        return "xz";
    if (span_starts_with(head, "\x28\xb5\x2f\xfd"))
        return "zstd";
    if (span_starts_with(head, "BZh") && head.length >= 10 &&
        memcmp(head.text + 4, "1AY&SY", 6) == 0)
        return "bzip2";
    return NULL;
}

static gssize read_gzip(input *in, char *buffer, size_t size, GError **error)
{
    int count = gzread(in->gzip, buffer, (unsigned)size);
    int status = Z_OK;
    gzerror(in->gzip, &status);
    if (status == Z_ERRNO)
        error_errno(error, "cannot read %s", in->name);
    else if (status != Z_OK)
        error_set(error, "%s: the gzip data is %s", in->name,
                  status == Z_BUF_ERROR ? "cut short" : "corrupt");
    return status == Z_OK ? count : -1;
}

static gssize read_below(input *in, char *buffer, size_t size, GError **error)
{
    if (in->exhausted)
        return 0;
    gssize count = 0;
    if (in->child) {
        count = command_read(in->child, buffer, size, error);
        if (count < 0 && in->fd >= 0)
            g_prefix_error(error, "%s: ", in->name);
    } else if (in->gzip) {
        count = read_gzip(in, buffer, size, error);
    } else if ((count = read(in->fd, buffer, size)) < 0) {
        error_errno(error, "cannot read %s", in->name);
    }
    in->exhausted = count == 0;
    return count;
}

/* Reads more, after moving what is unread to the front. */
static gboolean fill(input *in, GError **error)
{
    memmove(in->buffer, in->buffer + in->start, in->end - in->start);
    in->end -= in->start;
    in->start = 0;
    gssize count =
        read_below(in, in->buffer + in->end, MIN(BUFFER_BYTES - in->end, HEAD_BYTES), error);
    in->end += (size_t)MAX(count, 0);
    return count >= 0;
}

static void drop_byte_order_mark(input *in)
{
    if (span_starts_with(input_head(in), BYTE_ORDER_MARK))
        in->start = sizeof BYTE_ORDER_MARK - 1;
}

static gboolean read_head(input *in, GError **error)
{
    while (in->end < HEAD_BYTES && !in->exhausted)
        if (!fill(in, error))
            return FALSE;
    const char *program = decompressor_for(input_head(in));
    if (program)
        return error_set(error, "%s: pipe it through \"%s -dc\" first", in->name, program);
    drop_byte_order_mark(in);
    return TRUE;
}

static input *input_new(const char *name, size_t buffer_bytes)
{
    input *in = g_new0(input, 1);
    in->name = g_strdup(name);
    in->fd = -1;
    in->buffer = g_malloc(buffer_bytes + 1);
    return in;
}

static gboolean choose_decoder(input *in, GError **error)
{
    struct stat status;
    char magic[10];
    in->whole_file =
        fstat(in->fd, &status) == 0 && S_ISREG(status.st_mode) && lseek(in->fd, 0, SEEK_CUR) == 0;
    gssize count = in->whole_file ? pread(in->fd, magic, sizeof magic, 0) : 0;
    span head = {magic, (size_t)MAX(count, 0)};

    const char *argv[] = {decompressor_for(head), "-dc", NULL};
    if (argv[0]) {
        in->child = command_start(&(command_options){.argv = argv, .input_fd = in->fd}, error);
        if (!in->child)
            g_prefix_error(error, "%s: ", in->name);
        return in->child != NULL;
    }
    if (in->whole_file && !span_starts_with(head, "\x1f\x8b"))
        return TRUE;
    in->gzip = gzdopen(in->fd, "r");
    return (in->gzip && gzbuffer(in->gzip, HEAD_BYTES) == 0) ||
           error_errno(error, "cannot read %s", in->name);
}

input *input_from_fd(const char *name, int fd, GError **error)
{
    g_autoptr(input) in = input_new(name, BUFFER_BYTES);
    in->fd = fd;
    return choose_decoder(in, error) && read_head(in, error) ? g_steal_pointer(&in) : NULL;
}

input *input_open(const char *path, GError **error)
{
    gboolean standard = strcmp(path, "-") == 0;
    const char *name = standard ? "standard input" : path;
    int fd = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        error_errno(error, "cannot read %s", name);
        return NULL;
    }
    return input_from_fd(name, fd, error);
}

input *input_from_command(const command_options *options, GError **error)
{
    g_autoptr(input) in = input_new(options->argv[0], BUFFER_BYTES);
    in->child = command_start(options, error);
    return in->child && read_head(in, error) ? g_steal_pointer(&in) : NULL;
}

input *input_from_text(const char *name, span text)
{
    input *in = input_new(name, text.length);
    if (text.length > 0)
        memcpy(in->buffer, text.text, text.length);
    in->end = text.length;
    in->exhausted = TRUE;
    drop_byte_order_mark(in);
    return in;
}

void input_free(input *in)
{
    if (!in)
        return;
    command_free(in->child);
    if (in->gzip)
        gzclose(in->gzip);
    else if (in->fd >= 0)
        close(in->fd);
    g_free(in->buffer);
    g_free(in->name);
    g_free(in);
}

const char *input_name(const input *in)
{
    return in->name;
}

command *input_command(const input *in)
{
    return in->child;
}

int input_plain_fd(const input *in)
{
    return in->gzip || in->child ? -1 : in->fd;
}

int input_file_fd(const input *in)
{
    return in->whole_file ? in->fd : -1;
}

span input_head(const input *in)
{
    return (span){in->buffer + in->start, in->end - in->start};
}

gssize input_read(input *in, char *buffer, size_t size, GError **error)
{
    if (in->start == in->end)
        return read_below(in, buffer, size, error);
    size_t count = MIN(size, in->end - in->start);
    memcpy(buffer, in->buffer + in->start, count);
    in->start += count;
    return (gssize)count;
}

gboolean input_check_line_ends(const input *in, GError **error)
{
    span head = input_head(in);
    return span_contains(head, "\n") || !span_contains(span_trim(head), "\r") ||
           error_set(error,
                     "%s: its lines end in a carriage return alone; convert it with tr '\\r' '\\n'",
                     in->name);
}

gboolean input_refuse_line(const input *in, gint64 line_number, GError **error)
{
    return error_set(error, "%s:%" G_GINT64_FORMAT ": the line is longer than the limit of 1 MiB",
                     in->name, line_number);
}

int input_next_line(input *in, input_line *line, GError **error)
{
    char *newline = NULL;
    while (!(newline = memchr(in->buffer + in->start, '\n', in->end - in->start)) &&
           !in->exhausted) {
        if (in->end - in->start >= BUFFER_BYTES) {
            input_refuse_line(in, in->line_number + 1, error);
            return -1;
        }
        if (!fill(in, error))
            return -1;
    }
    if (in->start == in->end)
        return 0;

    char *text = in->buffer + in->start;
    size_t length = newline ? (size_t)(newline - text) : in->end - in->start;
    in->start += length + (newline != NULL);
    if (length > 0 && text[length - 1] == '\r')
        length--;
    text[length] = '\0';
    *line = (input_line){text, length, ++in->line_number, newline != NULL};
    return 1;
}
