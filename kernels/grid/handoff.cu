// Every SM plays ping-pong with every other, in a round-robin tournament: each step is one round,
// in which all pairs play at once. Each round trip uses another page.
#include <ptx/atomic.h>
#include <timing.h>

#include "layout.h"

DEVICE void meet(const Launch &launch, Address counter, u32 meetings) {
    atomic_reduce(op_add, order_release, scope_gpu, space_global, counter, launch.one);
    POLL_WHILE (atomic_load(order_acquire, scope_gpu, space_global, counter) <
                meetings * grid_blocks()) {
    }
}

// SM ids may have gaps, so an SM's row is the number of SMs with a lower id.
DEVICE u32 find_row(const Launch &launch, u32 pages, Address counter) {
    const u32 sm = sm_index();
    const u32 id_offset = 2 * sizeof(u32);
    atomic_store(order_relaxed, scope_gpu, space_global,
                 line_of_set(launch, pages, 0, block_index()) + id_offset, sm);
    meet(launch, counter, 1);
    u32 lower = 0, equal = 0;
    ROLLED for (u32 block = 0; block < grid_blocks(); block++) {
        const u32 other = atomic_load(order_relaxed, scope_gpu, space_global,
                                      line_of_set(launch, pages, 0, block) + id_offset);
        lower += other < sm;
        equal += other == sm;
    }
    CHECK(equal == 1);
    return equal == 1 ? lower : block_index();
}

// The circle method: the last player stays, and the `rounds` others turn around it.
DEVICE u32 opponent(u32 player, u32 round, u32 rounds) {
    if (player == rounds)
        return round;
    return player == round ? rounds : (2 * round + rounds - player) % rounds;
}

DEVICE void send(Address line, u32 number) {
    if (PAYLOAD == payload_word) {
        atomic_store(order_relaxed, scope_cta, space_global, line + sizeof(u32), number);
        atomic_store(order_release, scope_gpu, space_global, line, number);
    } else {
        atomic_store(order_relaxed, scope_gpu, space_global, line, number);
    }
}

// Returns the payload.
DEVICE u32 receive(Address line, u32 number) {
    if (PAYLOAD == payload_word) {
        POLL_WHILE (atomic_load(order_acquire, scope_gpu, space_global, line) != number) {
        }
        return atomic_load(order_relaxed, scope_cta, space_global, line + sizeof(u32));
    }
    POLL_WHILE (atomic_load(order_relaxed, scope_gpu, space_global, line) != number) {
    }
    return number;
}

KERNEL {
    const u32 sms = grid_blocks(), rounds = (sms - 1) | 1, pages = u32(launch.extra[0]);
    const Address counter = line_of_set(launch, pages, 0, sms);
    const u32 row = find_row(launch, pages, counter);
    record_sample(launch, row * sms + row, -1);
    // SMs that share a row would wait for ever, so all give up together.
    meet(launch, counter, 2);
    if (atomic_load(order_relaxed, scope_gpu, space_global, Address(&launch.verdict->failed_line)))
        return;

    u32 wrong = 0;
    const Timer timer = start_timer();
    TIMED_LOOP (round) {
        meet(launch, counter, 3 + round);
        const u32 column = opponent(row, round % rounds, rounds);
        if (column == sms) // with an odd number, one sits out
            continue;
        // The first round trip only waits for the opponent.
        u32 start = 0;
        ROLLED for (u32 hop = 0; hop < 2 * (pages + 1); hop++) {
            const u32 page = hop / 2 % pages, number = round * (pages + 1) + hop / 2 + 1;
            if (hop == 2)
                start = read_clock();
            if ((hop % 2 == 0) == (row < column))
                send(line_of_set(launch, pages, page, column), number);
            else
                wrong |= receive(line_of_set(launch, pages, page, row), number) ^ number;
        }
        record_sample(launch, row * sms + column, (read_clock() - start + pages) / (2 * pages));
    }
    stop_timer(launch, timer, wrong);
    CHECK(wrong == 0);
}
