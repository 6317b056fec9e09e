/* mail_view.h - a user's plan as the values that the mail templates name. */
#ifndef MEMREPORT_MAIL_VIEW_H
#define MEMREPORT_MAIL_VIEW_H

#include "mail/plan.h"
#include "render/report_view.h"

/* How users repeat what the nightly run did. */
typedef struct {
    char *program;   /* "memreport", or more where the site needs it */
    char *selection; /* further options, each after a space */
} mail_commands;

/* inputs may be NULL. */
mail_commands mail_commands_new(const site_config *config, const job_query *window, char **inputs);
void mail_commands_clear(mail_commands *commands);

/* A new reference. */
json_object *view_of_plan(const user_plan *plan, const mail_commands *commands);

#endif
