#include "unit.h"

#include "util/command.h"

/* The output, or "! " and the error. */
static char *outcome(gint64 timeout_s, const char *const *argv)
{
    g_autoptr(GError) error = NULL;
    char *text = command_output(&(command_options){.argv = argv, .timeout_s = timeout_s}, &error);
    return text ? text : g_strconcat("! ", error->message, NULL);
}

TEST(arguments_stay_text)
{
    g_autofree char *text = outcome(0, (const char *[]){"printf", "%s", "$(id); `id` *", NULL});
    assert_string_equal(text, "$(id); `id` *");
}

TEST(a_missing_program_is_named)
{
    g_autofree char *text = outcome(0, (const char *[]){"no-such-program", NULL});
    assert_string_equal(text,
                        "! cannot run no-such-program: it is not installed, or not on the path");
}

TEST(a_failure_quotes_the_complaint)
{
    g_autofree char *text =
        outcome(0, (const char *[]){"sh", "-c", "echo half; printf 'a\\nb\\n' >&2; exit 3", NULL});
    assert_string_equal(text, "! sh failed with exit status 3: a b");
}

TEST(a_hang_ends_even_with_closed_pipes)
{
    g_autofree char *text =
        outcome(1, (const char *[]){"sh", "-c", "exec sleep 600 >&- 2>&-", NULL});
    assert_string_equal(text, "! sh did not finish within 1 s");
}

TEST(a_flood_of_complaints_does_not_block)
{
    g_autofree char *text =
        outcome(0, (const char *[]){"sh", "-c", "head -c 1000000 /dev/zero >&2; echo done", NULL});
    assert_string_equal(text, "done\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_stay_text),
        cmocka_unit_test(a_missing_program_is_named),
        cmocka_unit_test(a_failure_quotes_the_complaint),
        cmocka_unit_test(a_hang_ends_even_with_closed_pipes),
        cmocka_unit_test(a_flood_of_complaints_does_not_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
