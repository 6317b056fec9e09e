#include "unit.h"

#include <stdlib.h>

#include "util/key_map.h"
#include "util/rank.h"

static void add_new(key_map *map, guint64 key)
{
    assert_null(key_map_find(map, key));
    key_map_add(map, key, map);
    assert_ptr_equal(key_map_find(map, key), map);
}

TEST(texts_that_differ_in_any_byte_or_in_length_have_other_keys)
{
    key_map map = {0};
    for (size_t length = 0; length <= 40; length++) {
        g_autofree char *text = g_strnfill(length, 'a');
        add_new(&map, key_with_text(0, text));
        for (size_t at = 0; at < length; text[at++] = 'a') {
            for (int byte = 1; byte <= 255; byte++) {
                text[at] = (char)byte;
                if (byte != 'a')
                    add_new(&map, key_with_text(0, text));
            }
        }
    }
    key_map_clear(&map);
}

TEST(where_one_part_ends_and_the_next_begins_matters)
{
    static const char *const parts[] = {"", "a", "b", "ab", "aa", "aaaa", "aaaaaaaa", "aaaaaaaaa"};
    const size_t count = G_N_ELEMENTS(parts);
    key_map map = {0};
    for (size_t i = 0; i < count * count * count; i++) {
        guint64 key = key_with_text(key_with_text(0, parts[i % count]), parts[i / count % count]);
        for (guint64 number = 0; number < 200; number++)
            add_new(&map, key_with_number(key_with_text(key, parts[i / count / count]), number));
    }
    key_map_clear(&map);
}

TEST(a_map_holds_any_keys_and_can_be_emptied)
{
    static char values[300];
    key_map map = {0};
    for (int round = 0; round < 2; round++) {
        /* They all start at the last slot, but for 0. */
        for (guint64 i = 0; i < sizeof values; i++)
            key_map_add(&map, i > 0 ? (i << 32) - 1 : 0, &values[i]);
        for (guint64 i = 0; i < sizeof values; i++)
            assert_ptr_equal(key_map_find(&map, i > 0 ? (i << 32) - 1 : 0), &values[i]);
        assert_null(key_map_find(&map, G_MAXUINT64));
        key_map_empty(&map);
        assert_null(key_map_find(&map, 0));
    }
    key_map_clear(&map);
}

static int ascending(const void *first, const void *second)
{
    guint64 a = *(const guint64 *)first;
    guint64 b = *(const guint64 *)second;
    return (a > b) - (a < b);
}

TEST(a_selected_rank_is_that_of_the_sorted_values)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint round = 0; round < 3000; round++) {
        guint64 values[60];
        size_t count = 1 + round % G_N_ELEMENTS(values);
        size_t rank = g_rand_int(random) % count;
        /* With repeats, and with the least and the greatest number. */
        for (size_t i = 0; i < count; i++)
            values[i] = (guint64)(g_rand_int(random) % (1 + round / 30)) - 2;
        guint64 chosen = rank_select(values, count, rank);
        qsort(values, count, sizeof *values, ascending);
        assert_int_equal(chosen, values[rank]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(texts_that_differ_in_any_byte_or_in_length_have_other_keys),
        cmocka_unit_test(where_one_part_ends_and_the_next_begins_matters),
        cmocka_unit_test(a_map_holds_any_keys_and_can_be_emptied),
        cmocka_unit_test(a_selected_rank_is_that_of_the_sorted_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
