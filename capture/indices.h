// How the GPU turns an index buffer into vertex numbers, after Xenia's primitive processor.
#ifndef SHIPCAP_INDICES_H
#define SHIPCAP_INDICES_H

#include "shipcap_capture.h"

typedef struct shipcap_index_registers {
    uint32_t initiator; // VGT_DRAW_INITIATOR
    uint32_t dma_base;
    uint32_t dma_size;
    uint32_t max_index;
    uint32_t min_index;
    uint32_t offset;
    uint32_t restart_index;
} shipcap_index_registers;

typedef enum shipcap_index_source {
    SHIPCAP_INDEX_SOURCE_BUFFER,
    SHIPCAP_INDEX_SOURCE_COUNTER,
    SHIPCAP_INDEX_SOURCE_UNSUPPORTED, // indices inside the packet, which Xenia does not draw either
} shipcap_index_source;

// The registers, decoded. It has no padding, and fields that do not apply are the same for every draw.
typedef struct shipcap_index_layout {
    uint32_t source; // a shipcap_index_source
    uint32_t primitive;
    uint32_t count;
    uint32_t index_bytes; // 2 or 4; 0 without a buffer
    uint32_t byte_order;
    uint32_t restart_index; // SHIPCAP_INDEX_RESTART, which no index equals, if restarts are off
    uint32_t offset;
    uint32_t min_index;
    uint32_t max_index;
} shipcap_index_layout;

// `cull_control` is PA_SU_SC_MODE_CNTL, which enables restarts.
shipcap_index_layout shipcap_index_layout_of(const shipcap_index_registers *registers, uint32_t cull_control);

// The vertex number of the draw's index `i`, or SHIPCAP_INDEX_RESTART.
uint32_t shipcap_index_at(const shipcap_index_layout *layout, const unsigned char *buffer, uint32_t i);

#endif
