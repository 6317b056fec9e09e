#include "cli/pseudonym_key.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"
#include "util/error.h"
#include "util/file.h"

#define KEY_NAME "pseudonym.key"
#define RANDOM_BYTES 32
#define SHORTEST_KEY 16

static gboolean write_random_key(int fd, const char *directory)
{
    guchar random[RANDOM_BYTES];
    struct stat folder;
    if (getentropy(random, sizeof random) != 0 || stat(directory, &folder) != 0)
        return FALSE;
    /* A key that root makes in the service account's folder must serve that account too. */
    if (geteuid() == 0 && fchown(fd, folder.st_uid, (gid_t)-1) != 0)
        return FALSE;
    g_autofree char *text = g_base64_encode(random, sizeof random);
    return dprintf(fd, "%s\n", text) > 0 && fsync(fd) == 0;
}

/* A link never replaces a key that another run has just made, and never shows half of one. */
static gboolean make_key(const char *path, GError **error)
{
    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *temporary = g_strconcat(path, ".XXXXXX", NULL);
    int fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0600);
    if (fd < 0)
        return error_errno(error, "cannot make %s", path);
    gboolean written = write_random_key(fd, directory);
    gboolean made = written && link(temporary, path) == 0;
    gboolean ok =
        made || (written && errno == EEXIST) || error_errno(error, "cannot make %s", path);
    close(fd);
    unlink(temporary);
    if (made)
        cli_warn("made the key %s; keep it private, and keep it to get the same pseudonyms again",
                 path);
    return ok;
}

static gboolean is_open_to_caller(const char *directory, const char *path)
{
    if (access(path, F_OK) == 0)
        return access(path, R_OK) == 0;
    return g_mkdir_with_parents(directory, 0755) == 0 && access(directory, W_OK | X_OK) == 0;
}

static char *find_key(const site_config *config, GError **error)
{
    g_autofree char *path = g_build_filename(config->state_dir, KEY_NAME, NULL);
    if (!is_open_to_caller(config->state_dir, path)) {
        g_autofree char *own = g_build_filename(g_get_user_data_dir(), "memreport", NULL);
        g_mkdir_with_parents(own, 0700);
        g_free(path);
        path = g_build_filename(own, KEY_NAME, NULL);
        cli_warn("the site's key in %s is closed to you, so these pseudonyms are your own",
                 config->state_dir);
    }
    return access(path, F_OK) == 0 || make_key(path, error) ? g_steal_pointer(&path) : NULL;
}

/* Whoever has the key can try every login and job id against the pseudonyms. */
static gboolean check_key(const char *path, span key, GError **error)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_mode & S_IROTH)
        return error_set(error, "everyone can read the key %s; run chmod o-r on it", path);
    return key.length >= SHORTEST_KEY ||
           error_set(error, "the key in %s is too short: it needs %d bytes or more", path,
                     SHORTEST_KEY);
}

pseudonymiser *cli_open_pseudonymiser(const site_config *config, const char *path, GError **error)
{
    g_autofree char *chosen = path ? g_strdup(path) : find_key(config, error);
    size_t length = 0;
    g_autofree char *text = chosen ? file_read(chosen, 64 * KIB, &length, error) : NULL;
    if (!text)
        return NULL;
    span key = span_trim((span){text, length});
    return check_key(chosen, key, error) ? pseudonymiser_new(key) : NULL;
}
