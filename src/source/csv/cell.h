/* cell.h - numbers and times as programs, people and spreadsheets write them. */
#ifndef MEMREPORT_CSV_CELL_H
#define MEMREPORT_CSV_CELL_H

#include "util/span.h"

typedef enum {
    CELL_EXACT,
    CELL_ROUNDED,  /* a number that lost digits, as in 1.72E+10 */
    CELL_ZONELESS, /* a time without a zone, read as UTC */
    CELL_INVALID,
    CELL_AMBIGUOUS, /* 1.024 where either mark may be the decimal one, or 02/03/2025 */
} cell_result;

typedef enum {
    DATES_UNSETTLED,
    DATES_DAY_FIRST,
    DATES_MONTH_FIRST,
} date_order;

/* Whether text is empty or a program's word for no value, such as NA. */
gboolean cell_is_blank(span text);

/* Accepts 17179869184, 17179869184.0, 17,179,869,184, 17 179 869 184 and 1.72E+10, with a decimal
 * point or comma, up to limit. A fraction is rounded. separator is the file's. */
cell_result cell_to_integer(span text, char separator, gint64 limit, gint64 *number);

/* Accepts ISO 8601, Unix seconds, and dates such as 10.02.2025, 2/10/25 8:00 PM, 10-Feb-2025 and
 * Feb 10, 2025. A date such as 13/02/2025 settles an unsettled order. */
cell_result cell_to_time(span text, char separator, date_order *order, gint64 *seconds);

#endif
