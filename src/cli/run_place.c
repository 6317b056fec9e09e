#include "cli/run_place.h"

#include <math.h>

#include "analysis/advice.h"
#include "analysis/directive.h"
#include "source/pbs/pbs.h"
#include "source/slurm/slurm.h"
#include "source/source.h"
#include "util/label.h"
#include "util/span.h"

/* A command that keeps 4.1 cores busy is one for four. */
#define CORE_SLACK 0.2

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The first of the variables that holds a count, or UNKNOWN. */
static gint64 count_in(const char *const *names)
{
    gint64 count = 0;
    for (; *names; names++)
        if (g_getenv(*names) && span_to_integer(span_of(g_getenv(*names)), COUNT_LIMIT, &count))
            return count;
    return UNKNOWN;
}

static const char *text_in(const char *name)
{
    return g_getenv(name) ? g_getenv(name) : "";
}

static void find_rank(run_place *place)
{
    place->rank = count_in(NAMES("OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PALS_RANKID",
                                 "MV2_COMM_WORLD_RANK"));
    gint64 ranks = count_in(
        NAMES("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"));
    /* A batch script is task 0 too, but of no step; salloc's shell is of a step beyond count. */
    gint64 task = count_in(NAMES("SLURM_PROCID"));
    gboolean in_script = task == 0 && g_getenv("SLURM_JOB_ID") &&
                         count_in(NAMES("SLURM_STEP_ID", "SLURM_STEPID")) == UNKNOWN;
    if (place->rank == UNKNOWN && !in_script)
        place->rank = task;
    place->has_peers = place->rank > 0 || (place->rank == 0 && ranks != 1);
}

static scheduler_kind scheduler_of_job(void)
{
    if (g_getenv("SLURM_JOB_ID"))
        return SCHEDULER_SLURM;
    if (g_getenv("PBS_JOBID"))
        return g_getenv("PBS_NUM_PPN") || g_getenv("PBS_VERSION") ? SCHEDULER_TORQUE
                                                                  : SCHEDULER_PBS;
    return g_getenv("JOB_ID") && (g_getenv("SGE_TASK_ID") || g_getenv("SGE_ROOT"))
               ? SCHEDULER_GRIDENGINE
               : SCHEDULER_UNKNOWN;
}

static scheduler_kind scheduler_of_site(const site_config *config)
{
    if (slurm_is_configured(&config->slurm))
        return SCHEDULER_SLURM;
    if (config->sge.accounting)
        return SCHEDULER_GRIDENGINE;
    if (config->pbs.accounting)
        return MAX(pbs_find_scheduler(), SCHEDULER_PBS);
    return source_find_scheduler();
}

static void read_job(run_place *place)
{
    switch (place->scheduler) {
    case SCHEDULER_SLURM:
        place->partition = text_in("SLURM_JOB_PARTITION");
        place->per_core = place->has_peers || g_getenv("SLURM_MEM_PER_CPU");
        place->cores =
            count_in(place->has_peers ? NAMES("SLURM_CPUS_PER_TASK")
                                      : NAMES("SLURM_CPUS_ON_NODE", "SLURM_CPUS_PER_TASK"));
        break;
    case SCHEDULER_GRIDENGINE:
        place->partition = text_in("QUEUE");
        place->cores = place->has_peers ? 1 : count_in(NAMES("NSLOTS"));
        /* Only the slots on this host count towards its limit, and they are not given. */
        if (count_in(NAMES("NHOSTS")) > 1)
            place->cores = 1;
        break;
    case SCHEDULER_PBS:
    case SCHEDULER_TORQUE:
        place->partition = text_in("PBS_QUEUE");
        place->cores = place->has_peers ? 1 : count_in(NAMES("NCPUS", "PBS_NUM_PPN"));
        break;
    default:
        break;
    }
}

run_place run_place_find(const site_config *config, gint64 cores)
{
    run_place place = {.scheduler = scheduler_of_job(), .partition = "", .cores = UNKNOWN};
    find_rank(&place);
    place.per_core = place.has_peers;
    read_job(&place);
    if (place.scheduler == SCHEDULER_UNKNOWN)
        place.scheduler = scheduler_of_site(config);
    if (cores > 0) {
        place.cores = cores;
        place.per_core = TRUE;
    }
    return place;
}

typedef struct {
    const run_place *place;
    const site_config *config;
    const measurement *result;
    GArray *requests;
} request_maker;

