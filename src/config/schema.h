/* schema.h - fill plain structs from YAML, as tables of keys describe. */
#ifndef MEMREPORT_SCHEMA_H
#define MEMREPORT_SCHEMA_H

#include <glib.h>
#include <stddef.h>

/* The C type of each key's field, and its value where the key is absent and has no default. */
typedef enum {
    KEY_TEXT,    /* char *; NULL */
    KEY_PATH,    /* char *; NULL. Relative to the configuration file. */
    KEY_INTEGER, /* gint64; UNKNOWN */
    KEY_SIZE,    /* gint64 bytes, written with a unit; UNKNOWN */
    KEY_REAL,    /* double; NAN */
    KEY_BOOLEAN, /* gboolean; FALSE */
    KEY_WORD,    /* an enum, spelt by words; 0. An empty word cannot be chosen. */
    KEY_TEXTS,   /* char **, from a list or one value; NULL */
    KEY_PATHS,   /* likewise, of paths */
    KEY_SECTION, /* a struct, described by keys */
    KEY_MAP,     /* GHashTable * from any name to such a struct of item_size; empty */
} key_type;

/* A table of keys ends with a NULL name. */
typedef struct config_key {
    const char *name;
    key_type type;
    size_t offset;
    const char *fallback; /* the default, as it would be written */
    double least;         /* the range of a number; a most of 0 is no limit */
    double most;
    const char *const *words;
    const struct config_key *keys;
    size_t item_size;
    /* Further tests one text value; its error says what was expected. */
    gboolean (*check)(const char *value, GError **error);
} config_key;

/* Gives every field of a zeroed target its default. */
void schema_init(const config_key *keys, void *target);

/* Reads YAML text over an initialised target. path names it in errors, which give the line
 * and what was expected, and anchors relative paths. */
gboolean schema_read(const config_key *keys, void *target, const char *path, const char *text,
                     size_t length, GError **error);

/* Frees what the fields hold. */
void schema_clear(const config_key *keys, void *target);

#endif
