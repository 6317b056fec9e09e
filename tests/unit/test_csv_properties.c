/* Seeded properties of the CSV and JSON that tables are written in. */
#include "unit.h"

#include <json_tokener.h>
#include <math.h>

#include "model/csv_line.h"
#include "model/job_columns.h"
#include "render/json.h"
#include "source/csv/job_csv.h"
#include "source/csv/rows.h"

#define SEEDS 200
#define JOBS 20

static int roll(GRand *dice, size_t sides)
{
    return g_rand_int_range(dice, 0, (gint32)sides);
}

static const char *random_text(GRand *dice, GStringChunk *strings)
{
    static const char *const pieces[] = {
        ",", ";", "\t", "\"", "'",  "\r", "\n",   " ",    "=",     "+",   "-",   "@",
        "|", "a", "7",  "\\", "NA", "é",  "\x1b", "\xe9", "--mem", "-l ", "(1)", "\xef\xbb\xbf"};
    g_autoptr(GString) text = g_string_new(NULL);
    for (int count = roll(dice, 6); count > 0; count--)
        g_string_append(text, pieces[roll(dice, G_N_ELEMENTS(pieces))]);
    return g_string_chunk_insert(strings, text->str);
}

static gint64 random_number(GRand *dice, gint64 limit)
{
    guint64 high = g_rand_int(dice);
    guint64 bits = (high << 32 | g_rand_int(dice)) >> roll(dice, 64);
    return roll(dice, 5) == 0 ? UNKNOWN : (gint64)(bits % (guint64)(limit + 1));
}

static job_record random_job(GRand *dice, GStringChunk *strings)
{
    job_record job = job_unknown;
    for (const column *each = job_columns; each->name; each++) {
        void *field = (char *)&job + each->offset;
        if (!job_column_is_read(each))
            continue;
        if (each->type == COLUMN_TEXT)
            *(const char **)field = random_text(dice, strings);
        else if (each->type == COLUMN_WORD)
            *(int *)field = roll(dice, g_strv_length((char **)each->words));
        else if (each->type == COLUMN_TIME)
            *(gint64 *)field = random_number(dice, TIME_LIMIT_S);
        else
            *(gint64 *)field = random_number(
                dice, g_str_has_suffix(each->name, "_bytes") ? SIZE_LIMIT_BYTES : COUNT_LIMIT);
    }
    job.state = MAX(job.state, STATE_COMPLETED);
    job_complete(&job);
    return job;
}

static GString *random_table(guint32 seed, GPtrArray *jobs)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    GStringChunk *strings = g_string_chunk_new(1024);
    GString *table = g_string_new(NULL);
    csv_line_append_header(table, job_columns);
    for (int i = 0; i < JOBS; i++) {
        job_record job = random_job(dice, strings);
        csv_line_append(table, job_columns, &job);
        if (jobs)
            g_ptr_array_add(jobs, job_copy(&job));
    }
    g_string_chunk_free(strings);
    return table;
}

static gboolean keep_job(job_record *job, void *jobs, GError **error)
{
    (void)error;
    g_ptr_array_add(jobs, job_copy(job));
    return TRUE;
}

static GPtrArray *job_list_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)job_free);
}

/* Equal JSON means equal fields, and JSON owes nothing to the CSV's quoting. */
static void assert_same_job(const job_record *one, const job_record *other)
{
    g_autoptr(GString) first = g_string_new(NULL);
    g_autoptr(GString) second = g_string_new(NULL);
    json_append_record(first, job_columns, one);
    json_append_record(second, job_columns, other);
    assert_string_equal(first->str, second->str);
}

TEST(any_job_reads_back_whole_and_is_written_the_same_again)
{
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GPtrArray) written = job_list_new();
        g_autoptr(GPtrArray) read = job_list_new();
        g_autoptr(GString) table = random_table(seed, written);
        g_autoptr(read_log) log = read_log_new();
        g_autoptr(input) in = input_from_text("table", (span){table->str, table->len});
        read_request request = {NULL, &query_everything, log, keep_job, read};
        assert_true(job_csv_format.read(NULL, &request, in, NULL));
        assert_int_equal(read->len, JOBS);
        assert_int_equal(log->assumptions->len, 0);

        g_autoptr(GString) again = g_string_new(NULL);
        csv_line_append_header(again, job_columns);
        for (guint i = 0; i < JOBS; i++) {
            assert_same_job(written->pdata[i], read->pdata[i]);
            csv_line_append(again, job_columns, read->pdata[i]);
        }
        assert_string_equal(again->str, table->str);
        assert_true(g_utf8_validate(table->str, -1, NULL));
    }
}

static gboolean check_cells(const csv_row *row, void *data, GError **error)
{
    (void)data;
    (void)error;
    for (size_t i = 0; i < row->count; i++) {
        span cell = span_trim(row->cells[i]);
        gboolean option = (span_starts_with(cell, "--mem") || span_starts_with(cell, "-l")) &&
                          !strpbrk(cell.text, "(|!\"'");
        if (cell.length > 0 && strchr("=+-@", cell.text[0]) && !option)
            fail_msg("line %d has the cell %s", (int)row->line, cell.text);
    }
    return TRUE;
}

TEST(no_cell_starts_a_formula)
{
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GString) table = random_table(seed, NULL);
        g_autoptr(input) in = input_from_text("table", (span){table->str, table->len});
        assert_true(csv_rows_read(in, ',', 0, check_cells, NULL, NULL));
    }
}

TEST(a_streamed_record_is_the_json_that_a_built_one_is)
{
    for (guint32 seed = 0; seed < SEEDS / 10; seed++) {
        g_autoptr(GPtrArray) jobs = job_list_new();
        g_autoptr(GString) line = random_table(seed, jobs);
        for (guint i = 0; i < jobs->len; i++) {
            json_append_record(g_string_truncate(line, 0), job_columns, jobs->pdata[i]);
            json_object *streamed = json_tokener_parse(line->str);
            json_object *built = json_from_record(job_columns, jobs->pdata[i]);
            assert_string_equal(json_object_to_json_string(streamed),
                                json_object_to_json_string(built));
            json_object_put(streamed);
            json_object_put(built);
        }
    }
}

TEST(figures_are_spelt_as_printf_spells_them)
{
    static const column integer = {.type = COLUMN_INTEGER};
    static const column real = {.type = COLUMN_REAL};
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    char ours[COLUMN_FIGURE_BYTES];
    char theirs[COLUMN_FIGURE_BYTES];
    for (int i = 0; i < 100000; i++) {
        gint64 number = random_number(dice, G_MAXINT64 - 1);
        *column_put_figure(ours, &integer, (column_value){.integer = number}) = '\0';
        snprintf(theirs, sizeof theirs, "%" G_GINT64_FORMAT, number);
        assert_string_equal(ours, number == UNKNOWN ? "" : theirs);

        double amount = (double)number / (i % 2 ? 7777 : -7777);
        *column_put_figure(ours, &real, (column_value){.real = amount}) = '\0';
        assert_true(fabs(g_ascii_strtod(ours, NULL) - amount) <= 5.1e-7 + fabs(amount) * 1e-15);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_job_reads_back_whole_and_is_written_the_same_again),
        cmocka_unit_test(no_cell_starts_a_formula),
        cmocka_unit_test(a_streamed_record_is_the_json_that_a_built_one_is),
        cmocka_unit_test(figures_are_spelt_as_printf_spells_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
