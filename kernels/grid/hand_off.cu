// Every SM plays ping-pong with every other, in a round-robin tournament: each step is one round,
// in which all pairs play at once. Each round trip uses another page.
#include <sm_rows.h>

#include "layout.h"

constexpr u32 PAGES = 16;

// The circle method: the last player stays, and the `rounds` others turn around it.
DEVICE u32 opponent(u32 player, u32 round, u32 rounds) {
    if (player == rounds)
        return round;
    return player == round ? rounds : (2 * round + rounds - player) % rounds;
}

DEVICE void send(Address line, u32 number, u32 payload) {
    if (PAYLOAD == payload_word) {
        atomic_store(order_relaxed, scope_cta, space_global, line + sizeof(u32), payload);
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

// Returns the cycles of half a round trip. The server is always one message ahead.
DEVICE u32 play(Address own, Address peers, bool serves, u32 first_number, u32 &wrong) {
    if (serves)
        send(peers, first_number, first_number);
    u32 start = 0;
    ROLLED for (u32 trip = 0; trip <= PAGES; trip++) {
        const u32 number = first_number + trip, reply = trip + serves;
        const Address next = peers + reply % PAGES * PAGE_BYTES;
        const u32 payload = receive(own + trip % PAGES * PAGE_BYTES, number);
        wrong |= payload ^ number;
        send(next, number + serves, payload + serves);
        if (trip == 0) // this one only waited for the opponent
            start = read_clock();
    }
    return (read_clock() - start + PAGES) / (2 * PAGES);
}

KERNEL {
    const u32 sms = grid_blocks(), rounds = (sms - 1) | 1;
    const Address counter = line_of_set(launch, PAGES, 0, sms);
    const u32 row = find_row(launch, launch.data + launch.extra[1]);
    record_sample(launch, row * sms + row, -1);
    // SMs that share a row would wait for ever, so all give up together.
    meet(launch, counter, 1);
    if (atomic_load(order_relaxed, scope_gpu, space_global, Address(&launch.verdict->failed_line)))
        return;

    u32 wrong = 0;
    const Timer timer = start_timer();
    TIMED_LOOP (round) {
        meet(launch, counter, 2 + round);
        const u32 column = opponent(row, round % rounds, rounds);
        if (column < sms) // with an odd number, one sits out
            record_sample(launch, row * sms + column,
                          play(line_of_set(launch, PAGES, 0, row),
                               line_of_set(launch, PAGES, 0, column), row < column,
                               round * (PAGES + 2) + 1, wrong));
    }
    stop_timer(launch, timer, wrong);
    CHECK(wrong == 0);
}
