// Parts that have only counts take their meshes from the capture. A count is a hint: the mesh must also
// belong to the body that the ship's other parts form.
#include <string.h>

#include "correlator/discover/census.h"
#include "correlator/place/correlate.h"

#define MOST_SHOWN 8

struct stored_buffer {
    size_t offset, part;
};

struct adopter {
    struct correlation *correlation;
    const struct correlate_options *options;
    struct census census;
    bool by_resources; // some buffer lies in a resource of the ship
    bool *validated;   // for each found part: its vertices are those of a ship's part
    bool *own;         // it is in the ship's body
    bool *loose;       // it is near that body in every frame
};

bool part_has_only_counts(const struct part *part) {
    return part->levels.count && !part_best_mesh(part);
}

// The ship as stated keeps them.
static void forget_levels(struct part *part) {
    part->levels.items = NULL;
    part->levels.count = part->levels.capacity = 0;
}

static uint32_t address_of(const struct census *census, size_t found) {
    return census->recording->geometries.items[census->meshes.items[found].calls.items[0]].address;
}

static size_t score_class(const struct adopter *adopter, const struct found_class *class) {
    const struct ship *ship = adopter->correlation->ship;
    size_t score = 0;
    for (size_t i = 0; i < class->parts.count; i++)
        score += 2 * (size_t)adopter->validated[class->parts.items[i]];
    for (size_t p = 0; p < ship->parts.count; p++) {
        bool fits = false;
        for (size_t i = 0; i < class->parts.count && !fits && part_has_only_counts(&ship->parts.items[p]);
             i++)
            fits = census_fits_count(&adopter->census, class->parts.items[i], &ship->parts.items[p]);
        score += fits;
    }
    return score;
}

// Returns whether its motion proves that its parts belong together.
static bool find_body(struct adopter *adopter) {
    const struct census *census = &adopter->census;
    size_t most = 2;
    for (size_t c = 0; c < census->classes.count; c++)
        most = score_class(adopter, &census->classes.items[c]) > most
                   ? score_class(adopter, &census->classes.items[c])
                   : most;
    bool proven = census->moments > 1;
    for (size_t c = 0; c < census->classes.count; c++) {
        const struct found_class *class = &census->classes.items[c];
        if (score_class(adopter, class) != most)
            continue;
        proven &= !class->still;
        for (size_t i = 0; i < class->parts.count; i++)
            adopter->own[class->parts.items[i]] = true;
        for (size_t i = 0; i < class->loose.count; i++)
            adopter->loose[class->loose.items[i]] = true;
    }
    return proven;
}

// With the container at hand, a part's buffer is in it: in its own resource, if other parts' buffers are in
// theirs, and else in the data section.
static bool container_allows(const struct adopter *adopter, size_t found) {
    const struct buffer_find *find = census_find(&adopter->census, found);
    return !adopter->census.finds || (find && !find->resource && !adopter->by_resources);
}

// `among` is a flag for each found part, or NULL for all.
static index_list list_candidates(const struct adopter *adopter, const struct part *part, const bool *among) {
    const struct census *census = &adopter->census;
    index_list candidates = {0};
    for (size_t m = 0; m < census->meshes.count; m++)
        if (census->meshes.items[m].part == m && !adopter->validated[m] && (!among || among[m]) &&
            census_fits_count(census, m, part))
            LIST_ADD(census->pool, candidates, m);
    return candidates;
}

static const char *list_addresses(const struct census *census, const index_list *candidates) {
    const char *text = "";
    for (size_t i = 0; i < candidates->count && i < MOST_SHOWN; i++)
        text = pool_format(census->pool, "%s, 0x%08X", text, address_of(census, candidates->items[i]));
    return pool_format(census->pool, "%s%s", text + 2, candidates->count > MOST_SHOWN ? " and more" : "");
}

