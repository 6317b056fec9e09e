/* db_login.h - where the accounting database is and how to log in, from the configuration and
 * the files that it names. */
#ifndef MEMREPORT_SLURM_DB_LOGIN_H
#define MEMREPORT_SLURM_DB_LOGIN_H

#include "config/slurm.h"

typedef struct {
    /* The configuration, completed from slurmdbd.conf and with its defaults. host is NULL if
     * socket is to be used. */
    slurm_config settings;
    char *backup_host; /* these two may be NULL */
    char *password;
} db_login;

/* Refuses a password file that every user can read. */
db_login *db_login_new(const slurm_config *config, GError **error);

/* Accepts NULL. */
void db_login_free(db_login *login);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(db_login, db_login_free)

gboolean db_login_wants_tls(const db_login *login);

#endif
