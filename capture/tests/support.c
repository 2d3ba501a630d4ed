#include "support.h"

#include <stdlib.h>

recording scene;
const float triangle_positions[9] = {-20, 153.1539f, 45.9997f, 1, 2, 3, -0.5f, 0, 1000};

fake_mesh upload_triangle(fake_gpu *gpu) {
    return fake_gpu_upload_mesh(gpu, triangle_positions, 3, (const uint16_t[]){2, 0, 1}, 3);
}

static void scene_setup(void) {
    scene = (recording){.gpu = fake_gpu_create(NULL)};
    scene.triangle = upload_triangle(scene.gpu);
    fake_gpu_bind(scene.gpu, &scene.triangle);
}

static void scene_teardown(void) {
    shipcap_capture_close(scene.capture);
    fake_gpu_destroy(scene.gpu);
}

TCase *scene_case(const char *name) {
    TCase *tests = tcase_create(name);
    tcase_add_checked_fixture(tests, scene_setup, scene_teardown);
    return tests;
}

void scene_open(void) {
    fake_gpu_swap(scene.gpu);
    scene.bytes = fake_gpu_finish(scene.gpu, &scene.size);
    shipcap_capture_error error;
    scene.capture = shipcap_capture_open(scene.bytes, scene.size, &error);
    ck_assert_msg(scene.capture, "%s", error.message);
}

shipcap_capture_draw scene_draw(size_t index) {
    ck_assert_uint_lt(index, shipcap_capture_get_info(scene.capture)->draw_count);
    return shipcap_capture_get_draw(scene.capture, index);
}

void assert_positions(const shipcap_capture_draw *draw, uint32_t first, uint32_t count,
                      const float *expected) {
    shipcap_vertex_buffer buffer;
    ck_assert(shipcap_capture_position_buffer(draw, &buffer));
    for (size_t i = 0; i < count; i++) {
        float position[3];
        ck_assert(shipcap_vertex_buffer_decode(&buffer, first + (uint32_t)i, 1, 3, position));
        for (size_t c = 0; c < 3; c++)
            ck_assert_float_eq(position[c], expected[i * 3 + c]);
    }
}

char *log_text(const shipcap_capture *capture, size_t frame) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    ck_assert(shipcap_capture_write_log(capture, frame, file));
    ck_assert_int_eq(fclose(file), 0);
    return text;
}
