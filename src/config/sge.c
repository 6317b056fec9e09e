#include "config/sge.h"

#define AT(field) offsetof(sge_config, field)

const config_key sge_config_keys[] = {
    {"accounting", KEY_PATHS, AT(accounting)},
    {"complexes", KEY_PATH, AT(complexes)},
    {NULL},
};
