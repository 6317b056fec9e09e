#include "model/measurement.h"

#define IN_SAMPLE(field) offsetof(usage_sample, field)

const column usage_sample_columns[] = {
    {"time", COLUMN_TIME, IN_SAMPLE(time)},
    {"elapsed_s", COLUMN_REAL, IN_SAMPLE(elapsed_s)},
    {"resident_bytes", COLUMN_INTEGER, IN_SAMPLE(resident_bytes)},
    {"resident_high_bytes", COLUMN_INTEGER, IN_SAMPLE(resident_high_bytes)},
    {"summed_bytes", COLUMN_INTEGER, IN_SAMPLE(summed_bytes)},
    {"virtual_bytes", COLUMN_INTEGER, IN_SAMPLE(virtual_bytes)},
    {"peak_bytes", COLUMN_INTEGER, IN_SAMPLE(peak_bytes)},
    {"processes", COLUMN_INTEGER, IN_SAMPLE(processes)},
    {"cpu_s", COLUMN_REAL, IN_SAMPLE(cpu_s)},
    {NULL},
};

static column_value name_of_process(const void *field)
{
    return (column_value){.text = field};
}

const column process_peak_columns[] = {
    {"name", COLUMN_TEXT, offsetof(process_peak, name), .derive = name_of_process},
    {"pid", COLUMN_INTEGER, offsetof(process_peak, pid)},
    {"peak_bytes", COLUMN_INTEGER, offsetof(process_peak, peak_bytes)},
    {"virtual_bytes", COLUMN_INTEGER, offsetof(process_peak, virtual_bytes)},
    {NULL},
};

#define AT(field) offsetof(measurement, field)

const column measurement_columns[] = {
    {"exit_status", COLUMN_INTEGER, AT(exit_status)},
    {"signal", COLUMN_INTEGER, AT(signal)},
    {"elapsed_s", COLUMN_REAL, AT(elapsed_s)},
    {"cpu_s", COLUMN_REAL, AT(cpu_s)},
    {"peak_bytes", COLUMN_INTEGER, AT(peak_bytes)},
    {"peak_high_bytes", COLUMN_INTEGER, AT(peak_high_bytes)},
    {"summed_peak_bytes", COLUMN_INTEGER, AT(summed_peak_bytes)},
    {"virtual_peak_bytes", COLUMN_INTEGER, AT(virtual_peak_bytes)},
    {"growth_bytes", COLUMN_INTEGER, AT(growth_bytes)},
    {"most_processes", COLUMN_INTEGER, AT(most_processes)},
    {"left_running", COLUMN_INTEGER, AT(left_running)},
    {"launcher", COLUMN_TEXT, AT(launcher)},
    {"own_cpu_s", COLUMN_REAL, AT(own_cpu_s)},
    {NULL},
};

const column run_request_columns[] = {
    {"scheduler", COLUMN_TEXT, offsetof(run_request, scheduler)},
    {"directive", COLUMN_TEXT, offsetof(run_request, directive)},
    {"bytes", COLUMN_INTEGER, offsetof(run_request, bytes)},
    {NULL},
};
