/* template.h - Mustache templates over json-c values.
 *
 * Variables, dotted names, {{.}}, sections, inverted sections, comments and partials work as
 * the specification says; lambdas, inheritance and other delimiters do not exist. Values are
 * HTML-escaped in templates named *.html and left alone in all others. Null, false, 0, "" and
 * [] are false. {{>part}} in page.html includes part.html. */
#ifndef MEMREPORT_TEMPLATE_H
#define MEMREPORT_TEMPLATE_H

#include <json_object.h>
#include <stdio.h>

#include "config/config.h"

/* The templates in force. Each is parsed once, when first needed. */
typedef struct template_set template_set;

/* A file in folder, which may be NULL, replaces the embedded templates/ file of its name. */
template_set *template_set_new(const char *folder);

/* Accepts NULL. */
void template_set_free(template_set *set);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(template_set, template_set_free)

/* Gives name a copy of text, ahead of any file. */
void template_set_define(template_set *set, const char *name, const char *text);

/* Parses a template and all that it includes, whatever the data. Stricter than rendering: a
 * partial that does not exist is an error. Errors start "path:line: ". */
gboolean template_check(template_set *set, const char *name, GError **error);

/* Returns the text, to g_free. data is borrowed, and its strings must be valid UTF-8. Fails for
 * bad syntax, nesting past TEMPLATE_DEPTH_LIMIT, and a template that runs away. */
char *template_render(template_set *set, const char *name, json_object *data, GError **error);

/* Checks and renders one of the site's templates, and prints it only if that worked. */
gboolean template_print(FILE *out, const site_config *config, const char *name, json_object *data,
                        GError **error);

#endif
