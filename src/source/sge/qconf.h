/* qconf.h - ask qconf for the site's complexes. */
#ifndef MEMREPORT_SGE_QCONF_H
#define MEMREPORT_SGE_QCONF_H

#include "config/config.h"

/* Returns what qconf -sc prints, to g_free, or NULL with error set. qconf takes several times as
 * long as an indexed report, so the user's cache keeps its answer for some minutes. */
char *sge_qconf_complexes(const site_config *config, GError **error);

#endif
