// Names for a body: from the user's own assembly, or from a known ship's counts.
#include <string.h>

#include "correlator/base/spelling.h"
#include "correlator/discover/body.h"
#include "correlator/ship/part.h"
#include "correlator/table/pairing.h"

// Entries of an assembly that are tried as the link between the two frames.
#define BASES 4

// `names` has a name or NULL for each part. One that two parts would get goes to neither.
static void rename_parts(struct pool *pool, struct body *body, const char *id, const char *reference,
                         const char **names) {
    struct ship *ship = &body->ship;
    struct map uses = {0};
    for (size_t p = 0; p < ship->parts.count; p++)
        if (names[p] && map_put(pool, &uses, name_key(id, names[p]), p) != NONE)
            map_put(pool, &uses, name_key(id, names[p]), ship->parts.count);
    ship->id = id;
    for (size_t p = 0; p < ship->parts.count; p++) {
        struct part *part = &ship->parts.items[p];
        if (names[p] && map_get(&uses, name_key(id, names[p])) == p)
            part->name = names[p];
        else if (map_get(&uses, name_key(id, part->name)) != NONE)
            part->name = pool_format(pool, "unnamed_%02zu", p + 1);
        if (reference && part->name == names[p] && name_key(id, reference) == name_key(id, part->name))
            ship->reference = p;
    }
}

// ---- By places

struct fit {
    const struct placement *assembly;
    affine change; // from the body's frame to the assembly's
    size_t count;
    double score; // the count, and a little for each basis that agrees
};

// The entry of the assembly that stands where this one does, or NULL. Among several, the one that lies alike.
static const struct entry *entry_in_place(const struct placement *assembly, const struct entry *own,
                                          const affine *change, bool *alike) {
    struct entry moved = *own;
    entry_transform(&moved, change);
    const struct entry *found = NULL;
    size_t near = 0, agreeing = 0;
    for (size_t i = 0; i < assembly->entries.count; i++) {
        const struct entry *entry = &assembly->entries.items[i];
        if (!moved.has_pivot && affine_shift(&moved.pose, &entry->pose) > TOLERANCE_DEFAULT.translation)
            continue;
        struct entry_gap gap = entry_gap(&moved, entry);
        bool agrees = entry_gap_within(gap, TOLERANCE_DEFAULT);
        if (gap.translation <= TOLERANCE_DEFAULT.translation && (agrees || !agreeing))
            found = entry;
        near += gap.translation <= TOLERANCE_DEFAULT.translation;
        agreeing += agrees;
    }
    *alike = agreeing > 0;
    return near == 1 || agreeing == 1 ? found : NULL;
}

static void try_base(const struct body *body, const struct placement *assembly, const struct entry *base,
                     struct fit *best) {
    for (size_t b = 0; b < body->placement.entries.count; b++) {
        affine back = affine_inverse(&body->placement.entries.items[b].pose);
        struct fit fit = {assembly, affine_multiply(&base->pose, &back), 0, 0};
        if (affine_is_mirror(&fit.change)) // a ship is symmetric enough to fit its mirror image
            continue;
        for (size_t i = 0; i < body->placement.entries.count && i < fit.count + 32; i++) {
            bool alike,
                found = entry_in_place(assembly, &body->placement.entries.items[i], &fit.change, &alike);
            fit.count += found;
            fit.score += found + 0.01 * alike;
        }
        *best = fit.score > best->score ? fit : *best;
    }
}

bool body_name_by_places(struct pool *pool, struct body *body, const struct table *assemblies) {
    struct fit best = {0};
    for (size_t a = 0; a < assemblies->placements.count; a++) {
        const struct placement *assembly = &assemblies->placements.items[a];
        for (size_t i = 0; i < assembly->entries.count; i++)
            if (i < BASES || placement_is_reference(assembly, assembly->entries.items[i].name))
                try_base(body, assembly, &assembly->entries.items[i], &best);
    }
    // The base fits by construction, and one more may by chance.
    if (best.count < 3 && (best.count < 2 || best.count < body->placement.entries.count))
        return false;
    const char **names = POOL_NEW(pool, const char *, body->ship.parts.count);
    bool *disputed = POOL_NEW(pool, bool, body->ship.parts.count), alike;
    for (size_t i = 0; i < body->placement.entries.count; i++) {
        const struct entry *own = &body->placement.entries.items[i],
                           *entry = entry_in_place(best.assembly, own, &best.change, &alike);
        size_t part = ship_find_part(&body->ship, own->name);
        disputed[part] |= entry && names[part] && strcmp(names[part], entry->name) != 0;
        names[part] = disputed[part] ? NULL : entry ? entry->name : names[part];
    }
    rename_parts(pool, body, best.assembly->ship, best.assembly->reference, names);
    body->fits = pool_format(pool, "has %zu of its %zu instances where %s has one", best.count,
                             body->placement.entries.count, best.assembly->ship);
    return true;
}

// ---- By counts

// The one part of the known ship that has a count of this part's, or NONE.
static size_t part_with_count(const struct ship *known, const struct part *part) {
    size_t found = NONE;
    for (size_t p = 0; p < known->parts.count; p++)
        for (size_t l = 0; l < part->levels.count && found != p; l++)
            if (level_with_count(&known->parts.items[p], part->levels.items[l].vertices) != NONE) {
                if (found != NONE)
                    return NONE;
                found = p;
            }
    return found;
}

// Twins take the known twins' names in order, from port to starboard, if there are as many.
static size_t name_after(const struct ship *ship, const struct ship *known, const char **names) {
    size_t fitting = 0;
    for (size_t p = 0; p < ship->parts.count; p++) {
        size_t match = part_with_count(known, &ship->parts.items[p]);
        fitting += match != NONE;
        if (match == NONE || ship_twin_count(known, match) != ship_twin_count(ship, p))
            continue;
        for (size_t k = 0, next = p; k < known->parts.count; k++)
            if (known->parts.items[k].geometry == match)
                names[next++] = known->parts.items[k].name;
    }
    return fitting;
}

bool body_name_by_counts(struct pool *pool, struct body *body, const ship_list *known) {
    const struct ship *best = NULL;
    const char **best_names = NULL;
    size_t most = 2, of = 0;
    for (size_t k = 0; k < known->count; k++) {
        const char **names = POOL_NEW(pool, const char *, body->ship.parts.count);
        size_t fitting = name_after(&body->ship, &known->items[k], names), counted = 0;
        for (size_t p = 0; p < known->items[k].parts.count; p++)
            counted += known->items[k].parts.items[p].levels.count > 0;
        if (fitting > most && 2 * fitting >= counted) {
            best = &known->items[k];
            best_names = names;
            most = fitting;
            of = counted;
        }
    }
    if (!best)
        return false;
    rename_parts(pool, body, best->id, best->parts.items[best->reference].name, best_names);
    body->fits = pool_format(pool, "fits %zu of the %zu vertex counts of %s", most, of, best->id);
    return true;
}
