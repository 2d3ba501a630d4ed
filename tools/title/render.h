// Turns the scene into what the GPU reads: buffers, microcode, and a command buffer for each frame.
#ifndef SHIPCAP_TITLE_RENDER_H
#define SHIPCAP_TITLE_RENDER_H

#include "tools/title/blob.h"
#include "tools/title/variants.h"

// Guest physical addresses. The title claims everything from MEMORY_START to MEMORY_END.
enum {
    MEMORY_START = 0x10100000,
    RING_ADDRESS = 0x10200000,
    READ_POINTER_ADDRESS = 0x10210000,
    FRONT_BUFFER_ADDRESS = 0x10300000,
    DATA_ADDRESS = 0x10700000,
    MEMORY_END = 0x12100000,
};

typedef struct {
    uint32_t address, words;
} Span;

typedef struct {
    Blob data; // lies at DATA_ADDRESS; the caller frees it
    Span frames[FRAME_COUNT];
} Rendering;

void render_loop(Rendering *rendering, const Variant *variant);
// Moves `bytes` into the rendering's data, and frees them.
Span render_store(Rendering *rendering, Blob bytes);

#endif
