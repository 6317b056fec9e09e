/* column.h - a named figure in a record, defined once for CSV, JSON, help and reading back. */
#ifndef MEMREPORT_COLUMN_H
#define MEMREPORT_COLUMN_H

#include <glib.h>
#include <stddef.h>

typedef enum {
    COLUMN_TEXT,    /* const char *; NULL or empty is unknown */
    COLUMN_INTEGER, /* gint64; negative is unknown */
    COLUMN_TIME,    /* gint64 Unix seconds; negative is unknown */
    COLUMN_REAL,    /* double; NAN is unknown */
    COLUMN_WORD,    /* an enum, spelt by words */
} column_type;

typedef union {
    const char *text; /* for COLUMN_TEXT and COLUMN_WORD */
    gint64 integer;
    double real;
} column_value;

/* A table of columns ends with a NULL name. */
typedef struct {
    const char *name;
    column_type type;
    size_t offset;
    const char *help;
    const char *const *words;
    /* Set for a figure that is derived, not stored. Receives the record plus offset. */
    column_value (*derive)(const void *field);
} column;

/* For a gboolean as a COLUMN_WORD. */
extern const char *const boolean_words[];

static inline column_value column_get(const column *definition, const void *record)
{
    const void *field = (const char *)record + definition->offset;
    if (definition->derive)
        return definition->derive(field);
    switch (definition->type) {
    case COLUMN_TEXT:
        return (column_value){.text = *(const char *const *)field};
    case COLUMN_WORD:
        return (column_value){.text = definition->words[*(const int *)field]};
    case COLUMN_REAL:
        return (column_value){.real = *(const double *)field};
    default:
        return (column_value){.integer = *(const gint64 *)field};
    }
}

static inline gboolean column_is_text(const column *definition)
{
    return definition->type == COLUMN_TEXT || definition->type == COLUMN_WORD;
}

#define COLUMN_FIGURE_BYTES 48

/* Spells a number or time at out, in fewer than COLUMN_FIGURE_BYTES and with no NUL, and returns
 * the end. Real numbers get six decimals. An unknown figure is spelt as nothing. */
char *column_put_figure(char *out, const column *definition, column_value value);

/* An empty table to build up; its data is always a table with its end mark. */
GArray *column_list_new(void);

/* Appends the columns of a struct that lies at offset inside the list's record, except
 * those whose name the list has already. */
void column_list_append(GArray *list, const column *columns, size_t offset);

/* The words of a COLUMN_WORD as "a, b, c", to g_free; NULL for other columns. */
char *column_list_words(const column *definition);

/* By name in any letter case, or NULL. */
const column *column_find(const column *columns, const char *name);

#endif
