/* site.h - what the records leave out: the site's rules, and what had to be assumed. */
#ifndef MEMREPORT_SGE_SITE_H
#define MEMREPORT_SGE_SITE_H

#include "source/reader.h"
#include "source/sge/resources.h"

typedef struct {
    char *name;
    gboolean multi_host;
} sge_pe_verdict;

typedef struct {
    const read_request *request;
    const sge_config *config;
    gboolean is_local; /* the records are this machine's cluster's */
    sge_resources *resources;
    char *cluster;
    GHashTable *stated;     /* addresses that stand for sentences already logged */
    sge_pe_verdict pes[32]; /* the first parallel environments met */
    size_t pe_count;
} sge_site;

/* If is_local, asks qconf for the rules that the configuration does not give. A qconf that fails
 * is logged as an assumption, since accounting files can be read with the qmaster down. */
sge_site *sge_site_new(const read_request *request, gboolean is_local, GError **error);

/* Accepts NULL. */
void sge_site_free(sge_site *site);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sge_site, sge_site_free)

/* Whether in is an accounting file of this machine's cluster. */
gboolean sge_site_owns(const sge_config *config, const input *in);

/* TRUE only the first time for each address, to log a sentence once. */
gboolean sge_site_first_time(sge_site *site, const void *subject);

/* Whether the parallel environment may spread a job over hosts. */
gboolean sge_site_is_multi_host(sge_site *site, const char *pe);

/* The field that serves as a record's account, given its own "account", which is "sge" for a job
 * without -A. For any thread. */
static inline sge_account_field sge_site_account_field(const sge_site *site, span account)
{
    if (site->config->account_from != SGE_ACCOUNT_AUTO)
        return site->config->account_from;
    return account.length == 0 || span_equals(account, "sge") ? SGE_ACCOUNT_PROJECT
                                                              : SGE_ACCOUNT_ACCOUNT;
}

/* The same, as that field's name. */
static inline const char *sge_site_account_key(const sge_site *site, const char *account)
{
    return sge_account_words[sge_site_account_field(site, span_of(account))];
}

/* The job numbers that the query names, as gint64, or NULL if it names none. */
GArray *sge_job_numbers(const job_query *query);

#endif
