#include <time.h>

#include "config/config.h"
#include "source/sge/category.h"
#include "source/sge/resources.h"
#include "source/sge/stanza.h"
#include "unit.h"

TEST(memory_values)
{
    static const struct {
        const char *text;
        gint64 bytes;
    } cases[] = {
        {"1G", GIB},           {"1g", 1000000000},
        {"500m", 500000000},   {"400000K", 400000 * KIB},
        {"2t", 2000000000000}, {"1.5G", 3 * GIB / 2},
        {".5G", GIB / 2},      {"1.000G", GIB},
        {"1e9", 1000000000},   {"0x20000000", GIB / 2},
        {"0400M", 256 * MIB},  {"0.5G", GIB / 2},
        {"4096", 4096},        {"0", 0},
        {"INFINITY", 0},       {"infinity", 0},
        {"", UNKNOWN},         {"G", UNKNOWN},
        {"2GB", UNKNOWN},      {"2Gi", UNKNOWN},
        {"-1G", UNKNOWN},      {"0x", UNKNOWN},
        {"1e30", UNKNOWN},     {"99999999T", UNKNOWN},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        gint64 bytes = UNKNOWN;
        assert_int_equal(sge_memory_parse(span_of(cases[i].text), &bytes),
                         cases[i].bytes != UNKNOWN);
        assert_int_equal(bytes, cases[i].bytes);
    }
}

static const char complexes[] = "#name shortcut type relop requestable consumable default urgency\n"
                                "h_vmem   h_vmem  MEMORY <= YES NO   0  0\n"
                                "mem_free mf      MEMORY <= YES YES  2G 0\n"
                                "ram_free rf      MEMORY <= YES HOST 0  0\n"
                                "gpu_mem  gm      MEMORY <= YES YES  1G 0\n"
                                "scratch  scratch MEMORY <= YES YES  1G 0\n";

TEST(the_request_of_a_category)
{
    static const struct {
        const char *complexes;
        const char *category;
        const char *name;
        gint64 bytes;
    } cases[] = {
        {NULL, "NONE", NULL, 0},
        {NULL, "-l", NULL, 0},
        {NULL, "-l =,,h_vmem,h_vmem=", NULL, 0},
        {NULL, "-U a -l h_rt=1:00:00,h_vmem=3G,mem_free=1G -pe smp 4", "h_vmem", 3 * GIB},
        {NULL, "-l h_vmem=INFINITY,mem_free=1G", "mem_free", GIB},
        {NULL, "-l h_vmem=1G -l h_vmem=2G", "h_vmem", 2 * GIB},
        {NULL, "-soft -l mem_free=1G", NULL, 0},
        {NULL, "-scope global -soft -l h_vmem=1G -scope slave -l mem_free=1G", "mem_free", GIB},
        {NULL, "-l scratch_free=10G,minslotmem=4G", NULL, 0},
        {complexes, "-l h_vmem=3G,mem_free=1G", "mem_free", GIB},
        {complexes, "qsub -l mf=1G job.sh", "mem_free", GIB},
        {complexes, "-l ram_free=5G", "ram_free", 5 * GIB},
        {complexes, "-l gpu_mem=9G,scratch=9G", "mem_free", 2 * GIB},
        {complexes, "-l mem_free=0", NULL, 0},
    };
    g_autoptr(site_config) config = config_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(sge_resources) resources =
            sge_resources_new(&config->sge, cases[i].complexes, "", NULL);
        sge_request request = sge_resources_request(resources, span_of(cases[i].category), TRUE);
        assert_string_equal(request.resource ? request.resource->name : "",
                            cases[i].name ? cases[i].name : "");
        assert_int_equal(request.bytes, cases[i].bytes);
    }
}

TEST(dates)
{
    static const struct {
        const char *text;
        gint64 seconds;
    } cases[] = {
        {"Tue Feb  4 08:00:09 2025", 1738656009},
        {"02/04/2025 08:00:09.652", 1738656009},
        {"2025-02-04 08:00:09.421951", 1738656009},
        {"2025-02-04T08:00:09", 1738656009},
        {"-/-", 0},
        {"Tue Feb", UNKNOWN},
        {"Tue Fob  4 08:00:09 2025", UNKNOWN},
        {"14/02/2025 08:00:09", UNKNOWN},
        {"02/04/2025", UNKNOWN},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        gint64 seconds = 0;
        assert_int_equal(sge_date_parse(cases[i].text, &seconds) ? seconds : UNKNOWN,
                         cases[i].seconds);
    }
}

int main(void)
{
    g_setenv("TZ", "UTC", TRUE);
    tzset();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_values),
        cmocka_unit_test(the_request_of_a_category),
        cmocka_unit_test(dates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