static index_list keep_allowed(const struct adopter *adopter, const index_list *candidates,
                               const bool *among) {
    const struct census *census = &adopter->census;
    index_list kept = {0};
    for (size_t i = 0; i < candidates->count; i++)
        if (container_allows(adopter, candidates->items[i]) && (!among || among[candidates->items[i]]))
            LIST_ADD(census->pool, kept, candidates->items[i]);
    return kept;
}

static const char *explain_rejection(const struct adopter *adopter, const index_list *all, bool by_address) {
    const struct census *census = &adopter->census;
    if (!all->count)
        return NULL;
    const struct buffer_find *find = census_find(census, all->items[0]);
    const char *cause = by_address ? "is not at the address that --accept names"
                        : container_allows(adopter, all->items[0])
                            ? "does not move with the ship or does not touch it"
                        : find && !find->resource ? "lies outside the ship's resources"
                        : find ? pool_format(census->pool, "lies in the resource %s", find->resource->name)
                               : pool_format(census->pool, "is not in %s", census->container->name);
    return pool_format(census->pool, "what has its count (%s) %s, and is rejected",
                       list_addresses(census, all), cause);
}

// Whether the user has named the part or one of its twins. `address` is 0 unless that came with one.
static bool is_accepted(const struct adopter *adopter, size_t part, uint32_t *address) {
    const struct ship *ship = adopter->correlation->ship;
    bool accepted = false;
    *address = 0;
    for (size_t i = 0; i < adopter->options->accepted.count; i++) {
        const struct acceptance *given = &adopter->options->accepted.items[i];
        bool named = given->part != NONE && ship->parts.items[given->part].geometry == part;
        accepted |= named || given->part == NONE;
        *address = named && given->address ? given->address : *address;
    }
    return accepted;
}

// A log may show other vertices of each twin's buffer, so that only their lean shows them to be a pair.
static bool adopt_pair(struct adopter *adopter, struct part *part, const index_list *candidates) {
    const struct census *census = &adopter->census;
    const struct found_mesh *a = &census->meshes.items[candidates->items[0]],
                            *b = &census->meshes.items[candidates->items[1]];
    bool partial =
        !census->recording->sources.items[census->recording->geometries.items[a->calls.items[0]].source]
             .capture;
    double lean = box_centre(&a->box).v[0];
    if (!partial || census->finds || a->indices != b->indices || a->opposite.count || b->opposite.count ||
        lean * box_centre(&b->box).v[0] >= 0)
        return false;
    struct part flipped = {0};
    census_fill_part(census, candidates->items[lean < 0], part);
    census_fill_part(census, candidates->items[lean > 0], &flipped);
    for (size_t l = 0; l < flipped.levels.count && part->levels.count < MAX_LEVELS; l++) {
        mesh_negate_x(&flipped.levels.items[l].mesh);
        LIST_ADD(census->pool, part->levels, flipped.levels.items[l]);
    }
    return true;
}

static bool is_wanted_by_another(const struct adopter *adopter, const struct ship *stated, size_t part,
                                 size_t found) {
    for (size_t p = 0; p < stated->parts.count; p++)
        if (p != part && part_has_only_counts(&stated->parts.items[p]) &&
            census_fits_count(&adopter->census, found, &stated->parts.items[p]))
            return true;
    return false;
}

static void keep_address(const struct census *census, index_list *candidates, uint32_t address) {
    size_t kept = 0;
    for (size_t i = 0; i < candidates->count; i++)
        if (address_of(census, candidates->items[i]) == address)
            candidates->items[kept++] = candidates->items[i];
    candidates->count = kept;
}

