#include "tools/title/scene.h"

#include "tools/title/blob.h"
#include "tools/title/shapes.h"

#include <math.h>

#define CIRCUIT_RADIUS 700.0
// Away from the origin, which would otherwise hold still in ship space like the pivot of a turret.
#define CIRCUIT_Z 2000.0
#define SHIP_MIDDLE_Z 600.0
#define FIRST_PHASE 1.7    // the loop starts with the ship near, and seen from its bow
#define FIELD_OF_VIEW 0.62 // from top to bottom, in radians
#define NEAR_PLANE 200.0
#define FAR_PLANE 100000.0

enum { ROCK_COUNT = 7, SPARK_COUNT = 12 };

static Mesh tug_mesh(void) {
    Mesh tug = loft_mesh(SHAPE_TUG, LEVEL_FULL), bridge = ship_mesh(BRG_01, LEVEL_FULL);
    mesh_unshare(&tug, bridge.vertex_count);
    mesh_free(&bridge);
    return tug;
}

static Mesh unshuffled_model(int model) {
    static const Solid *const PROPS[] = {SHAPE_STATION, SHAPE_BEACONS, SHAPE_ROCK, SHAPE_SKY, SHAPE_HUD};
    if (model < MODEL_NEGATED_TWIN)
        return ship_mesh((ShipMesh)(model / LEVEL_COUNT), (Level)(model % LEVEL_COUNT));
    if (model > MODEL_TUG)
        return loft_mesh(PROPS[model - MODEL_STATION], LEVEL_FULL);
    if (model == MODEL_TUG)
        return tug_mesh();
    Mesh twin = ship_mesh(BDY_01, (Level)(model - MODEL_NEGATED_TWIN));
    mesh_mirror(&twin);
    return twin;
}

Mesh scene_model(int model) {
    Mesh mesh = unshuffled_model(model);
    mesh_shuffle(&mesh);
    return mesh;
}

Mesh scene_sparks(void) {
    static const Vector SQUARE[] = {{-1, -1, 0}, {-1, 1, 0}, {1, 1, 0}, {1, -1, 0}};
    Mesh mesh = {0};
    for (int spark = 0; spark < SPARK_COUNT; spark++) {
        mesh_add_facet(&mesh, SQUARE, COUNT_OF(SQUARE), 0xFFFFB060);
        for (Vertex *corner = mesh.vertices + mesh.vertex_count - COUNT_OF(SQUARE);
             corner < mesh.vertices + mesh.vertex_count; corner++) {
            corner->u = corner->position.x;
            corner->v = corner->position.y;
            corner->position = (Vector){60 * sin(2.4 * spark), 60 * cos(2.4 * spark), -420 - 25.0 * spark};
        }
    }
    return mesh;
}

bool scene_model_is_large(int model) {
    if (model < MODEL_NEGATED_TWIN)
        return model / LEVEL_COUNT <= BDY_03;
    return model != MODEL_TUG && model != MODEL_ROCK && model != MODEL_HUD;
}

// Every motion is a function of `phase`, which goes once round in a loop, so the loop has no seam.
static Matrix ship_world(double phase) {
    double heading = phase + 2.2;
    Channels flight = {-CIRCUIT_RADIUS * cos(heading),
                       90 * sin(2 * phase),
                       CIRCUIT_Z + CIRCUIT_RADIUS * sin(heading),
                       heading,
                       0.06 * cos(2 * phase),
                       -0.1 + 0.08 * sin(2 * phase),
                       1,
                       1,
                       1};
    Channels about_middle = {0, 0, -SHIP_MIDDLE_Z, 0, 0, 0, 1, 1, 1};
    return matrix_multiply(matrix_from_channels(flight), matrix_from_channels(about_middle));
}

static Matrix look_at(Vector eye, Vector target) {
    Vector z = vector_unit(vector_subtract(target, eye));
    Vector x = vector_unit(vector_cross((Vector){0, 1, 0}, z)), y = vector_cross(z, x);
    return (Matrix){{{x.x, x.y, x.z, -vector_dot(x, eye)},
                     {y.x, y.y, y.z, -vector_dot(y, eye)},
                     {z.x, z.y, z.z, -vector_dot(z, eye)},
                     {0, 0, 0, 1}}};
}

// Depth is reversed: 1 at the near plane, 0 at the far one.
static Matrix perspective(void) {
    double zoom = 1 / tan(FIELD_OF_VIEW / 2), depth = NEAR_PLANE / (NEAR_PLANE - FAR_PLANE);
    return (Matrix){{{zoom * SCREEN_HEIGHT / SCREEN_WIDTH, 0, 0, 0},
                     {0, zoom, 0, 0},
                     {0, 0, depth, -depth * FAR_PLANE},
                     {0, 0, 1, 0}}};
}

