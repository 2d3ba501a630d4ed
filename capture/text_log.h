#ifndef SHIPCAP_TEXT_LOG_H
#define SHIPCAP_TEXT_LOG_H

#include "number_text.h"
#include "shipcap_capture.h"

#define SHIPCAP_LOG_POSITIONS 64
#define SHIPCAP_LOG_CONSTANTS 48

enum {
    // Every number with its punctuation, and the rest of the three lines.
    SHIPCAP_LOG_DRAW_TEXT_MAX =
        (SHIPCAP_LOG_POSITIONS * 3 + SHIPCAP_LOG_CONSTANTS * 4) * (SHIPCAP_NUMBER_TEXT_MAX + 4) + 512,
};

// What the log says of one draw.
typedef struct shipcap_log_draw {
    uint32_t address, stride_words, vertex_count, index_count, primitive, first_vertex, flags, constant_base;
    uint64_t shader;
    size_t position_count, constant_count;
    float positions[SHIPCAP_LOG_POSITIONS * 3], constants[SHIPCAP_LOG_CONSTANTS * 4];
} shipcap_log_draw;

typedef struct shipcap_log_output {
    FILE *file; // NULL: only count
    uint64_t size;
} shipcap_log_output;

// Both return false, with errno set, if the write fails.
bool shipcap_log_start_frame(shipcap_log_output *output, size_t frame);
bool shipcap_log_write_draw(shipcap_log_output *output, const shipcap_log_draw *draw);

// The lines of one draw of a capture. Returns their end.
char *shipcap_log_put_captured(char *out, const shipcap_capture *capture, size_t index);

// The bytes that shipcap_capture_write_log writes for one frame.
uint64_t shipcap_log_size(const shipcap_capture *capture, size_t frame);

#endif
