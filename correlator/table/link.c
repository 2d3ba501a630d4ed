// placements_link of pairing.h. Each shared instance proposes a change of frame, and the others vote.
#include "correlator/base/spelling.h"
#include "correlator/table/pairing.h"

// Comparisons of entries. Parts with few instances propose first, so real ships come nowhere near it.
#define BUDGET 2e8

struct proposal {
    struct link link;
    int rank;     // breaks ties: 2 for the first's reference, 1 for the second's, 0 for other parts
    bool certain; // the two entries are known to be one instance
};

struct sides {
    struct placement first, second;
    part_list parts;
    struct tolerance tolerance;
    const affine *turn; // if not NULL, entries with no basis propose too, with this rotation
};

static size_t reference_count(const struct placement *placement) {
    size_t count = 0;
    for (size_t i = 0; i < placement->entries.count; i++)
        count += placement_is_reference(placement, placement->entries.items[i].name);
    return count;
}

// The reference stands at the identity by definition, even if a table gives it no basis or no entry.
static struct placement with_reference(struct pool *pool, const struct placement *placement) {
    struct placement copy = {
        .ship = placement->ship, .reference = placement->reference, .undecided = placement->undecided};
    for (size_t i = 0; i < placement->entries.count; i++) {
        struct entry entry = placement->entries.items[i];
        entry.has_basis |= placement_is_reference(placement, entry.name) && entry.stated_mirror <= 0 &&
                           vec3_length(affine_translation(&entry.pose)) == 0;
        LIST_ADD(pool, copy.entries, entry);
    }
    if (placement->reference && !reference_count(placement))
        LIST_ADD(pool, copy.entries,
                 (struct entry){.name = placement->reference, .pose = AFFINE_IDENTITY, .has_basis = true});
    return copy;
}

static bool is_fixed(const struct entry *entry) {
    return entry->has_basis && !entry->articulated && !entry->has_slide;
}

static bool has_fixed_reference(const struct placement *placement) {
    for (size_t i = 0; i < placement->entries.count; i++)
        if (placement_is_reference(placement, placement->entries.items[i].name) &&
            placement->entries.items[i].articulated)
            return false;
    return reference_count(placement) <= 1;
}

static bool has_doubt(const struct placement *placement, const char *name) {
    for (size_t i = 0; i < placement->undecided.count; i++)
        if (name_key(placement->ship, placement->undecided.items[i].name) == name_key(placement->ship, name))
            return true;
    return false;
}

static size_t count_support(const struct sides *sides, const affine *change) {
    size_t support = 0;
    for (size_t p = 0; p < sides->parts.count; p++) {
        const struct part_entries *part = &sides->parts.items[p];
        for (size_t j = 0; j < part->second.count && part->first.count; j++) {
            struct entry moved = sides->second.entries.items[part->second.items[j]];
            entry_transform(&moved, change);
            bool agrees = false;
            for (size_t i = 0; i < part->first.count && !agrees; i++)
                agrees = entry_gap_within(
                    entry_gap(&sides->first.entries.items[part->first.items[i]], &moved), sides->tolerance);
            support += agrees;
        }
    }
    return support;
}

static size_t pairings(const struct part_entries *part) {
    return part->first.count * part->second.count;
}

static struct proposal propose(const struct sides *sides, const struct part_entries *part, size_t index) {
    const struct entry *a = &sides->first.entries.items[part->first.items[index / part->second.count]];
    const struct entry *b = &sides->second.entries.items[part->second.items[index % part->second.count]];
    bool whole = is_fixed(a) && is_fixed(b);
    if (!whole && (!sides->turn || a->articulated || b->articulated))
        return (struct proposal){0};
    affine back = affine_inverse(&b->pose), change = whole ? affine_multiply(&a->pose, &back) : *sides->turn;
    vec3 rest = vec3_sub(affine_translation(&a->pose), affine_apply(&change, affine_translation(&b->pose)));
    for (int i = 0; i < 3 && !whole; i++)
        change.m[i][3] += rest.v[i];
    return (struct proposal){
        {LINK_FOUND, change, a->name, count_support(sides, &change)},
        placement_is_reference(&sides->first, a->name) ? 2 : placement_is_reference(&sides->second, b->name),
        pairings(part) == 1 && a->instances <= 1 && b->instances <= 1 && !has_doubt(&sides->first, a->name) &&
            !has_doubt(&sides->second, b->name)};
}

static bool same_change(const struct sides *sides, const affine *a, const affine *b) {
    return affine_shift(a, b) <= sides->tolerance.translation &&
           affine_basis_gap(a, b) <= sides->tolerance.basis;
}

// Positive if `a` is the better one.
static int compare_proposals(const struct proposal *a, const struct proposal *b) {
    return a->link.support != b->link.support ? ORDER(a->link.support, b->link.support)
           : a->certain != b->certain         ? ORDER(a->certain, b->certain)
                                              : ORDER(a->rank, b->rank);
}

static int compare_parts(const void *a, const void *b) {
    const struct part_entries *x = a, *y = b;
    return pairings(x) != pairings(y) || !pairings(x) ? ORDER(pairings(x), pairings(y))
                                                      : ORDER(x->first.items[0], y->first.items[0]);
}

static struct link vote(const struct sides *sides) {
    struct proposal best = {0};
    double cost = 0, spent = 0;
    for (size_t p = 0; p < sides->parts.count; p++)
        cost += (double)pairings(&sides->parts.items[p]);
    for (size_t p = 0; p < sides->parts.count; p++) {
        const struct part_entries *part = &sides->parts.items[p];
        if ((spent += cost * (double)pairings(part)) > BUDGET && (best.link.kind || pairings(part) > 1))
            break;
        for (size_t i = 0; i < pairings(part); i++) {
            struct proposal next = propose(sides, part, i);
            int order = next.link.support ? compare_proposals(&next, &best) : -1;
            if (order > 0)
                best = next;
            else if (order == 0 && !same_change(sides, &next.link.change, &best.link.change))
                best.link.kind = LINK_AMBIGUOUS;
        }
    }
    if (best.link.support == 1 && !best.certain)
        best.link.kind = LINK_AMBIGUOUS;
    return best.link;
}

static struct link find_link(const struct placement *first, const struct placement *second,
                             const affine *turn, struct tolerance tolerance) {
    struct pool *pool = pool_create();
    struct sides sides = {with_reference(pool, first), with_reference(pool, second), {0}, tolerance, turn};
    sides.parts = placements_group(pool, &sides.first, &sides.second);
    if (!sides.first.entries.count || !sides.second.entries.count) {
        pool_destroy(pool);
        return (struct link){LINK_NONE, AFFINE_IDENTITY, NULL, 0};
    }
    LIST_SORT(sides.parts, compare_parts);
    struct link link = {LINK_FOUND, AFFINE_IDENTITY, NULL, count_support(&sides, &AFFINE_IDENTITY)};
    if (turn || !second->reference || !placement_is_reference(first, second->reference)) {
        link = vote(&sides);
    } else if (!has_fixed_reference(&sides.first) || !has_fixed_reference(&sides.second)) {
        // Each side may have taken another instance of the reference, or another pose of it, as its origin.
        struct link other = vote(&sides);
        link = other.support > link.support ? other : link;
    }
    pool_destroy(pool);
    return link;
}

struct link placements_link(const struct placement *first, const struct placement *second,
                            struct tolerance tolerance) {
    return find_link(first, second, NULL, tolerance);
}

struct link placements_link_by_vote(const struct placement *first, const struct placement *second,
                                    const affine *turn, struct tolerance tolerance) {
    return find_link(first, second, turn, tolerance);
}
