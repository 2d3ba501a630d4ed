// PM4, the packets that the Xenos command processor reads, and the registers that the title sets.
#ifndef SHIPCAP_TITLE_PM4_H
#define SHIPCAP_TITLE_PM4_H

#include "tools/title/blob.h"

// Where a register begins a run, the comment names those that follow it.
enum {
    RB_SURFACE_INFO = 0x2000,         // RB_COLOR_INFO, RB_DEPTH_INFO
    PA_SC_SCREEN_SCISSOR_TL = 0x200E, // _BR
    PA_SC_WINDOW_OFFSET = 0x2080,     // PA_SC_WINDOW_SCISSOR_TL, _BR
    VGT_MAX_VTX_INDX = 0x2100,        // VGT_MIN_VTX_INDX, VGT_INDX_OFFSET
    RB_COLOR_MASK = 0x2104,
    PA_CL_VPORT_XSCALE = 0x210F, // XOFFSET, and the same for Y and Z
    SQ_PROGRAM_CNTL = 0x2180,
    VGT_DMA_BASE = 0x21FA, // VGT_DMA_SIZE
    VGT_DRAW_INITIATOR = 0x21FC,
    RB_DEPTHCONTROL = 0x2200,
    RB_BLENDCONTROL0 = 0x2201,
    PA_CL_CLIP_CNTL = 0x2204,
    PA_SU_SC_MODE_CNTL = 0x2205,
    PA_CL_VTE_CNTL = 0x2206,
    RB_MODECONTROL = 0x2208,
    PA_SU_VTX_CNTL = 0x2302,
    SQ_VS_CONST = 0x2307,     // SQ_PS_CONST
    RB_COPY_CONTROL = 0x2318, // RB_COPY_DEST_BASE, _PITCH, _INFO
    RB_DEPTH_CLEAR = 0x231D,  // RB_COLOR_CLEAR, _LO
    FLOAT_CONSTANTS = 0x4000,
    FETCH_CONSTANTS = 0x4800,
};

typedef enum {
    PM4_NOP = 0x10,
    PM4_DRAW_INDX = 0x22,
    PM4_IM_LOAD = 0x27,
    PM4_SET_CONSTANT = 0x2D,
    PM4_LOAD_ALU_CONSTANT = 0x2F,
    PM4_DRAW_INDX_2 = 0x36,
    PM4_INDIRECT_BUFFER = 0x3F,
} Pm4Opcode;

// The top half of SET_CONSTANT's first word, and the low bits of IM_LOAD's.
enum { PM4_FLOAT_CONSTANT = 0, PM4_FETCH_CONSTANT = 1, PM4_BOOLEAN_CONSTANT = 2 };
enum { PM4_VERTEX_SHADER = 0, PM4_PIXEL_SHADER = 1 };

// The header of a type 3 packet that has `count` words after it.
uint32_t pm4_header(Pm4Opcode opcode, size_t count);
void pm4_packet(Blob *commands, Pm4Opcode opcode, const uint32_t *words, size_t count);
// A type 0 packet, which sets a run of registers.
void pm4_registers(Blob *commands, uint32_t first, const uint32_t *values, size_t count);

#endif
