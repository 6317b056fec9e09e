#include "config/sge.h"

/* In the order of request_scope, in Grid Engine's words. */
static const char *const scope_words[] = {"", "slot", "host", "job", NULL};
const char *const sge_account_words[] = {"auto", "account", "project", "department", "group", NULL};

#define IN(field) offsetof(sge_resource_config, field)

static const config_key resource_keys[] = {
    {"scope", KEY_WORD, IN(scope), .words = scope_words},
    {"limits", KEY_WORD, IN(limits), .words = memory_kind_words},
    {"default", KEY_SIZE, IN(default_bytes)},
    {NULL},
};

#define AT(field) offsetof(sge_config, field)

const config_key sge_config_keys[] = {
    {"accounting", KEY_PATHS, AT(accounting)},
    {"complexes", KEY_PATH, AT(complexes)},
    {"cluster", KEY_TEXT, AT(cluster)},
    {"maxvmem", KEY_WORD, AT(maxvmem), .words = memory_kind_words},
    {"resources", KEY_MAP, AT(resources), .keys = resource_keys,
     .item_size = sizeof(sge_resource_config)},
    {"multi_host_pes", KEY_TEXTS, AT(multi_host_pes), "*mpi* *orte* *mvapich*"},
    {"account_from", KEY_WORD, AT(account_from), "auto", .words = sge_account_words},
    {"index", KEY_BOOLEAN, AT(index), "true"},
    {"threads", KEY_INTEGER, AT(threads), NULL, 1, 64},
    {NULL},
};
