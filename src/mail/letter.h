/* letter.h - the words of a message, from the site's templates. */
#ifndef MEMREPORT_LETTER_H
#define MEMREPORT_LETTER_H

#include "render/template.h"

typedef struct {
    char *subject; /* one line */
    char *text;
    char *html; /* or NULL */
} letter;

typedef enum {
    LETTER_TO_USER,
    LETTER_TO_ADMINS,
} letter_kind;

/* Fails if a template of either kind is broken. */
gboolean letter_check_templates(template_set *templates, GError **error);

/* Lines of the text are wrapped, except those that start with a space. view gains the
 * subject as its "title". */
letter *letter_new(template_set *templates, letter_kind kind, json_object *view, GError **error);

/* Accepts NULL. */
void letter_free(letter *words);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(letter, letter_free)

#endif
