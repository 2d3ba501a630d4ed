// Numbers as text. printf is not used: it follows the locale, which is the host's, and it is slow.
//
// Each function writes at `out`, with no terminator, and returns the end of what it wrote.
#ifndef SHIPCAP_NUMBER_TEXT_H
#define SHIPCAP_NUMBER_TEXT_H

#include <stdint.h>

// The longest number.
enum { SHIPCAP_NUMBER_TEXT_MAX = 24 };

static inline char *shipcap_put_text(char *out, const char *text) {
    while (*text)
        *out++ = *text++;
    return out;
}

char *shipcap_put_unsigned(char *out, uint64_t value);

// In capitals, with leading zeros.
char *shipcap_put_hex(char *out, uint64_t value, int digits);

// Digits that read back as the same float: six or fewer if they do, else up to nine. Or nan, inf, -inf.
char *shipcap_put_float(char *out, float value);

// As %.4f does, up to 1e14; beyond that as shipcap_put_float.
char *shipcap_put_fixed(char *out, float value);

#endif
