/* timestamp.h - instants, as Unix seconds, to and from text. */
#ifndef MEMREPORT_TIMESTAMP_H
#define MEMREPORT_TIMESTAMP_H

#include "util/label.h"
#include "util/span.h"
#include "util/units.h"

typedef enum {
    ZONE_UTC,
    ZONE_LOCAL,
} time_zone;

/* A date and time of day as written; month and day count from 1. */
typedef struct {
    int year, month, day, hour, minute, second;
} civil_time;

/* FALSE if there is no such date or time of day, or it is before 1970. */
gboolean timestamp_from_civil(civil_time civil, time_zone zone, gint64 *seconds);
civil_time timestamp_to_civil(gint64 seconds, time_zone zone);

/* Accepts ISO 8601: 2025-02-10, then optionally T or a space, 08:00, :00, .250 and Z or an
 * offset. The date may use slashes or dots. Text without a zone is read in zone. */
gboolean timestamp_parse(span text, time_zone zone, gint64 *seconds);

/* The same in local time, and the spellings of Grid Engine and PBS: "Mon Feb 10 08:00:00 2025" and
 * "02/10/2025 08:00:00". Not for dates that people type, where the day may come first. */
gboolean timestamp_parse_scheduler(span text, gint64 *seconds);

/* 2025-02-10T08:00:00Z */
label timestamp_label_iso(gint64 seconds);

/* In local time, with English month names: "10 Feb 2025", "10 Feb 2025 08:00". */
label timestamp_label_date(gint64 seconds);
label timestamp_label_minute(gint64 seconds);

/* "26 Dec to 2 Jan 2027", or one date if both fall on it. */
label timestamp_label_range(gint64 first, gint64 last);

/* Accepts seconds, MM:SS, H:MM:SS with any number of hours, or D-HH:MM:SS; the seconds may
 * have a fraction. */
gboolean duration_parse(span text, double *seconds);

/* 45 s, 12 min, 3.5 h, 2.1 days */
label duration_label(gint64 seconds);

#endif
