/* mail.c - hand over to memreport-mail, so that no other command loads GMime or SQLite. */
#include <errno.h>
#include <unistd.h>

#include "cli/commands.h"

#define HELPER "memreport-mail"

/* Beside this program in a build tree, and under libexec once installed. */
static int launch(char **argv)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = self ? g_path_get_dirname(self) : g_strdup(PKGLIBEXECDIR);
    g_autofree char *beside = g_build_filename(folder, HELPER, NULL);
    g_autofree char *moved = g_build_filename(folder, "../libexec/memreport", HELPER, NULL);
    const char *const places[] = {beside, moved, PKGLIBEXECDIR "/" HELPER};
    const char *path = NULL;
    errno = ENOENT;
    for (size_t i = 0; i < G_N_ELEMENTS(places) && errno == ENOENT; i++)
        execv(path = places[i], argv);
    cli_warn("cannot run %s: %s", path, g_strerror(errno));
    return 1;
}

const cli_command mail_command = {
    .name = "mail",
    .summary = "Mail users their advice from cron, or stop your own mail",
    .launch = launch,
};
