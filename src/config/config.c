#include "config/config.h"

#include <errno.h>
#include <unistd.h>

#include "util/file.h"
#include "util/units.h"

#define AT(field) offsetof(site_config, field)

const config_key site_config_keys[] = {
    {"state_dir", KEY_PATH, AT(state_dir), LOCALSTATEDIR "/lib/memreport"},
    {"template_dir", KEY_PATH, AT(template_dir)},
    {"files", KEY_PATHS, AT(files)},
    {"command_timeout_s", KEY_INTEGER, AT(command_timeout_s), "30", 1, 86400},
    {"slurm", KEY_SECTION, AT(slurm), .keys = slurm_config_keys},
    {"gridengine", KEY_SECTION, AT(sge), .keys = sge_config_keys},
    {"pbs", KEY_SECTION, AT(pbs), .keys = pbs_config_keys},
    {"advice", KEY_SECTION, AT(advice), .keys = advice_config_keys},
    {"limits", KEY_SECTION, AT(defaults), .keys = partition_config_keys},
    {"partitions", KEY_MAP, AT(partitions), .keys = partition_config_keys,
     .item_size = sizeof(partition_config)},
    {"mail", KEY_SECTION, AT(mail), .keys = mail_config_keys},
    {NULL},
};

site_config *config_new(void)
{
    site_config *config = g_new0(site_config, 1);
    schema_init(site_config_keys, config);
    return config;
}

/* Gives a partition the site's figure for each one that it leaves out. */
static void inherit_limits(gpointer name, gpointer partition, gpointer defaults)
{
    (void)name;
    for (const config_key *key = partition_config_keys; key->name; key++) {
        if (key->type != KEY_SIZE && key->type != KEY_INTEGER)
            continue;
        if (G_STRUCT_MEMBER(gint64, partition, key->offset) == UNKNOWN)
            G_STRUCT_MEMBER(gint64, partition, key->offset) =
                G_STRUCT_MEMBER(gint64, defaults, key->offset);
    }
}

site_config *config_load(const char *path, GError **error)
{
    g_autoptr(site_config) config = config_new();
    if (!path)
        path = g_getenv("MEMREPORT_CONFIG");
    if (!path || !*path) {
        path = CONFIG_DEFAULT_PATH;
        if (access(path, F_OK) != 0 && errno == ENOENT)
            return g_steal_pointer(&config);
    }

    config->path = g_strdup(path);
    size_t length = 0;
    g_autofree char *text = file_read(path, MIB, &length, error);
    if (!text || !schema_read(site_config_keys, config, path, text, length, error))
        return NULL;
    g_hash_table_foreach(config->partitions, inherit_limits, &config->defaults);
    return g_steal_pointer(&config);
}

void config_free(site_config *config)
{
    if (!config)
        return;
    schema_clear(site_config_keys, config);
    g_free(config->path);
    g_free(config);
}

void config_use_only_database(site_config *config, const char *slurmdbd_conf)
{
    schema_clear(slurm_config_keys, &config->slurm);
    config->slurm = (slurm_config){0};
    schema_init(slurm_config_keys, &config->slurm);
    config->slurm.slurmdbd_conf = g_strdup(slurmdbd_conf);
    config->only_database = TRUE;
    g_clear_pointer(&config->sge.accounting, g_strfreev);
    g_clear_pointer(&config->pbs.accounting, g_strfreev);
    g_clear_pointer(&config->files, g_strfreev);
}

const partition_config *config_partition(const site_config *config, const char *cluster,
                                         const char *partition)
{
    if (g_hash_table_size(config->partitions) == 0)
        return &config->defaults;
    g_autofree char *qualified = g_strconcat(cluster, "/", partition, NULL);
    const partition_config *found = g_hash_table_lookup(config->partitions, qualified);
    if (!found)
        found = g_hash_table_lookup(config->partitions, partition);
    return found ? found : &config->defaults;
}
