/* report_view.h - a report as the values that page and mail templates name. Figures are spelt
 * for people, and all text is printable. Each view is a new reference. */
#ifndef MEMREPORT_REPORT_VIEW_H
#define MEMREPORT_REPORT_VIEW_H

#include <json_object.h>

#include "model/report.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

/* Each sets one name in view. Set a name even when it is empty or false, or a template would
 * find the same name in an enclosing view. */
void view_set(json_object *view, const char *name, const char *text);
void view_take(json_object *view, const char *name, char *text); /* frees text */
void view_set_flag(json_object *view, const char *name, gboolean flag);

/* Returns the new, empty list, which view owns. */
json_object *view_add_list(json_object *view, const char *name);

/* Copies text to the end of a list. */
void view_append(json_object *list, const char *text);

/* The heading and totals of one user, or with NULL of the site. */
json_object *view_of_totals(const site_report *report, const user_report *user);

/* One of that user's workloads, with its advice. */
json_object *view_of_workload(const user_report *user, const workload_report *workload);

/* A row for a table of users. */
json_object *view_of_user(const user_report *user);

#endif
