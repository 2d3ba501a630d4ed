#include "correlator/base/grid.h"

// In tolerances. Most look-ups then stay within one cell.
#define CELL 61

size_t grid_find(const struct grid *grid, uint64_t kind, vec3 point, double error) {
    double width = CELL * grid->tolerance;
    struct cell_range range = grid_cells(point, fmin(grid->tolerance + 3 * error, width / 2), width);
    int64_t cell[3] = {range.low[0], range.low[1], range.low[2]};
    do {
        size_t at = map_get(&grid->cells, grid_key(kind, cell[0], cell[1], cell[2]));
        for (; at < grid->places.count; at = (size_t)grid->places.items[at].next - 1)
            if (vec3_distance(grid->places.items[at].point, point) <=
                grid->tolerance + error + grid->places.items[at].error)
                return at;
    } while (grid_next_cell(&range, cell));
    return NONE;
}

size_t grid_intern(struct grid *grid, uint64_t kind, vec3 point, double error) {
    size_t found = grid_find(grid, kind, point, error);
    if (found != NONE)
        return found;
    vec3 home = vec3_scale(point, 1 / (CELL * grid->tolerance));
    uint64_t key = grid_key(kind, grid_cell(home.v[0]), grid_cell(home.v[1]), grid_cell(home.v[2]));
    size_t next = map_put(grid->pool, &grid->cells, key, grid->places.count) + 1;
    LIST_ADD(grid->pool, grid->places, (struct grid_place){point, (float)error, (uint32_t)next});
    return grid->places.count - 1;
}
