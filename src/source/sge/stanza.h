/* stanza.h - the text of qacct -j and qstat -j: blocks of keys and values. */
#ifndef MEMREPORT_SGE_STANZA_H
#define MEMREPORT_SGE_STANZA_H

#include "source/input.h"

typedef struct {
    GHashTable *values; /* by key, in which runs of spaces and hyphens have become "_" */
    gint64 line;        /* where it starts */
} sge_stanza;

typedef gboolean (*sge_stanza_sink)(const sge_stanza *stanza, void *data, GError **error);

/* Passes on each block of in. A key ends at separator, which is a colon or a space. A block
 * starts at a rule of "=" or at first_key. */
gboolean sge_stanzas_read(input *in, char separator, const char *first_key, sge_stanza_sink sink,
                          void *data, GError **error);

/* Whether a line of head starts with lead, after any indent. */
gboolean sge_text_has_line(span head, const char *lead);

/* Empty if the key is absent or its value is NONE. Borrowed. */
const char *sge_stanza_text(const sge_stanza *stanza, const char *key);

/* Local time as any release prints it: "Thu Mar 15 08:42:46 2012", "03/15/2012 08:42:46.652" or
 * ISO 8601. Empty text and "-/-" give 0. */
gboolean sge_date_parse(const char *text, gint64 *seconds);

#endif
