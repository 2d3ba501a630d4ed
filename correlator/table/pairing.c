#include "correlator/table/pairing.h"

#include "correlator/base/box.h"
#include "correlator/base/map.h"
#include "correlator/base/spelling.h"
#include "correlator/table/assign.h"

// Distances are capped at FAR, so that one pair that disagrees outweighs any sum of them.
#define FAR 1e6
#define DISAGREEMENT (FAR * MAX_INSTANCES)

int entry_mirror(const struct entry *entry) {
    return !entry->has_basis ? entry->stated_mirror : affine_is_mirror(&entry->pose) ? 1 : -1;
}

// Where b's pose puts what a's pose puts at a point.
static affine carry(const struct entry *a, const struct entry *b) {
    affine back = affine_inverse(&a->pose);
    return affine_multiply(&b->pose, &back);
}

// Any point of the axis serves as a pivot, so a's is followed into b's pose rather than compared with b's.
static vec3 pivot_offset(const struct entry *a, const struct entry *b) {
    if (a->has_basis && b->has_basis) {
        affine motion = carry(a, b);
        return vec3_sub(affine_apply(&motion, a->pivot), a->pivot);
    }
    vec3 by_pivot = vec3_sub(b->has_pivot ? b->pivot : affine_translation(&b->pose), a->pivot);
    vec3 by_origin = vec3_sub(affine_translation(&b->pose), affine_translation(&a->pose));
    return vec3_length(by_pivot) < vec3_length(by_origin) ? by_pivot : by_origin;
}

static double turned_basis_gap(const struct entry *a, const struct entry *b) {
    double gap = 0;
    for (int i = 0; i < 3; i++)
        gap = fmax(gap,
                   fabs(vec3_length(affine_column(&a->pose, i)) - vec3_length(affine_column(&b->pose, i))));
    // However it elevates, it does not hang upside down.
    affine motion = a->has_axis ? carry(a, b) : carry(b, a);
    vec3 axis = a->has_axis ? a->axis : b->axis;
    if ((a->has_axis || b->has_axis) && vec3_dot(affine_turn(&motion, axis), axis) < -0.5)
        return 2;
    // A gun that showed one axis may have a second, so only two stated axes are held against each other.
    return a->has_axis && b->has_axis ? fmax(gap, vec3_length(vec3_cross(a->axis, b->axis))) : gap;
}

struct entry_gap entry_gap(const struct entry *a, const struct entry *b) {
    vec3 offset = a->has_pivot   ? pivot_offset(a, b)
                  : b->has_pivot ? pivot_offset(b, a)
                                 : vec3_sub(affine_translation(&a->pose), affine_translation(&b->pose));
    struct entry_gap gap = {vec3_length(offset), 0, entry_mirror(a) * entry_mirror(b) < 0};
    if (a->has_slide || b->has_slide)
        gap.translation = vec3_length(vec3_cross(offset, a->has_slide ? a->slide : b->slide));
    if (a->has_basis && b->has_basis)
        gap.basis =
            a->articulated || b->articulated ? turned_basis_gap(a, b) : affine_basis_gap(&a->pose, &b->pose);
    return gap;
}

bool entry_gap_within(struct entry_gap gap, struct tolerance tolerance) {
    return gap.translation <= tolerance.translation && gap.basis <= tolerance.basis && !gap.mirror;
}

part_list placements_group(struct pool *pool, const struct placement *first, const struct placement *second) {
    part_list parts = {0};
    struct map names = {0};
    for (int side = 0; side < 2; side++) {
        const struct placement *placement = side ? second : first;
        for (size_t i = 0; i < placement->entries.count; i++) {
            size_t part =
                map_intern(pool, &names, name_key(placement->ship, placement->entries.items[i].name));
            if (part >= parts.count)
                LIST_ADD(pool, parts, (struct part_entries){0});
            index_list *entries = side ? &parts.items[part].second : &parts.items[part].first;
            LIST_ADD(pool, *entries, i);
        }
    }
    return parts;
}

static double pair_cost(const struct entry *a, const struct entry *b, struct tolerance tolerance) {
    struct entry_gap gap = entry_gap(a, b);
    double cost = gap.translation + gap.basis + gap.mirror + 1e-3 * affine_shift(&a->pose, &b->pose);
    return fmin(cost, FAR) + (entry_gap_within(gap, tolerance) ? 0 : DISAGREEMENT);
}

pair_list placements_pair(struct pool *pool, const struct placement *first, const struct placement *second,
                          const struct part_entries *part, struct tolerance tolerance) {
    size_t rows = part->first.count, columns = part->second.count;
    const struct entry *a = first->entries.items, *b = second->entries.items;
    double *costs = POOL_NEW(pool, double, rows *columns);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            costs[i * columns + j] =
                pair_cost(&a[part->first.items[i]], &b[part->second.items[j]], tolerance);
    const size_t *chosen = assign(pool, costs, rows, columns);
    pool_release(costs);

    pair_list pairs = {0};
    bool *taken = POOL_NEW(pool, bool, columns);
    for (size_t i = 0; i < rows; i++) {
        struct pair pair = {.first = part->first.items[i], .second = NONE};
        if (chosen[i] != NONE) {
            taken[chosen[i]] = true;
            pair.second = part->second.items[chosen[i]];
            pair.gap = entry_gap(&a[pair.first], &b[pair.second]);
            pair.agrees = entry_gap_within(pair.gap, tolerance);
        }
        LIST_ADD(pool, pairs, pair);
    }
    for (size_t j = 0; j < columns; j++)
        if (!taken[j])
            LIST_ADD(pool, pairs, (struct pair){.first = NONE, .second = part->second.items[j]});
    return pairs;
}

double placements_extent(const struct placement *a, const struct placement *b) {
    struct box box = BOX_EMPTY;
    for (size_t i = 0; i < a->entries.count; i++)
        box_add_point(&box, affine_translation(&a->entries.items[i].pose));
    for (size_t i = 0; i < b->entries.count; i++)
        box_add_point(&box, affine_translation(&b->entries.items[i].pose));
    return box_diagonal(&box);
}
