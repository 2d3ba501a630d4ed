// Captures held against a synthetic disc, whose ship has e106's published counts and translations.
#include <stdlib.h>

#include "correlator/tests/scene_judge.h"
#include "correlator/tests/stage_writer.h"
#include "correlator/tests/truth.h"

enum { STRIDE = 24, MOST_RESOURCES = 16 };

// Where the container keeps vertices.
enum storage { IN_RESOURCES, IN_DATA };

struct game {
    struct scene *scene;
    const char *capture, *disc, *container;
    size_t hull_offset;
};

static void build_e106(struct scene *scene, bool with_bridge) {
    static const struct {
        const char *name;
        double at[3];
    } published[] = {{"bdy_03", {0, -35, 1076}},
                     {"eng_01", {131, -133, -132}},
                     {"eng_02", {0, -49, -140}},
                     {"wep_02_01", {0, 49, 1009}}};
    scene_destroyer(scene, true);
    for (size_t i = 0; i < COUNT_OF(published); i++)
        scene_instance_of(scene, published[i].name)->matrix =
            mat4_move(published[i].at[0], published[i].at[1], published[i].at[2]);
    scene_instance_of(scene, "bdy_01")->part->levels[0]->in_order =
        true; // both twins are uploaded from one buffer
    if (!with_bridge)
        SCENE_RULE(scene, .part = "brg_01");
    struct scene_part *foreign =
        scene_add_part(scene, scene->ship, "foreign", 202, (double[]){150, 120, 170}, false);
    foreign->unlisted = true;
    scene_add_instance(scene, scene->ship, foreign, mat4_move(0, 200, -200));
}

// As on the disc: never with X negated.
static struct blob stored_bytes(const struct scene_film *film, const struct scene_mesh *mesh) {
    for (size_t b = 0; b < film->buffers.count; b++) {
        const struct scene_buffer *buffer = &film->buffers.items[b];
        if (buffer->mesh != mesh)
            continue;
        struct blob blob = {pool_alloc(harness_pool(), buffer->point_count, STRIDE),
                            (size_t)buffer->point_count * STRIDE};
        for (size_t i = 0; i < 3 * (size_t)buffer->point_count; i++) {
            float value = buffer->points[i / 3][i % 3] * (buffer->flipped && i % 3 == 0 ? -1.0f : 1.0f);
            uint32_t bits;
            memcpy(&bits, &value, sizeof bits);
            for (size_t k = 0; k < 4; k++)
                blob.bytes[i / 3 * STRIDE + i % 3 * 4 + k] = (unsigned char)(bits >> (24 - 8 * k));
        }
        return blob;
    }
    return (struct blob){pool_alloc(harness_pool(), 1, 64), 64};
}

static struct game make_game(enum scene_form form, enum storage storage, bool with_bridge) {
    struct pool *pool = harness_pool();
    struct game game = {scene_create(pool, 7), .disc = scratch_path("game.iso"),
                        .container = scratch_path("Stage_S01.xpr")};
    build_e106(game.scene, with_bridge);
    struct scene_files files = scene_write(game.scene, form, scratch_path("scene"));
    game.capture = files.captures.items[0];

    struct written_resource resources[MOST_RESOURCES];
    struct blob data = {pool_alloc(pool, 1, 1 << 20), 0};
    size_t count = game.scene->ship->parts.count;
    for (size_t p = 0; p < count; p++) {
        const struct scene_part *part = game.scene->ship->parts.items[p];
        struct blob bytes = stored_bytes(&files.film, part->levels[0]);
        resources[p] = (struct written_resource){
            part->unlisted ? "f105_rdr_01" : FORMAT("e106_%s", part->name),
            storage == IN_RESOURCES ? bytes.bytes : NULL, storage == IN_RESOURCES ? bytes.size : 64, NULL, 0};
        if (storage == IN_DATA && !part->unlisted && !part->twin_of) {
            memcpy(data.bytes + data.size, bytes.bytes, bytes.size);
            data.size += bytes.size + 40;
        }
    }
    struct blob container = xpr_write(pool, resources, count, data.bytes, data.size);
    game.hull_offset = storage == IN_RESOURCES ? resources[0].offset : container.size - data.size;
    ck_assert(blob_save(container, game.container, 0));
    ck_assert(
        blob_save(disc_write(pool, &(struct written_file){"hidden/resource3d/Stage_S01.xpr", container}, 1),
                  game.disc, 0x02080000));
    return game;
}

static void assert_published(struct run run, size_t entries) {
    ck_assert_msg(run.status == 0, "%s", run.err);
    struct placement placement = parse_placement(run.out);
    ck_assert_msg(placement.entries.count == entries, "%s%s", run.out, run.err);
    for (size_t i = 0; i < placement.entries.count; i++)
        ck_assert(affine_is_mirror(&placement.entries.items[i].pose) ==
                  !strcmp(placement.entries.items[i].name, "bdy_01"));
    struct run diff =
        RUN("shipcap", "diff", "data/ship_placements.yaml", scratch_write("e106.yaml", run.out));
    ck_assert_msg(diff.status == 0, "%s%s", diff.out, diff.err);
    ASSERT_CONTAINS(diff.out, "PASS: 6 of");
}

