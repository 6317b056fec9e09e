#include "analysis/capacity/intake.h"

#include "util/key_map.h"
#include "util/prefetch.h"

/* A partition, and a resource that is requested in it. */
typedef struct {
    const partition_config *limits;
    char *resource;
} request_place;

/* Among many workloads, finding a run's and then updating it each mean a wait for memory. So each
 * is asked for in one call of intake_add, and used in the next. */
typedef struct {
    roster_member *member; /* NULL while there is no run */
    guint64 key;
    run_facts facts;
    gboolean has_sample;
    job_sample sample;
    roster_workload *work; /* once it is found; NULL if it was dropped */

    GString *name; /* these only if it may be kept */
    run_age age;
    guint64 form_key;
    run_form form;
} waiting_run;

struct run_intake {
    const site_config *config;
    site_roster *roster;
    sample_sink sink;
    void *data;
    workload_namer *namer;
    GPtrArray *places;
    key_map places_by_key;
    waiting_run waiting[2];
    guint older; /* of those */
};

static void free_place(gpointer place)
{
    g_free(((request_place *)place)->resource);
    g_free(place);
}

run_intake *intake_new(const site_config *config, site_roster *roster, sample_sink sink, void *data)
{
    run_intake *intake = g_new(run_intake, 1);
    *intake = (run_intake){
        .config = config,
        .roster = roster,
        .sink = sink,
        .data = data,
        .namer = workload_namer_new(config),
        .places = g_ptr_array_new_with_free_func(free_place),
        .waiting = {{.name = g_string_new(NULL)}, {.name = g_string_new(NULL)}},
    };
    return intake;
}

void intake_free(run_intake *intake)
{
    if (!intake)
        return;
    workload_namer_free(intake->namer);
    g_ptr_array_unref(intake->places);
    key_map_clear(&intake->places_by_key);
    for (size_t i = 0; i < G_N_ELEMENTS(intake->waiting); i++)
        g_string_free(intake->waiting[i].name, TRUE);
    g_free(intake);
}

static const request_place *find_place(run_intake *intake, guint64 key, const job_record *job)
{
    request_place *place = key_map_find(&intake->places_by_key, key);
    if (place)
        return place;
    place = g_new(request_place, 1);
    *place = (request_place){config_partition(intake->config, job->cluster, job->partition),
                             g_strdup(job->request.name)};
    g_ptr_array_add(intake->places, place);
    key_map_add(&intake->places_by_key, key, place);
    return place;
}

static void describe_form(run_intake *intake, waiting_run *run, const job_record *job,
                          workload_kind kind)
{
    guint64 key = key_with_text(partition_key(job), job->request.name);
    const request_place *place = find_place(intake, key, job);
    run->form = (run_form){advice_request_under(place->limits, job, kind), place->resource,
                           job->scheduler, job->request.scope};
    guint64 words = job->scheduler | job->request.scope << 8 | kind << 16;
    key = key_with_number(key, words << 32 | (guint32)job->nodes);
    key = key_with_number(key, (guint64)job->request.units);
    run->form_key = key_with_number(key, (guint64)job->requested_bytes);
}

static void admit(run_intake *intake, waiting_run *run, job_record *job, const job_sample *sample)
{
    workload_kind kind = workload_namer_apply(intake->namer, job);
    run_facts facts = run_facts_of(job, kind);
    guint64 member = member_key(job);
    run->key = workload_key_under(member, job);
    run->member = roster_find_member(intake->roster, member, job);
    run->facts = facts;
    run->has_sample = sample != NULL;
    if (sample)
        run->sample = *sample;
    if (!roster_may_keep(run->member, run->key))
        return;
    roster_expect(intake->roster, run->key);
    g_string_assign(run->name, job->workload);
    run->age = run_age_of(job);
    describe_form(intake, run, job, kind);
}

static roster_workload *find_workload(site_roster *roster, const waiting_run *run)
{
    roster_workload *work = roster_find(roster, run->member, run->key, run->name->str);
    if (work)
        prefetch(work, offsetof(roster_workload, newest_form));
    return work;
}

static void note_if_newest(roster_workload *work, const waiting_run *run)
{
    gboolean is_first = work->runs.runs == 0;
    int order = is_first ? 1 : run_age_compare(run->age, work->newest_age);
    if (order < 0 || (order == 0 && run->form_key <= work->newest_form_key))
        return;
    work->newest_age = run->age;
    if (is_first || run->form_key != work->newest_form_key)
        work->newest_form = run->form;
    work->newest_form_key = run->form_key;
}

static gboolean release(run_intake *intake, waiting_run *run, GError **error)
{
    roster_member *member = g_steal_pointer(&run->member);
    if (!member)
        return TRUE;
    if (run->work)
        note_if_newest(run->work, run);
    evidence_add(run->work ? &run->work->runs : &member->runs, &run->facts);
    run->sample.workload = run->work ? run->work->number : UNKNOWN;
    return !run->has_sample || intake->sink(&run->sample, intake->data, error);
}

/* Moves each waiting run on a step. The older goes first, because finding a workload may move all
 * the others. Returns its place, now free, or NULL with error set. */
static waiting_run *advance(run_intake *intake, GError **error)
{
    waiting_run *older = &intake->waiting[intake->older];
    intake->older ^= 1;
    waiting_run *newer = &intake->waiting[intake->older];
    if (!release(intake, older, error))
        return NULL;
    if (newer->member)
        newer->work = find_workload(intake->roster, newer);
    return older;
}

gboolean intake_add(run_intake *intake, job_record *job, const job_sample *sample, GError **error)
{
    waiting_run *run = advance(intake, error);
    if (run)
        admit(intake, run, job, sample);
    return run != NULL;
}

gboolean intake_flush(run_intake *intake, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(intake->waiting); i++)
        if (!advance(intake, error))
            return FALSE;
    return TRUE;
}
