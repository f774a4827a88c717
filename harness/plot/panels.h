// Line charts as a grid of panels that share their axes.
#pragma once

#include "plot/chart.h"

typedef struct {
    Strings titles; // one for each panel; a lone panel's may be empty
    Scale x, y;
    const char *x_title, *y_title;
} Panels;

// Lays the panels out below what the chart has so far. A script finds panel p at panel_left[p] and
// panel_top[p]. Returns the last one's left edge and width.
typedef struct {
    double left, top, width;
} PanelPlace;

PanelPlace chart_panels(Chart *chart, Panels panels);
double panels_width(size_t count); // of the chart
