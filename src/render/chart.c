#include "render/chart.h"

#include <math.h>
#include <string.h>

/* In SVG units, for the 12-unit type that the style sheet sets. */
#define MARGIN_LEFT 68
#define MARGIN_RIGHT 16
#define MARGIN_TOP 10
#define MARGIN_BOTTOM 46
#define LETTER_WIDTH 7.6 /* on the wide side for any font */
#define LABEL_GAP 4
#define WIDEST_BAR 44.0
#define BARS_SHARE 0.7 /* of a category's width */

/* Maps an axis's values to a coordinate. */
typedef struct {
    double low;
    double high;
    double from;
    double to;
} chart_scale;

struct chart {
    GString *svg;
    chart_scale x;
    chart_scale y;
};

static double locate(const chart_scale *scale, double value)
{
    double share = (value - scale->low) / (scale->high - scale->low);
    return scale->from + CLAMP(share, 0, 1) * (scale->to - scale->from);
}

static void draw_text(chart *figure, const char *style, double x, double y, const char *text)
{
    g_autofree char *safe = g_markup_escape_text(text, -1);
    g_string_append_printf(figure->svg, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">%s</text>", style,
                           x, y, safe);
}

static void draw_x_axis(chart *figure, const chart_axis *axis, int width)
{
    double base = figure->y.from;
    double taken = 0;
    for (const chart_tick *tick = axis->ticks; tick < axis->ticks + axis->count; tick++) {
        double x = locate(&figure->x, tick->at);
        double half = LETTER_WIDTH * (double)strlen(tick->text.text) / 2;
        if (x - half < taken || x + half > width)
            continue;
        taken = x + half + LABEL_GAP;
        g_string_append_printf(figure->svg, "<path class=\"axis\" d=\"M%.1f %.1fv5\"/>", x, base);
        draw_text(figure, "middle", x, base + 20, tick->text.text);
    }
    g_string_append_printf(figure->svg, "<path class=\"axis\" d=\"M%.1f %.1fH%.1f\"/>",
                           figure->x.from, base, figure->x.to);
    draw_text(figure, "middle title", (figure->x.from + figure->x.to) / 2, base + 40,
              axis->title.text);
}

static void draw_y_axis(chart *figure, const chart_axis *axis)
{
    for (const chart_tick *tick = axis->ticks; tick < axis->ticks + axis->count; tick++) {
        double y = locate(&figure->y, tick->at);
        g_string_append_printf(figure->svg, "<path class=\"grid\" d=\"M%.1f %.1fH%.1f\"/>",
                               figure->x.from, y, figure->x.to);
        draw_text(figure, "end", figure->x.from - 6, y + 4, tick->text.text);
    }
    g_string_append(figure->svg, "<g transform=\"rotate(-90)\">");
    draw_text(figure, "middle title", -(figure->y.from + figure->y.to) / 2, 12, axis->title.text);
    g_string_append(figure->svg, "</g>");
}

chart *chart_new(int width, int height, const char *description, const chart_axis *x,
                 const chart_axis *y)
{
    chart *figure = g_new(chart, 1);
    *figure = (chart){g_string_new(NULL),
                      {x->low, x->high, MARGIN_LEFT, width - MARGIN_RIGHT},
                      {y->low, y->high, height - MARGIN_BOTTOM, MARGIN_TOP}};
    g_autofree char *safe = g_markup_escape_text(description, -1);
    g_string_printf(figure->svg,
                    "<svg class=\"chart\" viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">",
                    width, height, safe);
    draw_y_axis(figure, y);
    draw_x_axis(figure, x, width);
    return figure;
}

void chart_add_steps(chart *figure, const char *style, const chart_point *points, size_t count)
{
    g_string_append_printf(figure->svg, "<path class=\"line %s\" d=\"", style);
    gboolean drawing = FALSE;
    for (const chart_point *point = points; point < points + count; point++) {
        double x = locate(&figure->x, point->x);
        if (drawing)
            g_string_append_printf(figure->svg, "H%.1f", x);
        if (!isnan(point->y) && !drawing)
            g_string_append_printf(figure->svg, "M%.1f %.1f", x, locate(&figure->y, point->y));
        else if (!isnan(point->y))
            g_string_append_printf(figure->svg, "V%.1f", locate(&figure->y, point->y));
        drawing = !isnan(point->y);
    }
    g_string_append(figure->svg, "\"/>");
}

void chart_add_bar(chart *figure, const char *style, int category, int bar, int bars, double value)
{
    if (isnan(value))
        return;
    double room = (figure->x.to - figure->x.from) / (figure->x.high - figure->x.low);
    double width = MIN(room * BARS_SHARE / bars, WIDEST_BAR);
    double left = locate(&figure->x, category) + width * (bar - bars / 2.0);
    double top = locate(&figure->y, value);
    g_string_append_printf(
        figure->svg,
        "<rect class=\"bar %s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>", style,
        left + width * 0.05, top, width * 0.9, figure->y.from - top);
}

char *chart_finish(chart *figure)
{
    char *svg = g_string_free(g_string_append(figure->svg, "</svg>"), FALSE);
    g_free(figure);
    return svg;
}
