/* key_map.h - find things by a key of util/key.h, where a GHashTable's three arrays and calls
 * through pointers would cost more than the work on a job. */
#ifndef MEMREPORT_KEY_MAP_H
#define MEMREPORT_KEY_MAP_H

#include "util/key.h"

typedef struct {
    guint64 key;
    void *value; /* NULL in a free slot */
} key_slot;

/* Starts zeroed, and does not own its values. */
typedef struct {
    key_slot *slots;
    size_t mask; /* the number of slots, less one */
    size_t count;
} key_map;

/* NULL if the key is absent. */
static inline void *key_map_find(const key_map *map, guint64 key)
{
    if (!map->slots)
        return NULL;
    size_t at = key & map->mask;
    while (map->slots[at].key != key && map->slots[at].value)
        at = (at + 1) & map->mask;
    return map->slots[at].value;
}

static inline void key_map_prefetch(const key_map *map, guint64 key)
{
    if (map->slots)
        __builtin_prefetch(&map->slots[key & map->mask]);
}

/* The key must be absent, and value not NULL. */
void key_map_add(key_map *map, guint64 key, void *value);

/* Leaves it empty, with the room that it had. */
void key_map_empty(key_map *map);

/* Leaves it as it started. */
void key_map_clear(key_map *map);

#endif
