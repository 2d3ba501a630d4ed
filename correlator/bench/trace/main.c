// Times the replay of a trace against decompressing it: of the files that are named, or else of a synthetic
// frame of a game's size and of the test title's frame.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "correlator/tests/trace_writer.h"
#include "correlator/trace/records.h"
#include "correlator/trace/trace.h"

enum { RUNS = 9, PAGE = 4096, EDRAM_BYTES = 10 << 20 };
enum { MESHES = 500, PASSES = 4, VERTICES = 1500, INDICES = 6000 };
enum { TEXTURE_BYTES = 32 * PAGE, TEXTURE_ADDRESS = 0x10000000 };

static uint32_t next_random(uint32_t *state) {
    *state = *state * 1664525 + 1013904223;
    return *state >> 8;
}

// Blocks of 8 bytes, as in DXT1, of which half repeat a recent one.
static void fill_texture(uint32_t *words, size_t size, uint32_t *random) {
    for (size_t i = 0; i < size / 4; i += 2) {
        size_t back = next_random(random) >> 8 & 127;
        bool repeats = back < 64 && i >= 128;
        for (size_t j = i; j < i + 2; j++)
            words[j] = repeats ? words[j - 2 * back - 2] : next_random(random) * 257;
    }
}

static fake_mesh upload_mesh(fake_gpu *gpu, uint32_t *random) {
    float positions[3 * VERTICES];
    uint16_t indices[INDICES];
    for (size_t i = 0; i < sizeof positions / sizeof *positions; i++)
        positions[i] = (float)next_random(random) / 65536;
    for (size_t i = 0; i < INDICES; i++)
        indices[i] = (uint16_t)((i / 4 + next_random(random) % 8) % VERTICES);
    gpu->memory_used = (gpu->memory_used + PAGE - 1) / PAGE * PAGE;
    return fake_gpu_upload_mesh(gpu, positions, VERTICES, indices, INDICES);
}

static struct mapping synthetic_frame(struct pool *pool) {
    fake_gpu *gpu = fake_gpu_create(NULL);
    struct trace_writer writer = writer_start(pool, gpu);
    uint32_t random = 1, *texture = POOL_NEW(pool, uint32_t, EDRAM_BYTES / 4);
    fill_texture(texture, EDRAM_BYTES, &random);
    writer_edram(&writer, texture, EDRAM_BYTES);
    fake_mesh *meshes = POOL_NEW(pool, fake_mesh, MESHES);
    for (uint32_t i = 0; i < PASSES * MESHES; i++) {
        uint32_t constants[2 + 64] = {writer_header(0x2D, 1 + 64)};
        fill_texture(constants + 2, 64 * sizeof *constants, &random);
        writer_packet(&writer, constants, 2 + 64);
        if (i < MESHES)
            meshes[i] = upload_mesh(gpu, &random);
        writer_draw_start(&writer, gpu, &meshes[i % MESHES], false);
        if (i < MESHES) {
            uint32_t address = meshes[i].vertex_address, pages = (gpu->memory_used - address) / PAGE + 1;
            writer_memory(&writer, address, gpu->memory + address, (size_t)pages * PAGE);
            fill_texture(texture, TEXTURE_BYTES, &random);
            writer_memory(&writer, TEXTURE_ADDRESS + i * TEXTURE_BYTES, texture, TEXTURE_BYTES);
        }
        writer_packet_end(&writer);
    }
    writer_swap(&writer);
    fake_gpu_destroy(gpu);
    return writer_file(&writer);
}

// Everything that is compressed, each record into the same buffer: the least that decompressing can cost.
static double time_decompressing(const struct mapping *file, struct pool *pool) {
    LIST(char) buffer = {0};
    struct trace_record record;
    const char *cause;
    double start = clock_seconds();
    for (size_t at = TRACE_HEADER_BYTES; trace_record_read(file, at, &record, &cause) == TRACE_WHOLE;
         at = record.end) {
        if (!record.compressed)
            continue;
        LIST_RESERVE(pool, buffer, record.size);
        if (!trace_record_decode(&record, buffer.items))
            break;
    }
    pool_release(buffer.items);
    return clock_seconds() - start;
}

static bool report(const char *name, const struct mapping *file, struct pool *pool, struct error *error) {
    double replaying = INFINITY, decompressing = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        double start = clock_seconds();
        shipcap_recorder *recorder = trace_replay(name, file, error);
        if (!recorder)
            return false;
        size_t size;
        shipcap_recorder_finish(recorder, &size);
        replaying = fmin(replaying, clock_seconds() - start);
        shipcap_recorder_destroy(recorder);
        decompressing = fmin(decompressing, time_decompressing(file, pool));
    }
    say(stdout, "%-28s %8.2f MB  replay %7.2f ms  decompress %7.2f ms  ratio %5.2f", name,
        (double)file->size / 1e6, replaying * 1e3, decompressing * 1e3, replaying / decompressing);
    return true;
}

static bool report_file(const char *path, struct pool *pool, struct error *error) {
    struct mapping file = {0};
    bool done = file_map(path, &file, error) && report(path, &file, pool, error);
    file_unmap(&file);
    return done;
}

int main(int argc, char **argv) {
    struct pool *pool = pool_create();
    struct error error;
    bool done = true;
    if (argc == 1) {
        struct mapping frame = synthetic_frame(pool);
        done = report("synthetic, 2000 draws", &frame, pool, &error) &&
               report_file("data/demo/frame.xtr", pool, &error);
    }
    for (int i = 1; done && i < argc; i++)
        done = report_file(argv[i], pool, &error);
    if (!done)
        say(stderr, "%s", error.text);
    pool_destroy(pool);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
