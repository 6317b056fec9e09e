/* cli.h - what a command declares, and what it is given. */
#ifndef MEMREPORT_CLI_H
#define MEMREPORT_CLI_H

#include "config/config.h"
#include "model/query.h"
#include "model/read_log.h"
#include "render/format.h"
#include "util/output.h"

/* The groups of shared options. */
typedef enum {
    TAKES_SELECTION = 1 << 0, /* --user, --all-users, --account, --partition, --cluster */
    TAKES_WINDOW = 1 << 1,    /* --days, --since, --until */
    TAKES_SOURCES = 1 << 2,   /* --input, --slurmdbd-conf, --sge-complexes */
    TAKES_ARGUMENTS = 1 << 3,
    TAKES_PROGRAM = 1 << 4, /* the first argument ends the options */
} cli_takes;

#define FORMAT_BIT(format) (1U << (format))

typedef struct {
    site_config *config; /* with the source options applied */
    job_query query;     /* the options' selection and window, with the command's defaults */
    gboolean all_users;  /* --all-users was given */
    gboolean window_given;
    char **inputs; /* --input, or NULL */
    output_format format;
    const char *output_path; /* or NULL */
    char **arguments;        /* never NULL */
    gint64 now;
    read_log *log;   /* its skipped records are reported when the command ends */
    int exit_status; /* used if the command returns TRUE */
} cli_context;

typedef struct {
    const char *name;
    const char *usage;   /* what follows the options in --help, or NULL */
    const char *summary; /* one line */
    const char *details; /* the end of --help, or NULL */
    guint takes;         /* cli_takes */
    guint formats;       /* FORMAT_BITs; any adds --format and --output. The lowest is default. */
    int default_days;    /* the window unless --input is given; 0 is unbounded */
    gboolean own_jobs;   /* covers the caller, not all users, unless --input is given */
    gboolean tolerates_bad_config; /* a fault in the site's own file is only a warning */
    /* Its own options. Text takes G_OPTION_ARG_FILENAME, which no locale can refuse. */
    const GOptionEntry *options;
    gboolean (*run)(cli_context *context, GError **error);
    /* Instead of run, for a command in another program: takes the words unparsed. */
    int (*launch)(char **argv);
} cli_command;

/* Parses argv, whose first word is skipped, runs command and returns the exit status. */
int cli_run(const cli_command *command, char **argv);

/* Prints "memreport: " and a line, made printable, on standard error. */
void cli_warn(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Opens --output or standard output. */
output *cli_open_output(const cli_context *context, GError **error);

#endif
