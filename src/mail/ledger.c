#include "mail/ledger.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "mail/database.h"
#include "util/error.h"
#include "util/resource.h"
#include "util/span.h"

#define LEDGER_VERSION 1

struct ledger {
    char *folder;
    char *path;
    int lock_fd;
    database *db;
    gint64 run;
};

static const char *const fate_words[] = {"unknown", "sent", "refused", NULL};
static const char *const point_words[] = {"kill", "waste", "fixed", NULL};

#define AT(field) offsetof(ledger_message, field)
const column ledger_message_columns[] = {
    {"time", COLUMN_TIME, AT(night), "the end of the window that the message covered"},
    {"user", COLUMN_TEXT, AT(user), "login name"},
    {"address", COLUMN_TEXT, AT(address), "where it went"},
    {"fate", COLUMN_WORD, AT(fate), "sent, refused or unknown", fate_words},
    {"subject", COLUMN_TEXT, AT(subject), "its subject"},
    {"detail", COLUMN_TEXT, AT(detail), "why it was not sent"},
    {NULL},
};

static gint64 number_or(sqlite3_stmt *row, gint64 fallback)
{
    return row && sqlite3_column_type(row, 0) != SQLITE_NULL ? sqlite3_column_int64(row, 0)
                                                             : fallback;
}

static ledger *ledger_new(const char *state_dir)
{
    ledger *book = g_new0(ledger, 1);
    book->folder = g_build_filename(state_dir, "mail", NULL);
    book->path = g_build_filename(book->folder, "ledger.sqlite", NULL);
    book->lock_fd = -1;
    return book;
}

static gboolean prepare_schema(ledger *book, GError **error)
{
    gint64 version = number_or(database_run(book->db, "PRAGMA user_version", ""), 0);
    if (version > LEDGER_VERSION)
        return error_set(
            error, "%s has format version %" G_GINT64_FORMAT ", which needs a newer memreport",
            book->path, version);
    database_script(book->db, version == 0 ? resource_text("sql/ledger.sql") : "");
    return ledger_check(book, error);
}

static gboolean make_private_folder(const char *state_dir, const char *folder, GError **error)
{
    struct stat status;
    if (g_mkdir_with_parents(state_dir, 0755) != 0 ||
        (mkdir(folder, 0700) != 0 && errno != EEXIST) || stat(folder, &status) != 0)
        return error_errno(error, "cannot create %s", folder);
    /* Root could write here, but its journal would lock the nightly account out. */
    if (status.st_uid != geteuid())
        return error_set(error, "%s belongs to another account; run the mail as that one", folder);
    return (status.st_mode & 077) == 0 || chmod(folder, 0700) == 0 ||
           error_errno(error, "cannot make %s private", folder);
}

static gboolean take_lock(ledger *book, GError **error)
{
    g_autofree char *path = g_build_filename(book->folder, "lock", NULL);
    book->lock_fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (book->lock_fd >= 0 && flock(book->lock_fd, LOCK_EX | LOCK_NB) == 0)
        return TRUE;
    return errno == EWOULDBLOCK
               ? error_set(error, "another mail run is under way: it holds %s", path)
               : error_errno(error, "cannot lock %s", path);
}

ledger *ledger_open(const char *state_dir, GError **error)
{
    g_autoptr(ledger) book = ledger_new(state_dir);
    if (!make_private_folder(state_dir, book->folder, error) || !take_lock(book, error))
        return NULL;
    book->db = database_open(book->path);
    /* Unless the journal's removal is synced too, a power cut could undo a commit. */
    database_script(book->db, "PRAGMA synchronous = EXTRA");
    return prepare_schema(book, error) ? g_steal_pointer(&book) : NULL;
}

ledger *ledger_copy(const char *state_dir, GError **error)
{
    g_autoptr(ledger) book = ledger_new(state_dir);
    book->db = database_copy(book->path);
    return prepare_schema(book, error) ? g_steal_pointer(&book) : NULL;
}

gboolean ledger_check(const ledger *book, GError **error)
{
    return database_check(book->db, error);
}

void ledger_free(ledger *book)
{
    if (!book)
        return;
    database_free(book->db);
    if (book->lock_fd >= 0)
        close(book->lock_fd);
    g_free(book->folder);
    g_free(book->path);
    g_free(book);
}

static gint64 last_id(ledger *book)
{
    return number_or(database_run(book->db, "SELECT last_insert_rowid()", ""), UNKNOWN);
}

gint64 ledger_add_run(ledger *book, gint64 night, gint64 since)
{
    database_run(book->db, "INSERT INTO runs (night, since) VALUES (?, ?)", "ii", night, since);
    book->run = last_id(book);
    return number_or(database_run(book->db, "SELECT min(since) FROM runs", ""), since);
}

void ledger_begin(ledger *book)
{
    database_script(book->db, "BEGIN");
}

gboolean ledger_commit(ledger *book, GError **error)
{
    database_script(book->db, "COMMIT");
    return ledger_check(book, error);
}

gint64 ledger_add_message(ledger *book, const ledger_message *message)
{
    database_run(book->db,
                 "INSERT INTO messages (night, user, address, subject, efficiency, fate, detail) "
                 "VALUES (?, ?, ?, ?, ?, ?, ?)",
                 "itttrtt", message->night, message->user, message->address, message->subject,
                 message->efficiency, fate_words[message->fate], message->detail);
    return last_id(book);
}

