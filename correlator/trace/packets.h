// Runs PM4 packets as Xenia's command processor does, as far as they bear on vertices. It draws nothing.
#ifndef SHIPCAP_TRACE_PACKETS_H
#define SHIPCAP_TRACE_PACKETS_H

#include "capture/shipcap_hook.h"

enum { GPU_MAX_SHADER_WORDS = 0xFFFF };

struct gpu_host {
    shipcap_memory_fn *memory;
    void (*draw)(void *user, const shipcap_host_draw *draw);
    void *user; // for both
};

struct gpu {
    struct gpu_host host;
    uint64_t bin_mask, bin_select; // a predicated packet runs if they share a bit
    uint32_t registers[SHIPCAP_REGISTER_COUNT];
    size_t shader_words;                   // 0 until a vertex shader is loaded
    uint32_t shader[GPU_MAX_SHADER_WORDS]; // big-endian; a copy, since the guest may reuse the memory
};

// `gpu` is zeroed.
void gpu_start(struct gpu *gpu, struct gpu_host host);
// Ignores the registers that no draw depends on, from SHIPCAP_REGISTER_COUNT up.
void gpu_set_register(struct gpu *gpu, uint64_t index, uint32_t value);

// A packet is big-endian words, and needs no alignment. Its length counts the header.
size_t packet_words(const void *packet);
// Whether it calls an indirect buffer. The caller runs the packets in that.
bool packet_is_call(const void *packet);
// Needs packet_words() words. Returns NULL, or why the packet cannot be run.
const char *packet_run(struct gpu *gpu, const void *packet);

#endif
