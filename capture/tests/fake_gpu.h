// A register file and guest memory that stand in for an emulator in tests and benchmarks. It aborts on
// misuse and when memory runs out. Link $(FAKE_GPU) and $(CAPTURE_LIB).
#ifndef SHIPCAP_FAKE_GPU_H
#define SHIPCAP_FAKE_GPU_H

#include "capture/shipcap_recorder.h"

#define FAKE_GPU_MAX_MICROCODE_WORDS 192

// Tests may change any field between draws.
typedef struct fake_gpu {
    uint32_t registers[SHIPCAP_REGISTER_COUNT];
    uint32_t microcode[FAKE_GPU_MAX_MICROCODE_WORDS]; // in host order
    size_t microcode_words;
    unsigned char *memory; // guest memory from address 0; only what was uploaded can be read
    uint32_t memory_used;
    shipcap_hook *hook;         // where draws and swaps go, if not NULL
    shipcap_recorder *recorder; // otherwise here
    uint64_t frame;             // swaps so far; a frame lasts 1/60 s
} fake_gpu;

typedef struct fake_mesh {
    uint32_t vertex_address;
    uint32_t vertex_count;
    uint32_t stride_words;
    uint32_t index_address;
    uint32_t index_count; // 0: not indexed
    uint32_t primitive;   // triangles, as uploaded
} fake_mesh;

// Draws go to `hook`, which stays the caller's, or with NULL to a recorder of the GPU's own.
fake_gpu *fake_gpu_create(shipcap_hook *hook);
void fake_gpu_destroy(fake_gpu *gpu);

// Copies bytes into guest memory as they are, and returns their address.
uint32_t fake_gpu_upload(fake_gpu *gpu, const void *bytes, size_t size);

// Uploads big-endian vertices of 24 bytes that start with the position (three floats each in `positions`),
// and 16-bit indices. `indices` may be NULL.
fake_mesh fake_gpu_upload_mesh(fake_gpu *gpu, const float *positions, uint32_t vertex_count,
                               const uint16_t *indices, uint32_t index_count);

// Sets `count` constants from c[first], four floats each.
void fake_gpu_set_constants(fake_gpu *gpu, uint32_t first, uint32_t count, const float *values);

// Selects render targets that differ for each `pass` below 1024. Pass 0 is set at the start.
void fake_gpu_set_pass(fake_gpu *gpu, uint32_t pass);

// Loads a shader that fetches three floats by fetch constant 95 and multiplies them by the rows in
// c[first_row] .. c[first_row + 3]. The one loaded at the start has stride 6 and rows in c0..c3.
void fake_gpu_set_shader(fake_gpu *gpu, uint32_t stride_words, uint32_t first_row);

// Points the registers at a mesh; fake_gpu_submit draws with the registers as they are; _draw does both.
void fake_gpu_bind(fake_gpu *gpu, const fake_mesh *mesh);
void fake_gpu_submit(fake_gpu *gpu);
void fake_gpu_draw(fake_gpu *gpu, const fake_mesh *mesh);

void fake_gpu_resolve(fake_gpu *gpu);

// Ends a frame. The GPU's own recorder takes every frame, from the first draw on.
void fake_gpu_swap(fake_gpu *gpu);

// The capture that the GPU's own recorder made, valid until the GPU is destroyed.
const void *fake_gpu_finish(fake_gpu *gpu, size_t *size);

#endif
