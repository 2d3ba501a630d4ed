// Plays the draws on a stand-in GPU, and has the hook's own recorder take them.
#include "capture/tests/fake_gpu.h"
#include "correlator/tests/scene_capture.h"

// An ALU instruction's swizzle counts each component from its own place.
static uint32_t broadcast(uint32_t component) {
    uint32_t swizzle = 0;
    for (uint32_t i = 0; i < 4; i++)
        swizzle |= ((component - i) & 3) << 2 * i;
    return swizzle;
}

// The stock shader has the position in r1, and ends in one dp4 for each row.
static void load_shader(fake_gpu *gpu, struct scene_layout layout) {
    fake_gpu_set_shader(gpu, 6, layout.first);
    uint32_t *alu = gpu->microcode + gpu->microcode_words - 12;
    if (layout.shape == SCENE_THREE_ROWS)
        alu[11] = (alu[11] & ~0xFF00u) | SCENE_LONE_W_ROW << 8;
    // mul r2, r1.xxxx, c0;  mad r2, r1.yyyy, c1, r2;  mad r2, r1.zzzz, c2, r2;  mad oPos, r1.wwww, c3, r2
    for (uint32_t k = 0; layout.shape == SCENE_COLUMNS && k < 4; k++, alu += 3) {
        alu[0] = k < 3 ? 0xC80F0002 : 0xC80F803E;
        alu[1] = broadcast(k) << 16;
        alu[2] = (k ? 0xAB010002 : 0xA1010000) | (layout.first + k) << 8;
    }
}

void scene_write_binary(FILE *out, const struct scene *scene, const struct scene_film *film, size_t first,
                        size_t end) {
    fake_gpu *gpu = fake_gpu_create(NULL);
    fake_mesh *meshes = POOL_NEW(scene->pool, fake_mesh, film->buffers.count);
    struct scene_constants constants = scene_constants_create();
    for (size_t i = first; i < end; i++) {
        const struct scene_draw *draw = &film->draws.items[i];
        const struct scene_buffer *buffer = &film->buffers.items[draw->buffer];
        if (!meshes[draw->buffer].vertex_count)
            meshes[draw->buffer] =
                fake_gpu_upload_mesh(gpu, buffer->points[0], buffer->point_count, buffer->indices.items,
                                     (uint32_t)buffer->indices.count);
        scene_constants_load(&constants, draw);
        fake_gpu_set_constants(gpu, 0, SCENE_CONSTANTS, constants.c[0]);
        fake_gpu_set_pass(gpu, scene->passes.items[draw->pass].target);
        load_shader(gpu, draw->layout);
        fake_gpu_draw(gpu, &meshes[draw->buffer]);
        if (i + 1 == end || draw[1].frame != draw->frame)
            fake_gpu_swap(gpu);
    }
    size_t size;
    const void *bytes = fake_gpu_finish(gpu, &size);
    fwrite(bytes, 1, size, out);
    fake_gpu_destroy(gpu);
    pool_release(meshes);
}
