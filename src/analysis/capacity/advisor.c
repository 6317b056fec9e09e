#include "analysis/capacity/advisor.h"

site_advisor *advisor_new(roster_list list)
{
    site_advisor *advisor = g_new(site_advisor, 1);
    *advisor = (site_advisor){g_new0(workload_decision, list.numbers), g_ptr_array_new()};
    for (guint i = 0; i < list.count; i++) {
        const roster_workload *work = &list.workloads[i];
        advice given = advice_for_workload(&advice_standard_rule, &work->newest_form.request,
                                           &work->runs, &work->member->runs);
        advisor->decisions[work->number] = (workload_decision){
            given.bytes, advisor->cuts->len, given.verdict == ADVICE_LOWER, .is_kept = true};
        if (given.verdict == ADVICE_LOWER)
            g_ptr_array_add(advisor->cuts, (gpointer)work);
    }
    return advisor;
}

void advisor_free(site_advisor *advisor)
{
    if (!advisor)
        return;
    g_free(advisor->decisions);
    g_ptr_array_unref(advisor->cuts);
    g_free(advisor);
}

const workload_decision *advisor_find(const site_advisor *advisor, gint64 number)
{
    return number >= 0 && advisor->decisions[number].is_kept ? &advisor->decisions[number] : NULL;
}

gint64 advisor_resize(const workload_decision *decision, gint64 requested_bytes)
{
    if (!decision || requested_bytes <= 0 || decision->advised_bytes <= 0)
        return requested_bytes;
    return decision->lowers ? MIN(requested_bytes, decision->advised_bytes)
                            : MAX(requested_bytes, decision->advised_bytes);
}
