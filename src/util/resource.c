#include "util/resource.h"

#include <string.h>

const char *resource_text(const char *path)
{
    for (const resource *entry = resource_table; entry->path; entry++)
        if (strcmp(entry->path, path) == 0)
            return entry->text;
    return NULL;
}
