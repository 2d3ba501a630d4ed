// Numbers the distinct places among many points that are each known only to within an error.
#ifndef SHIPCAP_BASE_GRID_H
#define SHIPCAP_BASE_GRID_H

#include "correlator/base/affine.h"
#include "correlator/base/map.h"

struct grid_place {
    vec3 point;
    float error;
    uint32_t next; // in the same cell, counted from 1
};

// Set `pool` and `tolerance`, and zero the rest.
struct grid {
    struct pool *pool;
    double tolerance;
    LIST(struct grid_place) places;
    struct map cells;
};

// The first place of this kind within the tolerance plus both errors, or NONE.
size_t grid_find(const struct grid *grid, uint64_t kind, vec3 point, double error);
// The same, or else a new one, whose number is the count of places before the call.
size_t grid_intern(struct grid *grid, uint64_t kind, vec3 point, double error);

// The cell of a coordinate, given in cells. What is absurdly far shares one.
static inline int64_t grid_cell(double coordinate) {
    // Rounded, not floored, so that the many coordinates that are exactly 0 lie in the middle of a cell.
    double cell = coordinate + 0x1p40 + 0.5;
    return cell > 0 && cell < 0x1p41 ? (int64_t)cell : 0;
}

static inline uint64_t grid_key(uint64_t kind, int64_t x, int64_t y, int64_t z) {
    return key_join(key_join(kind, (uint64_t)x << 20), (uint64_t)y << 32 ^ (uint32_t)z);
}

// The cells, of the given width, that lie within `margin` of a point: at most two along each axis.
struct cell_range {
    int64_t low[3], high[3];
};

static inline struct cell_range grid_cells(vec3 point, double margin, double width) {
    struct cell_range range;
    for (int i = 0; i < 3; i++) {
        range.low[i] = grid_cell((point.v[i] - margin) / width);
        range.high[i] = range.low[i] + (grid_cell((point.v[i] + margin) / width) > range.low[i]);
    }
    return range;
}

// Steps `cell`, which starts as `low`, through the range. False after the last.
static inline bool grid_next_cell(const struct cell_range *range, int64_t cell[3]) {
    for (int i = 0; i < 3; i++) {
        if (cell[i]++ < range->high[i])
            return true;
        cell[i] = range->low[i];
    }
    return false;
}

#endif
