#include "util/key_map.h"

#include <string.h>

#define FIRST_SLOTS 64

static void place(key_map *map, key_slot slot)
{
    size_t at = slot.key & map->mask;
    while (map->slots[at].value)
        at = (at + 1) & map->mask;
    map->slots[at] = slot;
}

static void grow(key_map *map)
{
    g_autofree key_slot *old = map->slots;
    size_t old_count = old ? map->mask + 1 : 0;
    map->mask = MAX(2 * old_count, FIRST_SLOTS) - 1;
    map->slots = g_new0(key_slot, map->mask + 1);
    for (size_t i = 0; i < old_count; i++)
        if (old[i].value)
            place(map, old[i]);
}

void key_map_add(key_map *map, guint64 key, void *value)
{
    /* A second probe is a branch that the processor cannot foresee, so most slots stay free. */
    if (++map->count * 5 > map->mask * 2)
        grow(map);
    place(map, (key_slot){key, value});
}

void key_map_empty(key_map *map)
{
    if (map->slots)
        memset(map->slots, 0, (map->mask + 1) * sizeof *map->slots);
    map->count = 0;
}

void key_map_clear(key_map *map)
{
    g_free(map->slots);
    *map = (key_map){0};
}
