/* dbd_conf.h - read slurmdbd.conf as slurmdbd does. */
#ifndef MEMREPORT_SLURM_DBD_CONF_H
#define MEMREPORT_SLURM_DBD_CONF_H

#include <glib.h>

#define DBD_CONF_INCLUDE_LIMIT 64

/* Returns the last value of each key, by its lower-case name, following Include lines. Errors
 * give a place but never quote the file, which holds a password. */
GHashTable *dbd_conf_read(const char *path, GError **error);

#endif
