#include "tools/title/shaders.h"

#include "tools/title/assembler.h"

#include <math.h>
#include <stdio.h>

// Directions in world space, towards each.
static const Vector SUN = {-0.58, 0.68, -0.45}, PLANET = {0.46, -0.62, 0.64};

// The vertex shaders' constants:
//   c0..c3    WorldViewProjection, or a decoy   c4..c6    World, by rows
//   c7, c8    the eye and the sun, part space   c9        the planet, world space
//   c10..c13  sun, planet, sky and glow colours c14       scale and offset of the armour plates
//   c15       numbers
static const char SUNLIGHT[] = "alloc interpolators\n"
                               "dp3_sat r5.x, r2, c8\n"
                               "mul r6, r5.x, c10\n"
                               "dp3 r7.y, r2, c5\n"
                               "mad r5.y, r7.y, c15.x, c15.y\n"
                               "mad r6, r5.y, c12, r6\n";

static const char PLANETLIGHT[] = "dp3 r7.x, r2, c4\n"
                                  "dp3 r7.z, r2, c6\n"
                                  "dp3_sat r5.z, r7, c9\n"
                                  "mad r6, r5.z, c11, r6\n";

static const char SURFACE[] =
    // Paint is stored with a gamma of 2, and its fourth component is its glow.
    "mad r6, r3.w, c13, r6\n"
    "mul r3, r3, r3\n"
    "mul r6, r6, r3\n"
    // A Blinn highlight, to the power of 16.
    "add r8, c7, -r1\n"
    "dp3 r5.w, r8, r8\n"
    "rsq r5.w, r5.w\n"
    "mad r8, r8, r5.w, c8\n"
    "dp3 r5.w, r8, r8\n"
    "rsq r5.w, r5.w\n"
    "mul r8, r8, r5.w\n"
    "dp3_sat r5.w, r8, r2\n"
    "mul r5.w, r5.w, r5.w\n"
    "mul r5.w, r5.w, r5.w\n"
    "mul r5.w, r5.w, r5.w\n"
    "mul r5.w, r5.w, r5.w\n"
    "mul r5.w, r5.w, c15.z\n"
    "mad o0, r5.w, c10, r6\n"
    "mad o1, r4.xy, c14.xy, c14.zw\n";

static const char SKY_DIRECTION[] = "alloc interpolators\n"
                                    "max o0, r1, r1\n";

// r0 is the light, and r1 the place among the armour plates.
static const char PLATING[] = "alloc colors\n"
                              // Rows of plates are staggered.
                              "floor r2, r1\n"
                              "mad r1.x, r2.y, c0.w, r1.x\n"
                              "floor r2, r1\n"
                              // Each plate has its own shade.
                              "mul r2, r2, c0\n"
                              "mad r2.x, r2.x, r2.y, r2.x\n"
                              "frc r2.x, r2.x\n"
                              "mad r2.x, r2.x, c1.x, c1.y\n"
                              // The seams are darker.
                              "frc r3, r1\n"
                              "mad_sat r3, r3, c2.xy, c2.z\n"
                              "mul r2.x, r2.x, r3.x\n"
                              "mul r2.x, r2.x, r3.y\n"
                              "mul r0, r0, r2.x\n"
                              "sqrt r0.x, r0.x\n"
                              "sqrt r0.y, r0.y\n"
                              "sqrt r0.z, r0.z\n"
                              "max oC0, r0, r0\n";

static const Constants PLATING_CONSTANTS = {{{0.731, 0.377, 0, 0.37}, {0.24, 0.8, 0, 0}, {7, 4, 0.62, 0}}, 3};

// r0 is the direction of view.
static const char SKY[] =
    "alloc colors\n"
    "dp3 r1.x, r0, r0\n"
    "rsq r1.x, r1.x\n"
    "mul r0, r0, r1.x\n"
    // Stars: a dot in the middle of a few cells of a grid.
    "mul r1, r0, c2.x\n"
    "frc r2, r1\n"
    "floor r1, r1\n"
    "mul r1, r1, c3\n"
    "frc r1, r1\n"
    "dp3 r1.x, r1, r1.yzx\n"
    "mul r1.x, r1.x, c3.w\n"
    "frc r1.x, r1.x\n"
    "mad_sat r1.x, r1.x, c4.x, c4.y\n"
    "add r2, r2, -c2.y\n"
    "dp3 r2.x, r2, r2\n"
    "mad_sat r2.x, r2.x, c4.z, c4.w\n"
    "mad r3, r1.x, r2.x, c5\n"
    // r4.x is the height above the planet's rim, as a cosine. Haze fades with it, both ways.
    "dp3 r4.w, r0, c0\n"
    "add r4.x, c0.w, -r4.w\n"
    "max r4.y, r4.x, -r4.x\n"
    "mul r5, r4.y, c6\n"
    "exp r5.x, r5.x\n"
    "exp r5.y, r5.y\n"
    "mad r3, r5.y, c8, r3\n"
    // The planet has a radius of 1, and is c1.w away. r6 is the normal where the view meets it.
    "mul r4.w, r4.w, c1.w\n"
    "mad_sat r4.z, r4.w, r4.w, c2.z\n"
    "sqrt r4.z, r4.z\n"
    "add r4.z, r4.w, -r4.z\n"
    "mul r6, r0, r4.z\n"
    "mad r6, c0, -c1.w, r6\n"
    "dp3_sat r7.x, r6, c1\n"
    // Its bands.
    "dp3 r7.y, r6, c9\n"
    "sin r7.z, r7.y\n"
    "mad r7.y, r7.y, c9.w, r7.z\n"
    "sin r7.y, r7.y\n"
    "mad r8, r7.y, c11, c10\n"
    "mad r8, r8, r7.x, -r3\n"
    "mul_sat r4.x, r4.x, c2.w\n"
    "mad r3, r8, r4.x, r3\n"
    "mad oC0, r5.x, c7, r3\n";

