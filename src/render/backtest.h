/* backtest.h - show a backtest's summary. */
#ifndef MEMREPORT_RENDER_BACKTEST_H
#define MEMREPORT_RENDER_BACKTEST_H

#include <stdio.h>

#include "model/backtest.h"
#include "render/format.h"

/* As text, or with a row for each contender. Write errors are left on the stream. */
void backtest_print(FILE *out, output_format format, const backtest_result *result);

#endif
