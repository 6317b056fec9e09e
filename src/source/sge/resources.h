/* resources.h - the site's memory resources, and which of them a job's request is. */
#ifndef MEMREPORT_SGE_RESOURCES_H
#define MEMREPORT_SGE_RESOURCES_H

#include "config/sge.h"
#include "source/sge/record.h"

/* Where a resource's scope comes from. */
typedef enum {
    RULE_ASSUMED,
    RULE_COMPLEXES,
    RULE_CONFIGURED,
} sge_rule;

struct sge_resource {
    char *name;
    size_t name_length;
    char *shortcut; /* may be NULL */
    request_scope scope;
    sge_rule rule;
    memory_kind limits;
    gboolean unscheduled; /* not consumable */
    gint64 default_bytes; /* or 0 */
    int rank;             /* the lowest of a job's requests stands for it */
};

typedef struct sge_resources sge_resources;

/* The usual names, amended by complexes, which is the output of qconf -sc or NULL, and then
 * by config. Returns NULL and sets error, naming origin, if complexes is something else. */
sge_resources *sge_resources_new(const sge_config *config, const char *complexes,
                                 const char *origin, GError **error);

/* Accepts NULL. */
void sge_resources_free(sge_resources *resources);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sge_resources, sge_resources_free)

/* The rest may be called on any thread. */

/* The request in a category. If the category is whole, the absence of one means the default. */
sge_request sge_resources_request(const sge_resources *resources, span category, gboolean whole);

/* The resource that this site's users should ask for, or NULL if that is not known. */
const sge_resource *sge_resources_usual(const sge_resources *resources);

/* What the resource of that name, such as h_vmem, allows the whole job; 0 if it is not set. */
gint64 sge_resources_limit(const sge_resources *resources, const char *name,
                           const sge_record *record, gint64 hosts);

/* How many times a job is charged the figure typed. */
gint64 sge_resource_units(const sge_resource *resource, gint64 slots, gint64 hosts);

/* "for each slot", "for each host" or "once for the job". */
const char *sge_resource_scope_phrase(const sge_resource *resource);

#endif
