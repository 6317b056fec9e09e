#include "unit.h"

#include <math.h>

#include "util/size.h"

TEST(sizes_parse)
{
    static const struct {
        const char *text;
        gint64 bytes;
    } cases[] = {
        {"0", 0},           {"512", 512 * MIB},    {"512b", 512},
        {"4k", 4 * KIB},    {"1.50T", 1536 * GIB}, {"8gb", 8 * GIB},
        {"4 GiB", 4 * GIB}, {".5G", 512 * MIB},    {"1e3K", 1000 * KIB},
        {"2P", 2048 * TIB},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        gint64 bytes = UNKNOWN;
        assert_true(size_parse(span_of(cases[i].text), MIB, &bytes));
        assert_int_equal(bytes, cases[i].bytes);
    }
}

TEST(bad_sizes_are_refused)
{
    static const char *const cases[] = {"",      "G",     "-1G",   "1X",  "1GG",
                                        "1,5G",  "1.2.3", "nan",   "inf", "65P",
                                        "1e999", "4BB",   "0x10M", "4G?", "18446744073709551616"};
    gint64 bytes = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (size_parse(span_of(cases[i]), 1, &bytes))
            fail_msg("accepted \"%s\"", cases[i]);
}

TEST(sizes_are_spelt)
{
    assert_string_equal(size_label(UNKNOWN).text, "-");
    assert_string_equal(size_label(16 * GIB).text, "16G");
    assert_string_equal(size_label(3174 * MIB).text, "3.1G");
    assert_string_equal(size_label(640 * MIB).text, "640M");
    assert_string_equal(size_label(GIB - 1).text, "1G");
    assert_string_equal(size_label_precise(2099860 * KIB).text, "2.003 GiB");
    assert_string_equal(size_label_exact(3584 * MIB).text, "3584M");
    assert_string_equal(size_label_exact(12 * GIB).text, "12G");
    assert_string_equal(size_label_exact(1).text, "1M");
}

TEST(any_size_reads_back)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 20000; i++) {
        gint64 bytes = (gint64)exp2(g_rand_double_range(random, 0, 55));
        gint64 back = 0;
        /* A directive never asks for less, nor for a MiB more. */
        assert_true(size_parse(span_of(size_label_exact(bytes).text), 1, &back));
        assert_in_range(back, bytes, bytes + MIB - 1);
        assert_true(size_parse(span_of(size_label(bytes).text), 1, &back));
        assert_true(fabs((double)(back - bytes)) <= 0.051 * (double)bytes);
    }
}

TEST(numbers_stop_at_64_bits)
{
    guint64 number = 0;
    assert_true(span_to_unsigned(span_of("18446744073709551615"), &number));
    assert_true(number == G_MAXUINT64);
    assert_false(span_to_unsigned(span_of("18446744073709551616"), &number));
    assert_int_equal(size_times(SIZE_LIMIT_BYTES, COUNT_LIMIT), SIZE_LIMIT_BYTES);
    assert_int_equal(size_times(UNKNOWN, 4), UNKNOWN);
}

TEST(decimals_round_as_the_c_library_does)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int i = 0; i < 20000; i++) {
        label text = label_printf("%.*f", g_rand_int_range(random, 0, 9),
                                  exp2(g_rand_double_range(random, -8, 56)));
        double number = 0;
        assert_true(span_to_real(span_of(text.text), &number));
        assert_true(number == g_ascii_strtod(text.text, NULL));
    }
}

TEST(figures_are_spelt)
{
    assert_string_equal(label_count(1234567).text, "1,234,567");
    assert_string_equal(label_plural(1, "job").text, "1 job");
    assert_string_equal(label_amount(1839.6).text, "1,840");
    assert_string_equal(label_amount(7.46).text, "7.5");
    assert_string_equal(label_amount(0.0001).text, "<0.01");
    assert_string_equal(label_percent(0.001).text, "<1%");
    assert_string_equal(label_percent(NAN).text, "-");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_parse),
        cmocka_unit_test(bad_sizes_are_refused),
        cmocka_unit_test(sizes_are_spelt),
        cmocka_unit_test(any_size_reads_back),
        cmocka_unit_test(numbers_stop_at_64_bits),
        cmocka_unit_test(figures_are_spelt),
        cmocka_unit_test(decimals_round_as_the_c_library_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