// Each part has its own distances, so that parts change level at different times.
static Level level_at(ShipMesh mesh, double distance) {
    static const double MEDIUM_FROM[SHIP_MESH_COUNT] = {
        [BDY_04] = 3450, [BDY_01] = 3500,    [BDY_03] = 3350, [ENG_01] = 3700,
        [ENG_02] = 3800, [WEP_02_01] = 3400, [BRG_01] = 3550, [E301_GUN] = 3300};
    double beyond = distance - MEDIUM_FROM[mesh];
    return beyond < 0 ? LEVEL_FULL : beyond < 300 ? LEVEL_MEDIUM : LEVEL_LOW;
}

static void add_draw(Frame *frame, Matrix view_projection, int model, Look look, Matrix world) {
    frame->draws[frame->draw_count++] = (Draw){model, look, world, view_projection};
}

static void add_ship(Frame *frame, Matrix camera, const Ship *ship, Matrix flight) {
    for (size_t i = 0; i < SHIP_INSTANCE_COUNT; i++) {
        const Instance *instance = &ship->instances[i];
        Matrix world = matrix_multiply(flight, instance->node);
        Level level =
            level_at(instance->mesh, vector_length(vector_subtract(matrix_origin(world), frame->eye)));
        int first_level = instance->negated ? MODEL_NEGATED_TWIN : (int)instance->mesh * LEVEL_COUNT;
        Look look = instance->mesh >= WEP_02_01 ? LOOK_SUNLIT : LOOK_PLANETLIT;
        add_draw(frame, camera, first_level + (int)level, look, world);
    }
}

// The tug circles just above the ship, against the ship's own turn.
static Matrix tug_world(Vector centre, double phase) {
    double heading = -2 * phase;
    return matrix_from_channels((Channels){centre.x + 620 * cos(heading), centre.y + 470,
                                           centre.z - 620 * sin(heading), heading, 0, 0.3, 1, 1, 1});
}

// Each rock has its own size, drift and spin, so no two keep their places relative to each other.
static Matrix rock_world(int rock, double phase) {
    double bearing = 0.46 * rock - 1.4, range = 2700 + 650 * (rock * 3 % 5),
           size = 0.8 + 0.3 * (rock * 5 % 7);
    double drift = phase + 2.4 * rock, spin = (rock % 2 ? 1 : -1) * (1 + rock % 3) * phase;
    return matrix_from_channels((Channels){range * sin(bearing) + 150 * cos(drift),
                                           -1500 + 260 * (rock * 2 % 7),
                                           CIRCUIT_Z + range * cos(bearing) + 150 * sin(drift), spin + rock,
                                           drift, 2.0 * rock, size, size, size});
}

void scene_frame(const Ship *ship, int number, Frame *frame) {
    double phase = FIRST_PHASE + 2 * M_PI * number / FRAME_COUNT;
    Matrix flight = ship_world(phase), identity = matrix_scaling(1, 1, 1);
    Vector centre = matrix_point(flight, (Vector){0, 0, SHIP_MIDDLE_Z});
    frame->eye = (Vector){450 * sin(phase), 1050 + 200 * cos(phase), CIRCUIT_Z - 2950};
    frame->draw_count = 0;
    Vector aim = vector_add(vector_scale(centre, 0.85), (Vector){0, 0, 0.15 * CIRCUIT_Z});
    Matrix camera = matrix_multiply(perspective(), look_at(frame->eye, aim));

    add_ship(frame, camera, ship, flight);
    add_draw(frame, camera, MODEL_TUG, LOOK_SUNLIT, tug_world(centre, phase));
    add_draw(frame, camera, MODEL_STATION, LOOK_PLANETLIT, identity);
    add_draw(frame, camera, MODEL_BEACONS, LOOK_SUNLIT, identity);
    for (int rock = 0; rock < ROCK_COUNT; rock++)
        add_draw(frame, camera, MODEL_ROCK, LOOK_PLANETLIT, rock_world(rock, phase));
    Channels round_eye = {frame->eye.x, frame->eye.y, frame->eye.z, 0, 0, 0, 1, 1, 1};
    add_draw(frame, camera, MODEL_SKY, LOOK_SKY, matrix_from_channels(round_eye));
    Channels pixels = {-1, -1, 0.5, 0, 0, 0, 2.0 / SCREEN_WIDTH, 2.0 / SCREEN_HEIGHT, 0.01};
    add_draw(frame, matrix_from_channels(pixels), MODEL_HUD, LOOK_HUD, identity);
}