START_TEST(the_first_command_line_gives_the_published_block) {
    enum storage storage = _i % 2 ? IN_DATA : IN_RESOURCES;
    struct game game = make_game(_i / 2 ? SCENE_BINARY : SCENE_FIRST_HOOK, storage, false);
    setenv("SYLPHEED_ISO", game.disc, 1);
    struct run run = RUN("shipcap", "correlate", game.capture, "Stage_S01", "e106", "--emit");
    assert_published(run, 7);
    ASSERT_CONTAINS(run.out, "missing: [brg_01]");
    ASSERT_CONTAINS(run.err, storage == IN_DATA ? "is not in Stage_S01, and is rejected"
                                                : "lies in the resource f105_rdr_01, and is rejected");
    ASSERT_CONTAINS(run.err, FORMAT("{offset: 0x%zX, stride: 24, vertices: 1633}", game.hull_offset));
    ASSERT_CONTAINS(run.err, "drawn with X negated");
    assert_published(RUN("shipcap", "correlate", game.capture, "--ship", "e106", "--emit"), 7);
    ASSERT_CONTAINS(RUN("shipcap", "correlate", game.capture, "Stage_S01", "e106", "eng_02", "--emit").out,
                    "reference: eng_02");
}
END_TEST

START_TEST(the_real_bridge_is_told_from_the_foreign_mesh) {
    struct game game = make_game(SCENE_FIRST_HOOK, _i ? IN_DATA : IN_RESOURCES, true);
    struct run run =
        RUN("shipcap", "correlate", game.capture, "--ship", "e106", "--stage", game.container, "--emit");
    assert_published(run, 8);
    struct placement placement = parse_placement(run.out);
    ck_assert_str_eq(placement.entries.items[7].name, "brg_01");
    ck_assert_double_eq_tol(placement.entries.items[7].pose.m[2][3],
                            scene_instance_of(game.scene, "brg_01")->matrix.m[2][3], 0.3);
}
END_TEST

// The count runs on into the next resource, whose bytes are no vertices of this part.
START_TEST(a_count_that_is_too_large_stops_at_the_resources_end) {
    struct game game = make_game(SCENE_FIRST_HOOK, IN_RESOURCES, false);
    const char *log = read_text(game.capture), *count = strstr(log, "vcount=815");
    const char *longer = scratch_write(
        "longer.log", FORMAT("%.*svcount=999815%s", (int)(count - log), log, count + strlen("vcount=815")));
    struct run run =
        RUN("shipcap", "correlate", longer, "--ship", "e106", "--stage", game.container, "--emit");
    assert_published(run, 7);
    ASSERT_CONTAINS(run.err, "stride: 24, vertices: 815}");
}
END_TEST

START_TEST(resource_names_are_ship_file_enough) {
    struct game game = make_game(SCENE_FIRST_HOOK, IN_RESOURCES, false);
    const char *ship = scratch_write("ship.yaml", "ship: e106\nstage: Stage_S01\nparts: []\n");
    assert_published(RUN("shipcap", "correlate", game.capture, "--ship", ship, "--game", game.disc, "--ref",
                         "bdy_04", "--emit"),
                     7);
}
END_TEST

static struct run correlate_with_range(const struct game *game, const char *range) {
    const char *ship = FORMAT(
        "ship: e106\nparts:\n- {name: hull, lods: [{%s}]}\n- {name: eng_02, lods: [{vertices: 491}]}\n",
        range);
    return RUN("shipcap", "correlate", game->capture, "--ship", scratch_write("ship.yaml", ship), "--stage",
               game->container, "--emit");
}

START_TEST(a_level_can_be_a_range) {
    struct game game = make_game(SCENE_TEXT, IN_DATA, false);
    struct run run =
        correlate_with_range(&game, FORMAT("offset: 0x%zX, stride: 24, vertices: 1633", game.hull_offset));
    ck_assert_msg(run.status == 0, "%s", run.err);
    ck_assert_double_eq_tol(parse_placement(run.out).entries.items[1].pose.m[2][3], -140, 0.01);
    ASSERT_CONTAINS(correlate_with_range(&game, "offset: 0x100, stride: 24, vertices: 99999").err,
                    "ship.yaml:3: the range ends beyond");
    ASSERT_CONTAINS(correlate_with_range(&game, "offset: 0x100, vertices: 9").err,
                    "ship.yaml:3: a range of the stage needs");
}
END_TEST

int main(void) {
    const TTest *const tests[] = {a_count_that_is_too_large_stops_at_the_resources_end,
                                  resource_names_are_ship_file_enough, a_level_can_be_a_range};
    const struct loop_test loops[] = {{the_first_command_line_gives_the_published_block, 4},
                                      {the_real_bridge_is_told_from_the_foreign_mesh, 2}};
    return harness_run_loops("the game's files", tests, COUNT_OF(tests), loops, COUNT_OF(loops));
}
