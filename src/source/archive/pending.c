#include "source/archive/archive.h"

gboolean archive_read_with(const GPtrArray *live, const read_request *request, GError **error)
{
    return sources_read(live, request, error);
}
