#include "source/slurm/db_link.h"

#include <errmsg.h>
#include <mysql.h>
#include <mysqld_error.h>
#include <sys/socket.h>

#include "util/error.h"
#include "util/resource.h"

/* The two libraries spell its name differently. */
#define NO_SUCH_INDEX 1176

struct db_link {
    MYSQL *mysql;
    MYSQL_RES *result; /* NULL until the answer to a query begins */
    char *name;
    unsigned fault;
};

static const char *remedy_for(unsigned fault)
{
    switch (fault) {
    case ER_ACCESS_DENIED_ERROR:
        return "; check the user and the password";
    case ER_DBACCESS_DENIED_ERROR:
    case ER_TABLEACCESS_DENIED_ERROR:
    case ER_COLUMNACCESS_DENIED_ERROR:
        return "; check the database's name, and that grant.sql was run";
    case ER_NO_SUCH_TABLE:
    case ER_BAD_FIELD_ERROR:
        return "; this is not the schema of slurmdbd 17.11 to 26.05";
    case CR_CONNECTION_ERROR:
    case CR_CONN_HOST_ERROR:
    case CR_UNKNOWN_HOST:
        return "; check the address, and that the server is running";
    case CR_SERVER_LOST:
    case CR_SERVER_GONE_ERROR:
        return "; the server went away, or was silent past the time-out";
    default:
        return "";
    }
}

static gboolean fail(db_link *link, const char *action, GError **error)
{
    link->fault = mysql_errno(link->mysql);
    return error_set(error, "cannot %s %s: %s%s", action, link->name, mysql_error(link->mysql),
                     remedy_for(link->fault));
}

static void demand_tls(MYSQL *mysql, const slurm_tls_config *tls)
{
    mysql_options(mysql, MYSQL_OPT_SSL_CA, tls->ca);
    mysql_options(mysql, MYSQL_OPT_SSL_CAPATH, tls->ca_directory);
    mysql_options(mysql, MYSQL_OPT_SSL_CERT, tls->cert);
    mysql_options(mysql, MYSQL_OPT_SSL_KEY, tls->key);
    mysql_options(mysql, MYSQL_OPT_SSL_CIPHER, tls->cipher);
#ifdef MARIADB_PACKAGE_VERSION
    /* It takes both: SSL_ENFORCE alone falls back to plain text. */
    mysql_options(mysql, MYSQL_OPT_SSL_ENFORCE, &(my_bool){1});
    mysql_options(mysql, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &(my_bool){1});
#else
    mysql_options(mysql, MYSQL_OPT_SSL_MODE, &(unsigned){SSL_MODE_VERIFY_IDENTITY});
#endif
}

static gboolean connect_to(db_link *link, const db_login *login, const char *host, GError **error)
{
    const slurm_config *settings = &login->settings;
    /* To the client library "localhost" means its default socket, whatever the port. */
    gboolean local = !host || (strcmp(host, "localhost") == 0 && settings->port == MYSQL_PORT &&
                               !db_login_wants_tls(login));
    link->name = local ? g_strdup_printf("database %s at %s", settings->database,
                                         host ? "the local socket" : settings->socket)
                       : g_strdup_printf("database %s at %s:%d", settings->database, host,
                                         (int)settings->port);
    MYSQL *mysql = link->mysql = mysql_init(NULL);
    if (!mysql)
        return error_set(error, "cannot start the MySQL client library");
    mysql_options(mysql, MYSQL_OPT_PROTOCOL,
                  &(unsigned){local ? MYSQL_PROTOCOL_SOCKET : MYSQL_PROTOCOL_TCP});
    mysql_options(mysql, MYSQL_OPT_CONNECT_TIMEOUT,
                  &(unsigned){(unsigned)settings->connect_timeout_s});
    mysql_options(mysql, MYSQL_OPT_READ_TIMEOUT, &(unsigned){(unsigned)settings->read_timeout_s});
    mysql_options(mysql, MYSQL_OPT_WRITE_TIMEOUT, &(unsigned){(unsigned)settings->read_timeout_s});
    /* Otherwise a server could ask for any file that we can read. */
    mysql_options(mysql, MYSQL_OPT_LOCAL_INFILE, &(unsigned){0});
    mysql_options(mysql, MYSQL_SET_CHARSET_NAME, "binary");
    mysql_options(mysql, MYSQL_INIT_COMMAND, resource_text("sql/session.sql"));
    if (db_login_wants_tls(login))
        demand_tls(mysql, &settings->tls);

    /* An empty password, unlike NULL, keeps the library from looking in the environment. */
    return mysql_real_connect(mysql, host, settings->user, login->password ? login->password : "",
                              settings->database, (unsigned)settings->port, settings->socket, 0) ||
           fail(link, "connect to", error);
}

