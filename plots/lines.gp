# A line for each series in its panel, with the range of the passes.
set grid ytics back ls 99
set ytics scale 0
nth(i) = int(word(here, i))
tint(i) = tone(colour[machine[nth(i)]], dash[nth(i)])
# Machines stand a few pixels apart, so that equal costs do not hide each other.
across(x, i) = x + dodge * (machine[nth(i)] - (|colour| + 1) / 2.0)
set multiplot
do for [p = 1:|panel_left|] {
    eval frame(panel_left[p], panel_top[p], panel_left[p] + panel_width, panel_top[p] + panel_height)
    here = ''
    do for [s = 1:series] {
        if (panel[s] == p) { here = here.' '.s }
    }
    if (words(here) == 0) {
        plot NaN
    } else {
        plot for [i = 1:words(here)] data index (nth(i) - 1) using (across($1, i)):3:(0):($4 - $3) \
                with vectors nohead lw 1.2 lc rgb tint(i), \
            for [i = 1:words(here)] data index (nth(i) - 1) using (across($1, i)):2 \
                with linespoints lw 1.7 dt dash[nth(i)] pt shape[nth(i)] ps dot lc rgb tint(i)
    }
    unset label
    unset arrow
}
unset multiplot
