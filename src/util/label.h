/* label.h - figures spelt for people, in any locale. */
#ifndef MEMREPORT_LABEL_H
#define MEMREPORT_LABEL_H

#include <glib.h>

/* Returned by value, so `printf("%s", label_count(n).text)` needs no buffer. The text lives
 * until the end of the full expression. Unknown figures are spelt "-". */
typedef struct {
    char text[48];
} label;

label label_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* 1,840 */
label label_count(gint64 count);

/* 1 job; 1,840 jobs. The noun takes a plain "s". */
label label_plural(gint64 count, const char *noun);

/* 0.04, 7.5, 1,840: for amounts such as GiB-hours. */
label label_amount(double amount);

/* 23%, <1%: from a fraction. */
label label_percent(double fraction);

#endif
