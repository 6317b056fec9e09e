#include "unit.h"

#include <unistd.h>

#include "config/config.h"
#include "util/units.h"

static site_config *load(const char *text, GError **error)
{
    g_autofree char *path = NULL;
    close(g_file_open_tmp("config-XXXXXX", &path, NULL));
    assert_true(g_file_set_contents(path, text, -1, NULL));
    site_config *config = config_load(path, error);
    unlink(path);
    return config;
}

TEST(values_and_defaults_are_read)
{
    g_autoptr(site_config) config = load("\xef\xbb\xbf"
                                         "state_dir: state\r\n"
                                         "files: [/a/*.csv, /b]\r\n"
                                         "mail:\r\n"
                                         "limits: {node_cores: 64, node_memory: 256G}\r\n"
                                         "partitions:\r\n"
                                         "  big: {node_memory: 1.5 TiB, whole_nodes: Yes}\r\n"
                                         "  west/big: {node_cores: 8}\r\n",
                                         NULL);
    assert_non_null(config);
    g_autofree char *beside = g_build_filename(g_get_tmp_dir(), "state", NULL);
    assert_string_equal(config->state_dir, beside);
    assert_string_equal(config->files[1], "/b");
    assert_int_equal(config->advice.lookback_days, 30);

    const partition_config *big = config_partition(config, "east", "big");
    assert_int_equal(big->node_bytes, 1536 * GIB);
    assert_int_equal(big->node_cores, 64);
    assert_true(big->whole_nodes);
    assert_int_equal(config_partition(config, "west", "big")->node_cores, 8);
    assert_int_equal(config_partition(config, "east", "other")->node_bytes, 256 * GIB);
    assert_int_equal(config_partition(config, "east", "other")->max_per_core_bytes, UNKNOWN);
}

TEST(faults_give_their_line_and_what_was_expected)
{
    static const char *const cases[][2] = {
        {"\nstate_dri: /x\n", ":2: unknown key \"state_dri\"; expected one of state_dir, "},
        {"mail:\n  form: a\n", ":2: unknown key \"mail.form\"; expected one of from"},
        {"advice:\n  lookback_days: 4G\n", ":2: advice.lookback_days: expected a whole number"},
        {"advice: {lookback_days: 0}", "from 1 to 3660, found \"0\""},
        {"limits: {node_memory: 4000}", "expected a size with its unit"},
        {"partitions:\n a:\n  whole_nodes: flase",
         ":3: partitions.a.whole_nodes: expected true or"},
        {"state_dir: [a]", "expected some text, found a list"},
        {"state_dir:", "found nothing"},
        {"mail: yes", "mail: expected lines of \"key: value\", found \"yes\""},
        {"files: a\nfiles: b", ":2: \"files\" is given twice"},
        {"files: *.csv", ":1: not valid YAML"},
        {"a: &x [1]\nb: *x", ":2: aliases are not supported"},
        {"mail:\n\tfrom: a",
         ":2: not valid YAML: found character that cannot start any token; indent"},
        {"files: a\n---\nfiles: b", ":2: expected one YAML document"},
        {"\n# caf\xe9\n", "save the file as UTF-8"},
        {"files: [[[[[[[[[[[[[[[[[[[[", "nested more than 16 levels deep"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(load(cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_and_defaults_are_read),
        cmocka_unit_test(faults_give_their_line_and_what_was_expected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
