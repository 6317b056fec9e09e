#include "unit.h"

#include "source/pbs/fields.h"
#include "source/pbs/resources.h"

TEST(sizes_are_binary)
{
    static const struct {
        const char *text;
        scheduler_kind dialect;
        gint64 bytes;
    } cases[] = {
        {"2099860kb", SCHEDULER_TORQUE, 2099860 * KIB},
        {"30GB", SCHEDULER_PBS, 30 * GIB},
        {"30", SCHEDULER_PBS, 30},
        {"30b", SCHEDULER_PBS, 30},
        {"2g", SCHEDULER_PBS, 2 * GIB},
        {"1tb", SCHEDULER_PBS, TIB},
        {"4mw", SCHEDULER_PBS, 32 * MIB},
        {"4MW", SCHEDULER_TORQUE, 16 * MIB},
        {"", SCHEDULER_PBS, UNKNOWN},
        {"w", SCHEDULER_PBS, UNKNOWN},
        {"-1kb", SCHEDULER_PBS, UNKNOWN},
        {"4xb", SCHEDULER_PBS, UNKNOWN},
        {"99999999999999999999kb", SCHEDULER_PBS, UNKNOWN},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        gint64 bytes = 0;
        gboolean ok = pbs_size_parse(span_of(cases[i].text), cases[i].dialect, &bytes);
        assert_int_equal(ok ? bytes : UNKNOWN, cases[i].bytes);
    }
}

static void assert_layout(pbs_layout found, pbs_layout expected)
{
    assert_memory_equal(&found, &expected, sizeof found);
}

TEST(requests_add_up)
{
    pbs_layout layout;
    assert_true(pbs_select_parse(span_of("2:ncpus=8:mem=16gb:ngpus=1+mem=1gb"), "mem", &layout));
    assert_layout(layout, (pbs_layout){3, 17, 2, 33 * GIB, 16 * GIB});
    assert_true(pbs_select_parse(span_of("2:vmem=9gb:mem=1gb"), "vmem", &layout));
    assert_layout(layout, (pbs_layout){2, 0, 0, 18 * GIB, 9 * GIB});
    assert_true(pbs_nodes_parse(span_of("4:ppn=8:avx:gpus=2+n7:ppn=2#excl"), &layout));
    assert_layout(layout, (pbs_layout){5, 34, 8});
    assert_true(pbs_tasks_parse(span_of("-L tasks=2:lprocs=4:memory=3gb -L tasks=1"), &layout));
    assert_layout(layout, (pbs_layout){3, 9, 0, 6 * GIB, 3 * GIB});

    assert_false(pbs_select_parse(span_of("1:mem=lots"), "mem", &layout));
    assert_false(pbs_select_parse(span_of("99999999999:ncpus=1"), "mem", &layout));
    assert_false(pbs_nodes_parse(span_of("60000000:ppn=60000000"), &layout));
}

TEST(names_leave_room_for_the_size)
{
    static const struct {
        const char *select;
        gint64 largest_bytes;
        const char *name;
    } cases[] = {
        {"2:ncpus=8:mem=16gb:mpiprocs=8", 16 * GIB, "select=2:ncpus=8:mpiprocs=8:mem"},
        {"1:ncpus=5", 0, "select=1:ncpus=5:mem"},
        {"1:mem=9gb+2:mem=1gb:ncpus=2", 9 * GIB, "select=1:mem+2:mem=1gb:ncpus=2"},
        {"mem=1gb+mem=1024mb", GIB, "select=1:mem+1:mem"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) name = g_string_new(NULL);
        pbs_select_append_name(name, span_of(cases[i].select), "mem", cases[i].largest_bytes);
        assert_string_equal(name->str, cases[i].name);
    }
}

TEST(hosts_are_counted_once)
{
    static const struct {
        const char *text;
        gint64 hosts;
        gint64 cores;
    } cases[] = {
        {"", 0, 0},       {"n1/0+n1/1", 1, 2},         {"n1/0-3,6+n2/0", 2, 6}, {"n1/0*13", 1, 13},
        {"n1/0*0", 1, 0}, {"a/0*2+b/0*2+a/1*2", 2, 6}, {"a/0-3b/0-3", 0, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        gint64 hosts = 0;
        gint64 cores = 0;
        pbs_hosts_count(span_of(cases[i].text), &hosts, &cores);
        assert_int_equal(hosts, cases[i].hosts);
        assert_int_equal(cores, cases[i].cores);
    }
}

TEST(every_field_is_found_by_its_key)
{
    for (pbs_field field = 0; field < PBS_FIELDS; field++) {
        g_autofree char *shouted = g_ascii_strup(pbs_field_key(field), -1);
        assert_int_equal(pbs_field_find(span_of(pbs_field_key(field))), field);
        assert_int_equal(pbs_field_find(span_of(shouted)), field);
    }
    assert_int_equal(pbs_field_find(span_of("resource_assigned.mem")), PBS_FIELDS);
    assert_int_equal(pbs_field_find(span_of("x")), PBS_FIELDS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_are_binary),
        cmocka_unit_test(requests_add_up),
        cmocka_unit_test(names_leave_room_for_the_size),
        cmocka_unit_test(hosts_are_counted_once),
        cmocka_unit_test(every_field_is_found_by_its_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
