// Facts about the Xbox 360's GPU that several files need. The source is Xenia's register table and xenos.h.
#ifndef SHIPCAP_XENOS_H
#define SHIPCAP_XENOS_H

#include <stddef.h>
#include <stdint.h>

enum {
    XENOS_RB_SURFACE_INFO = 0x2000,
    XENOS_RB_COLOR_INFO = 0x2001,
    XENOS_RB_DEPTH_INFO = 0x2002,
    XENOS_RB_COLOR1_INFO = 0x2003, // and two more
    XENOS_PA_SC_SCREEN_SCISSOR_TL = 0x200E,
    XENOS_PA_SC_WINDOW_OFFSET = 0x2080,
    XENOS_PA_SC_WINDOW_SCISSOR_TL = 0x2081,
    XENOS_VGT_MAX_VTX_INDX = 0x2100,
    XENOS_VGT_MIN_VTX_INDX = 0x2101,
    XENOS_VGT_INDX_OFFSET = 0x2102,
    XENOS_VGT_MULTI_PRIM_IB_RESET_INDX = 0x2103,
    XENOS_RB_COLOR_MASK = 0x2104,
    XENOS_RB_STENCILREFMASK = 0x210D,
    XENOS_PA_CL_VPORT_XSCALE = 0x210F,
    XENOS_SQ_PROGRAM_CNTL = 0x2180,
    XENOS_VGT_DMA_BASE = 0x21FA,
    XENOS_VGT_DMA_SIZE = 0x21FB,
    XENOS_VGT_DRAW_INITIATOR = 0x21FC,
    XENOS_RB_DEPTHCONTROL = 0x2200,
    XENOS_RB_BLENDCONTROL0 = 0x2201,
    XENOS_RB_COLORCONTROL = 0x2202,
    XENOS_PA_CL_CLIP_CNTL = 0x2204,
    XENOS_PA_SU_SC_MODE_CNTL = 0x2205,
    XENOS_PA_CL_VTE_CNTL = 0x2206,
    XENOS_RB_MODECONTROL = 0x2208,
    XENOS_RB_BLENDCONTROL1 = 0x2209, // and two more
    XENOS_VGT_OUTPUT_PATH_CNTL = 0x2284,
    XENOS_VGT_HOS_CNTL = 0x2285,
    XENOS_PA_SU_VTX_CNTL = 0x2302,
    XENOS_SQ_VS_CONST = 0x2307,
    XENOS_FLOAT_CONSTANTS = 0x4000,
    XENOS_FETCH_CONSTANTS = 0x4800, // two words for each vertex buffer
    XENOS_BOOL_CONSTANTS = 0x4900,  // the loop constants follow
};

enum {
    XENOS_MEMORY_SIZE = 0x20000000,
    XENOS_FLOAT_CONSTANT_COUNT = 512, // of both shader stages
    XENOS_FETCH_CONSTANT_COUNT = 96,
    XENOS_MODE_COLOR_DEPTH = 4, // in the low 3 bits of RB_MODECONTROL
    XENOS_MODE_RESOLVE = 6,
};

enum { XENOS_SWAP_NONE, XENOS_SWAP_8_IN_16, XENOS_SWAP_8_IN_32, XENOS_SWAP_16_IN_32 };

// `count` is below 32.
static inline uint32_t xenos_bits(uint32_t word, uint32_t first, uint32_t count) {
    return word >> first & ((1u << count) - 1);
}

static inline int32_t xenos_signed_bits(uint32_t word, uint32_t first, uint32_t count) {
    uint32_t sign = 1u << (count - 1);
    return (int32_t)(xenos_bits(word, first, count) ^ sign) - (int32_t)sign;
}

// The GPU reads a little-endian word, then swaps it as the buffer's byte order says.
static inline uint32_t xenos_swap(uint32_t word, uint32_t order) {
    if (order == XENOS_SWAP_8_IN_16 || order == XENOS_SWAP_8_IN_32)
        word = (word & 0x00FF00FFu) << 8 | (word >> 8 & 0x00FF00FFu);
    if (order == XENOS_SWAP_16_IN_32 || order == XENOS_SWAP_8_IN_32)
        word = word << 16 | word >> 16;
    return word;
}

// Between the guest's order and the host's.
static inline void xenos_swap_words(uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        words[i] = xenos_swap(words[i], XENOS_SWAP_8_IN_32);
}

static inline uint32_t xenos_fetch_address(const uint32_t fetch[2]) {
    return fetch[0] & ~3u;
}

static inline uint32_t xenos_fetch_bytes(const uint32_t fetch[2]) {
    return xenos_bits(fetch[1], 2, 24) * 4;
}

static inline uint32_t xenos_constant_base(uint32_t sq_vs_const) {
    return xenos_bits(sq_vs_const, 0, 9);
}

#endif