/* Sizes and spells a request through the advice's own rule, for a job of this one run. */
static void add_request(const request_maker *maker, scheduler_kind scheduler, request_form form,
                        run_request request)
{
    const measurement *result = maker->result;
    job_record job = job_unknown;
    job.scheduler = scheduler;
    job.state = STATE_COMPLETED;
    job.partition = maker->place->partition;
    job.cores = MAX(maker->place->cores, 1);
    job.nodes = 1;
    job.elapsed_s = (gint64)ceil(result->elapsed_s);
    job.request = form;
    job.peak_kind = form.kind;
    job.peak_bytes =
        form.kind == MEMORY_VIRTUAL ? result->virtual_peak_bytes : result->peak_high_bytes;
    if (job.peak_bytes <= 0)
        return;
    job_complete(&job);
    request.bytes = advice_size_for_run(maker->config, &job);
    request.directive = directive_spell(&job, request.bytes);
    g_array_append_val(maker->requests, request);
}

static void add_slurm(const request_maker *maker)
{
    request_scope scope = maker->place->per_core ? SCOPE_CORE : SCOPE_NODE;
    add_request(maker, SCHEDULER_SLURM, (request_form){scope, UNKNOWN, "", MEMORY_RESIDENT},
                (run_request){"Slurm", "#SBATCH", .remark = ""});
}

/* The first by name of the site's resources that limit kind, or else usual. */
static request_form grid_engine_form(const site_config *config, memory_kind kind, const char *usual)
{
    request_form form = {SCOPE_CORE, UNKNOWN, NULL, kind};
    GHashTableIter each;
    gpointer name = NULL;
    gpointer value = NULL;
    g_hash_table_iter_init(&each, config->sge.resources);
    while (g_hash_table_iter_next(&each, &name, &value)) {
        const sge_resource_config *resource = value;
        gboolean suits = strcmp(name, usual) == 0 ||
                         (kind == MEMORY_RESIDENT && resource->limits != MEMORY_VIRTUAL &&
                          !g_str_has_suffix(name, "vmem") && strcmp(name, "h_data") != 0);
        if (suits && (!form.name || strcmp(name, form.name) < 0)) {
            form.name = name;
            form.scope = resource->scope == SCOPE_UNKNOWN ? SCOPE_CORE : resource->scope;
        }
    }
    form.name = form.name ? form.name : usual;
    return form;
}

static void add_grid_engine(const request_maker *maker)
{
    add_request(maker, SCHEDULER_GRIDENGINE,
                grid_engine_form(maker->config, MEMORY_RESIDENT, "mem_free"),
                (run_request){"Grid Engine", "#$", .remark = "RAM"});
    add_request(maker, SCHEDULER_GRIDENGINE,
                grid_engine_form(maker->config, MEMORY_VIRTUAL, "h_vmem"),
                (run_request){"Grid Engine", "#$", .remark = "address space"});
}

static void add_pbs(const request_maker *maker)
{
    const measurement *result = maker->result;
    gint64 cores = maker->place->cores;
    if (cores <= 0)
        cores = (gint64)MAX(ceil(result->cpu_s / MAX(result->elapsed_s, 0.1) - CORE_SLACK), 1);
    label name = label_printf("select=1:ncpus=%" G_GINT64_FORMAT ":mem", cores);
    add_request(maker, SCHEDULER_PBS, (request_form){SCOPE_NODE, 1, name.text, MEMORY_RESIDENT},
                (run_request){"PBS Pro", "#PBS",
                              .remark = maker->place->has_peers ? "a chunk for each rank" : ""});
}

static void add_torque(const request_maker *maker)
{
    request_form form = {SCOPE_JOB, 1, maker->place->has_peers ? "pmem" : "mem", MEMORY_RESIDENT};
    add_request(maker, SCHEDULER_TORQUE, form, (run_request){"Torque", "#PBS", .remark = ""});
}

static void clear_request(gpointer data)
{
    g_free(((run_request *)data)->directive);
}

GArray *run_place_requests(const run_place *place, const site_config *config,
                           const measurement *result)
{
    static void (*const adders[])(const request_maker *) = {
        [SCHEDULER_SLURM] = add_slurm,
        [SCHEDULER_GRIDENGINE] = add_grid_engine,
        [SCHEDULER_PBS] = add_pbs,
        [SCHEDULER_TORQUE] = add_torque,
    };
    request_maker maker = {place, config, result, g_array_new(FALSE, FALSE, sizeof(run_request))};
    g_array_set_clear_func(maker.requests, clear_request);
    if (measurement_fatal_signal(result) > 0 || result->launcher)
        return maker.requests;
    for (scheduler_kind each = SCHEDULER_SLURM; each <= SCHEDULER_TORQUE; each++)
        if (place->scheduler == each || place->scheduler == SCHEDULER_UNKNOWN)
            adders[each](&maker);
    return maker.requests;
}
