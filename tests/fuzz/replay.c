/* Runs each target on its seeds, which include every input that once found a fault, and on
 * seeded damage to them. The sanitizers are the judge of the damaged ones. */
#include "../unit/unit.h"

#include "targets.h"

#define DAMAGED_COPIES 150

static void run_damaged(const fuzz_target *target, span seed, GRand *random)
{
    static const char telling[] = "\n\r\"|:,=.-09 {}\xff";
    g_autofree char *copy = g_malloc(seed.length);
    memcpy(copy, seed.text, seed.length);
    gint32 length = (gint32)seed.length;
    for (int changes = g_rand_int_range(random, 1, 5); changes > 0; changes--)
        copy[g_rand_int_range(random, 0, length)] =
            telling[g_rand_int_range(random, 0, sizeof telling)];
    if (g_rand_int_range(random, 0, 4) == 0)
        length = g_rand_int_range(random, 0, length);
    target->run(target, (span){copy, (size_t)length});
}

static void replay(void **state)
{
    const fuzz_target *target = *state;
    g_autofree char *folder = g_build_filename(g_getenv("srcdir") ? g_getenv("srcdir") : ".",
                                               "tests/fuzz/seeds", target->name, NULL);
    g_autoptr(GDir) seeds = g_dir_open(folder, 0, NULL);
    assert_non_null(seeds);
    for (const char *name = NULL; (name = g_dir_read_name(seeds));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *text = NULL;
        size_t length = 0;
        assert_true(g_file_get_contents(path, &text, &length, NULL));
        gboolean accepted = target->run(target, (span){text, length});
        if (!accepted && !g_str_has_prefix(name, "found-"))
            fail_msg("%s is refused, so it is no use as a seed", path);
        g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(name));
        for (int i = 0; length > 0 && i < DAMAGED_COPIES; i++)
            run_damaged(target, (span){text, length}, random);
    }
}

int main(void)
{
    g_autoptr(GArray) tests = g_array_new(FALSE, FALSE, sizeof(struct CMUnitTest));
    for (const fuzz_target *target = fuzz_targets; target->name; target++) {
        struct CMUnitTest test = {target->name, replay, .initial_state = (void *)target};
        g_array_append_val(tests, test);
    }
    return _cmocka_run_group_tests("replay", (struct CMUnitTest *)tests->data, tests->len, NULL,
                                   NULL);
}
