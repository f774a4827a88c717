# A dot for each ratio, with its range, and a line at 1.
eval frame(left, top, right, bottom)
set yrange [bottom:top]
unset ytics
set grid xtics back ls 99
set arrow from 1, graph 0 to 1, graph 1 nohead back lw 1.2 lc rgb muted
plot data using 4:1:($5 - $4):(0):(colour[int($2)]) with vectors nohead lw 2 lc rgb variable, \
    data using 3:1:(marker[int($2)]):(colour[int($2)]) with points pt variable ps dot \
        lc rgb variable, \
    data using 6:1:7 with labels left offset 1, 0 font small_font tc rgb ink
