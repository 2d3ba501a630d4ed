#ifndef SHIPCAP_TEXT_LOG_H
#define SHIPCAP_TEXT_LOG_H

#include "shipcap_capture.h"

#define SHIPCAP_LOG_POSITIONS 64
#define SHIPCAP_LOG_CONSTANTS 48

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

// The bytes that shipcap_capture_write_log writes for one frame.
uint64_t shipcap_log_size(const shipcap_capture *capture, size_t frame);

#endif
