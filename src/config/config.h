/* config.h - the site's configuration, as plain structs. */
#ifndef MEMREPORT_CONFIG_H
#define MEMREPORT_CONFIG_H

#include "config/advice.h"
#include "config/mail.h"
#include "config/partition.h"
#include "config/pbs.h"
#include "config/sge.h"
#include "config/slurm.h"

#define CONFIG_DEFAULT_PATH SYSCONFDIR "/memreport/memreport.yaml"

typedef struct {
    char *path; /* the file read, or NULL if there is none */
    char *state_dir;
    char *template_dir;     /* the site's own templates, or NULL */
    char **files;           /* further sources in any format, as globs */
    gboolean only_database; /* see config_use_only_database */
    gint64 command_timeout_s;
    slurm_config slurm;
    sge_config sge;
    pbs_config pbs;
    advice_config advice;
    partition_config defaults; /* for partitions without an entry */
    GHashTable *partitions;    /* partition_config, by "name" or "cluster/name" */
    mail_config mail;
} site_config;

extern const config_key site_config_keys[];

/* Every key at its default. */
site_config *config_new(void);

/* Reads path. NULL means $MEMREPORT_CONFIG, or else the default path if it exists. */
site_config *config_load(const char *path, GError **error);

/* Accepts NULL. */
void config_free(site_config *config);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(site_config, config_free)

/* Makes the database that slurmdbd_conf names the only source. */
void config_use_only_database(site_config *config, const char *slurmdbd_conf);

/* The limits in force for a partition. Borrowed, never NULL; figures may be UNKNOWN. */
const partition_config *config_partition(const site_config *config, const char *cluster,
                                         const char *partition);

#endif