static struct adoption adopt_part(struct adopter *adopter, const struct ship *stated, size_t number,
                                  bool proven) {
    const struct census *census = &adopter->census;
    const struct part *counts = &stated->parts.items[number];
    struct part *part = &adopter->correlation->ship->parts.items[number];
    uint32_t address;
    bool accepted = is_accepted(adopter, number, &address);
    index_list all = list_candidates(adopter, counts, NULL),
               candidates = proven && !address ? list_candidates(adopter, counts, adopter->own) : all;
    struct adoption adoption = {accepted && (address || !proven) ? ADOPTED_BY_NAME
                                : proven                         ? ADOPTED_BY_MOTION
                                                                 : ADOPTED_UNVERIFIED,
                                NULL, 0, 0};
    if (proven && !address && !candidates.count) {
        candidates = list_candidates(adopter, counts, adopter->loose);
        adoption.kind = ADOPTED_IF_HINGED;
    }
    candidates = keep_allowed(adopter, &candidates, NULL);
    index_list touching = keep_allowed(adopter, &candidates, adopter->own);
    if (census->finds && !address && touching.count)
        candidates = touching;
    if (census->finds && !proven)
        adoption.kind = ADOPTED_BY_CONTAINER;
    if (address)
        keep_address(census, &candidates, address);
    if (!candidates.count)
        return (struct adoption){ADOPTED_NOT, explain_rejection(adopter, &all, address != 0), 0, 0};
    adoption.address = address_of(census, candidates.items[0]);
    adoption.offset = census->finds ? census_find(census, candidates.items[0])->offset : 0;
    forget_levels(part);
    if (candidates.count == 2 && ship_twin_count(stated, number) > 1 &&
        adopt_pair(adopter, part, &candidates))
        return adoption;
    bool distinct = true; // as the levels of one part are, each with a count of its own
    for (size_t i = 0; i < candidates.count; i++) {
        distinct &= address || !is_wanted_by_another(adopter, stated, number, candidates.items[i]);
        for (size_t k = 0; k < i && distinct; k++)
            distinct = census->meshes.items[candidates.items[k]].vertices !=
                       census->meshes.items[candidates.items[i]].vertices;
    }
    if (distinct && (candidates.count == 1 || adoption.kind == ADOPTED_BY_CONTAINER)) {
        for (size_t i = 0; i < candidates.count; i++)
            census_fill_part(census, candidates.items[i], part);
        return adoption;
    }
    *part = *counts;
    return (struct adoption){ADOPTED_AMBIGUOUS,
                             pool_format(census->pool,
                                         "%zu candidate%s its count (%s)%s, and a count cannot choose; give "
                                         "the part a mesh, or name one with --accept %s=ADDRESS",
                                         candidates.count, candidates.count == 1 ? " has" : "s have",
                                         list_addresses(census, &candidates),
                                         candidates.count == 1 ? ", which another part has too" : "",
                                         part->name),
                             0, 0};
}

// A buffer that lies in a resource with a part's name is that part, whatever its count. Two parts whose
// resources hold the same buffer are twins.
static void adopt_by_resources(struct adopter *adopter, const struct ship *stated) {
    const struct census *census = &adopter->census;
    struct part *parts = adopter->correlation->ship->parts.items;
    for (size_t m = 0; m < census->meshes.count; m++) {
        const struct buffer_find *find = census_find(census, m);
        if (!find || find->part == NONE || census->meshes.items[m].part != m || adopter->validated[m])
            continue;
        size_t first = find->twin < find->part ? find->twin : find->part,
               second = find->twin < find->part ? find->part : find->twin;
        size_t owner = parts[first].geometry;
        if (part_best_mesh(&stated->parts.items[owner]))
            continue;
        bool shared = second != NONE && parts[second].geometry != owner;
        if (shared && (parts[second].levels.count ||
                       ship_twin_count(adopter->correlation->ship, parts[second].geometry) > 1)) {
            adopter->correlation->adoptions[owner] = adopter->correlation->adoptions[parts[second].geometry] =
                (struct adoption){
                    ADOPTED_AMBIGUOUS,
                    pool_format(
                        census->pool,
                        "one buffer lies in the resources of both %s and %s; use `twin_of` if they are twins",
                        parts[first].name, parts[second].name),
                    0, 0};
            continue;
        }
        if (shared)
            parts[second].geometry = owner;
        if (adopter->correlation->adoptions[owner].kind != ADOPTED_BY_RESOURCE)
            forget_levels(&parts[owner]);
        census_fill_part(census, m, &parts[owner]);
        adopter->correlation->adoptions[owner].kind = ADOPTED_BY_RESOURCE;
        adopter->validated[m] = adopter->by_resources = true;
    }
}

