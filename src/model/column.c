#include "model/column.h"

const char *const boolean_words[] = {"false", "true", NULL};

GArray *column_list_new(void)
{
    return g_array_sized_new(TRUE, TRUE, sizeof(column), 32);
}

void column_list_append(GArray *list, const column *columns, size_t offset)
{
    for (; columns->name; columns++) {
        column moved = *columns;
        moved.offset += offset;
        if (!column_find((const column *)list->data, moved.name))
            g_array_append_val(list, moved);
    }
}

const column *column_find(const column *columns, const char *name)
{
    for (; columns->name; columns++)
        if (g_ascii_strcasecmp(columns->name, name) == 0)
            return columns;
    return NULL;
}
