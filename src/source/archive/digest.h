/* digest.h - the fingerprints of one archived day, in the order of its rows. */
#ifndef MEMREPORT_ARCHIVE_DIGEST_H
#define MEMREPORT_ARCHIVE_DIGEST_H

#include "source/archive/fingerprint.h"
#include "source/archive/store.h"

/* Returns an array of fingerprint. They come from the cache if that is whole and is of this very
 * file, and otherwise from the rows; a store that is open to write then gets a new cache. */
GBytes *digest_load(const archive_store *store, gint64 day, GError **error);

/* Caches fingerprints, an array for the day's file as it is now. A failure only costs time. */
void digest_save(const archive_store *store, gint64 day, const GArray *fingerprints);

#endif
