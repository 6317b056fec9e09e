#include "unit.h"

#include "source/csv/cell.h"
#include "util/units.h"

#define FEB_10 1739145600 /* 2025-02-10T00:00:00Z */
#define OCT_2 1759363200

TEST(numbers_are_read_as_spreadsheets_write_them)
{
    static const struct {
        const char *text;
        char separator;
        cell_result result;
        gint64 number;
    } cases[] = {
        {"0", ',', CELL_EXACT, 0},
        {"17179869184", ',', CELL_EXACT, 16 * GIB},
        {"17179869184.0", ',', CELL_EXACT, 16 * GIB},
        {"17179869184,00", ';', CELL_EXACT, 16 * GIB},
        {"17,179,869,184", ',', CELL_EXACT, 16 * GIB},
        {"17,179,869,184.00", '\t', CELL_EXACT, 16 * GIB},
        {"17.179.869.184", ';', CELL_EXACT, 16 * GIB},
        {"17 179 869 184", ';', CELL_EXACT, 16 * GIB},
        {"17\u202f179\u202f869\u202f184", ';', CELL_EXACT, 16 * GIB},
        {"17'179'869'184", ';', CELL_EXACT, 16 * GIB},
        {"1.7179869184E+10", ',', CELL_EXACT, 16 * GIB},
        {"1.7E+10", ',', CELL_ROUNDED, 17000000000},
        {"1,718E+10", ';', CELL_ROUNDED, 17180000000},
        {"1,024", ',', CELL_EXACT, 1024},
        {"8.000", ',', CELL_EXACT, 8},
        {"1.024,00", ';', CELL_EXACT, 1024},
        {"0,750", ';', CELL_EXACT, 1},
        {"1.024", ';', CELL_AMBIGUOUS},
        {"1,024", '\t', CELL_AMBIGUOUS},
        {"-1", ',', CELL_INVALID},
        {"1,2,3", ',', CELL_INVALID},
        {"12 cores", ',', CELL_INVALID},
        {"1E+30", ',', CELL_INVALID},
        {"inf", ',', CELL_INVALID},
        {"0x10", ',', CELL_INVALID},
        {"99999999999999999999999", ',', CELL_INVALID},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        gint64 number = 0;
        cell_result result =
            cell_to_integer(span_of(cases[i].text), cases[i].separator, SIZE_LIMIT_BYTES, &number);
        if (result != cases[i].result || (result < CELL_INVALID && number != cases[i].number))
            fail_msg("%s gave result %d and %" G_GINT64_FORMAT, cases[i].text, result, number);
    }
}

TEST(times_are_read_as_spreadsheets_write_them)
{
    static const struct {
        const char *text;
        date_order order;
        cell_result result;
        gint64 seconds;
    } cases[] = {
        {"1739145600", DATES_UNSETTLED, CELL_EXACT, FEB_10},
        {"1739145600.75", DATES_UNSETTLED, CELL_EXACT, FEB_10},
        {"1,739,145,600", DATES_UNSETTLED, CELL_EXACT, FEB_10},
        {"2025-02-10T00:00:00Z", DATES_UNSETTLED, CELL_EXACT, FEB_10},
        {"2025-02-10 01:00:00+01:00", DATES_UNSETTLED, CELL_EXACT, FEB_10},
        {"2025-02-10 08:00", DATES_UNSETTLED, CELL_ZONELESS, FEB_10 + 8 * HOUR_S},
        {"10.02.2025 08:00:05", DATES_UNSETTLED, CELL_ZONELESS, FEB_10 + 8 * HOUR_S + 5},
        {"10-Feb-25", DATES_UNSETTLED, CELL_ZONELESS, FEB_10},
        {"February 10, 2025 12:30 AM", DATES_UNSETTLED, CELL_ZONELESS, FEB_10 + 30 * MINUTE_S},
        {"2/10/25 8:00:00 PM", DATES_MONTH_FIRST, CELL_ZONELESS, FEB_10 + 20 * HOUR_S},
        {"2/10/2025 12:00 pm", DATES_DAY_FIRST, CELL_ZONELESS, OCT_2 + 12 * HOUR_S},
        {"13/02/2025", DATES_UNSETTLED, CELL_ZONELESS, FEB_10 + 3 * DAY_S},
        {"02/13/2025", DATES_UNSETTLED, CELL_ZONELESS, FEB_10 + 3 * DAY_S},
        {"02/02/2025", DATES_UNSETTLED, CELL_ZONELESS, FEB_10 - 8 * DAY_S},
        {"02/10/2025", DATES_UNSETTLED, CELL_AMBIGUOUS},
        {"13/02/2025", DATES_MONTH_FIRST, CELL_INVALID},
        {"13/13/2025", DATES_UNSETTLED, CELL_INVALID},
        {"30.02.2025", DATES_UNSETTLED, CELL_INVALID},
        {"10 Foo 2025", DATES_UNSETTLED, CELL_INVALID},
        {"1.74E+09", DATES_UNSETTLED, CELL_INVALID},
        {"45698.3333", DATES_UNSETTLED, CELL_INVALID},
        {"1739145600000", DATES_UNSETTLED, CELL_INVALID},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        gint64 seconds = 0;
        date_order order = cases[i].order;
        cell_result result = cell_to_time(span_of(cases[i].text), ',', &order, &seconds);
        if (result != cases[i].result || (result < CELL_INVALID && seconds != cases[i].seconds))
            fail_msg("%s gave result %d and %" G_GINT64_FORMAT, cases[i].text, result, seconds);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_as_spreadsheets_write_them),
        cmocka_unit_test(times_are_read_as_spreadsheets_write_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
