// Tells a press of the key from auto-repeat by the timing alone, since hosts do not say which it is.
#ifndef SHIPCAP_KEY_FILTER_H
#define SHIPCAP_KEY_FILTER_H

#include <stdbool.h>
#include <stdint.h>

// Zeroed is a key that is up.
typedef struct shipcap_key_filter {
    uint64_t repeats_until_us; // a key-down before this time is a repeat
} shipcap_key_filter;

// Returns whether this is a new press.
static inline bool shipcap_key_filter_down(shipcap_key_filter *key, uint64_t now_us) {
    // Windows waits at most 1 s before the first repeat, and X11 660 ms unless it is told otherwise.
    enum { LONGEST_REPEAT_DELAY_US = 1100000 };
    bool is_press = now_us >= key->repeats_until_us;
    key->repeats_until_us = now_us + LONGEST_REPEAT_DELAY_US;
    return is_press;
}

static inline void shipcap_key_filter_up(shipcap_key_filter *key, uint64_t now_us) {
    // X11 may send each repeat as a release and a press, closer together than a finger can.
    enum { SHORTEST_RELEASE_US = 30000 };
    if (now_us < key->repeats_until_us)
        key->repeats_until_us = now_us + SHORTEST_RELEASE_US;
}

#endif