// The data section does not say whose a buffer is. But if the ship's other buffers lie together, and other
// meshes lie between them and this one, it is more likely to be those meshes' neighbour than the ship's.
static void doubt_stragglers(const struct adopter *adopter) {
    const struct census *census = &adopter->census;
    struct adoption *adoptions = adopter->correlation->adoptions;
    const struct ship *ship = adopter->correlation->ship;
    LIST(struct stored_buffer) buffers = {0};
    size_t own = 0, longest = 0, longest_end = 0;
    for (size_t m = 0; m < census->meshes.count; m++) {
        if (!census_find(census, m))
            continue;
        struct stored_buffer buffer = {census_find(census, m)->offset, NONE};
        for (size_t p = 0; p < ship->parts.count; p++)
            buffer.part = adoptions[p].kind == ADOPTED_BY_CONTAINER && adoptions[p].offset == buffer.offset
                              ? p
                              : buffer.part;
        own += buffer.part != NONE;
        LIST_ADD(census->pool, buffers, buffer);
    }
    LIST_SORT(buffers, compare_sizes);
    for (size_t i = 0, run = 0; i < buffers.count; i++) {
        run = buffers.items[i].part == NONE ? 0 : run + 1;
        longest_end = run > longest ? i + 1 : longest_end;
        longest = run > longest ? run : longest;
    }
    for (size_t i = 0; i < buffers.count && longest >= 4 && longest + 1 == own; i++)
        if (buffers.items[i].part != NONE && (i >= longest_end || i + longest < longest_end))
            adoptions[buffers.items[i].part].kind = ADOPTED_UNVERIFIED;
}

bool adopt_by_counts(struct correlation *correlation, const struct correlate_options *options) {
    struct ship *ship = correlation->ship, stated = *ship;
    struct pool *pool = correlation->pool;
    bool needed = false;
    for (size_t p = 0; p < ship->parts.count; p++)
        needed |=
            part_has_only_counts(&ship->parts.items[p]) ||
            (options->stage && ship->parts.items[p].geometry == p && !ship->parts.items[p].levels.count);
    if (!needed)
        return false;
    stated.parts.items = memcpy(POOL_NEW(pool, struct part, ship->parts.count), ship->parts.items,
                                ship->parts.count * sizeof(struct part));
    struct adopter adopter = {correlation, options,
                              .census = {.pool = pool,
                                         .recording = correlation->recording,
                                         .reach = options->reach,
                                         .container = options->stage,
                                         .finds = correlation->finds}};
    census_take(&adopter.census, &options->overrides);
    size_t meshes = adopter.census.meshes.count;
    adopter.validated = POOL_NEW(pool, bool, meshes);
    adopter.own = POOL_NEW(pool, bool, meshes);
    adopter.loose = POOL_NEW(pool, bool, meshes);
    for (size_t g = 0; g < correlation->recording->geometries.count; g++)
        if (adopter.census.labels[g].shape != NONE && correlation->matches[g].part != NONE)
            adopter.validated[adopter.census.meshes.items[adopter.census.labels[g].shape].part] = true;
    adopt_by_resources(&adopter, &stated);
    bool proven = find_body(&adopter);
    for (size_t p = 0; p < ship->parts.count; p++)
        if (part_has_only_counts(&stated.parts.items[p]) && ship->parts.items[p].geometry == p &&
            correlation->adoptions[p].kind == ADOPTED_NOT)
            correlation->adoptions[p] = adopt_part(&adopter, &stated, p, proven);
    if (!options->accepted.count)
        doubt_stragglers(&adopter);
    return true;
}
