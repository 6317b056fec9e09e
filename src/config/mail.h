/* mail.h - the "mail" section: who is mailed, and how. */
#ifndef MEMREPORT_CONFIG_MAIL_H
#define MEMREPORT_CONFIG_MAIL_H

#include "config/schema.h"

typedef enum {
    AUDIENCE_FINDINGS, /* users with a memory kill, harmful waste or a fix */
    AUDIENCE_EVERYONE, /* every active user */
} mail_audience;

/* Shell patterns. */
typedef struct {
    char **users;
    char **accounts;
    char **partitions;
    char **qos;
} mail_exclusions;

/* A program is its words, or one value to be split as a shell would. */
typedef struct {
    char *from;
    char *reply_to;
    char **admins;
    char *address_map;
    char **address_command;
    char *domain;
    char **sendmail;
    mail_audience send_to;
    gint64 gap_days;
    double min_waste_gib_hours;
    gint64 min_job_minutes;
    mail_exclusions exclude;
    gint64 max_messages;
    double pause_s;
    gint64 source_silent_days;
    char *opt_out_dir;
    char *command;
} mail_config;

extern const config_key mail_config_keys[];

/* The words of a program key, to g_strfreev. */
char **mail_config_words(char **program, GError **error);

#endif