static db_link *open_host(const db_login *login, const char *host, GError **error)
{
    g_autoptr(db_link) link = g_new0(db_link, 1);
    return connect_to(link, login, host, error) ? g_steal_pointer(&link) : NULL;
}

db_link *db_link_open(const db_login *login, GError **error)
{
    g_autoptr(GError) first = NULL;
    db_link *link = open_host(login, login->settings.host, &first);
    if (!link && login->backup_host)
        link = open_host(login, login->backup_host, NULL);
    if (!link)
        g_propagate_error(error, g_steal_pointer(&first));
    return link;
}

void db_link_free(db_link *link)
{
    if (!link)
        return;
    if (link->result) {
        /* Freeing a result reads the rest of it, unless the socket is closed. */
#ifdef MARIADB_PACKAGE_VERSION
        shutdown(mysql_get_socket(link->mysql), SHUT_RDWR);
#else
        shutdown(link->mysql->net.fd, SHUT_RDWR);
#endif
        mysql_free_result(link->result);
    }
    if (link->mysql)
        mysql_close(link->mysql);
    g_free(link->name);
    g_free(link);
}

gboolean db_link_send(db_link *link, const char *sql, GError **error)
{
    return mysql_send_query(link->mysql, sql, strlen(sql)) == 0 || fail(link, "read", error);
}

static gboolean await_result(db_link *link, GError **error)
{
    if (!link->result && !mysql_read_query_result(link->mysql))
        link->result = mysql_use_result(link->mysql);
    return link->result || fail(link, "read", error);
}

int db_link_next(db_link *link, db_row *row, GError **error)
{
    if (!await_result(link, error))
        return -1;
    row->values = mysql_fetch_row(link->result);
    if (row->values) {
        row->lengths = mysql_fetch_lengths(link->result);
        return 1;
    }
    gboolean whole = mysql_errno(link->mysql) == 0 || fail(link, "finish reading", error);
    g_clear_pointer(&link->result, mysql_free_result);
    return whole ? 0 : -1;
}

static gboolean visit_rest(db_link *link, void (*visit)(const db_row *row, void *data), void *data,
                           GError **error)
{
    db_row row;
    int status = 0;
    while ((status = db_link_next(link, &row, error)) > 0)
        if (visit)
            visit(&row, data);
    return status == 0;
}

gboolean db_link_each(db_link *link, const char *sql, void (*visit)(const db_row *row, void *data),
                      void *data, GError **error)
{
    return db_link_send(link, sql, error) && visit_rest(link, visit, data, error);
}

GHashTable *db_link_columns(db_link *link, const char *sql, GError **error)
{
    if (!db_link_send(link, sql, error) || !await_result(link, error))
        return NULL;
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const MYSQL_FIELD *field; (field = mysql_fetch_field(link->result));)
        g_hash_table_add(names, g_strconcat(field->table, ".", field->name, NULL));
    return visit_rest(link, NULL, NULL, error) ? g_steal_pointer(&names) : NULL;
}

db_fault db_link_fault(const db_link *link)
{
    switch (link->fault) {
    case ER_NO_SUCH_TABLE:
        return DB_FAULT_NO_TABLE;
    case NO_SUCH_INDEX:
        return DB_FAULT_NO_INDEX;
    case ER_TABLEACCESS_DENIED_ERROR:
        return DB_FAULT_DENIED;
    default:
        return DB_FAULT_OTHER;
    }
}

const char *db_link_server(const db_link *link)
{
    return mysql_get_server_info(link->mysql);
}
