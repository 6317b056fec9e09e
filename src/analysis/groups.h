/* groups.h - find the struct that belongs to a key, making it on first use. */
#ifndef MEMREPORT_GROUPS_H
#define MEMREPORT_GROUPS_H

#include <glib.h>

/* The first member of every item. */
typedef struct {
    void *parent; /* an item of another table, or NULL */
    const char *text;
    gint64 number;
} group_key;

typedef struct group_table group_table;

/* Items have item_size bytes and start zeroed. clear, if not NULL, frees what one holds. */
group_table *group_table_new(size_t item_size, GDestroyNotify clear);

/* The item lives as long as the table, and has its own copy of text. */
void *group_table_find(group_table *table, void *parent, const char *text, gint64 number);

/* The same, but NULL where there is none yet. */
void *group_table_lookup(group_table *table, void *parent, const char *text, gint64 number);

/* Every item, oldest first. Borrowed. */
const GPtrArray *group_table_items(const group_table *table);

/* Drops every item. */
void group_table_empty(group_table *table);

void group_table_free(group_table *table);

#endif
