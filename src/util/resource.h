/* resource.h - the files of sql/ and templates/, compiled into the program, so that it works
 * the same from a checkout and from any prefix. */
#ifndef MEMREPORT_RESOURCE_H
#define MEMREPORT_RESOURCE_H

typedef struct {
    const char *path;
    const char *text;
} resource;

/* Generated from the makefiles' `embedded` list; ends with a NULL path. */
extern const resource resource_table[];

/* The static text of a path such as "sql/jobs.sql", or NULL. */
const char *resource_text(const char *path);

#endif
