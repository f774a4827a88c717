#include "plot/panels.h"

#include <math.h>

static size_t panel_columns(size_t count) {
    return count == 1 ? 1 : count == 2 || count == 4 ? 2 : 3;
}

double panels_width(size_t count) {
    return panel_columns(count) == 3 ? 900 : CHART_WIDTH;
}

// Returns the height that the tallest title needs.
static double draw_titles(Chart *chart, Strings titles, double left, double pitch, double width) {
    size_t most = 0;
    for (size_t i = 0; i < titles.count; i++) {
        Strings lines = text_wrapped(chart->site->arena, titles.items[i], LABEL_SIZE, width, 4);
        for (size_t line = 0; line < lines.count; line++)
            chart_label(chart, left + (double)i * pitch,
                        chart->height + ((double)line + 0.5) * LINE_HEIGHT, lines.items[line],
                        "tc rgb ink");
        most = lines.count > most ? lines.count : most;
    }
    return (double)most * LINE_HEIGHT;
}

PanelPlace chart_panels(Chart *chart, Panels panels) {
    Arena *arena = chart->site->arena;
    size_t count = panels.titles.count, columns = panel_columns(count);
    double overhang = widest_tic(&panels.x) / 2;
    double gutter = fmax(widest_tic(&panels.y) + 12, overhang), start = CHART_MARGIN + 20;
    double pitch = floor((chart->width - start - 4) / (double)columns);
    PanelPlace place = {.width = pitch - gutter - fmax(overhang, 10)};
    double height = columns == 1 ? 250 : columns == 2 ? 200 : 170, first_top = 0;
    text_printf(&chart->setup, "array panel_left[%zu]; array panel_top[%zu]\n", count, count);
    chart->height += 6;
    for (size_t p = 0; p < count; p++) {
        if (p % columns == 0) {
            Strings titles = {panels.titles.items + p, count - p < columns ? count - p : columns};
            place.top = chart->height + 8 +
                        draw_titles(chart, titles, start + gutter, pitch, pitch - gutter - 6);
            first_top = p ? first_top : place.top;
            chart->height = place.top + height + 30;
        }
        place.left = round(start + gutter + (double)(p % columns) * pitch);
        text_printf(&chart->setup, "panel_left[%zu] = %.0f; panel_top[%zu] = %.0f\n", p + 1,
                    place.left, p + 1, place.top);
    }
    chart_variable(chart, "panel_width", round(place.width));
    chart_variable(chart, "panel_height", height);
    scale_thin(&panels.x, place.width);
    chart_scale(chart, "x", &panels.x);
    chart_scale(chart, "y", &panels.y);
    chart_label(chart, CHART_MARGIN + 6, (first_top + place.top + height) / 2, panels.y_title,
                "center rotate by 90 tc rgb ink");
    chart_label(chart, (start + gutter + chart->width - CHART_MARGIN) / 2, chart->height + 5,
                text_fitted(arena, panels.x_title, LABEL_SIZE, chart->width / 2),
                "center tc rgb ink");
    chart->height += 18;
    return place;
}
