// Synthetic scenes with known answers, for tests and benchmarks: create one, give it a ship, change any
// fields, and write it. All of it lives in the pool. A file that cannot be written aborts.
#ifndef SHIPCAP_TESTS_SCENE_H
#define SHIPCAP_TESTS_SCENE_H

#include <stdbool.h>

#include "correlator/base/pool.h"
#include "correlator/tests/scene_random.h"

enum { SCENE_LEVELS = 3 };

struct scene_mesh {
    float (*points)[3];
    uint32_t point_count;
    LIST(uint16_t) indices; // triangles
    double size[3];
    bool in_order; // the engine's buffer keeps the file's order; otherwise it is shuffled
};

// Where a shader reads its matrix. All zeros: rows in c0..c3.
struct scene_layout {
    uint32_t first;
    enum { SCENE_ROWS, SCENE_THREE_ROWS, SCENE_COLUMNS } shape;
};

struct scene_part {
    const char *name, *twin_of;
    struct scene_mesh *levels[SCENE_LEVELS];
    size_t drawn_level;
    uint32_t drawn_vertices;    // if not 0, the engine's buffer holds only this many
    struct scene_layout layout; // if not all zeros, it has a shader of its own
    bool unlisted;              // left out of the ship file, and so of the truth
};

struct scene_instance {
    struct scene_part *part;
    mat4 matrix;         // what the engine multiplies by, in frame 0
    bool flipped_buffer; // uploaded with X negated
    double spin;         // a frame, about the local Y axis through `pivot`
    double pivot[3];     // local
    double slide[3];     // a frame, local
};

struct scene_ship {
    LIST(struct scene_part *) parts;
    LIST(struct scene_instance *) instances;
};

// One ship in the world.
struct scene_body {
    const struct scene_ship *ship;
    mat4 offset;
};

enum scene_projection { SCENE_PERSPECTIVE, SCENE_REVERSED_INFINITE, SCENE_OFF_CENTRE, SCENE_SHADOW };

struct scene_pass {
    enum scene_projection projection;
    uint32_t target;  // passes with the same one have the same render state
    mat4 view_change; // on the left of the view matrix: another camera
    mat4 clip_change; // on the left of the projection: a tile
    bool reflected;   // in a plane below the first body
    bool lagging;     // seen from the last frame's camera
};

// Picks draws of ships, and hides or displaces them. A mask has bit n for number n; NULL or 0 picks all.
struct scene_rule {
    const char *part;
    uint64_t frames, passes, bodies;
    const mat4 *change; // on the right of the instance's matrix; NULL hides the draw
    size_t level;       // if not 0, the part is drawn at this level instead of being hidden
};

struct scene {
    struct pool *pool;
    struct dice dice; // for building
    struct scene_ship *ship;
    const char *reference; // NULL: the first part
    bool states_counts;    // the ship file gives each part's `count` and `articulated`
    bool counts_only;      // the ship file names no mesh
    mat4 export_change;    // what the mesh files went through

    LIST(struct scene_body) bodies; // at first, `ship` alone
    bool holding_station;
    bool chased; // the camera is fixed to the first body, which must be holding station
    LIST(struct scene_mesh *) impostors; // drawn first in each pass
    size_t clutter, stage;               // how many foreign meshes, and how many in world space
    bool sky_and_hud;                    // each of several meshes that touch
    double distance, world_span;         // of the ship from the camera, and from the world's origin

    LIST(struct scene_pass) passes; // at first, one perspective pass
    struct scene_layout layout;
    LIST(struct scene_rule) rules;
    double culling; // the chance that any one draw of a ship is dropped
    enum { SCENE_SHUFFLED, SCENE_BY_SHIP, SCENE_BY_BUFFER } order;
    uint32_t calls;  // binary only: if not 0, each part of `ship` is drawn in this many calls
    bool one_buffer; // binary only: the parts of `ship` share a vertex buffer
    uint64_t camera_seed, order_seed;

    size_t frames, files; // the frames are shared out among the files
    size_t skipped_draws; // at the start, as when a capture begins mid-frame
};

struct scene *scene_create(struct pool *pool, uint64_t seed);
// The pointer is good until the next pass is added.
struct scene_pass *scene_add_pass(struct scene *scene, enum scene_projection projection, uint32_t target);
void scene_add_body(struct scene *scene, const struct scene_ship *ship, mat4 offset);
#define SCENE_RULE(scene, ...) LIST_ADD((scene)->pool, (scene)->rules, (struct scene_rule){__VA_ARGS__})

// ---- Meshes and ships

// A lumpy tube along Z that leans to +X unless it is symmetric.
struct scene_mesh *scene_tube(struct pool *pool, struct dice *dice, uint32_t vertices, const double size[3],
                              bool symmetric);
// Shares only its first `kept` vertices with `mesh`. Both are then uploaded in order.
struct scene_mesh *scene_mesh_variant(struct scene *scene, struct scene_mesh *mesh, uint32_t kept);

struct scene_part *scene_add_part(struct scene *scene, struct scene_ship *ship, const char *name,
                                  uint32_t vertices, const double size[3], bool symmetric);
struct scene_instance *scene_add_instance(struct scene *scene, struct scene_ship *ship,
                                          struct scene_part *part, mat4 matrix);
// The first instance of a part of the scene's ship.
struct scene_instance *scene_instance_of(const struct scene *scene, const char *name);

// These build the scene's ship. The destroyer has e106's part names and counts, and made-up geometry.
void scene_destroyer(struct scene *scene, bool with_twin);
void scene_random_ship(struct scene *scene, bool with_moving_parts);
// Adds the part "gun" in pairs along the destroyer's deck. Instance n turns by (n + 1) · `spin` a frame.
struct scene_part *scene_add_guns(struct scene *scene, size_t count, double spin);
// A ship of another class that carries two of `gun`.
struct scene_ship *scene_escort(struct scene *scene, struct scene_part *gun);

// ---- What the engine draws

struct scene_buffer {
    const struct scene_mesh *mesh;
    bool flipped;
    float (*points)[3];
    uint32_t point_count;
    LIST(uint16_t) indices;
};

struct scene_draw {
    size_t frame, pass, buffer;
    struct scene_layout layout;
    mat4 clip, world_view;
    uint32_t normal_first; // the register of a normal matrix, which must not be taken for the real one
    const struct scene_instance *instance; // NULL unless it is of the scene's ship, on any body
    mat4 pose;                             // of the instance's mesh as stored, in its body's frame
};

struct scene_film {
    LIST(struct scene_buffer) buffers;
    LIST(struct scene_draw) draws;
};

// The same scene gives the same film.
struct scene_film scene_render(const struct scene *scene);
// A body's own clock: no two ships aim their guns alike.
double scene_time(size_t frame, size_t body);
// Of the mesh as stored, in its body's frame. `time` is in frames.
mat4 scene_pose(const struct scene_instance *instance, double time);

// ---- Files

enum scene_form {
    SCENE_TEXT,
    SCENE_BINARY,
    SCENE_FRAMELESS,  // text with no FRAME lines
    SCENE_FIRST_HOOK, // that, with one draw for each address and four decimals
};

struct scene_files {
    const char *ship, *meshes; // the ship's id is "test", and its meshes are test_PART[_m|_l].obj
    text_list captures;
    struct scene_film film;
};

// Makes `folder` if need be.
struct scene_files scene_write(const struct scene *scene, enum scene_form form, const char *folder);
const char *scene_ship_path(struct pool *pool, const char *folder);
const char *scene_capture_path(struct pool *pool, const char *folder, size_t file, enum scene_form form);

#endif
