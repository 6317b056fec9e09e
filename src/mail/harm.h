/* harm.h - which jobs the mail is about, and which unused memory keeps other jobs waiting. */
#ifndef MEMREPORT_HARM_H
#define MEMREPORT_HARM_H

#include "config/config.h"
#include "model/job.h"

gboolean harm_excludes_user(const mail_config *config, const char *user);

/* By its user, account, partition or QOS. */
gboolean harm_excludes_job(const mail_config *config, const job_record *job);

/* Whether the job asks for more than comes with its cores, GPUs or nodes anyway. */
gboolean harm_is_possible(const site_config *config, const job_record *job);

/* The memory that the job held above both that share and its own need; 0 if it was short. */
byte_seconds harm_of_job(const site_config *config, const job_record *job);

#endif
