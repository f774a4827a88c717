# A bar for each case and machine, with the range of the passes.
eval frame(left, top, right, bottom)
set yrange [bottom:top]
unset ytics
set grid xtics back ls 99
half = thick / 2.0 - 1.5
plot data using 3:1:(0):3:($1 - half):($1 + half):(colour[int($2)]) with boxxyerror lc rgb variable, \
    data using 4:1:($5 - $4):(0) with vectors heads size screen X(3), 90 fixed lw 1.2 lc rgb ink, \
    data using 6:1:7 with labels left offset 0.6, 0 font small_font tc rgb ink
