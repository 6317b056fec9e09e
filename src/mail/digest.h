/* digest.h - a night as the values that the administrators' templates name. */
#ifndef MEMREPORT_DIGEST_H
#define MEMREPORT_DIGEST_H

#include "mail/plan.h"
#include "render/report_view.h"

typedef struct {
    ledger *book;              /* its unreported messages are listed, whichever run sent them */
    const site_report *report; /* NULL if the run failed before it had one */
    const GPtrArray *plans;    /* user_plan */
    const GPtrArray *failures; /* sentences */
    const GPtrArray *warnings;
} digest_facts;

/* A new reference. */
json_object *view_of_digest(const digest_facts *facts);

/* Whether that view holds something that an earlier digest of the same night could not. */
gboolean digest_has_news(json_object *view);

#endif
