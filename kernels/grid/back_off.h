// What follows a poll that failed.
DEVICE void back_off() {
    if (SLEEP_NS != sleep_ns_none)
        sleep_ns(SLEEP_NS);
}
