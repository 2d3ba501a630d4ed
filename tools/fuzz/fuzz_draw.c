// The hook's draw entry, with any registers. Whatever it records must open again.
#include <stdlib.h>
#include <string.h>

#include "capture/tests/fake_gpu.h"
#include "capture/xenos.h"
#include "tools/fuzz/target.h"

static const uint32_t REGISTERS[] = {XENOS_VGT_MAX_VTX_INDX,      XENOS_VGT_MIN_VTX_INDX,
                                     XENOS_VGT_INDX_OFFSET,       XENOS_VGT_MULTI_PRIM_IB_RESET_INDX,
                                     XENOS_VGT_DMA_BASE,          XENOS_VGT_DMA_SIZE,
                                     XENOS_VGT_DRAW_INITIATOR,    XENOS_PA_SU_SC_MODE_CNTL,
                                     XENOS_RB_MODECONTROL,        XENOS_SQ_VS_CONST,
                                     XENOS_FETCH_CONSTANTS + 190, XENOS_FETCH_CONSTANTS + 191,
                                     XENOS_FETCH_CONSTANTS,       XENOS_FETCH_CONSTANTS + 1};

enum {
    REGISTER_COUNT = sizeof REGISTERS / sizeof *REGISTERS,
    STEP_BYTES = 6,
    MOST_STEPS = 64,
    LARGE_BUFFER = 300000
};

// Steps of a command, an operand and a word, which changes bits of a draw that works.
static void play(fake_gpu *gpu, const uint8_t *step) {
    uint32_t word;
    memcpy(&word, step + 2, sizeof word);
    if (step[0] % 8 < 4)
        gpu->registers[REGISTERS[step[1] % REGISTER_COUNT]] ^= word;
    else if (step[0] % 8 == 4)
        gpu->microcode[step[1] % gpu->microcode_words] ^= word;
    else if (step[0] % 8 < 7)
        fake_gpu_submit(gpu);
    else
        fake_gpu_swap(gpu);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const unsigned char zeros[LARGE_BUFFER];
    fake_gpu *gpu = fake_gpu_create(NULL);
    fake_mesh mesh = fake_gpu_upload_mesh(gpu, (const float[]){0, 0, 0, 1, 0, 0, 0, 2, 0}, 3,
                                          (const uint16_t[]){0, 1, 2}, 3);
    fake_gpu_upload(gpu, zeros, sizeof zeros);
    fake_gpu_bind(gpu, &mesh);
    for (size_t i = 0; i < size / STEP_BYTES && i < MOST_STEPS; i++)
        play(gpu, data + i * STEP_BYTES);
    fake_gpu_submit(gpu);
    fake_gpu_swap(gpu);
    const void *bytes = fake_gpu_finish(gpu, &size);
    shipcap_capture_error error;
    shipcap_capture *capture = shipcap_capture_open(bytes, size, &error);
    if (!capture)
        abort();
    shipcap_capture_write_log(capture, SHIPCAP_ALL_FRAMES, fuzz_sink());
    shipcap_capture_close(capture);
    fake_gpu_destroy(gpu);
    return 0;
}
