#include "model/request_label.h"

#include "util/size.h"

label request_label(const job_record *job, gint64 bytes)
{
    static const char *const units[] = {
        [SCOPE_UNKNOWN] = " a core", [SCOPE_CORE] = " a core",
        [SCOPE_NODE] = " a node",    [SCOPE_JOB] = "",
        [SCOPE_GPU] = " a GPU",      [SCOPE_WHOLE_NODE] = " a node"};
    gint64 count = job->request.units;
    if (bytes < 0 || count <= 1)
        return size_label(bytes);
    return label_printf("%s%s", size_label(divide_up(bytes, count)).text,
                        units[job->request.scope]);
}
