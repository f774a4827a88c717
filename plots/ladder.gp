# A dot for each primitive and machine, on a stem that leads the eye from its name.
eval frame(left, top, right, bottom)
set yrange [bottom:top]
unset ytics
set grid xtics back ls 99
plot data using 3:1:(origin - $3):(0):(colour[int($2)]) with vectors nohead lw 1.5 lc rgb variable, \
    data using 4:1:($5 - $4):(0):(colour[int($2)]) with vectors nohead lw 4 lc rgb variable, \
    data using 3:1:(marker[int($2)]):(colour[int($2)]) with points pt variable ps 1.2 * dot \
        lc rgb variable, \
    data using 6:1:7 with labels left offset 1, 0 font small_font tc rgb ink
