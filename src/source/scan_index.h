/* scan_index.h - keep the summaries of a file's blocks between runs. An index is disposable:
 * nothing here fails, and one that is in any doubt is not used. */
#ifndef MEMREPORT_SCAN_INDEX_H
#define MEMREPORT_SCAN_INDEX_H

#include "source/file_stamp.h"
#include "source/scan.h"

typedef struct {
    const char *format;
    const scan_options *options;
    int fd;
    const char *path;
    file_stamp stamp;
    size_t block_bytes; /* 0 if one summary covers the whole file */
    gboolean compressed;
} index_subject;

typedef struct {
    GArray *blocks; /* block_summary, from the start of the file; append to it */
    gint64 built;   /* when its oldest summary was made */
    gboolean saved; /* it is up to date in the place where it would be saved */
} scan_index;

/* Fills index with what is known and still true, which may be nothing. Also completes the
 * subject's stamp, from the index where that saves sampling the file. */
void scan_index_load(scan_index *index, index_subject *subject);

void scan_index_save(const scan_index *index, const index_subject *subject);

#endif
