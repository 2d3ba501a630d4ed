// What a vertex shader fetches, and which of it flows into the position export.
#ifndef SHIPCAP_SHADER_INPUTS_H
#define SHIPCAP_SHADER_INPUTS_H

#include "shipcap_capture.h"
#include "xenos.h"

enum { SHIPCAP_MAX_ATTRIBUTES = 64 };

// How the shader reads the buffer of one fetch constant.
typedef struct shipcap_buffer_use {
    uint32_t fetch_constant;
    uint32_t stride_words;
    uint32_t reach_words; // from the start of a vertex, all that is fetched for it
    bool by_vertex_index; // the draw's indices, the stride and the reach bound every fetch
} shipcap_buffer_use;

typedef struct shipcap_shader_inputs {
    uint32_t buffer_count;
    shipcap_buffer_use
        buffers[XENOS_FETCH_CONSTANT_COUNT]; // also of attributes past the most that are listed
    uint32_t attribute_count;
    shipcap_attribute attributes[SHIPCAP_MAX_ATTRIBUTES];
    uint64_t position_sources; // bit i: the value of attribute i may reach the position
} shipcap_shader_inputs;

// Takes every branch, so the result holds for any constants. Returns false, with no inputs, if the microcode
// is malformed. Its time is bounded by the microcode's size.
bool shipcap_shader_inputs_find(const uint32_t *microcode, size_t words, shipcap_shader_inputs *inputs);

#endif
