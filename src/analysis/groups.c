#include "analysis/groups.h"

#include <string.h>

#include "util/key.h"

struct group_table {
    size_t item_size;
    GDestroyNotify clear;
    GHashTable *index;
    GPtrArray *items;
    group_key *last; /* like jobs tend to arrive together */
};

static guint key_hash(gconstpointer data)
{
    const group_key *key = data;
    guint64 hash = key_with_number((guintptr)key->parent, 0);
    return (guint)key_with_text(key_with_number(hash, (guint64)key->number), key->text);
}

static gboolean key_equal(gconstpointer first, gconstpointer second)
{
    const group_key *a = first;
    const group_key *b = second;
    return a->parent == b->parent && a->number == b->number && strcmp(a->text, b->text) == 0;
}

group_table *group_table_new(size_t item_size, GDestroyNotify clear)
{
    group_table *table = g_new(group_table, 1);
    *table = (group_table){item_size, clear, g_hash_table_new(key_hash, key_equal),
                           g_ptr_array_new_with_free_func(g_free), NULL};
    return table;
}

static group_key *add_item(group_table *table, const group_key *key)
{
    size_t text_size = strlen(key->text) + 1;
    group_key *item = g_malloc0(table->item_size + text_size);
    *item = *key;
    item->text = memcpy((char *)item + table->item_size, key->text, text_size);
    g_hash_table_add(table->index, item);
    g_ptr_array_add(table->items, item);
    return item;
}

void *group_table_lookup(group_table *table, void *parent, const char *text, gint64 number)
{
    group_key key = {parent, text, number};
    if (!table->last || !key_equal(table->last, &key))
        table->last = g_hash_table_lookup(table->index, &key);
    return table->last;
}

void *group_table_find(group_table *table, void *parent, const char *text, gint64 number)
{
    if (!group_table_lookup(table, parent, text, number))
        table->last = add_item(table, &(group_key){parent, text, number});
    return table->last;
}

const GPtrArray *group_table_items(const group_table *table)
{
    return table->items;
}

void group_table_empty(group_table *table)
{
    for (guint i = 0; table->clear && i < table->items->len; i++)
        table->clear(table->items->pdata[i]);
    g_hash_table_remove_all(table->index);
    g_ptr_array_set_size(table->items, 0);
    table->last = NULL;
}

void group_table_free(group_table *table)
{
    group_table_empty(table);
    g_hash_table_unref(table->index);
    g_ptr_array_unref(table->items);
    g_free(table);
}
