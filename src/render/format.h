/* format.h - the forms that a result can take. */
#ifndef MEMREPORT_FORMAT_H
#define MEMREPORT_FORMAT_H

typedef enum {
    FORMAT_TEXT,
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_HTML,
} output_format;

#endif
