#include "source/csv/job_csv.h"
#include "util/error.h"
#pragma GCC diagnostic ignored "-Wunused-parameter"
static gboolean never(span head)
{
    return FALSE;
}
const file_format job_csv_format = {"job CSV", never};
