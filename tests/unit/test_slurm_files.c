/* slurmdbd.conf and lists of nodes. */
#include "unit.h"

#include <glib/gstdio.h>

#include "source/slurm/dbd_conf.h"
#include "source/slurm/hostlist.h"

/* Reads text as slurmdbd.conf, beside a file "more.conf" that sets StoragePass. */
static GHashTable *read_conf(const char *text, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "slurmdbd.conf", NULL);
    g_autofree char *more = g_build_filename(folder, "more.conf", NULL);
    assert_true(g_file_set_contents(path, text, -1, NULL));
    assert_true(g_file_set_contents(more, "StoragePass=included\n", -1, NULL));
    GHashTable *values = dbd_conf_read(path, error);
    g_remove(path);
    g_remove(more);
    g_remove(folder);
    return values;
}

TEST(values_are_read_as_slurmdbd_reads_them)
{
    static const char *const cases[][2] = {
        {"StoragePass=a", "a"},
        {"  storagepass = a  \r\n", "a"},
        {"StoragePass=a\nSTORAGEPASS=b\n#StoragePass=c", "b"},
        {"StorageUser=u StoragePass=a=b", "a=b"},
        {"StoragePass=\"a b\" # why", "a b"},
        {"StoragePass=a#b", "a"},
        {"StoragePass=a\\#b", "a#b"},
        {"StoragePass=a\\\\", "a\\"},
        {"StoragePass=a\\\nb", "ab"},
        {"StoragePass=", ""},
        {"StoragePass=a\ninclude more.conf", "included"},
        {"Include more.conf\nStoragePass=a", "a"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GHashTable) values = read_conf(cases[i][0], NULL);
        assert_non_null(values);
        assert_string_equal(g_hash_table_lookup(values, "storagepass"), cases[i][1]);
    }
}

TEST(faults_are_located_without_quoting_the_file)
{
    static const char *const cases[][2] = {
        {"\nStoragePass=a secret", "slurmdbd.conf:2: expected Key=value"},
        {"Include absent.conf", "absent.conf: No such file"},
        {"Include slurmdbd.conf", "is there a loop?"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(read_conf(cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
        assert_null(strstr(error->message, "secret"));
    }
}

TEST(a_node_is_found_by_its_position)
{
    static const struct {
        const char *list;
        gint64 position;
        const char *name;
    } cases[] = {
        {"n1", 0, "n1"},
        {"n[08-11]", 1, "n09"},
        {"n[1-2,7],gpu3", 2, "n7"},
        {"n[1-2,7],g", 3, "g"},
        {"a,n[9-10]b", 2, "n10b"},
        {"n[1-2]", 2, NULL},
        {"n[2-1]", 0, NULL},
        {"n[1-2", 0, NULL},
        {"r[1-2]n[1-2]", 0, NULL},
        {"n1", -1, NULL},
        {"", 0, NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = hostlist_nth(span_of(cases[i].list), cases[i].position);
        if (g_strcmp0(name, cases[i].name) != 0)
            fail_msg("%s gave %s", cases[i].list, name ? name : "nothing");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_read_as_slurmdbd_reads_them),
        cmocka_unit_test(faults_are_located_without_quoting_the_file),
        cmocka_unit_test(a_node_is_found_by_its_position),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
