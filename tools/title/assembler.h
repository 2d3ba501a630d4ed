// A small assembler for Xenos shader microcode.
#ifndef SHIPCAP_TITLE_ASSEMBLER_H
#define SHIPCAP_TITLE_ASSEMBLER_H

#include "tools/title/blob.h"

// `source` has one instruction a line:
//
//     vfetch r1.xyz1, FORMAT, OFFSET, STRIDE   from fetch constant 95, by r0.x; in words
//     vfetch_mini r2.xyz0, FORMAT, OFFSET      from the same vertex as the last vfetch
//     alloc position | interpolators | colors
//     mad_sat r3.xy, -r2.zw, c8.x, r3          a short swizzle repeats its last component
//     mova r5.w, r7.x                          sets a0, which a source such as c68[a0] adds to its register
//     if b37 | else | endif                    by a boolean constant; not nested
//
// Destinations are rN, oPos, oN (an interpolator) and oC0. The formats are float2, float3, short2n, short4n,
// dec3n, ubyte4 and ubyte4n. Returns big-endian microcode; a line that it cannot read fails the program.
Blob assemble_shader(const char *source);

#endif
