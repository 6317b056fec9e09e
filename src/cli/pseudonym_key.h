/* pseudonym_key.h - where the secret behind --pseudonymise is kept. */
#ifndef MEMREPORT_PSEUDONYM_KEY_H
#define MEMREPORT_PSEUDONYM_KEY_H

#include "analysis/pseudonym.h"
#include "config/config.h"

/* Uses the key in path. With a NULL path that is the site's, in state_dir, or the caller's own if
 * the site's is closed to them; a missing one of these is made. */
pseudonymiser *cli_open_pseudonymiser(const site_config *config, const char *path, GError **error);

#endif
