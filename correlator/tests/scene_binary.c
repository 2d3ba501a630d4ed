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

// Gives each part of the ship its own indices into one vertex buffer.
static void upload_together(fake_gpu *gpu, struct pool *pool, const struct scene_film *film,
                            fake_mesh *meshes) {
    LIST(float) points = {0};
    for (size_t i = 0; i < film->draws.count; i++) {
        const struct scene_draw *draw = &film->draws.items[i];
        const struct scene_buffer *buffer = &film->buffers.items[draw->buffer];
        if (!draw->instance || meshes[draw->buffer].index_count)
            continue;
        uint16_t *indices = POOL_NEW(pool, uint16_t, buffer->indices.count);
        for (size_t k = 0; k < buffer->indices.count; k++)
            indices[k] = (uint16_t)(buffer->indices.items[k] + points.count / 3);
        meshes[draw->buffer] = fake_gpu_upload_mesh(gpu, NULL, 0, indices, (uint32_t)buffer->indices.count);
        for (uint32_t k = 0; k < 3 * buffer->point_count; k++)
            LIST_ADD(pool, points, buffer->points[k / 3][k % 3]);
    }
    fake_mesh whole = fake_gpu_upload_mesh(gpu, points.items, (uint32_t)points.count / 3, NULL, 0);
    for (size_t i = 0; i < film->buffers.count; i++)
        if (meshes[i].index_count) {
            meshes[i].vertex_address = whole.vertex_address;
            meshes[i].vertex_count = whole.vertex_count;
        }
}

static void draw_in_calls(fake_gpu *gpu, const fake_mesh *mesh, uint32_t calls) {
    uint32_t triangles = mesh->index_count / 3;
    for (uint32_t k = 0; k < calls; k++) {
        uint32_t first = 3 * (triangles * k / calls), end = 3 * (triangles * (k + 1) / calls);
        fake_mesh share = *mesh;
        share.index_address += 2 * first;
        share.index_count = end - first;
        fake_gpu_draw(gpu, &share);
    }
}

void scene_write_binary(FILE *out, const struct scene *scene, const struct scene_film *film, size_t first,
                        size_t end) {
    fake_gpu *gpu = fake_gpu_create(NULL);
    fake_mesh *meshes = POOL_NEW(scene->pool, fake_mesh, film->buffers.count);
    struct scene_constants constants = scene_constants_create();
    if (scene->one_buffer)
        upload_together(gpu, scene->pool, film, meshes);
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
        draw_in_calls(gpu, &meshes[draw->buffer], draw->instance && scene->calls ? scene->calls : 1);
        if (i + 1 == end || draw[1].frame != draw->frame)
            fake_gpu_swap(gpu);
    }
    size_t size;
    const void *bytes = fake_gpu_finish(gpu, &size);
    fwrite(bytes, 1, size, out);
    fake_gpu_destroy(gpu);
    pool_release(meshes);
}
