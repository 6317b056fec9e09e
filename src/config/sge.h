/* sge.h - the "gridengine" section: accounting files and the site's memory resources. */
#ifndef MEMREPORT_CONFIG_SGE_H
#define MEMREPORT_CONFIG_SGE_H

#include "config/schema.h"
#include "model/job.h"

typedef struct {
    request_scope scope;
    memory_kind limits;
    gint64 default_bytes;
} sge_resource_config;

/* The field of a record that serves as its account. */
typedef enum {
    SGE_ACCOUNT_AUTO, /* -A where it was given, or else the project */
    SGE_ACCOUNT_ACCOUNT,
    SGE_ACCOUNT_PROJECT,
    SGE_ACCOUNT_DEPARTMENT,
    SGE_ACCOUNT_GROUP,
} sge_account_field;
extern const char *const sge_account_words[];

typedef struct {
    char **accounting;
    char *complexes;
    char *cluster;
    memory_kind maxvmem;   /* unknown leaves it to the dialect */
    GHashTable *resources; /* sge_resource_config, by name */
    char **multi_host_pes; /* globs */
    sge_account_field account_from;
    gboolean index;
    gint64 threads;
} sge_config;

extern const config_key sge_config_keys[];

#endif
