#include "tools/title/blob.h"
#include "tools/title/scene.h"
#include "tools/title/tests/suites.h"

#include <math.h>

static Vector corner(const Mesh *mesh, size_t index) {
    return mesh->vertices[mesh->indices[index]].position;
}

static Vector next_corner(const Mesh *mesh, size_t index) {
    return corner(mesh, index - index % 3 + (index + 1) % 3);
}

static bool same(Vector a, Vector b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool has_position(const Mesh *mesh, Vector position) {
    for (size_t i = 0; i < mesh->vertex_count; i++)
        if (same(mesh->vertices[i].position, position))
            return true;
    return false;
}

static int count_edges(const Mesh *mesh, Vector from, Vector to) {
    int count = 0;
    for (size_t i = 0; i < mesh->index_count; i++)
        count += same(corner(mesh, i), from) && same(next_corner(mesh, i), to);
    return count;
}

static double signed_volume(const Mesh *mesh) {
    double volume = 0;
    for (size_t i = 0; i < mesh->index_count; i += 3)
        volume += vector_dot(corner(mesh, i), vector_cross(corner(mesh, i + 1), corner(mesh, i + 2))) / 6;
    return volume;
}

START_TEST(a_pair_of_boxes_faces_outward_along_each_axis) {
    const Solid shape[] = {{.profile = BOX,
                            .axis = (Axis)_i,
                            .paired = true,
                            .origin = {50, 7, 9},
                            .sections = {{0, 1, 2, 0, 0, RED}, {5, 1, 2, 0, 0, RED}}},
                           {0}};
    Mesh mesh = loft_mesh(shape, LEVEL_FULL);
    ck_assert_double_eq_tol(signed_volume(&mesh), 2 * (2 * 4 * 5), 1e-9);
    mesh_free(&mesh);
}
END_TEST

START_TEST(every_model_is_closed_and_faces_outward) {
    Mesh mesh = scene_model(_i);
    ck_assert_double_gt(signed_volume(&mesh), 0);
    for (size_t i = 0; i < mesh.index_count; i++) {
        Vector from = corner(&mesh, i), to = next_corner(&mesh, i);
        ck_assert_int_eq(count_edges(&mesh, from, to), count_edges(&mesh, to, from));
    }
    for (size_t i = 0; i < mesh.index_count; i += 3) {
        Vector first = corner(&mesh, i);
        Vector facing = vector_cross(vector_subtract(corner(&mesh, i + 1), first),
                                     vector_subtract(corner(&mesh, i + 2), first));
        ck_assert_double_gt(vector_dot(facing, mesh.vertices[mesh.indices[i]].normal), 0);
    }
    mesh_free(&mesh);
}
END_TEST

// A mirrored instance can be told at any level only if every level is chiral.
START_TEST(only_the_twins_the_nacelle_and_the_bridge_are_chiral) {
    ShipMesh which = (ShipMesh)(_i / LEVEL_COUNT);
    Mesh mesh = ship_mesh(which, (Level)(_i % LEVEL_COUNT));
    size_t unmatched = 0;
    for (size_t i = 0; i < mesh.vertex_count; i++)
        unmatched += !has_position(&mesh, matrix_point(matrix_scaling(-1, 1, 1), mesh.vertices[i].position));
    if (which == BDY_01 || which == ENG_01 || which == BRG_01)
        ck_assert_uint_gt(unmatched, mesh.vertex_count / 10);
    else
        ck_assert_uint_eq(unmatched, 0);
    mesh_free(&mesh);
}
END_TEST

START_TEST(buffers_hold_the_files_vertices_in_another_order) {
    bool negated = _i >= MODEL_NEGATED_TWIN;
    Mesh file = ship_mesh(negated ? BDY_01 : (ShipMesh)(_i / LEVEL_COUNT), (Level)(_i % LEVEL_COUNT));
    Mesh buffer = scene_model(_i);
    ck_assert_uint_eq(buffer.vertex_count, file.vertex_count);
    size_t unmoved = 0;
    for (size_t i = 0; i < file.vertex_count; i++) {
        Vector position = file.vertices[i].position;
        position.x *= negated ? -1 : 1;
        ck_assert(has_position(&buffer, position));
        unmoved += same(buffer.vertices[i].position, position);
    }
    ck_assert_uint_lt(unmoved, file.vertex_count / 4);
    mesh_free(&file);
    mesh_free(&buffer);
}
END_TEST

START_TEST(the_tug_has_the_bridges_vertex_count_and_another_shape) {
    Mesh tug = scene_model(MODEL_TUG), bridge = ship_mesh(BRG_01, LEVEL_FULL);
    ck_assert_uint_eq(tug.vertex_count, bridge.vertex_count);
    for (size_t i = 0; i < tug.vertex_count; i++)
        ck_assert(!has_position(&bridge, tug.vertices[i].position));
    mesh_free(&tug);
    mesh_free(&bridge);
}
END_TEST

// By the solid angle that the surface covers: a whole sphere from inside, none from outside.
static bool encloses(const Mesh *mesh, Vector point) {
    double angle = 0;
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        Vector to[3];
        for (size_t k = 0; k < 3; k++)
            to[k] = vector_unit(vector_subtract(corner(mesh, i + k), point));
        angle +=
            2 * atan2(vector_dot(to[0], vector_cross(to[1], to[2])),
                      1 + vector_dot(to[0], to[1]) + vector_dot(to[1], to[2]) + vector_dot(to[2], to[0]));
    }
    return angle > 2 * M_PI;
}

static bool reaches_into(const Instance *a, const Instance *b) {
    Mesh mesh = ship_mesh(a->mesh, LEVEL_LOW), other = ship_mesh(b->mesh, LEVEL_LOW);
    bool inside = false;
    for (size_t i = 0; i < mesh.vertex_count && !inside; i++) {
        Vector offset = vector_subtract(matrix_point(ship_placement(a), mesh.vertices[i].position),
                                        matrix_origin(b->node));
        inside = encloses(&other, matrix_local_direction(ship_placement(b), offset));
    }
    mesh_free(&mesh);
    mesh_free(&other);
    return inside;
}

START_TEST(every_instance_is_joined_to_one_before_it) {
    Ship ship = ship_assemble();
    const Instance *instance = &ship.instances[_i];
    bool joined = false;
    for (const Instance *other = ship.instances; other < instance && !joined; other++)
        joined = reaches_into(instance, other) || reaches_into(other, instance);
    ck_assert_msg(joined, "%s floats", instance->name);
}
END_TEST

TCase *shape_tests(void) {
    TCase *tests = tcase_create("shapes");
    tcase_add_loop_test(tests, a_pair_of_boxes_faces_outward_along_each_axis, ALONG_Z, ALONG_X + 1);
    tcase_add_loop_test(tests, every_model_is_closed_and_faces_outward, 0, MODEL_COUNT);
    tcase_add_loop_test(tests, only_the_twins_the_nacelle_and_the_bridge_are_chiral, 0, MODEL_NEGATED_TWIN);
    tcase_add_loop_test(tests, buffers_hold_the_files_vertices_in_another_order, 0, MODEL_TUG);
    tcase_add_test(tests, the_tug_has_the_bridges_vertex_count_and_another_shape);
    tcase_add_loop_test(tests, every_instance_is_joined_to_one_before_it, 1, SHIP_INSTANCE_COUNT);
    return tests;
}
