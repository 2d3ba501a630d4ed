// Decodes vertex attributes as Xenia's shader interpreter does.
#include "vertex_format.h"

#include "xenos.h"

#include <string.h>

static const shipcap_vertex_format formats[] = {
    {57, 3, 3, true, {32, 32, 32}},
    {38, 4, 4, true, {32, 32, 32, 32}},
    {37, 2, 2, true, {32, 32}},
    {36, 1, 1, true, {32}},
    {32, 2, 4, true, {16, 16, 16, 16}},
    {31, 1, 2, true, {16, 16}},
    {35, 4, 4, false, {32, 32, 32, 32}},
    {34, 2, 2, false, {32, 32}},
    {33, 1, 1, false, {32}},
    {26, 2, 4, false, {16, 16, 16, 16}},
    {25, 1, 2, false, {16, 16}},
    {17, 1, 3, false, {10, 11, 11}},
    {16, 1, 3, false, {11, 11, 10}},
    {7, 1, 4, false, {10, 10, 10, 2}},
    {6, 1, 4, false, {8, 8, 8, 8}},
};

const shipcap_vertex_format *shipcap_vertex_format_find(uint32_t number) {
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (formats[i].number == number)
            return &formats[i];
    return NULL;
}

static float float_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static float power_of_two(int32_t exponent) {
    return float_from_bits((uint32_t)(127 + exponent) << 23);
}

// Xenos's halves have no infinity and no NaN: the top exponent is an ordinary one.
static float decode_half(uint32_t half) {
    uint32_t exponent = xenos_bits(half, 10, 5);
    uint32_t mantissa = xenos_bits(half, 0, 10);
    float value = exponent ? float_from_bits((exponent + 112) << 23 | mantissa << 13)
                           : (float)mantissa * power_of_two(-24);
    return half & 0x8000 ? -value : value;
}

static float decode_integer(const shipcap_attribute *attribute, uint32_t field, uint32_t bits) {
    double range = (double)((uint64_t)1 << bits);
    double value = field;
    if (attribute->is_signed && field >> (bits - 1))
        value -= range;
    if (!attribute->is_normalized)
        return (float)value;
    if (!attribute->is_signed)
        return (float)(value / (range - 1));
    if (attribute->no_zero)
        return (float)((2 * value + 1) / (range - 1));
    value /= range / 2 - 1;
    return (float)(value < -1 ? -1 : value);
}

static float decode_component(const shipcap_vertex_buffer *buffer, const shipcap_vertex_format *format,
                              const unsigned char *vertex, uint32_t first_bit, uint32_t bits) {
    uint32_t word;
    memcpy(&word, vertex + first_bit / 32 * sizeof word, sizeof word);
    word = xenos_swap(word, buffer->byte_order);
    uint32_t field = bits == 32 ? word : xenos_bits(word, first_bit % 32, bits);
    if (!format->is_float)
        return decode_integer(buffer->attribute, field, bits);
    return bits == 32 ? float_from_bits(field) : decode_half(field);
}

bool shipcap_vertex_buffer_decode(const shipcap_vertex_buffer *buffer, uint32_t first, uint32_t count,
                                  uint32_t components, float *out) {
    if (!buffer->attribute || components > 4 || first < buffer->first_stored ||
        (uint64_t)first + count > (uint64_t)buffer->first_stored + buffer->stored_count)
        return false;
    const shipcap_attribute *attribute = buffer->attribute;
    const shipcap_vertex_format *format = shipcap_vertex_format_find(attribute->format);
    float scale = power_of_two(attribute->exponent_bias);
    for (uint32_t i = 0; i < count; i++) {
        int64_t word = (int64_t)(first + i) * attribute->stride_words + attribute->offset_words;
        const unsigned char *vertex = buffer->bytes + (word * 4 - buffer->first_byte);
        uint32_t first_bit = 0;
        for (uint32_t c = 0; c < components; c++) {
            uint32_t bits = format->bits[c];
            *out++ = bits ? decode_component(buffer, format, vertex, first_bit, bits) * scale : 0;
            first_bit += bits;
        }
    }
    return true;
}
