/* files.h - read files in any format that memreport knows. */
#ifndef MEMREPORT_FILES_H
#define MEMREPORT_FILES_H

#include "source/reader.h"

/* The files that patterns match, each pattern's sorted by name, to g_strfreev. Fails if none
 * matches anything. */
char **files_expand(char **patterns, GError **error);

/* Whether any of patterns matches a file. */
gboolean files_exist(char **patterns);

/* Reads each file once, however often it is named, in the format that its content shows. */
gboolean files_read(char **paths, const read_request *request, GError **error);

/* The same for one open input. */
gboolean files_read_input(input *in, const read_request *request, GError **error);

#endif
