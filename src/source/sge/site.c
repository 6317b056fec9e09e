#include "source/sge/site.h"

#include <fnmatch.h>
#include <glob.h>

#include "source/sge/qconf.h"
#include "source/sge/sge.h"
#include "util/file.h"

#define COMPLEXES_LIMIT_BYTES MIB
#define DEBIAN_ROOT "/var/lib/gridengine"

/* Debian's commands need no $SGE_ROOT. A site with sacct has moved on from what lies there. */
static const char *find_root(void)
{
    const char *root = g_getenv("SGE_ROOT");
    if (root || !g_file_test(DEBIAN_ROOT "/default/common/accounting", G_FILE_TEST_EXISTS))
        return root;
    g_autofree char *sacct = g_find_program_in_path("sacct");
    return sacct ? NULL : DEBIAN_ROOT;
}

/* A file of this machine's cell, or NULL if it has none. */
static char *cell_file(const char *name)
{
    const char *root = find_root();
    const char *cell = g_getenv("SGE_CELL");
    return root && *root
               ? g_build_filename(root, cell && *cell ? cell : "default", "common", name, NULL)
               : NULL;
}

char **sge_find_accounting(void)
{
    /* Rotation gives accounting.0.gz, accounting.2025.01 or accounting-20250101.gz, with or
     * without .jsonl. Other names are copies, which would count jobs twice. */
    static const char *const names[] = {"accounting", "accounting.jsonl", "accounting[.-][0-9]*",
                                        "accounting.jsonl[.-][0-9]*"};
    g_autofree char *common = cell_file("");
    if (!common)
        return NULL;
    GPtrArray *patterns = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = cell_file(names[i]);
        glob_t found = {0};
        if (glob(path, GLOB_NOSORT, NULL, &found) == 0)
            g_ptr_array_add(patterns, g_steal_pointer(&path));
        globfree(&found);
    }
    if (patterns->len == 0) /* so that opening it reports why */
        g_ptr_array_add(patterns, cell_file(names[0]));
    g_ptr_array_add(patterns, NULL);
    return (char **)g_ptr_array_free(patterns, FALSE);
}

gboolean sge_site_owns(const sge_config *config, const input *in)
{
    if (input_file_fd(in) < 0)
        return FALSE;
    for (char **pattern = config->accounting; pattern && *pattern; pattern++)
        if (fnmatch(*pattern, input_name(in), FNM_PATHNAME) == 0)
            return TRUE;
    g_autofree char *stem = cell_file("accounting");
    return stem && g_str_has_prefix(input_name(in), stem);
}

static sge_resources *ask_qconf(const read_request *request)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = sge_qconf_complexes(request->config, &error);
    sge_resources *resources =
        text ? sge_resources_new(&request->config->sge, text, "what qconf printed", &error) : NULL;
    if (!resources)
        read_log_assume(request->log, "The site's memory rules and defaults are not known (%s).",
                        error->message);
    return resources;
}

static sge_resources *load_resources(const read_request *request, gboolean is_local, GError **error)
{
    const sge_config *config = &request->config->sge;
    if (config->complexes) {
        g_autofree char *text = file_read(config->complexes, COMPLEXES_LIMIT_BYTES, NULL, error);
        return text ? sge_resources_new(config, text, config->complexes, error) : NULL;
    }
    sge_resources *asked = is_local && find_root() ? ask_qconf(request) : NULL;
    return asked ? asked : sge_resources_new(config, NULL, NULL, error);
}

static char *cluster_name(const sge_config *config, gboolean is_local)
{
    if (config->cluster)
        return g_strdup(config->cluster);
    g_autofree char *path = is_local ? cell_file("cluster_name") : NULL;
    char *text = path ? file_read(path, KIB, NULL, NULL) : NULL;
    return text ? g_strstrip(text) : g_strdup("");
}

sge_site *sge_site_new(const read_request *request, gboolean is_local, GError **error)
{
    sge_resources *resources = load_resources(request, is_local, error);
    if (!resources)
        return NULL;
    sge_site *site = g_new(sge_site, 1);
    *site = (sge_site){
        .request = request,
        .config = &request->config->sge,
        .is_local = is_local,
        .resources = resources,
        .cluster = cluster_name(&request->config->sge, is_local),
        .stated = g_hash_table_new(NULL, NULL),
    };
    return site;
}

void sge_site_free(sge_site *site)
{
    if (!site)
        return;
    sge_resources_free(site->resources);
    g_hash_table_unref(site->stated);
    for (size_t i = 0; i < site->pe_count; i++)
        g_free(site->pes[i].name);
    g_free(site->cluster);
    g_free(site);
}

gboolean sge_site_first_time(sge_site *site, const void *subject)
{
    return g_hash_table_add(site->stated, (gpointer)subject);
}

gboolean sge_site_is_multi_host(sge_site *site, const char *pe)
{
    for (size_t i = 0; i < site->pe_count; i++)
        if (strcmp(site->pes[i].name, pe) == 0)
            return site->pes[i].multi_host;
    gboolean matches = FALSE;
    for (char **pattern = site->config->multi_host_pes; pattern && *pattern; pattern++)
        matches |= fnmatch(*pattern, pe, FNM_CASEFOLD) == 0;
    if (site->pe_count < G_N_ELEMENTS(site->pes))
        site->pes[site->pe_count++] = (sge_pe_verdict){g_strdup(pe), matches};
    return matches;
}

GArray *sge_job_numbers(const job_query *query)
{
    if (!query->job_ids)
        return NULL;
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (const char *const *id = query->job_ids; *id; id++) {
        gint64 number = 0;
        if (span_to_integer((span){*id, strcspn(*id, ".")}, SGE_NUMBER_LIMIT, &number))
            g_array_append_val(numbers, number);
    }
    return numbers;
}
