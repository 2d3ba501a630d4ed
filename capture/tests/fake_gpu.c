// Register numbers and instruction words are written out here, apart from the library's own, so that tests
// hold the library to them.
#include "fake_gpu.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// Mapped, so that untouched pages cost nothing under sanitizers either.
#define MEMORY_BYTES ((size_t)512 << 20)

enum { FIRST_ADDRESS = 0x1000, MESH_STRIDE_WORDS = 6 };

static void require(bool condition, const char *what) {
    if (!condition) {
        (void)fprintf(stderr, "fake_gpu: %s\n", what);
        abort();
    }
}

fake_gpu *fake_gpu_create(shipcap_hook *hook) {
    fake_gpu *gpu = calloc(1, sizeof *gpu);
    require(gpu != NULL, "out of memory");
    gpu->memory = mmap(NULL, MEMORY_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    gpu->memory_used = FIRST_ADDRESS;
    gpu->hook = hook;
    gpu->recorder = hook ? NULL : shipcap_recorder_create(NULL);
    require(gpu->memory != MAP_FAILED && (hook || gpu->recorder), "out of memory");

    const float viewport[6] = {640, 640, -360, 360, 1, 0};
    memcpy(&gpu->registers[0x210F], viewport, sizeof viewport);
    gpu->registers[0x2000] = 1280;      // RB_SURFACE_INFO
    gpu->registers[0x2100] = 0xFFFFFF;  // VGT_MAX_VTX_INDX
    gpu->registers[0x2104] = 15;        // RB_COLOR_MASK
    gpu->registers[0x2206] = 0x43F;     // PA_CL_VTE_CNTL
    gpu->registers[0x2208] = 4;         // RB_MODECONTROL: colour and depth
    gpu->registers[0x2307] = 255 << 12; // SQ_VS_CONST
    fake_gpu_set_pass(gpu, 0);
    fake_gpu_set_shader(gpu, MESH_STRIDE_WORDS, 0);
    return gpu;
}

void fake_gpu_destroy(fake_gpu *gpu) {
    shipcap_recorder_destroy(gpu->recorder);
    munmap(gpu->memory, MEMORY_BYTES);
    free(gpu);
}

static uint32_t allocate(fake_gpu *gpu, size_t size) {
    uint32_t address = (gpu->memory_used + 31) & ~31u;
    require(size <= MEMORY_BYTES - address, "guest memory is full");
    gpu->memory_used = address + (uint32_t)size;
    return address;
}

uint32_t fake_gpu_upload(fake_gpu *gpu, const void *bytes, size_t size) {
    uint32_t address = allocate(gpu, size);
    memcpy(gpu->memory + address, bytes, size);
    return address;
}

static void put_big_endian(unsigned char *out, uint32_t value, size_t size) {
    for (size_t i = 0; i < size; i++)
        out[i] = (unsigned char)(value >> 8 * (size - 1 - i));
}

fake_mesh fake_gpu_upload_mesh(fake_gpu *gpu, const float *positions, uint32_t vertex_count,
                               const uint16_t *indices, uint32_t index_count) {
    fake_mesh mesh = {.vertex_address = allocate(gpu, (size_t)vertex_count * MESH_STRIDE_WORDS * 4),
                      .vertex_count = vertex_count,
                      .stride_words = MESH_STRIDE_WORDS,
                      .index_count = indices ? index_count : 0,
                      .primitive = SHIPCAP_PRIMITIVE_TRIANGLES};
    for (size_t i = 0; i < (size_t)vertex_count * 3; i++) {
        uint32_t bits;
        memcpy(&bits, &positions[i], sizeof bits);
        put_big_endian(gpu->memory + mesh.vertex_address + (i / 3 * MESH_STRIDE_WORDS + i % 3) * 4, bits, 4);
    }
    mesh.index_address = allocate(gpu, (size_t)mesh.index_count * 2);
    for (size_t i = 0; i < mesh.index_count; i++)
        put_big_endian(gpu->memory + mesh.index_address + i * 2, indices[i], 2);
    return mesh;
}

void fake_gpu_set_constants(fake_gpu *gpu, uint32_t first, uint32_t count, const float *values) {
    require(first + count <= 512, "no such constant");
    memcpy(&gpu->registers[0x4000 + 4 * first], values, (size_t)count * 16);
}

void fake_gpu_set_pass(fake_gpu *gpu, uint32_t pass) {
    gpu->registers[0x2001] = pass;        // RB_COLOR_INFO
    gpu->registers[0x2002] = 1024 + pass; // RB_DEPTH_INFO
}

void fake_gpu_set_shader(fake_gpu *gpu, uint32_t stride_words, uint32_t first_row) {
    require(stride_words < 256 && first_row <= 252, "no such shader");
    const uint32_t start[] = {
        0x00011003, 0x00001200, 0xC2000000,   // exec 3, one fetch; alloc position
        0x00004004, 0x00001200, 0xC4000000,   // exec 4..7; alloc interpolators
        0x00000008, 0x00002200, 0x00000000,   // exec_end; nop
        0x05F81000, 0x00393A88, stride_words, // vfetch r1.xyz1, r0.x, fetch constant 95, three floats
    };
    memcpy(gpu->microcode, start, sizeof start);
    gpu->microcode_words = sizeof start / sizeof *start;
    for (uint32_t row = 0; row < 4; row++) {
        const uint32_t dp4[] = {0xC800803E | 0x10000u << row, 0, 0xAF010000 | (first_row + row) << 8};
        memcpy(gpu->microcode + gpu->microcode_words, dp4, sizeof dp4);
        gpu->microcode_words += 3;
    }
}

void fake_gpu_bind(fake_gpu *gpu, const fake_mesh *mesh) {
    uint32_t count = mesh->index_count ? mesh->index_count : mesh->vertex_count;
    require(count <= 0xFFFF, "a draw has at most 65,535 indices");
    gpu->registers[0x4800 + 2 * 95] = mesh->vertex_address | 3;
    gpu->registers[0x4801 + 2 * 95] = mesh->vertex_count * mesh->stride_words << 2 | 2;
    gpu->registers[0x21FA] = mesh->index_address;
    gpu->registers[0x21FB] = mesh->index_count | 1u << 30;
    gpu->registers[0x21FC] = mesh->primitive | (mesh->index_count ? 0 : 2u << 6) | count << 16;
}

static const void *read_memory(void *user, uint32_t address, uint32_t size) {
    const fake_gpu *gpu = user;
    require(size && (uint64_t)address + size <= MEMORY_BYTES, "asked for a range outside guest memory");
    return address >= FIRST_ADDRESS && address + size <= gpu->memory_used ? gpu->memory + address : NULL;
}

void fake_gpu_submit(fake_gpu *gpu) {
    if (gpu->hook && !shipcap_hook_is_recording(gpu->hook))
        return;
    shipcap_host_draw draw = {.registers = gpu->registers,
                              .microcode = gpu->microcode,
                              .microcode_words = gpu->microcode_words,
                              .memory = read_memory,
                              .memory_user = gpu};
    if (gpu->hook)
        shipcap_hook_draw(gpu->hook, &draw);
    else
        require(shipcap_recorder_draw(gpu->recorder, &draw), "the recorder stopped");
}

void fake_gpu_draw(fake_gpu *gpu, const fake_mesh *mesh) {
    fake_gpu_bind(gpu, mesh);
    fake_gpu_submit(gpu);
}

void fake_gpu_resolve(fake_gpu *gpu) {
    uint32_t mode = gpu->registers[0x2208];
    gpu->registers[0x2208] = 6;
    fake_gpu_submit(gpu);
    gpu->registers[0x2208] = mode;
}

void fake_gpu_swap(fake_gpu *gpu) {
    if (gpu->hook)
        shipcap_hook_swap(gpu->hook);
    else
        require(shipcap_recorder_end_frame(gpu->recorder, gpu->frame, gpu->frame * 1000000 / 60),
                "the recorder stopped");
    gpu->frame++;
}

const void *fake_gpu_finish(fake_gpu *gpu, size_t *size) {
    require(gpu->recorder != NULL, "a hook writes its captures to files");
    return shipcap_recorder_finish(gpu->recorder, size);
}