gboolean ledger_set_fate(ledger *book, gint64 id, message_fate fate, const char *detail,
                         GError **error)
{
    ledger_begin(book);
    database_run(book->db, "UPDATE messages SET fate = ?, detail = ? WHERE id = ?", "tti",
                 fate_words[fate], detail, id);
    if (fate == FATE_REFUSED) {
        database_run(book->db, "DELETE FROM points WHERE message = ?", "i", id);
        database_run(book->db, "DELETE FROM kills WHERE message = ?", "i", id);
    }
    return ledger_commit(book, error);
}

#define SELECT_MESSAGES                                                                            \
    "SELECT night, user, address, subject, efficiency, fate, detail FROM messages "

static ledger_message message_of(sqlite3_stmt *row)
{
    int fate = span_find_word(span_of(database_text(row, 5)), fate_words);
    return (ledger_message){
        .night = sqlite3_column_int64(row, 0),
        .user = database_text(row, 1),
        .address = database_text(row, 2),
        .subject = database_text(row, 3),
        .efficiency =
            sqlite3_column_type(row, 4) == SQLITE_NULL ? NAN : sqlite3_column_double(row, 4),
        .fate = (message_fate)MAX(fate, FATE_UNKNOWN),
        .detail = database_text(row, 6),
    };
}

gboolean ledger_last_message(ledger *book, const char *user, gint64 before, ledger_message *message)
{
    sqlite3_stmt *row = database_run(book->db,
                                     SELECT_MESSAGES "WHERE user = ? AND night < ? AND "
                                                     "fate != 'refused' ORDER BY night DESC",
                                     "ti", user, before);
    if (row) {
        ledger_message found = message_of(row);
        *message = (ledger_message){.night = found.night, .efficiency = found.efficiency};
    }
    return row != NULL;
}

static void visit_rows(ledger *book, sqlite3_stmt *row, ledger_visitor visit, void *data)
{
    for (; row; row = database_next(book->db)) {
        ledger_message message = message_of(row);
        visit(&message, data);
    }
}

void ledger_list(ledger *book, const char *user, gint64 since, gint64 until, ledger_visitor visit,
                 void *data)
{
    sqlite3_stmt *first = database_run(book->db,
                                       SELECT_MESSAGES "WHERE user = coalesce(?, user) AND "
                                                       "night >= ? AND night <= ? ORDER BY id",
                                       "tii", user, since, until);
    visit_rows(book, first, visit, data);
}

void ledger_list_unreported(ledger *book, ledger_visitor visit, void *data)
{
    visit_rows(book, database_run(book->db, SELECT_MESSAGES "WHERE NOT reported ORDER BY id", ""),
               visit, data);
}

void ledger_mark_reported(ledger *book)
{
    database_run(book->db, "UPDATE messages SET reported = 1 WHERE NOT reported", "");
    database_run(book->db, "UPDATE runs SET digest_sent = 1 WHERE rowid = ?", "i", book->run);
}

gint64 ledger_last_digest(ledger *book)
{
    return number_or(
        database_run(book->db, "SELECT night FROM runs WHERE digest_sent ORDER BY rowid DESC", ""),
        UNKNOWN);
}

void ledger_add_point(ledger *book, gint64 message, const workload_report *workload,
                      point_kind kind, gint64 times)
{
    const job_record *job = workload->newest;
    database_run(book->db, "INSERT INTO points VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", "itttitiii",
                 message, job->user, job->cluster, workload->name, job->cores, point_words[kind],
                 job->requested_bytes, workload->advised_bytes, times);
}

gboolean ledger_last_point(ledger *book, const workload_report *workload, ledger_point *point)
{
    const job_record *job = workload->newest;
    sqlite3_stmt *row = database_run(
        book->db,
        "SELECT kind, requested_bytes, advised_bytes, times, night "
        "FROM points p JOIN messages ON id = message "
        "WHERE p.user = ? AND cluster = ? AND workload = ? AND cores = ? ORDER BY message DESC",
        "ttti", job->user, job->cluster, workload->name, job->cores);
    if (!row)
        return FALSE;
    int kind = span_find_word(span_of(database_text(row, 0)), point_words);
    *point = (ledger_point){(point_kind)MAX(kind, POINT_KILL), sqlite3_column_int64(row, 1),
                            sqlite3_column_int64(row, 2), sqlite3_column_int64(row, 3),
                            sqlite3_column_int64(row, 4)};
    return TRUE;
}

void ledger_add_kill(ledger *book, gint64 message, const workload_report *workload,
                     const char *job_id, gint64 end)
{
    database_run(book->db, "INSERT OR IGNORE INTO kills VALUES (?, ?, ?, ?, ?)", "ittti", message,
                 workload->newest->user, workload->newest->cluster, job_id, end);
}

gboolean ledger_has_kill(ledger *book, const workload_report *workload, const char *job_id,
                         gint64 end)
{
    return database_run(
               book->db,
               "SELECT 1 FROM kills WHERE user = ? AND cluster = ? AND job_id = ? AND ended = ?",
               "ttti", workload->newest->user, workload->newest->cluster, job_id, end) != NULL;
}

void ledger_add_choice(ledger *book, const char *user, gint64 made_us, gint64 quiet_until)
{
    database_run(book->db,
                 "INSERT OR REPLACE INTO choices SELECT ?1, ?2, ?3 "
                 "WHERE NOT EXISTS (SELECT 1 FROM choices WHERE user = ?1 AND made_us >= ?2)",
                 "tii", user, made_us, quiet_until);
}

gint64 ledger_quiet_until(ledger *book, const char *user)
{
    return number_or(
        database_run(book->db, "SELECT quiet_until FROM choices WHERE user = ?", "t", user), 0);
}
