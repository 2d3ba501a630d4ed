// An open capture, as reader.c builds it and reader_draw.c reads it.
#ifndef SHIPCAP_READER_H
#define SHIPCAP_READER_H

#include "array.h"
#include "format.h"

#include <string.h>

typedef struct reader_content {
    const unsigned char *bytes;
    uint64_t hash;
    uint32_t size;
} reader_content;

struct shipcap_capture {
    shipcap_capture_info info;
    shipcap_array contents[CONTENT_TYPE_COUNT]; // of reader_content
    shipcap_array shaders;                      // of shipcap_capture_shader
    shipcap_array draws;                        // of pointers to their payloads
    shipcap_array frames;                       // of shipcap_capture_frame
};

static inline const reader_content *reader_content_of(const shipcap_capture *capture, record_type type,
                                                      uint32_t number) {
    return (const reader_content *)capture->contents[type].items + number;
}

static inline draw_buffer reader_draw_buffer(const unsigned char *payload, uint32_t index) {
    draw_buffer buffer;
    memcpy(&buffer, payload + sizeof(draw_record) + index * sizeof buffer, sizeof buffer);
    return buffer;
}

// Decodes a shader record into `shader`, all but its id. Returns false if there is no memory. Free the shader
// in either case.
bool shipcap_reader_load_shader(const reader_content *record, shipcap_capture_shader *shader);
void shipcap_reader_free_shader(shipcap_capture_shader *shader);

#endif
