/* ledger.h - who was told what and when, kept between nights. See sql/ledger.sql.
 * A failure makes every later call do nothing and find nothing, until ledger_check tells of it. */
#ifndef MEMREPORT_LEDGER_H
#define MEMREPORT_LEDGER_H

#include "model/column.h"
#include "model/report.h"

typedef struct ledger ledger;

/* The one under state_dir, created if need be and locked against other runs. */
ledger *ledger_open(const char *state_dir, GError **error);

/* A copy of it, maybe empty, whose changes are forgotten. */
ledger *ledger_copy(const char *state_dir, GError **error);

gboolean ledger_check(const ledger *book, GError **error);

/* Accepts NULL. */
void ledger_free(ledger *book);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ledger, ledger_free)

/* Records a run. Returns the earliest start of any run's window. */
gint64 ledger_add_run(ledger *book, gint64 night, gint64 since);

/* Changes between these two reach the disk together, or not at all. */
void ledger_begin(ledger *book);
gboolean ledger_commit(ledger *book, GError **error);

typedef enum {
    FATE_UNKNOWN, /* counts as sent, because a repeat is worse than a loss */
    FATE_SENT,
    FATE_REFUSED,
} message_fate;

typedef struct {
    gint64 night;
    const char *user;
    const char *address;
    const char *subject;
    double efficiency;
    message_fate fate;
    const char *detail;
} ledger_message;
extern const column ledger_message_columns[];

/* Returns its id. */
gint64 ledger_add_message(ledger *book, const ledger_message *message);

/* A refusal also forgets the message's points and kills. */
gboolean ledger_set_fate(ledger *book, gint64 id, message_fate fate, const char *detail,
                         GError **error);

/* The night and efficiency of the user's last message before a time, refused ones aside. */
gboolean ledger_last_message(ledger *book, const char *user, gint64 before,
                             ledger_message *message);

/* The message is borrowed for the call, which must not use the ledger. */
typedef void (*ledger_visitor)(const ledger_message *message, void *data);

/* Oldest first. A NULL user is everyone. */
void ledger_list(ledger *book, const char *user, gint64 since, gint64 until, ledger_visitor visit,
                 void *data);

/* Those that the administrators have not heard of. */
void ledger_list_unreported(ledger *book, ledger_visitor visit, void *data);

/* Notes that they have now, and when they last had a digest (or UNKNOWN). */
void ledger_mark_reported(ledger *book);
gint64 ledger_last_digest(ledger *book);

typedef enum {
    POINT_KILL,
    POINT_WASTE,
    POINT_FIXED,
    POINT_REPORT, /* shown without being news; never recorded */
} point_kind;

/* What one message said about one workload. */
typedef struct {
    point_kind kind;
    gint64 requested_bytes;
    gint64 advised_bytes;
    gint64 times;
    gint64 night; /* the message's */
} ledger_point;

void ledger_add_point(ledger *book, gint64 message, const workload_report *workload,
                      point_kind kind, gint64 times);
gboolean ledger_last_point(ledger *book, const workload_report *workload, ledger_point *point);

void ledger_add_kill(ledger *book, gint64 message, const workload_report *workload,
                     const char *job_id, gint64 end);
gboolean ledger_has_kill(ledger *book, const workload_report *workload, const char *job_id,
                         gint64 end);

/* Keeps a user's choice unless it holds a later one. */
void ledger_add_choice(ledger *book, const char *user, gint64 made_us, gint64 quiet_until);

/* 0 if the user never chose. */
gint64 ledger_quiet_until(ledger *book, const char *user);

#endif
