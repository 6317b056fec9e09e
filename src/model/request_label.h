/* request_label.h - a size in the terms of a job's own request. */
#ifndef MEMREPORT_REQUEST_LABEL_H
#define MEMREPORT_REQUEST_LABEL_H

#include "model/job.h"
#include "util/label.h"

/* A whole job's bytes as its user would type them: "3.1G a core", "40G a node" or "12G". */
label request_label(const job_record *job, gint64 bytes);

#endif
