/* partition.h - an entry of "partitions": what the accounting records leave out. */
#ifndef MEMREPORT_CONFIG_PARTITION_H
#define MEMREPORT_CONFIG_PARTITION_H

#include "config/schema.h"

typedef struct {
    gint64 default_per_core_bytes; /* DefMemPerCPU */
    gint64 max_per_core_bytes;     /* MaxMemPerCPU */
    gint64 node_bytes;
    gint64 node_cores;
    gint64 node_gpus;
    gint64 step_bytes;    /* advice is a multiple of this */
    gboolean whole_nodes; /* jobs never share a node */
} partition_config;

extern const config_key partition_config_keys[];

#endif
