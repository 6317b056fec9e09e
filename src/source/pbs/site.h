/* site.h - where this host's PBS keeps its programs. */
#ifndef MEMREPORT_PBS_SITE_H
#define MEMREPORT_PBS_SITE_H

/* Its path, to g_free, or NULL. Grid Engine has a qstat too, so $PBS_EXEC comes before $PATH. */
char *pbs_find_qstat(void);

#endif
