# A bar for each loop and machine. Its solid part synchronizes or touches memory.
eval frame(left, top, right, bottom)
set yrange [bottom:top]
unset ytics
set grid xtics back ls 99
half = thick / 2.0 - 1.5
plot data using 3:1:(0):3:($1 - half):($1 + half):(colour[int($2)]) with boxxyerror \
        fs solid 0.35 lc rgb variable, \
    data using 4:1:(0):4:($1 - half):($1 + half):(colour[int($2)]) with boxxyerror lc rgb variable, \
    data using 6:1:7 with labels left offset 0.6, 0 font small_font tc rgb ink
