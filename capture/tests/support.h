// What the suites of capture/ share.
#ifndef SHIPCAP_TESTS_SUPPORT_H
#define SHIPCAP_TESTS_SUPPORT_H

#include "fake_gpu.h"

#include <check.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// Register numbers, from Xenia's register table.
enum {
    REG_WINDOW_OFFSET = 0x2080,
    REG_MAX_INDEX = 0x2100,
    REG_MIN_INDEX = 0x2101,
    REG_INDEX_OFFSET = 0x2102,
    REG_RESTART_INDEX = 0x2103,
    REG_VIEWPORT = 0x210F,
    REG_DMA_BASE = 0x21FA,
    REG_DMA_SIZE = 0x21FB,
    REG_INITIATOR = 0x21FC,
    REG_CULL_CONTROL = 0x2205,
    REG_MODE_CONTROL = 0x2208,
    REG_VS_CONST = 0x2307,
    REG_FETCH_95 = 0x48BE,
};

// A GPU with a recorder of its own and a triangle bound, for each test of a case that uses the fixture.
typedef struct recording {
    fake_gpu *gpu;
    fake_mesh triangle;
    const unsigned char *bytes;
    size_t size;
    shipcap_capture *capture;
} recording;

extern recording scene;
extern const float triangle_positions[9];

TCase *scene_case(const char *name);
fake_mesh upload_triangle(fake_gpu *gpu);
// Ends the frame and the recording, and opens it.
void scene_open(void);
shipcap_capture_draw scene_draw(size_t index);
void assert_positions(const shipcap_capture_draw *draw, uint32_t first, uint32_t count,
                      const float *expected);

// The caller frees it.
char *log_text(const shipcap_capture *capture, size_t frame);

TCase *recorder_tests(void);
TCase *geometry_tests(void);
TCase *shader_tests(void);
TCase *damage_tests(void);
TCase *text_tests(void);
TCase *hook_tests(void);
TCase *fault_tests(void);

#endif
