#include "mail/courier.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "mail/mime.h"
#include "util/command.h"
#include "util/error.h"
#include "util/mailbox.h"

/* No user's file has a "+" in its name. */
#define DIGEST_FILE "+digest.eml"
#define FILE_NAME_LIMIT_BYTES 160

struct courier {
    const site_config *config;
    const char *folder;
    const char *redirect;
    char **sendmail;
    gboolean has_sent;
};

courier *courier_new(const site_config *config, const char *folder, const char *redirect,
                     GError **error)
{
    g_autoptr(courier) post = g_new(courier, 1);
    *post = (courier){config, folder, redirect};
    gboolean ok = FALSE;
    if (folder)
        ok = g_mkdir_with_parents(folder, 0700) == 0 ||
             error_errno(error, "cannot create %s", folder);
    else if (!config->mail.sendmail)
        error_set(error, "mail.sendmail names no program");
    else
        ok = (post->sendmail = mail_config_words(config->mail.sendmail, error)) != NULL;
    return ok ? g_steal_pointer(&post) : NULL;
}

/* Different users get different names, none of them hidden, an option or a path. */
static char *file_for(const courier *post, const char *user)
{
    if (!user)
        return g_build_filename(post->folder, DIGEST_FILE, NULL);
    g_autoptr(GString) name = g_string_new(*user ? "" : "%");
    for (const char *at = user; *at; at++) {
        gboolean plain = g_ascii_isalnum(*at) || strchr(at == user ? "_" : "_.-@", *at);
        g_string_append_printf(name, plain ? "%c" : "%%%02X", (guchar)*at);
    }
    if (name->len > FILE_NAME_LIMIT_BYTES) {
        g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, user, -1);
        g_string_append(g_string_truncate(name, FILE_NAME_LIMIT_BYTES), sum);
    }
    return g_strdup_printf("%s/%s.eml", post->folder, name->str);
}

static gboolean write_all(int fd, GBytes *message)
{
    size_t left = 0;
    const char *data = g_bytes_get_data(message, &left);
    for (ssize_t count = 0; left > 0; data += count, left -= (size_t)count) {
        count = write(fd, data, left);
        if (count < 0)
            return FALSE;
    }
    return TRUE;
}

/* Always a new file, so that it is private and no link is followed. */
static message_fate write_file(const courier *post, GBytes *message, const char *user,
                               GError **error)
{
    g_autofree char *path = file_for(post, user);
    unlink(path);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    gboolean ok =
        (fd >= 0 && write_all(fd, message)) || error_errno(error, "cannot write %s", path);
    if (fd >= 0)
        close(fd);
    return ok ? FATE_SENT : FATE_REFUSED;
}

static GPtrArray *sendmail_words(const courier *post, const char *const *to)
{
    GPtrArray *argv = g_ptr_array_new_with_free_func(g_free);
    for (char **word = post->sendmail; *word; word++)
        g_ptr_array_add(argv, g_strdup(*word));
    g_ptr_array_add(argv, g_strdup("-i"));
    g_ptr_array_add(argv, g_strdup("-f"));
    g_ptr_array_add(argv, mailbox_address(post->config->mail.from));
    g_ptr_array_add(argv, g_strdup("--"));
    for (; *to; to++)
        g_ptr_array_add(argv, mailbox_address(*to));
    g_ptr_array_add(argv, NULL);
    return argv;
}

/* It reads from a file, not a pipe: were this process killed, it would send half a message. */
static message_fate run_sendmail(const courier *post, GBytes *message, const char *const *to,
                                 GError **error)
{
    g_autoptr(GPtrArray) argv = sendmail_words(post, to);
    command_options options = {(const char *const *)argv->pdata,
                               .input_fd = memfd_create("message", MFD_CLOEXEC),
                               .timeout_s = post->config->command_timeout_s};
    int fd = options.input_fd;
    gboolean ready = (fd >= 0 && write_all(fd, message) && lseek(fd, 0, SEEK_SET) == 0) ||
                     error_errno(error, "cannot hold the message");
    g_autoptr(command) child = ready ? command_start(&options, error) : NULL;
    if (fd >= 0)
        close(fd);
    if (!child)
        return FATE_REFUSED;
    g_autofree char *output = command_read_all(child, error);
    if (output)
        return FATE_SENT;
    return command_exit_status(child) > 0 ? FATE_REFUSED : FATE_UNKNOWN;
}

message_fate courier_send(courier *post, const letter *words, const char *const *to,
                          const char *user, GError **error)
{
    const char *const redirected[] = {post->redirect, NULL};
    g_autofree char *marked = g_strdup_printf("[for %s] %s", to[0], words->subject);
    letter final = {post->redirect ? marked : words->subject, words->text, words->html};
    to = post->redirect ? redirected : to;
    if (post->has_sent && !post->folder)
        g_usleep((gulong)(post->config->mail.pause_s * G_USEC_PER_SEC));
    post->has_sent = TRUE;
    g_autoptr(GBytes) message = mime_compose(&post->config->mail, &final, to, user);
    return post->folder ? write_file(post, message, user, error)
                        : run_sendmail(post, message, to, error);
}

void courier_withdraw(const courier *post, const char *user)
{
    if (!post->folder)
        return;
    g_autofree char *path = file_for(post, user);
    unlink(path);
}

void courier_free(courier *post)
{
    if (!post)
        return;
    g_strfreev(post->sendmail);
    g_free(post);
}
