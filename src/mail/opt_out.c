#include "mail/opt_out.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/error.h"
#include "util/label.h"
#include "util/span.h"
#include "util/user.h"

/* Then the user, the time of the choice and quiet_until, each on a line of its own. */
#define CHOICE_HEADER "memreport mail choice 1"
#define CHOICE_LIMIT_BYTES 512
#define FOLDER_MODE 01733

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

static char *folder_of(const site_config *config)
{
    return config->mail.opt_out_dir ? g_strdup(config->mail.opt_out_dir)
                                    : g_build_filename(config->state_dir, "optout", NULL);
}

gboolean opt_out_prepare(const site_config *config, GError **error)
{
    g_autofree char *folder = folder_of(config);
    struct stat status;
    if (stat(folder, &status) != 0)
        return (mkdir(folder, FOLDER_MODE) == 0 && chmod(folder, FOLDER_MODE) == 0) ||
               error_errno(error, "cannot create %s", folder);
    /* A run that was killed between those two calls left the umask's work behind. */
    gboolean unfinished =
        status.st_uid == geteuid() && status.st_mode & S_ISVTX && (status.st_mode & 0022) == 0;
    return !unfinished || chmod(folder, FOLDER_MODE) == 0 ||
           error_errno(error, "cannot let users write to %s", folder);
}

gboolean opt_out_choose(const site_config *config, gint64 quiet_until, GError **error)
{
    /* Anyone else would make a folder that the nightly run cannot list, or never sees. */
    struct stat state;
    if (!config->mail.opt_out_dir && stat(config->state_dir, &state) == 0 &&
        state.st_uid == geteuid() && !opt_out_prepare(config, error))
        return FALSE;
    g_autofree char *folder = folder_of(config);
    g_autofree char *user = user_own_name();
    g_autofree char *name = g_uuid_string_random();
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text =
        g_strdup_printf(CHOICE_HEADER "\n%s\n%" G_GINT64_FORMAT "\n%" G_GINT64_FORMAT "\n", user,
                        g_get_real_time(), quiet_until);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0444);
    gboolean ok = fd >= 0 && fchmod(fd, 0444) == 0 &&
                  write(fd, text, strlen(text)) == (ssize_t)strlen(text) && fsync(fd) == 0;
    if (!ok)
        error_set(error, "cannot record your choice in %s: %s; please write to %s instead", folder,
                  g_strerror(errno),
                  config->mail.reply_to ? config->mail.reply_to
                  : config->mail.from   ? config->mail.from
                                        : "your administrators");
    if (fd >= 0)
        close(fd);
    return ok;
}

/* A file that others can write to might have been filled by them and moved here. */
static gboolean read_choice(int folder_fd, const char *name, char *text, uid_t *owner)
{
    int fd = openat(folder_fd, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0)
        return FALSE;
    struct stat status = {0};
    gboolean ok = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
                  (status.st_mode & 0222) == 0 && read(fd, text, CHOICE_LIMIT_BYTES - 1) > 0;
    close(fd);
    *owner = status.st_uid;
    return ok;
}

static gboolean collect_choice(ledger *book, int folder_fd, const char *name)
{
    char text[CHOICE_LIMIT_BYTES] = {0};
    uid_t owner = 0;
    if (!read_choice(folder_fd, name, text, &owner))
        return FALSE;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    gint64 made_us = 0;
    gint64 quiet_until = 0;
    if (g_strv_length(lines) != 5 || strcmp(lines[0], CHOICE_HEADER) != 0 ||
        !span_to_integer(span_of(lines[2]), G_MAXINT64, &made_us) ||
        !span_to_integer(span_of(lines[3]), OPT_OUT_FOR_GOOD, &quiet_until))
        return FALSE;
    const struct passwd *account = getpwnam(lines[1]);
    if (!account || account->pw_uid != owner)
        return FALSE;
    ledger_add_choice(book, lines[1], made_us, quiet_until);
    return TRUE;
}

static gboolean check_folder(int fd, const char *folder, GError **error)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return error_errno(error, "cannot read %s", folder);
    gboolean owned = status.st_uid == geteuid() || status.st_uid == 0 || geteuid() == 0;
    return (owned && ((status.st_mode & 0022) == 0 || status.st_mode & S_ISVTX)) ||
           error_set(error,
                     "%s lets one user remove another's choice; it must belong to this account, "
                     "with mode %o",
                     folder, FOLDER_MODE);
}

gboolean opt_out_collect(const site_config *config, ledger *book, GPtrArray *warnings,
                         GError **error)
{
    g_autofree char *folder = folder_of(config);
    g_autoptr(DIR) listing = opendir(folder);
    if (!listing)
        return errno == ENOENT || error_errno(error, "cannot read %s", folder);
    if (!check_folder(dirfd(listing), folder, error))
        return FALSE;

    gint64 ignored = 0;
    ledger_begin(book);
    for (const struct dirent *entry = NULL; (errno = 0, entry = readdir(listing));)
        if (entry->d_name[0] != '.')
            ignored += !collect_choice(book, dirfd(listing), entry->d_name);
    gboolean listed = errno == 0 || error_errno(error, "cannot read %s", folder);
    if (ignored > 0)
        g_ptr_array_add(warnings, g_strdup_printf("Ignored %s in %s: not a choice made by the "
                                                  "user it names, or no such user on this host.",
                                                  label_plural(ignored, "file").text, folder));
    return ledger_commit(book, listed ? error : NULL) && listed;
}
