#include "unit.h"

#include "analysis/naming.h"

typedef struct {
    const char *name;
    const char *workload;
    workload_kind kind;
    const char *comment;
    gint64 array_id;
} naming_case;

static void check_all(const site_config *config, const naming_case *cases, size_t count)
{
    g_autoptr(workload_namer) namer = workload_namer_new(config);
    for (size_t i = 0; i < count; i++) {
        const naming_case *wanted = &cases[i];
        job_record job = job_unknown;
        job.name = wanted->name;
        job.comment = wanted->comment ? wanted->comment : "";
        job.array_id = wanted->array_id ? wanted->array_id : UNKNOWN;
        workload_kind kind = workload_namer_apply(namer, &job);
        assert_string_equal(job.workload, wanted->workload);
        if (kind != wanted->kind)
            fail_msg("\"%s\" is of kind %d, not %d", wanted->name, kind, wanted->kind);
    }
}

static void check_standard(const naming_case *cases, size_t count)
{
    g_autoptr(site_config) config = config_new();
    check_all(config, cases, count);
}

TEST(what_changes_between_runs_is_folded)
{
    static const naming_case cases[] = {
        {"align_17", "align_#"},
        {"k12h8_Assemble.sh", "k#h#_Assemble.sh"},
        {"add12", "add#"},
        {"add12345", "add#"},
        {"split_L4_GTGAAA_R1", "split_#_#_#"},
        {"demux_ACGTACGT-TTNGGCCA", "demux_#-#"},
        {"build-3f6c1d5", "build-#"},
        {"build-1234567", "build-#"},
        {"build-abc1234567890def", "build-#"},
        {"build-deadbeef", "build-#"},
        {"task_3f6c1d52-8a07-4e19-b3d4-52c9e07a61fb.sh", "task_#.sh"},
        {"task_AAAAAAAA-BBBB-4CCC-ADDD-EEEEEEEEEEEE.sh", "task_#.sh"},
        {"dump_2025-02-10", "dump_#-#-#"},
        {"dump_2025-Feb-10", "dump_#-#-#"},
        {"dump_10Feb2025", "dump_#"},
        {"dump_march_2025", "dump_#_#"},
        {"map_SRR1234567", "map_#"},
        {"map_ERR99", "map_#"},
        {"call_NA12878", "call_#"},
        {"call_HG00096", "call_#"},
        {"call_TCGA-AB-2803-03A", "call_#"},
        {"plate_H12", "plate_#"},
        {"qc_sampleB", "qc_sample#"},
        {"qc_sample_B", "qc_sample_#"},
        {"qc_sample_ko3", "qc_sample_#"},
        {"phase_chrX", "phase_chr#"},
        {"phase_chrMT", "phase_chr#"},
        {"phase_chr21", "phase_chr#"},
        {"caf\xc3\xa9 \xff 7", "caf\xc3\xa9 \xff #"},
    };
    check_standard(cases, G_N_ELEMENTS(cases));
}

TEST(words_are_left_alone)
{
    static const naming_case cases[] = {
        {"effaced", "effaced"},
        {"may_run", "may_run"},
        {"sample_sort", "sample_sort"},
        {"GATK_call", "GATK_call"},
        {"SRR123", "SRR#"},
        {"decode_1", "decode_#"},
        {"nf-core_run3", "nf-core_run#"},
        {"bash_pipeline", "bash_pipeline"},
    };
    check_standard(cases, G_N_ELEMENTS(cases));
}

TEST(workflow_managers_name_the_step)
{
    static const char run[] = "3f6c1d52-8a07-4e19-b3d4-52c9e07a61fb";
    static const naming_case cases[] = {
        {"nf-RNASEQ_BOWTIE2_(liver_rep1)", "nf-RNASEQ_BOWTIE2", WORKLOAD_NEXTFLOW},
        {"nf-RNASEQ_BOWTIE2_(a_(b)_'c", "nf-RNASEQ_BOWTIE2", WORKLOAD_NEXTFLOW},
        {"nf-RNASEQ:ALIGN (liver)", "nf-RNASEQ:ALIGN", WORKLOAD_NEXTFLOW},
        {"nf-MULTIQC", "nf-MULTIQC", WORKLOAD_NEXTFLOW},
        {"nf-FASTQC_12", "nf-FASTQC_#", WORKLOAD_NEXTFLOW},
        {"nf-it's_(x)", "nf-it's_(x)"},
        {"nf-", "nf-"},
        {run, "map_reads", WORKLOAD_SNAKEMAKE, "rule_map_reads_wildcards_s1/a b"},
        {run, "step2", WORKLOAD_SNAKEMAKE, "rule_step2"},
        {"snakejob.sort_bam.41.sh", "sort_bam", WORKLOAD_SNAKEMAKE},
        {"fit", "fit", WORKLOAD_PLAIN, "rule_of thumb; rm"},
        {run, "(unnamed)", WORKLOAD_CATCH_ALL},
    };
    check_standard(cases, G_N_ELEMENTS(cases));
}

