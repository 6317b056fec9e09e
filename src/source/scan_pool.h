/* scan_pool.h - parse blocks on several threads, and hand them back in order. Every function
 * is for the thread that made the pool. */
#ifndef MEMREPORT_SCAN_POOL_H
#define MEMREPORT_SCAN_POOL_H

#include "source/scan_block.h"

typedef struct scan_pool scan_pool;

/* threads is as in scan_options. None starts until there is a second block. plan is borrowed. */
scan_pool *scan_pool_new(const scan_plan *plan, gint64 threads);

/* A block to prepare for scan_pool_submit, or NULL if all are in use. */
scan_block *scan_pool_spare(scan_pool *pool);
void scan_pool_submit(scan_pool *pool);

/* The oldest submitted block, parsed, or NULL if there is none. It is valid until the next
 * scan_pool_spare. The caller parses blocks too while it waits. */
scan_block *scan_pool_collect(scan_pool *pool);

/* Stops the threads. Accepts NULL. */
void scan_pool_free(scan_pool *pool);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(scan_pool, scan_pool_free)

#endif
