#include "source/csv/overlap.h"

#include "source/archive/fingerprint.h"

struct csv_overlap {
    GHashTable *earlier; /* the identities in the files before this one */
    GPtrArray *current;  /* a plain list, which is cheaper when no other file follows */
};

csv_overlap *csv_overlap_new(void)
{
    csv_overlap *overlap = g_new(csv_overlap, 1);
    *overlap = (csv_overlap){g_hash_table_new(NULL, NULL), g_ptr_array_new()};
    return overlap;
}

void csv_overlap_free(csv_overlap *overlap)
{
    g_hash_table_unref(overlap->earlier);
    g_ptr_array_unref(overlap->current);
    g_free(overlap);
}

void csv_overlap_next_file(csv_overlap *overlap)
{
    for (guint i = 0; i < overlap->current->len; i++)
        g_hash_table_add(overlap->earlier, overlap->current->pdata[i]);
    g_ptr_array_set_size(overlap->current, 0);
}

gboolean csv_overlap_repeats(csv_overlap *overlap, const job_record *job)
{
    if (!*job->job_id || job->end == UNKNOWN)
        return FALSE;
    gpointer identity = GSIZE_TO_POINTER(fingerprint_identity(job));
    if (g_hash_table_contains(overlap->earlier, identity))
        return TRUE;
    g_ptr_array_add(overlap->current, identity);
    return FALSE;
}
