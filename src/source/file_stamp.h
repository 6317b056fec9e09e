/* file_stamp.h - tell a file that has only grown from one that was cut or rewritten. */
#ifndef MEMREPORT_FILE_STAMP_H
#define MEMREPORT_FILE_STAMP_H

#include <glib.h>

/* Has no padding, and can be stored as it is. */
typedef struct {
    guint64 inode;
    gint64 bytes;
    gint64 modified_ns;
    gint64 changed_ns; /* also moved by a rename, and cannot be set back */
    guint32 head_crc;
    guint32 sample_crc; /* of pieces spread evenly from the first byte to the last */
} file_stamp;

/* Fills all but sample_crc. FALSE if the file cannot be read, or shrinks meanwhile. */
gboolean file_stamp_take(int fd, file_stamp *stamp);

/* Fills sample_crc, at the cost of 65 small reads. If one fails, the stamp matches nothing. */
void file_stamp_sample(int fd, file_stamp *stamp);

/* Whether nothing at all has happened to the file between two stamps. */
gboolean file_stamp_untouched(const file_stamp *before, const file_stamp *now);

/* Whether the file still starts with the bytes stamped as before, as far as the samples show.
 * They miss an edit between them that keeps every length. */
gboolean file_stamp_continues(int fd, const file_stamp *before);

#endif
