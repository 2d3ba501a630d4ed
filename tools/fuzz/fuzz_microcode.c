#include <string.h>

#include "capture/tests/fake_gpu.h"
#include "capture/xenos.h"
#include "tools/fuzz/target.h"

// The input is a vertex shader in host order. It also serves as the boolean and loop constants.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const float positions[] = {0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3};
    fake_gpu *gpu = fake_gpu_create(NULL);
    fake_mesh mesh = fake_gpu_upload_mesh(gpu, positions, 4, (const uint16_t[]){0, 1, 2, 0, 2, 3}, 6);
    for (uint32_t i = 0; i < SHIPCAP_CONSTANT_COUNT; i++)
        fake_gpu_set_constants(gpu, i, 1, (const float[]){(float)(i % 4), 1, (float)i - 3, 0.5f});
    size_t words = size / 4 < FAKE_GPU_MAX_MICROCODE_WORDS ? size / 4 : FAKE_GPU_MAX_MICROCODE_WORDS;
    if (words) {
        memcpy(gpu->microcode, data, 4 * words);
        memcpy(&gpu->registers[XENOS_BOOL_CONSTANTS], data,
               size < sizeof(shipcap_flow_constants) ? size : sizeof(shipcap_flow_constants));
    }
    gpu->microcode_words = words;
    fake_gpu_draw(gpu, &mesh);
    fake_gpu_swap(gpu);
    const void *capture = fake_gpu_finish(gpu, &size);
    fuzz_recording(capture, size);
    fake_gpu_destroy(gpu);
    return 0;
}
