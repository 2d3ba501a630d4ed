// Writes a few small, valid inputs for each fuzz target into FOLDER/TARGET/. Run from the repository's root.
#include <stdlib.h>
#include <string.h>

#include "correlator/draws/recording.h"
#include "correlator/tests/scene.h"
#include "correlator/tests/stage_writer.h"
#include "correlator/tests/trace_writer.h"

struct sower {
    struct pool *pool;
    const char *folder;
    size_t count;
};

static void require(bool done, const struct error *error) {
    if (!done) {
        say(stderr, "fuzz-seeds: %s", error->text);
        exit(2);
    }
}

static void sow(struct sower *sower, const char *target, const void *bytes, size_t size) {
    struct error error = {.text = "a seed could not be written"};
    const char *folder = pool_format(sower->pool, "%s/%s", sower->folder, target);
    require(folder_create(folder, &error) &&
                blob_save((struct blob){(unsigned char *)bytes, size},
                          pool_format(sower->pool, "%s/seed%zu", folder, sower->count++), 0),
            &error);
}

static void sow_file(struct sower *sower, const char *target, const char *path) {
    struct mapping file;
    struct error error;
    require(file_map(path, &file, &error), &error);
    sow(sower, target, file.bytes, file.size);
    file_unmap(&file);
}

static void sow_text(struct sower *sower, const char *target, const char *text) {
    sow(sower, target, text, strlen(text));
}

static void sow_scenes(struct sower *sower) {
    struct scene *scene = scene_create(sower->pool, 1);
    scene_add_instance(scene, scene->ship,
                       scene_add_part(scene, scene->ship, "hull", 24, (double[]){100, 80, 300}, false),
                       mat4_identity());
    struct scene_part *gun = scene_add_part(scene, scene->ship, "gun", 26, (double[]){20, 20, 30}, false);
    scene_add_instance(scene, scene->ship, gun, mat4_move(30, 40, 0))->spin = 0.1;
    scene_add_instance(scene, scene->ship, gun, mat4_move(-30, 40, 0))->flipped_buffer = true;
    scene->frames = 2;
    scene->clutter = 0;
    for (enum scene_form form = SCENE_TEXT; form <= SCENE_FIRST_HOOK; form++)
        sow_file(
            sower, form == SCENE_BINARY ? "capture" : "log",
            scene_write(scene, form, pool_format(sower->pool, "%s/scene", sower->folder)).captures.items[0]);
}

static void sow_shaders(struct sower *sower) {
    struct recording recording;
    struct error error;
    require(recording_open(&recording, (const char *const[]){"data/demo/capture.shipcap"}, 1, &error),
            &error);
    const shipcap_capture *capture = recording.sources.items[0].capture;
    for (size_t i = 0; i < shipcap_capture_get_info(capture)->shader_count; i++)
        sow(sower, "microcode", shipcap_capture_get_shader(capture, i)->microcode,
            4 * shipcap_capture_get_shader(capture, i)->microcode_words);
    recording_close(&recording);
}

// A real trace has 350 kB, and would slow the search to a few inputs a second.
static void sow_trace(struct sower *sower) {
    fake_gpu *gpu = fake_gpu_create(NULL);
    fake_mesh mesh = fake_gpu_upload_mesh(gpu, (const float[]){0, 0, 0, 1, 0, 0, 0, 2, 3}, 3,
                                          (const uint16_t[]){0, 1, 2}, 3);
    struct trace_writer writer = writer_start(sower->pool, gpu);
    for (int frame = 0; frame < 2; frame++) {
        writer_packet(&writer, TRACE_WORDS(writer_header(0x2D, 3), 0, 0x3F800000, 0x40000000));
        writer_draw_start(&writer, gpu, &mesh, frame);
        writer_memory(&writer, 0, gpu->memory, frame ? 64 : 8192);
        writer_packet_end(&writer);
        writer_swap(&writer);
    }
    struct mapping file = writer_file(&writer);
    sow(sower, "trace", file.bytes, file.size);
    fake_gpu_destroy(gpu);
}

static void sow_game(struct sower *sower) {
    struct written_resource resources[] = {{.name = "e106_bdy_04", .size = 16},
                                           {.name = "e106_bdy_04_m", .size = 16},
                                           {.name = "e_rou_e106", .size = 8}};
    struct blob container = xpr_write(sower->pool, resources, 3, "data", 4);
    sow(sower, "xpr", container.bytes, container.size);
    struct blob disc = disc_write(
        sower->pool,
        (const struct written_file[]){{"hidden/Stage_S01.xpr", container}, {"a", container}, {"empty/", {0}}},
        3);
    sow(sower, "disc", disc.bytes + 0x10000, disc.size - 0x10000);
}

int main(int count, char **arguments) {
    require(count == 2, &(struct error){.text = "usage: fuzz-seeds FOLDER"});
    struct sower sower = {pool_create(), arguments[1], 0};
    sow_scenes(&sower);
    sow_shaders(&sower);
    sow_game(&sower);
    sow_trace(&sower);
    sow_file(&sower, "ship", "data/demo/ship.yaml");
    sow_file(&sower, "ship", "data/e106.yaml");
    sow_file(&sower, "table", "data/ship_placements.yaml");
    sow_text(&sower, "table",
             "- {ship: a, reference: h, parts: [{name: h, translation: [0, 0, 0]}, {name: g, translation: "
             "[1, 2, 30], articulated: true,\n"
             "   basis: [[-1, 0, 0], [0, 1, 0], [0, 0, 1]], pivot: [1, 2, 3], axis: [0, 1, 0], evidence: "
             "{observations: 2}}], missing: [m]}\n"
             "- {ship: b, parts: [{name: h, translation: [0, 0, 0]}, {name: g, translation: [1, 30, 2], "
             "note: &x [1], x-y: *x}]}\n");
    sow_text(&sower, "draw", "\x05\x01\x01\x01\x01\x01\x01\x0B\x01\x01\x01\x01");
    pool_destroy(sower.pool);
    return 0;
}
