/* opt_out.h - let users stop, snooze and resume their own mail, with no privilege.
 *
 * Each choice is a new file with a random name in a folder that all may write to and only the
 * nightly account may list. The file's owner is the proof of who chose, and the newest choice
 * counts. So there is no name to take first, and nothing to find, link or remove. */
#ifndef MEMREPORT_OPT_OUT_H
#define MEMREPORT_OPT_OUT_H

#include "config/config.h"
#include "mail/ledger.h"

#define OPT_OUT_FOR_GOOD TIME_LIMIT_S

/* Records that the caller wants no mail before quiet_until; 0 resumes it. */
gboolean opt_out_choose(const site_config *config, gint64 quiet_until, GError **error);

/* Creates the folder if there is none. */
gboolean opt_out_prepare(const site_config *config, GError **error);

/* Copies the genuine choices into the ledger, where they outlast the folder and an outage of the
 * user directory. Appends a sentence, to g_free, to warnings if others were ignored. */
gboolean opt_out_collect(const site_config *config, ledger *book, GPtrArray *warnings,
                         GError **error);

#endif
