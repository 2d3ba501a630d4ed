#ifndef SHIPCAP_VERTEX_FORMAT_H
#define SHIPCAP_VERTEX_FORMAT_H

#include "shipcap_capture.h"

// Components are packed from the low bits of the first word upwards.
typedef struct shipcap_vertex_format {
    uint8_t number;
    uint8_t words;
    uint8_t components;
    bool is_float;
    uint8_t bits[4];
} shipcap_vertex_format;

// NULL if Xenos has no vertex format of this number.
const shipcap_vertex_format *shipcap_vertex_format_find(uint32_t number);

#endif
