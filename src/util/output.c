#include "util/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/error.h"

struct output {
    FILE *stream;
    char *name;      /* for messages */
    char *target;    /* with links resolved */
    char *temporary; /* NULL when writing directly, and once committed */
};

static FILE *open_temporary(output *out, const struct stat *existing, int mode)
{
    out->target = existing ? realpath(out->name, NULL) : strdup(out->name);
    if (!out->target)
        return NULL;
    g_autofree char *directory = g_path_get_dirname(out->target);
    g_autofree char *temporary = g_build_filename(directory, ".memreport-XXXXXX", NULL);
    int fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, existing ? 0600 : mode);
    if (fd < 0)
        return NULL;
    out->temporary = g_steal_pointer(&temporary);
    if (existing) {
        /* Without the old group, the old group's rights would go to other people. */
        gboolean same_group = fchown(fd, existing->st_uid, existing->st_gid) == 0 ||
                              fchown(fd, (uid_t)-1, existing->st_gid) == 0;
        fchmod(fd, existing->st_mode & (same_group ? 0777 : 0707));
    }
    return fdopen(fd, "w");
}

output *output_open(const char *path, int mode, GError **error)
{
    g_autoptr(output) out = g_new0(output, 1);
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        out->name = g_strdup("standard output");
        out->stream = stdout;
        return g_steal_pointer(&out);
    }

    out->name = g_strdup(path);
    struct stat existing;
    if (stat(path, &existing) != 0)
        out->stream = open_temporary(out, NULL, mode);
    else if (S_ISREG(existing.st_mode))
        out->stream = open_temporary(out, &existing, mode);
    else
        out->stream = fopen(path, "we");
    if (!out->stream) {
        error_errno(error, "cannot write %s", path);
        return NULL;
    }
    return g_steal_pointer(&out);
}

FILE *output_stream(output *out)
{
    return out->stream;
}

gboolean output_check(output *out, GError **error)
{
    return !ferror(out->stream) || error_errno(error, "cannot write %s", out->name);
}

gboolean output_commit(output *out, GError **error)
{
    fflush(out->stream);
    if (!output_check(out, error))
        return FALSE;
    if (!out->temporary)
        return TRUE;
    if (fsync(fileno(out->stream)) != 0 || rename(out->temporary, out->target) != 0)
        return error_errno(error, "cannot write %s", out->name);
    g_clear_pointer(&out->temporary, g_free);
    return TRUE;
}

void output_free(output *out)
{
    if (!out)
        return;
    if (out->stream && out->stream != stdout)
        fclose(out->stream);
    if (out->temporary)
        unlink(out->temporary);
    g_free(out->temporary);
    free(out->target);
    g_free(out->name);
    g_free(out);
}
