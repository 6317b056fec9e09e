/* sge.h - the "gridengine" section: accounting files and the site's memory resources. */
#ifndef MEMREPORT_CONFIG_SGE_H
#define MEMREPORT_CONFIG_SGE_H

#include "config/schema.h"

typedef struct {
    char **accounting;
    char *complexes;
} sge_config;

extern const config_key sge_config_keys[];

#endif
