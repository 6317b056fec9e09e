#include "source/archive/schedule.h"

#include "util/file.h"

#define NOTE_NAME "full-read"
#define LARGE_SOURCE_JOBS 2000000
#define FULL_READ_INTERVAL_S (7 * DAY_S)
#define OVERLAP_S (14 * DAY_S)

gint64 schedule_read_since(const archive_store *store, gint64 now)
{
    g_autofree char *path = store_cache_path(store, NOTE_NAME);
    g_autofree char *note = file_read(path, KIB, NULL, NULL);
    span rest = span_trim(span_of(note ? note : ""));
    span first;
    gint64 when = 0;
    gint64 jobs = 0;
    gboolean spared = span_next(&rest, ' ', &first) && span_to_integer(first, now, &when) &&
                      span_to_integer(rest, G_MAXINT64, &jobs) && jobs > LARGE_SOURCE_JOBS &&
                      now - when < FULL_READ_INTERVAL_S;
    return spared ? when - OVERLAP_S : QUERY_NO_START;
}

void schedule_note_full_read(const archive_store *store, gint64 now, gint64 jobs)
{
    g_autofree char *path = store_cache_path(store, NOTE_NAME);
    g_autoptr(output) out = output_open(path, store->file_mode, NULL);
    if (!out)
        return;
    fprintf(output_stream(out), "%" G_GINT64_FORMAT " %" G_GINT64_FORMAT "\n", now, jobs);
    output_commit(out, NULL);
}