static Constants sky_constants(void) {
    const double range = 1.9;
    Vector planet = vector_unit(PLANET), sun = vector_unit(SUN);
    return (Constants){
        {
            {planet.x, planet.y, planet.z, sqrt(1 - 1 / (range * range))},
            {sun.x, sun.y, sun.z, range},
            {150, 0.5, 1 - range * range, -2500}, // star cells, their middle; the rim, its sharpness
            {0.1031, 0.3719, 0.7373, 437.5},      // the stars' hash
            {22, -21, -14, 1},                    // their share of the cells, and their size
            {0.014, 0.018, 0.04, 1},              // space
            {-130, -6, 0, 0},                     // how fast air and haze fade
            {0.16, 0.32, 0.5, 0},                 // air
            {0.035, 0.06, 0.13, 0},               // haze
            {7, 17, 5, 2.3},                      // the bands' axis
            {0.08, 0.17, 0.3, 1},                 // the planet
            {0.012, 0.018, 0.02, 0},              // its bands
        },
        12};
}

static bool is_lit(Shading shading) {
    return shading == SHADING_SUN || shading == SHADING_SUN_AND_PLANET;
}

Blob shaders_vertex_microcode(const Technique *technique, Shading shading, Layout layout) {
    Fetches fetches = vertices_fetches(technique->encoding, layout, is_lit(shading));
    char source[2048];
    if (is_lit(shading))
        snprintf(source, sizeof source, "%s%s%s%s%s", fetches.text, technique->source, SUNLIGHT,
                 shading == SHADING_SUN_AND_PLANET ? PLANETLIGHT : "", SURFACE);
    else
        snprintf(source, sizeof source, "%s%s%s", fetches.text, technique->source,
                 shading == SHADING_SKY ? SKY_DIRECTION : "");
    return assemble_shader(source);
}

Blob shaders_pixel_microcode(Shading shading) {
    return assemble_shader(shading == SHADING_SKY ? SKY : PLATING);
}

Constants shaders_pixel_constants(Shading shading) {
    return shading == SHADING_SKY ? sky_constants() : PLATING_CONSTANTS;
}

static void add_lighting(Constants *constants, const Draw *draw, Vector eye) {
    double size = cbrt(fabs(matrix_determinant(draw->world)));
    int batch = draw->model / LEVEL_COUNT; // the same for all levels of a mesh
    double tint = 1 - 0.015 * (batch % 4);
    double plates = draw->look == LOOK_HUD || draw->model == MODEL_ROCK ? 0 : 1;
    constants_add_rows(constants, draw->world, 3);
    constants_add(constants,
                  matrix_local_direction(draw->world, vector_subtract(eye, matrix_origin(draw->world))), 1);
    constants_add(constants, vector_unit(matrix_local_direction(draw->world, SUN)), 0);
    constants_add(constants, vector_scale(vector_unit(PLANET), 1 / size), 0);
    constants_add(constants, vector_scale((Vector){1.12, 1.02, 0.88}, tint), 1);
    constants_add(constants, vector_scale((Vector){0.08, 0.22, 0.45}, tint), 1);
    constants_add(constants, vector_scale((Vector){0.1, 0.125, 0.18}, tint), 1);
    constants_add(constants, vector_scale((Vector){1.5, 1.5, 1.5}, tint), 1);
    constants_add(constants, (Vector){44 * plates, 100 * plates, 0.5 + batch * plates}, 0.5);
    constants_add(constants, (Vector){0.35 / size, 0.65, 0.12 * plates}, 0);
}

Constants shaders_vertex_constants(const Technique *technique, Shading shading, const Draw *draw,
                                   Vector eye) {
    Constants constants = {0};
    constants_add_rows(&constants, technique_first_matrix(technique, draw), 4);
    if (is_lit(shading))
        add_lighting(&constants, draw, eye);
    return constants;
}
