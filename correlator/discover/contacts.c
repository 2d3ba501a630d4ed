// A grid for each size of box. Each box looks for others in the grids of its own size and above.
#include "correlator/discover/contacts.h"

#include "correlator/base/grid.h"

// Each level's cells are this power of two wider than the last's.
#define LEVEL_STEP 2
#define LEVELS 64
// A cell's boxes beyond so many are a cloud of particles, and no hull.
#define MOST_IN_CELL 4096

struct finder {
    const struct placed_box *boxes;
    size_t first;
    double share, reach;
    struct map cells;
    size_t *next;
    double widest[LEVELS]; // the longest range on each level; 0 if it has no box
};

static double range_of(const struct finder *finder, size_t box) {
    return finder->boxes[box].radius * (1 + 2 * finder->share) + finder->reach;
}

static int level_of(const struct finder *finder, size_t box) {
    int level = (ilogb(range_of(finder, box)) + LEVELS) / LEVEL_STEP;
    return level < 0 ? 0 : level < LEVELS ? level : LEVELS - 1;
}

static void search_level(const struct finder *finder, size_t box, int level, struct pool *pool,
                         contact_list *contacts) {
    const struct placed_box *own = &finder->boxes[box];
    struct cell_range range =
        grid_cells(own->centre, finder->widest[level] + own->radius, 4 * finder->widest[level]);
    int64_t cell[3] = {range.low[0], range.low[1], range.low[2]};
    do {
        size_t at = map_get(&finder->cells, grid_key((uint64_t)level, cell[0], cell[1], cell[2]));
        for (size_t seen = 0; at != NONE && seen < MOST_IN_CELL;
             at = finder->next[at - finder->first], seen++) {
            const struct placed_box *other = &finder->boxes[at];
            if (other->radius < own->radius || (other->radius == own->radius && at <= box))
                continue;
            double gap = box_gap(own, other, 2 * finder->share * other->radius + finder->reach);
            if (gap != INFINITY)
                LIST_ADD(pool, *contacts, (struct contact){box, at, gap});
        }
    } while (grid_next_cell(&range, cell));
}

void contacts_find(struct pool *pool, const struct placed_box *boxes, size_t first, size_t end, double share,
                   double reach, contact_list *contacts) {
    struct finder finder = {boxes, first, share, reach, .next = POOL_NEW(pool, size_t, end - first)};
    for (size_t i = first; i < end; i++)
        if (boxes[i].radius > 0)
            finder.widest[level_of(&finder, i)] =
                fmax(finder.widest[level_of(&finder, i)], range_of(&finder, i));
    for (size_t i = first; i < end; i++)
        if (boxes[i].radius > 0) {
            int level = level_of(&finder, i);
            vec3 home = vec3_scale(boxes[i].centre, 1 / (4 * finder.widest[level]));
            finder.next[i - first] = map_put(
                pool, &finder.cells,
                grid_key((uint64_t)level, grid_cell(home.v[0]), grid_cell(home.v[1]), grid_cell(home.v[2])),
                i);
        }
    for (size_t i = first; i < end; i++)
        for (int level = boxes[i].radius > 0 ? level_of(&finder, i) : LEVELS; level < LEVELS; level++)
            if (finder.widest[level] > 0)
                search_level(&finder, i, level, pool, contacts);
    pool_release(finder.cells.slots);
    pool_release(finder.next);
}
