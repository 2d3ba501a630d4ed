#include "number_text.h"

#include <float.h>
#include <stdbool.h>
#include <string.h>

enum { LARGEST_EXACT_POWER = 22 };

static const double powers_of_ten[LARGEST_EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                              1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                              1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

// The number digits * 10^exponent.
typedef struct decimal {
    uint32_t digits;
    int exponent;
} decimal;

static int count_digits(uint64_t value) {
    int count = 1;
    for (; value >= 10; value /= 10)
        count++;
    return count;
}

// The last `count` digits.
static char *put_digits(char *out, uint64_t value, int count) {
    for (int i = count - 1; i >= 0; i--, value /= 10)
        out[i] = (char)('0' + value % 10);
    return out + count;
}

char *shipcap_put_unsigned(char *out, uint64_t value) {
    return put_digits(out, value, count_digits(value));
}

char *shipcap_put_hex(char *out, uint64_t value, int digits) {
    for (int i = digits - 1; i >= 0; i--, value >>= 4)
        out[i] = "0123456789ABCDEF"[value & 15];
    return out + digits;
}

// value / 10^decimals, with all of these decimals.
static char *put_with_point(char *out, uint64_t value, int decimals) {
    int count = count_digits(value);
    char *end = put_digits(out, value, count > decimals ? count : decimals + 1);
    if (!decimals)
        return end;
    for (int i = 0; i < decimals; i++)
        end[-i] = end[-i - 1];
    end[-decimals] = '.';
    return end + 1;
}

static double times_power_of_ten(double value, int exponent) {
    for (; exponent > LARGEST_EXACT_POWER; exponent -= LARGEST_EXACT_POWER)
        value *= powers_of_ten[LARGEST_EXACT_POWER];
    for (; exponent < -LARGEST_EXACT_POWER; exponent += LARGEST_EXACT_POWER)
        value /= powers_of_ten[LARGEST_EXACT_POWER];
    return exponent < 0 ? value / powers_of_ten[-exponent] : value * powers_of_ten[exponent];
}

// The margin is far more than the rounding of the doubles here, so any correct parser agrees.
static bool reads_back(decimal number, float value) {
    double exact = times_power_of_ten(number.digits, number.exponent);
    return exact <= FLT_MAX && (float)(exact * (1 - 1e-14)) == value && (float)(exact * (1 + 1e-14)) == value;
}

// The exponent of the leading digit of a positive value.
static int leading_exponent(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    // log10(2) is about 1233 / 4096. The bias keeps the dividend positive, so that it rounds down.
    int estimate = (((int)(bits >> 52) - 1023) * 1233 + 64 * 4096) / 4096 - 64;
    return times_power_of_ten(value, -estimate) >= 10 ? estimate + 1 : estimate;
}

// For a positive, finite value. Nine digits always read back.
static decimal to_decimal(float value) {
    int leading = leading_exponent(value);
    decimal number = {0, 0};
    for (int count = 6; count <= 9; count++) {
        number.exponent = leading - count + 1;
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is positive, and either side of a tie will do
        number.digits = (uint32_t)(times_power_of_ten(value, -number.exponent) + 0.5);
        if (count == 9 || reads_back(number, value))
            break;
    }
    for (; number.digits % 10 == 0; number.digits /= 10)
        number.exponent++;
    return number;
}

static char *put_decimal(char *out, decimal number) {
    int count = count_digits(number.digits);
    int leading = number.exponent + count - 1;
    if (leading < -5 || leading > 8) {
        out = put_with_point(out, number.digits, count - 1);
        *out++ = 'e';
        *out++ = leading < 0 ? '-' : '+';
        return put_digits(out, (uint64_t)(leading < 0 ? -leading : leading), 2);
    }
    if (number.exponent < 0)
        return put_with_point(out, number.digits, -number.exponent);
    return put_digits(put_digits(out, number.digits, count), 0, number.exponent);
}

// Writes the minus of a negative value or zero, and takes it off the value.
static char *put_sign(char *out, float *value) {
    uint32_t bits;
    memcpy(&bits, value, sizeof bits);
    if (bits >> 31) {
        *out++ = '-';
        *value = -*value;
    }
    return out;
}

char *shipcap_put_float(char *out, float value) {
    if (value != value)
        return shipcap_put_text(out, "nan");
    out = put_sign(out, &value);
    if (value == 0)
        return shipcap_put_text(out, "0");
    return value > FLT_MAX ? shipcap_put_text(out, "inf") : put_decimal(out, to_decimal(value));
}

char *shipcap_put_fixed(char *out, float value) {
    if (!(value > -1e14f && value < 1e14f))
        return shipcap_put_float(out, value);
    out = put_sign(out, &value);
    double scaled = (double)value * 10000; // exact: 24 bits times 14
    uint64_t whole = (uint64_t)scaled;
    double rest = scaled - (double)whole;
    if (rest > 0.5 || (rest == 0.5 && whole % 2))
        whole++;
    return put_with_point(out, whole, 4);
}
