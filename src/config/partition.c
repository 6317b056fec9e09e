#include "config/partition.h"

#define AT(field) offsetof(partition_config, field)

const config_key partition_config_keys[] = {
    {"default_mem_per_core", KEY_SIZE, AT(default_per_core_bytes)},
    {"max_mem_per_core", KEY_SIZE, AT(max_per_core_bytes)},
    {"node_memory", KEY_SIZE, AT(node_bytes)},
    {"node_cores", KEY_INTEGER, AT(node_cores), NULL, 1},
    {"node_gpus", KEY_INTEGER, AT(node_gpus)},
    {"step", KEY_SIZE, AT(step_bytes)},
    {"whole_nodes", KEY_BOOLEAN, AT(whole_nodes)},
    {NULL},
};
