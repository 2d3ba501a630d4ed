#include "tools/title/assembler.h"
#include "tools/title/tests/suites.h"

#include <stdio.h>
#include <stdlib.h>

// The words are worked out from the bit fields in Xenia's ucode.h.
static const struct {
    const char *source;
    uint32_t words[3];
} INSTRUCTIONS[] = {
    {"vfetch r1.xyz1, float3, 2, 5", {0x05F81000, 0x00393A88, 0x00000205}},
    {"vfetch_mini r3.zyxw, ubyte4n, 4", {0x05F83000, 0x4006060A, 0x00000400}},
    {"dp4 oPos.z, r1, c2", {0xC804803E, 0x00000000, 0xAF010200}},
    {"mad_sat r3.xy, -r2.zw, c8.x, r3", {0xC9030003, 0x041A6C00, 0xAB020803}},
    {"dp4 r5.x, r1, c68[a0]", {0xC8010005, 0xA0000000, 0xAF014400}},
    {"vfetch r1.yxwz, short4n, 0, 5", {0x05F81000, 0x001A14C1, 0x00000005}},
    {"rsq r5.w, r4.x", {0x58800505, 0x0000006C, 0xE2000004}},
};

START_TEST(encodes_an_instruction) {
    Blob microcode = assemble_shader(INSTRUCTIONS[_i].source);
    ck_assert_uint_eq(microcode.size, 24);
    for (size_t i = 0; i < 3; i++)
        ck_assert_uint_eq(blob_word_at(&microcode, 12 + 4 * i), INSTRUCTIONS[_i].words[i]);
    free(microcode.bytes);
}
END_TEST

static const struct {
    const char *source;
    uint32_t words[6];
} FLOWS[] = {
    // exec 2 (a fetch); alloc position; exec_end 3 (serialised); nop.
    {"vfetch r1.xyz1, float3, 0, 3\nalloc position\nmax oPos, r1, r1\n",
     {0x00011002, 0x00001200, 0xC2000000, 0x00021003, 0x00002200, 0}},
    // cexec b37, 2; cexec !b37, 3; exec_end 4; nop.
    {"if b37\nfrc r0, r1\nelse\nfrc r0, r2\nendif\nfrc r0, r0\n",
     {0x00001002, 0x10033494, 0x30940000, 0x00001004, 0x00002200, 0}},
};

START_TEST(splits_the_control_flow) {
    Blob microcode = assemble_shader(FLOWS[_i].source);
    for (size_t i = 0; i < COUNT_OF(FLOWS[_i].words); i++)
        ck_assert_uint_eq(blob_word_at(&microcode, 4 * i), FLOWS[_i].words[i]);
    free(microcode.bytes);
}
END_TEST

static const char *const FAULTS[] = {"",
                                     "alloc position",
                                     "frobnicate r0, r1",
                                     "add r0.q, r1, r2",
                                     "add r0, x1, r2",
                                     "add r0, r1",
                                     "frc r0, r1, r2",
                                     "add c0, r1, r2",
                                     "add r0, o1, r2",
                                     "add r64, r1, r2",
                                     "add r0, r1[a0], r2",
                                     "else\nmax r0, r1, r1",
                                     "if b1\nmax r0, r1, r1",
                                     "vfetch r1, float9, 0, 3"};

START_TEST(refuses_a_faulty_line) {
    ck_assert_ptr_nonnull(freopen("/dev/null", "w", stderr));
    free(assemble_shader(FAULTS[_i]).bytes);
}
END_TEST

TCase *assembler_tests(void) {
    TCase *tests = tcase_create("assembler");
    tcase_add_loop_test(tests, encodes_an_instruction, 0, COUNT_OF(INSTRUCTIONS));
    tcase_add_loop_test(tests, splits_the_control_flow, 0, COUNT_OF(FLOWS));
    tcase_add_loop_exit_test(tests, refuses_a_faulty_line, 2, 0, COUNT_OF(FAULTS));
    return tests;
}
