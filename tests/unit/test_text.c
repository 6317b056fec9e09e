#include "unit.h"

#include "util/text.h"

TEST(controls_never_reach_a_terminal)
{
    g_autofree char *text = text_printable("a\033[2J\n\tb\xc2\x9b\xff é");
    assert_string_equal(text, "a?[2J??b?\xef\xbf\xbd é");
}

TEST(long_names_keep_both_ends)
{
    g_autofree char *name = text_fit("NFCORE_RNASEQ:RNASEQ:STAR_ALIGN", 17);
    assert_string_equal(name, "NFCOR..STAR_ALIGN");
    g_autofree char *wide = text_fit("計算計算計算計算計算", 13);
    assert_in_range(text_width(wide), 11, 13);
}

TEST(paragraphs_wrap_under_their_lead)
{
    g_autoptr(GString) out = g_string_new(NULL);
    text_append_wrapped(out, "Peak ", "one two three unbreakable-word", 12);
    assert_string_equal(out->str, "Peak one two\n     three\n     unbreakable-word\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(controls_never_reach_a_terminal),
        cmocka_unit_test(long_names_keep_both_ends),
        cmocka_unit_test(paragraphs_wrap_under_their_lead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
