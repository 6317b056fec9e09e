#include "source/slurm/db_login.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "source/slurm/dbd_conf.h"
#include "source/slurm/slurm.h"
#include "source/slurm/tres.h"
#include "util/error.h"
#include "util/file.h"
#include "util/label.h"
#include "util/user.h"

#define DEFAULT_PORT 3306
#define SOCKET_PREFIX "unix:"
#define TOKEN_PREFIX "TOKEN="

gboolean slurm_is_configured(const slurm_config *config)
{
    return config->slurmdbd_conf || config->host || config->socket || config->database ||
           config->user || config->password_file || config->port != UNKNOWN;
}

/* A missing file is not a bar but a fault, which reading it will report. */
static gboolean is_barred(const char *path)
{
    return path && access(path, R_OK) != 0 && errno == EACCES;
}

gboolean slurm_db_is_permitted(const slurm_config *config)
{
    return slurm_is_configured(config) && !is_barred(config->slurmdbd_conf) &&
           !is_barred(config->password_file) && !is_barred(config->tls.key);
}

/* The first value offered for a field stands. */
static void offer(char **field, const char *value)
{
    if (!*field && value && *value)
        *field = g_strdup(value);
}

static void offer_configuration(slurm_config *settings, const slurm_config *config)
{
    *settings = (slurm_config){.port = config->port,
                               .connect_timeout_s = config->connect_timeout_s,
                               .read_timeout_s = config->read_timeout_s,
                               .connections = config->connections};
    offer(&settings->host, config->host);
    offer(&settings->socket, config->socket);
    offer(&settings->database, config->database);
    offer(&settings->user, config->user);
    offer(&settings->tls.ca, config->tls.ca);
    offer(&settings->tls.ca_directory, config->tls.ca_directory);
    offer(&settings->tls.cert, config->tls.cert);
    offer(&settings->tls.key, config->tls.key);
    offer(&settings->tls.cipher, config->tls.cipher);
}

static void offer_parameters(slurm_tls_config *tls, const char *parameters)
{
    static const char *const names[] = {"SSL_CA",  "SSL_CAPATH", "SSL_CERT",
                                        "SSL_KEY", "SSL_CIPHER", NULL};
    char **fields[] = {&tls->ca, &tls->ca_directory, &tls->cert, &tls->key, &tls->cipher};
    span list = span_of(parameters ? parameters : "");
    for (span key, value; tres_next(&list, &key, &value);) {
        int index = span_find_word(key, names);
        if (index >= 0 && !*fields[index])
            *fields[index] = span_copy(value);
    }
}

/* From Slurm 25.11 a program may print TOKEN=password. */
static gboolean run_password_script(db_login *login, const char *script, GError **error)
{
    const slurm_config *settings = &login->settings;
    label port = label_printf("%d", (int)settings->port);
    g_auto(GStrv) environment = g_get_environ();
    environment = g_environ_setenv(environment, "SLURM_STORAGE_HOSTNAME",
                                   settings->host ? settings->host : "localhost", TRUE);
    environment = g_environ_setenv(environment, "SLURM_STORAGE_PORT", port.text, TRUE);
    environment = g_environ_setenv(environment, "SLURM_STORAGE_USER", settings->user, TRUE);
    const char *argv[] = {script, NULL};
    command_options options = {argv, environment, .timeout_s = settings->connect_timeout_s};
    g_autofree char *output = command_output(&options, error);
    if (!output)
        return FALSE;
    if (!g_str_has_prefix(output, TOKEN_PREFIX))
        return error_set(error, "the output of %s does not start with " TOKEN_PREFIX, script);
    const char *token = output + strlen(TOKEN_PREFIX);
    g_free(login->password);
    login->password = g_strndup(token, strcspn(token, "\r\n"));
    return TRUE;
}

static gboolean offer_conf(db_login *login, const char *path, GHashTable *conf, GError **error)
{
    slurm_config *settings = &login->settings;
    const char *host = g_hash_table_lookup(conf, "storagehost");
    if (!settings->host && !settings->socket) {
        gboolean local = host && g_str_has_prefix(host, SOCKET_PREFIX);
        offer(local ? &settings->socket : &settings->host,
              local ? host + strlen(SOCKET_PREFIX) : host);
        offer(&login->backup_host, g_hash_table_lookup(conf, "storagebackuphost"));
    }
    offer(&settings->database, g_hash_table_lookup(conf, "storageloc"));
    offer(&settings->user, g_hash_table_lookup(conf, "storageuser"));
    offer(&login->password, g_hash_table_lookup(conf, "storagepass"));
    offer_parameters(&settings->tls, g_hash_table_lookup(conf, "storageparameters"));

    const char *port = g_hash_table_lookup(conf, "storageport");
    return !port || settings->port != UNKNOWN ||
           span_to_integer(span_of(port), G_MAXUINT16, &settings->port) ||
           error_set(error, "%s: StoragePort must be a number up to 65535", path);
}

static char *read_password(const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && (status.st_mode & S_IROTH)) {
        error_set(error, "every user can read the database password in %s; run: chmod o-rwx %s",
                  path, path);
        return NULL;
    }
    char *text = file_read(path, 4 * KIB, NULL, error);
    if (text)
        text[strcspn(text, "\r\n")] = '\0';
    return text;
}

db_login *db_login_new(const slurm_config *config, GError **error)
{
    g_autoptr(db_login) login = g_new0(db_login, 1);
    slurm_config *settings = &login->settings;
    offer_configuration(settings, config);
    if (config->password_file && !(login->password = read_password(config->password_file, error)))
        return NULL;
    const char *path = config->slurmdbd_conf;
    g_autoptr(GHashTable) conf = path ? dbd_conf_read(path, error) : NULL;
    if (path && (!conf || !offer_conf(login, path, conf, error)))
        return NULL;

    if (settings->socket)
        g_clear_pointer(&settings->host, g_free);
    else
        offer(&settings->host, "localhost");
    offer(&settings->database, "slurm_acct_db");
    if (!settings->user)
        settings->user = user_own_name();
    if (settings->port <= 0)
        settings->port = DEFAULT_PORT;

    const char *script = conf ? g_hash_table_lookup(conf, "storagepassscript") : NULL;
    if (script && !config->password_file && !run_password_script(login, script, error))
        return NULL;
    return g_steal_pointer(&login);
}

void db_login_free(db_login *login)
{
    if (!login)
        return;
    schema_clear(slurm_config_keys, &login->settings);
    g_free(login->backup_host);
    g_free(login->password);
    g_free(login);
}

gboolean db_login_wants_tls(const db_login *login)
{
    const slurm_tls_config *tls = &login->settings.tls;
    return tls->ca || tls->ca_directory || tls->cert || tls->key || tls->cipher;
}
