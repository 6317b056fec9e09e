#include "unit.h"

#include "analysis/directive.h"

TEST(each_scheduler_gets_the_form_that_the_user_typed)
{
    static const struct {
        scheduler_kind scheduler;
        request_form request;
        const char *directive;
    } cases[] = {
        {SCHEDULER_SLURM, {SCOPE_CORE, 4, ""}, "--mem-per-cpu=3584M"},
        {SCHEDULER_SLURM, {SCOPE_NODE, 2, ""}, "--mem=7G"},
        {SCHEDULER_SLURM, {SCOPE_WHOLE_NODE, 1, ""}, "--mem=14G"},
        {SCHEDULER_SLURM, {SCOPE_GPU, 2, ""}, "--mem-per-gpu=7G"},
        {SCHEDULER_UNKNOWN, {SCOPE_UNKNOWN, 3, ""}, "--mem-per-cpu=4779M"},
        {SCHEDULER_GRIDENGINE, {SCOPE_CORE, 2, "mem_per_core"}, "-l mem_per_core=7G"},
        {SCHEDULER_GRIDENGINE, {SCOPE_JOB, 1, "h_vmem"}, "-l h_vmem=14G"},
        {SCHEDULER_PBS, {SCOPE_JOB, 1, "mem"}, "-l mem=14gb"},
        {SCHEDULER_TORQUE, {SCOPE_CORE, 4, "pvmem"}, "-l pvmem=3584mb"},
        {SCHEDULER_PBS, {SCOPE_NODE, 2, "select=2:ncpus=8:mem"}, "-l select=2:ncpus=8:mem=7gb"},
        {SCHEDULER_PBS,
         {SCOPE_NODE, 2, "select=1:mem+1:ncpus=8:mem+1:mem=4gb"},
         "-l select=1:mem=7gb+1:ncpus=8:mem=7gb+1:mem=4gb"},
        {SCHEDULER_TORQUE, {SCOPE_NODE, 2, "tasks=2:memory"}, "-L tasks=2:memory=7gb"},
        {SCHEDULER_PBS, {SCOPE_NODE, 2, "select=2:x=$(id):mem"}, "-l mem=14gb"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        job_record job = job_unknown;
        job.scheduler = cases[i].scheduler;
        job.request = cases[i].request;
        g_autofree char *directive = directive_spell(&job, 14 * GIB);
        assert_string_equal(directive, cases[i].directive);
    }
}

TEST(workflow_managers_get_their_own_setting)
{
    static const struct {
        scheduler_kind scheduler;
        workload_kind kind;
        request_form request;
        const char *workload;
        const char *snippet;
    } cases[] = {
        {SCHEDULER_SLURM,
         WORKLOAD_NEXTFLOW,
         {SCOPE_NODE, 1, ""},
         "nf-RNASEQ_STAR2",
         "process {\n    withName: 'RNASEQ.STAR2' { // nf-RNASEQ_STAR2\n        memory = { 14.GB * "
         "task.attempt }\n    }\n}"},
        {SCHEDULER_GRIDENGINE,
         WORKLOAD_NEXTFLOW,
         {SCOPE_CORE, 4, "h_rss"},
         "nf-QC",
         "process {\n    withName: 'QC' { // nf-QC\n        memory = { 3584.MB * task.attempt }\n  "
         "  }\n}"},
        {SCHEDULER_SLURM,
         WORKLOAD_SNAKEMAKE,
         {SCOPE_NODE, 1, ""},
         "map_reads",
         "snakemake --set-resources map_reads:mem_mb=14336"},
        {SCHEDULER_SLURM,
         WORKLOAD_SNAKEMAKE,
         {SCOPE_CORE, 4, ""},
         "map_reads",
         "snakemake --set-resources map_reads:mem_mb_per_cpu=3584"},
        {SCHEDULER_SLURM, WORKLOAD_PLAIN, {SCOPE_CORE, 4, ""}, "align_#", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        job_record job = job_unknown;
        job.scheduler = cases[i].scheduler;
        job.request = cases[i].request;
        job.workload = cases[i].workload;
        g_autofree char *snippet = directive_snippet(&job, cases[i].kind, 14 * GIB);
        assert_string_equal(snippet, cases[i].snippet);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_scheduler_gets_the_form_that_the_user_typed),
        cmocka_unit_test(workflow_managers_get_their_own_setting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
