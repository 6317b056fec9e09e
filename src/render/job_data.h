/* job_data.h - a job with its arithmetic and advice, as JSON. */
#ifndef MEMREPORT_JOB_DATA_H
#define MEMREPORT_JOB_DATA_H

#include "model/report.h"
#include "render/json.h"

/* The job's columns, then "parts", "remarks" and "advice". workload may be NULL. */
json_object *json_from_job(const job_record *job, const workload_report *workload);

#endif
