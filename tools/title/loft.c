#include "tools/title/loft.h"

#include <math.h>

enum { MAX_CORNERS = 12 };

// The right half of a convex outline, from top to bottom.
typedef struct {
    Profile coarser;
    size_t count;
    double points[MAX_CORNERS / 2][2];
} HalfOutline;

static const HalfOutline OUTLINES[] = {
    [BOX] = {BOX, 2, {{1, 1}, {1, -1}}},
    [WEDGE] = {WEDGE, 2, {{0.7, 1}, {1, -1}}},
    [HEXAGON] = {HEXAGON, 3, {{0.55, 1}, {1, 0}, {0.55, -1}}},
    [BEVEL] = {BOX, 4, {{0.7, 1}, {1, 0.65}, {1, -0.65}, {0.7, -1}}},
    [OCTAGON] = {HEXAGON, 4, {{0.414, 1}, {1, 0.414}, {1, -0.414}, {0.414, -1}}},
    [HULL] = {HEXAGON, 5, {{0.5, 1}, {1, 0.2}, {1, -0.08}, {0.78, -0.62}, {0.3, -1}}},
    [ROUND] = {OCTAGON,
               6,
               {{0.268, 1}, {0.732, 0.732}, {1, 0.268}, {1, -0.268}, {0.732, -0.732}, {0.268, -1}}},
};

static const uint32_t COLOURS[] = {
    [ARMOUR] = 0x00D2D6DA, [STEEL] = 0x007C8898, [DARK] = 0x00394150,  [RED] = 0x00D8432C,
    [AMBER] = 0x00F0A830,  [ROCK] = 0x0070665E,  [FLAME] = 0xFFB8F0FF, [EMBER] = 0xC02890FF,
    [WINDOW] = 0xE060E0FF, [LAMP] = 0xFFFFC870,
};

// One copy of a solid.
typedef struct {
    const Solid *solid;
    const HalfOutline *outline;
    Vector origin;
    bool mirrored;
} Loft;

static double snap(double value) {
    return round(value * 16) / 16;
}

// From -1 to 1.
static double noise(size_t section, size_t corner) {
    uint32_t mixed = (uint32_t)(section * MAX_CORNERS + corner + 1) * 2654435761U;
    return (double)((mixed ^ mixed >> 15) * 2246822519U >> 24) / 127.5 - 1;
}

static const double *outline_point(const HalfOutline *outline, size_t corner) {
    corner %= 2 * outline->count;
    return outline->points[corner < outline->count ? corner : 2 * outline->count - 1 - corner];
}

static Vector corner_position(const Loft *loft, size_t section_index, size_t corner) {
    const Section *section = &loft->solid->sections[section_index];
    const double *point = outline_point(loft->outline, corner);
    double reach = 1 + loft->solid->roughness * noise(section_index, corner);
    double side = corner < loft->outline->count ? 1 : -1;
    double across = section->across + side * point[0] * reach * section->half_width;
    double up = section->up + point[1] * reach * section->half_height;
    const Vector by_axis[] = {[ALONG_Z] = {across, up, section->at},
                              [ALONG_Y] = {across, section->at, up},
                              [ALONG_X] = {section->at, up, across}};
    Vector position = vector_add(loft->origin, by_axis[loft->solid->axis]);
    return (Vector){snap(loft->mirrored ? -position.x : position.x), snap(position.y), snap(position.z)};
}

// Exchanging two axes turns a facet over, as a mirror does.
static void add_facet(Mesh *mesh, const Loft *loft, const Vector *corners, size_t count, Paint paint) {
    bool reversed = loft->mirrored != (loft->solid->axis != ALONG_Z);
    Vector ordered[MAX_CORNERS];
    for (size_t i = 0; i < count; i++)
        ordered[i] = corners[reversed ? count - 1 - i : i];
    mesh_add_facet(mesh, ordered, count, COLOURS[paint]);
}

static void add_cap(Mesh *mesh, const Loft *loft, size_t section, Paint paint) {
    size_t count = 2 * loft->outline->count;
    Vector corners[MAX_CORNERS];
    for (size_t i = 0; i < count; i++)
        corners[i] = corner_position(loft, section, section == 0 ? i : count - 1 - i);
    add_facet(mesh, loft, corners, count, paint);
}

static void add_sides(Mesh *mesh, const Loft *loft, size_t section, Paint paint) {
    size_t count = 2 * loft->outline->count;
    for (size_t i = 0; i < count; i++) {
        size_t next = (i + 1) % count;
        bool upright = outline_point(loft->outline, i)[0] == 1 && outline_point(loft->outline, next)[0] == 1;
        Vector corners[] = {corner_position(loft, section, i), corner_position(loft, section + 1, i),
                            corner_position(loft, section + 1, next), corner_position(loft, section, next)};
        add_facet(mesh, loft, corners, 4, upright && loft->solid->belt ? loft->solid->belt : paint);
    }
}

static void add_loft(Mesh *mesh, const Loft *loft) {
    const Section *sections = loft->solid->sections;
    add_cap(mesh, loft, 0, sections[0].paint);
    size_t last = 0;
    for (; last + 1 < MAX_SECTIONS && sections[last + 1].paint != NO_PAINT; last++)
        add_sides(mesh, loft, last, sections[last].paint);
    add_cap(mesh, loft, last, sections[last].paint);
}

static const HalfOutline *outline_at(Profile profile, Level level) {
    bool coarser = level == LEVEL_LOW || (level == LEVEL_MEDIUM && profile == ROUND);
    return &OUTLINES[coarser ? OUTLINES[profile].coarser : profile];
}

Mesh loft_mesh(const Solid *shape, Level level) {
    Mesh mesh = {0};
    for (const Solid *solid = shape; solid->profile != NO_SOLID; solid++) {
        if ((int)level + (int)solid->keep > LEVEL_LOW)
            continue;
        for (int copy = 0; copy <= solid->repeats; copy++) {
            Vector origin = vector_add(solid->origin, vector_scale(solid->step, copy));
            for (int side = 0; side <= solid->paired; side++)
                add_loft(&mesh, &(Loft){solid, outline_at(solid->profile, level), origin, side == 1});
        }
    }
    return mesh;
}