TEST(catch_all_names_are_known_unless_they_name_an_array)
{
    static const naming_case cases[] = {
        {"wrap", "wrap", WORKLOAD_CATCH_ALL},
        {"bash", "bash", WORKLOAD_CATCH_ALL},
        {"/bin/zsh", "/bin/zsh", WORKLOAD_CATCH_ALL},
        {"interactive", "interactive", WORKLOAD_CATCH_ALL},
        {"STDIN", "STDIN", WORKLOAD_CATCH_ALL},
        {"QLOGIN", "QLOGIN", WORKLOAD_CATCH_ALL},
        {"python3.12", "python#.#", WORKLOAD_CATCH_ALL},
        {"sys/dashboard/sys/bc_desktop", "sys/dashboard/sys/bc_desktop", WORKLOAD_CATCH_ALL},
        {"", "(unnamed)", WORKLOAD_CATCH_ALL},
        {"wrap", "wrap[1038]", WORKLOAD_PLAIN, .array_id = 1038},
        {"align", "align", WORKLOAD_PLAIN, .array_id = 1038},
    };
    check_standard(cases, G_N_ELEMENTS(cases));
}

TEST(a_name_seen_before_is_still_judged_with_its_comment_and_array)
{
    static const naming_case cases[] = {
        {"wrap", "wrap[7]", WORKLOAD_PLAIN, .array_id = 7},
        {"wrap", "wrap[8]", WORKLOAD_PLAIN, .array_id = 8},
        {"wrap", "sort", WORKLOAD_SNAKEMAKE, "rule_sort"},
        {"wrap", "wrap", WORKLOAD_CATCH_ALL},
    };
    check_standard(cases, G_N_ELEMENTS(cases));
}

TEST(what_was_named_before_never_changes_a_name)
{
    static const char *const pieces[] = {
        "nf-", "snakejob.", "SRR", "TCGA-", "chr", "python",
        "feb", "abc",       "A",   "_",     "-",   ".",
        "(",   "0",         "1",   "27",    "345", "a-rather-long-piece-of-name"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(site_config) config = config_new();
    g_autoptr(workload_namer) seasoned = workload_namer_new(config);
    g_autoptr(GString) name = g_string_new(NULL);
    for (int round = 0; round < 20000; round++) {
        if (round % 4 == 0) {
            g_string_truncate(name, 0);
            for (int count = g_rand_int_range(random, 1, 8); count > 0; count--)
                g_string_append(name, pieces[g_rand_int(random) % G_N_ELEMENTS(pieces)]);
        }
        for (char *digit = name->str; (digit = strpbrk(digit, G_CSET_DIGITS)); digit++)
            *digit = (char)g_rand_int_range(random, '0', '9' + 1);
        g_autoptr(workload_namer) fresh = workload_namer_new(config);
        job_record job = job_unknown;
        job.name = name->str;
        job_record alone = job;
        assert_int_equal(workload_namer_apply(seasoned, &job), workload_namer_apply(fresh, &alone));
        assert_string_equal(job.workload, alone.workload);
    }
}

TEST(a_site_pattern_may_tell_digits_apart)
{
    static const naming_case cases[] = {{"stage1_a", "stage"}, {"stage2_a", "stage#_a"}};
    g_autoptr(site_config) config = config_new();
    config->advice.workload_patterns = g_strsplit("^(stage)1", " ", -1);
    check_all(config, cases, G_N_ELEMENTS(cases));
}

TEST(sites_add_patterns)
{
    static const naming_case cases[] = {
        {"assemble_liver", "assemble"}, {"Fdamj_noskip", "_noskip"},
        {"other_7", "other_#"},         {"portal12", "portal#", WORKLOAD_CATCH_ALL},
        {"assemble_\xff", "assemble"},
    };
    g_autoptr(site_config) config = config_new();
    config->advice.workload_patterns = g_strsplit("^(assemble|polish)_ _noskip$ ^(x)?", " ", -1);
    config->advice.catch_all_names = g_strsplit("^portal", " ", -1);
    check_all(config, cases, G_N_ELEMENTS(cases));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_changes_between_runs_is_folded),
        cmocka_unit_test(words_are_left_alone),
        cmocka_unit_test(workflow_managers_name_the_step),
        cmocka_unit_test(catch_all_names_are_known_unless_they_name_an_array),
        cmocka_unit_test(a_name_seen_before_is_still_judged_with_its_comment_and_array),
        cmocka_unit_test(what_was_named_before_never_changes_a_name),
        cmocka_unit_test(a_site_pattern_may_tell_digits_apart),
        cmocka_unit_test(sites_add_patterns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
