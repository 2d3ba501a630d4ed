#include "correlator/tests/scene_figure.h"

#include "correlator/ship/ship.h"
#include "correlator/tests/harness.h"

static const double TOLERANCE = 0.01;

static bool is_drawn_at(const struct scene *scene, const struct scene_part *part, size_t level) {
    for (size_t i = 0; i < scene->rules.count; i++) {
        const struct scene_rule *rule = &scene->rules.items[i];
        if (level && rule->level == level && (!rule->part || !strcmp(rule->part, part->name)))
            return true;
    }
    return level == part->drawn_level;
}

struct figure figure_of_scene(const struct scene *scene, const struct scene_ship *ship) {
    struct figure figure = {.instances = ship->instances.count};
    for (size_t i = 0; i < ship->instances.count * SCENE_LEVELS; i++) {
        size_t number = i / SCENE_LEVELS, level = i % SCENE_LEVELS;
        const struct scene_instance *instance = ship->instances.items[number];
        const struct scene_mesh *mesh = instance->part->levels[level];
        bool turns = instance->spin != 0;
        size_t poses = turns ? scene->frames * scene->bodies.count : 1;
        for (size_t k = 0; k < poses && is_drawn_at(scene, instance->part, level); k++)
            LIST_ADD(harness_pool(), figure.pieces,
                     (struct figure_piece){
                         number, level, instance->part->name, mesh->points, mesh->point_count,
                         scene_pose(instance, scene_time(k % scene->frames, k / scene->frames)), turns});
    }
    return figure;
}

struct figure figure_of_files(const char *ship_path, const struct placement *placement) {
    struct ship ship;
    struct error error;
    ck_assert_msg(ship_open(harness_pool(), ship_path, &ship, &error) &&
                      ship_load_meshes(harness_pool(), &ship, &error),
                  "%s", error.text);
    struct figure figure = {.instances = placement->entries.count};
    for (size_t i = 0; i < placement->entries.count; i++) {
        const struct entry *entry = &placement->entries.items[i];
        size_t number = ship_find_part(&ship, entry->name);
        ck_assert_msg(number != NONE, "%s lacks %s", ship_path, entry->name);
        const struct part *part = &ship.parts.items[ship.parts.items[number].geometry];
        mat4 pose = mat4_identity();
        memcpy(pose.m, entry->pose.m, sizeof entry->pose.m);
        for (size_t level = 0; level < part->levels.count; level++) {
            const struct mesh *mesh = &part->levels.items[level].mesh;
            LIST_ADD(harness_pool(), figure.pieces,
                     (struct figure_piece){i, level, entry->name, mesh->points, mesh->point_count, pose,
                                           entry->articulated});
        }
    }
    return figure;
}

static vec3 *placed_points(const struct figure_piece *piece, mat4 change) {
    mat4 pose = MAT4_MUL(change, piece->pose);
    vec3 *placed = POOL_NEW(harness_pool(), vec3, piece->point_count);
    for (size_t i = 0; i < piece->point_count; i++)
        for (int k = 0; k < 3; k++)
            placed[i].v[k] = pose.m[k][0] * piece->points[i][0] + pose.m[k][1] * piece->points[i][1] +
                             pose.m[k][2] * piece->points[i][2] + pose.m[k][3];
    return placed;
}

static bool covers(const vec3 *points, const vec3 *wanted, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t k = 0;
        while (k < count && !(fabs(points[k].v[0] - wanted[i].v[0]) <= TOLERANCE &&
                              vec3_distance(points[k], wanted[i]) <= TOLERANCE))
            k++;
        if (k == count)
            return false;
    }
    return true;
}

static bool lies_on(const struct figure_piece *found, mat4 change, const struct figure_piece *truth) {
    if (!found->point_count || found->point_count != truth->point_count)
        return false;
    vec3 *a = placed_points(found, change), *b = placed_points(truth, mat4_identity());
    bool same = covers(a, b, found->point_count) && covers(b, a, found->point_count);
    pool_release(a);
    pool_release(b);
    return same;
}

static const char *fault_under(const struct figure *found, mat4 change, const struct figure *truth,
                               const char **names) {
    size_t *owners = POOL_NEW(harness_pool(), size_t, truth->instances); // found instances, from 1
    size_t owned = 0;
    for (size_t f = 0; f < found->pieces.count; f++) {
        const struct figure_piece *piece = &found->pieces.items[f], *match = NULL;
        for (size_t t = 0; t < truth->pieces.count && !match; t++)
            if (lies_on(piece, change, &truth->pieces.items[t]))
                match = &truth->pieces.items[t];
        if (!match)
            return FORMAT("%s (%zu vertices) is foreign or misplaced", piece->name, piece->point_count);
        if (owners[match->instance] && owners[match->instance] != piece->instance + 1)
            return FORMAT("%s is placed twice", match->name);
        if (piece->turns != match->turns)
            return FORMAT("`articulated` is wrong for %s, which is %s", piece->name, match->name);
        owned += !owners[match->instance];
        owners[match->instance] = piece->instance + 1;
        if (names)
            names[piece->instance] = match->name;
    }
    if (owned != truth->instances || owned != found->instances)
        return FORMAT("%zu entries cover %zu of %zu instances", found->instances, owned, truth->instances);
    return NULL;
}

static bool is_rigid(mat4 change) {
    mat4 transposed = mat4_identity();
    for (int i = 0; i < 9; i++)
        transposed.m[i / 3][i % 3] = change.m[i % 3][i / 3];
    return mat4_determinant(change) > 0 &&
           mat4_basis_gap(MAT4_MUL(transposed, change), mat4_identity()) < 1e-4;
}

// The transform is taken from the truth's first instance, whose mesh may have been found with X negated.
const char *figure_fault(const struct figure *found, const struct figure *truth, const char **names) {
    const char *fault = FORMAT("nothing has the shape of %s", truth->pieces.items[0].name);
    for (size_t t = 0; t < truth->pieces.count && truth->pieces.items[t].instance == 0; t++)
        for (size_t i = 0; i < 2 * found->pieces.count && fault; i++) {
            const struct figure_piece *piece = &found->pieces.items[i / 2], *anchor = &truth->pieces.items[t];
            mat4 change = MAT4_MUL(anchor->pose, mat4_scale(i % 2 ? -1 : 1, 1, 1), mat4_inverse(piece->pose));
            if (is_rigid(change) && lies_on(piece, change, anchor))
                fault = fault_under(found, change, truth, names);
        }
    return fault;
}
