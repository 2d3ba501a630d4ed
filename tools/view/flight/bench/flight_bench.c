// A camera update among a million synthetic triangles: ten lumpy hulls, each a mesh of its own.
#include "correlator/base/platform.h"
#include "correlator/tests/scene_random.h"
#include "tools/view/flight/probe.h"

enum { HULLS = 10, RINGS = 251, AROUND = 200, UPDATES = 20000 };

static struct mesh make_hull(struct pool *pool, struct dice *dice) {
    struct mesh mesh = {.points = pool_alloc(pool, (size_t)RINGS * AROUND, sizeof *mesh.points),
                        .box = BOX_EMPTY,
                        .triangles = pool_alloc(pool, (size_t)2 * RINGS * AROUND, sizeof *mesh.triangles)};
    for (uint32_t i = 0; i < RINGS * AROUND; i++) {
        uint32_t ring = i / AROUND, next = i - i % AROUND + (i + 1) % AROUND;
        double along = (double)ring / (RINGS - 1), angle = 360 / DEGREES * (i % AROUND) / AROUND;
        double radius = sqrt(along * (1 - along)) * dice_between(dice, 296, 300);
        float *point = mesh.points[mesh.point_count++];
        point[0] = (float)(radius * cos(angle));
        point[1] = (float)(radius * sin(angle));
        point[2] = (float)(1000 * along);
        for (uint32_t half = 0; half < 2 && ring + 1 < RINGS; half++) {
            uint32_t *triangle = mesh.triangles[mesh.triangle_count++];
            triangle[0] = i;
            triangle[1] = next + half * AROUND;
            triangle[2] = (half ? i : next) + AROUND;
        }
    }
    box_add_points(&mesh.box, (const float(*)[3])mesh.points, mesh.point_count);
    return mesh;
}

int main(void) {
    struct pool *pool = pool_create();
    struct dice dice = {1};
    struct mesh meshes[HULLS];
    struct tree trees[HULLS];
    struct cells cells = {0};
    size_t triangles = 0;
    double building = 0;
    for (int i = 0; i < HULLS; i++) {
        int row = i / 5;
        meshes[i] = make_hull(pool, &dice);
        building -= clock_seconds();
        trees[i] = tree_build(pool, &meshes[i]);
        building += clock_seconds();
        affine pose =
            affine_from_channels((double[]){330.0 * (i % 5), 40.0 * (i % 2), 900.0 * row, 0, 0, i, 1, 1, 1});
        cells_add(pool, &cells, &trees[i], &pose);
        triangles += meshes[i].triangle_count;
    }
    // It keeps flying at the hulls, so that most updates touch a wall.
    struct probe probe = probe_create(&cells, 1, (vec3){{600, 200, 500}});
    double *times = POOL_NEW(pool, double, UPDATES), total = 0;
    size_t blocked = 0;
    for (size_t i = 0; i < UPDATES; i++) {
        vec3 inward = vec3_unit(vec3_sub(box_centre(&cells.extent), probe.position));
        probe_turn(&probe, dice_between(&dice, -0.02, 0.04), dice_between(&dice, -0.05, 0.05));
        double start = clock_seconds();
        probe_move(&probe, vec3_add(vec3_scale(probe_sight(&probe), 5), vec3_scale(inward, 2)));
        chase_follow(&probe, 1.0 / 60);
        blocked += chase_prepare(&probe).boom_left < vec3_length(probe.boom) - 1;
        total += times[i] = clock_seconds() - start;
    }
    sort_items(times, UPDATES, sizeof *times, compare_doubles);
    printf("%zu triangles; trees built in %.0f ms\n", triangles, 1e3 * building);
    printf("a move and a camera update: mean %.4f ms, 99th percentile %.4f ms; a wall cut the boom in %zu of "
           "%d\n",
           1e3 * total / UPDATES, 1e3 * times[UPDATES * 99 / 100], blocked, UPDATES);
    pool_destroy(pool);
    return 0;
}
