#include "correlator/table/merge.h"

#include "correlator/base/map.h"
#include "correlator/base/spelling.h"
#include "correlator/table/pairing.h"

// Instances that lie closer than this share of the ship's extent may be one that has moved.
#define APART 0.05

struct merger {
    struct pool *pool;
    const struct placement *old;
    struct placement fresh; // in the old one's frame
    bool replace;
    double extent;
    struct merge *merge;
    text_list conflicts;
    size_t conflict_line;
};

static bool is_occupied(const struct placement *placement, const struct entry *spot) {
    for (size_t i = 0; i < placement->entries.count; i++)
        if (affine_shift(&placement->entries.items[i].pose, &spot->pose) <= TOLERANCE_DEFAULT.translation)
            return true;
    return false;
}

// The other one of a mirrored pair. If another part stands on either spot, two twins have swapped names.
static bool is_reflection(const struct merger *merger, const struct entry *old, const struct entry *fresh) {
    struct entry image = *old;
    affine flip = affine_flip_x(&AFFINE_IDENTITY);
    entry_transform(&image, &flip);
    return entry_mirror(old) * entry_mirror(fresh) < 0 &&
           entry_gap_within(entry_gap(&image, fresh), TOLERANCE_DEFAULT) &&
           !is_occupied(merger->old, fresh) && !is_occupied(&merger->fresh, old);
}

// Whether two entries that disagree are clearly two instances, if the part would then have `total`.
static bool are_two(const struct merger *merger, const struct pair *pair, size_t total) {
    const struct entry *old = &merger->old->entries.items[pair->first];
    const struct entry *fresh = &merger->fresh.entries.items[pair->second];
    if (!fresh->instances)
        return is_reflection(merger, old, fresh);
    return total <= fresh->instances &&
           pair->gap.translation > fmax(APART * merger->extent, TOLERANCE_DEFAULT.translation);
}

// Takes the pose with more behind it, and whatever either knows about how the part moves.
static struct entry combine(const struct entry *old, const struct entry *fresh, bool replace,
                            bool *improved) {
    bool better = fresh->has_basis != old->has_basis
                      ? fresh->has_basis
                      : replace || fresh->evidence.observations > old->evidence.observations;
    struct entry entry = better ? *fresh : *old;
    const struct entry *other = better ? old : fresh;
    entry.articulated |= other->articulated;
    entry.pivot = entry.has_pivot ? entry.pivot : other->pivot;
    entry.axis = entry.has_axis ? entry.axis : other->axis;
    entry.slide = entry.has_slide ? entry.slide : other->slide;
    entry.has_pivot |= other->has_pivot;
    entry.has_axis |= other->has_axis;
    entry.has_slide |= other->has_slide;
    *improved = better || entry.articulated != old->articulated || entry.has_pivot != old->has_pivot ||
                entry.has_axis != old->has_axis || entry.has_slide != old->has_slide;
    return entry;
}

static void note_conflict(struct merger *merger, const struct entry *old, struct entry_gap gap) {
    struct pool *pool = merger->pool;
    const char *how = !(gap.translation <= TOLERANCE_DEFAULT.translation)
                          ? pool_format(pool, "is %.4g units away", gap.translation)
                      : gap.mirror ? "is mirrored on one side only"
                                   : pool_format(pool, "differs by %.3g in its basis", gap.basis);
    merger->conflict_line = merger->conflicts.count ? merger->conflict_line : old->line;
    LIST_ADD(pool, merger->conflicts, pool_format(pool, "%s (line %zu) %s", old->name, old->line, how));
}

static void merge_pair(struct merger *merger, const struct pair *pair) {
    struct merge *merge = merger->merge;
    const struct entry *old = &merger->old->entries.items[pair->first];
    struct entry entry = merger->fresh.entries.items[pair->second];
    if (pair->agrees) {
        bool improved;
        entry = combine(old, &merger->fresh.entries.items[pair->second], merger->replace, &improved);
        ++*(improved ? &merge->improved : &merge->confirmed);
    } else {
        merge->replaced++;
        note_conflict(merger, old, pair->gap);
    }
    entry.name = old->name;
    entry.origin = old->origin;
    merge->placement.entries.items[pair->first] = entry;
}

static void merge_part(struct merger *merger, const struct part_entries *part) {
    struct merge *merge = merger->merge;
    pair_list pairs = placements_pair(merger->pool, merger->old, &merger->fresh, part, TOLERANCE_DEFAULT);
    size_t total = part->first.count + part->second.count;
    for (size_t i = 0; i < pairs.count; i++)
        total -= pairs.items[i].agrees;
    for (size_t i = 0; i < pairs.count; i++) {
        const struct pair *pair = &pairs.items[i];
        if (pair->first != NONE && pair->second != NONE && (pair->agrees || !are_two(merger, pair, total))) {
            merge_pair(merger, pair);
            continue;
        }
        merge->unseen += pair->first != NONE;
        if (pair->second != NONE) {
            struct entry entry = merger->fresh.entries.items[pair->second];
            entry.name =
                part->first.count ? merger->old->entries.items[part->first.items[0]].name : entry.name;
            LIST_ADD(merger->pool, merge->placement.entries, entry);
            merge->added++;
        }
    }
}

static struct map count_instances(struct pool *pool, const struct placement *placement) {
    struct map counts = {0};
    for (size_t i = 0; i < placement->entries.count; i++) {
        uint64_t key = name_key(placement->ship, placement->entries.items[i].name);
        size_t count = map_get(&counts, key);
        map_put(pool, &counts, key, count == NONE ? 1 : count + 1);
    }
    return counts;
}

// A side's doubt about a part is settled once the block has more instances of it than that side had.
static void merge_unplaced(struct pool *pool, const struct placement *const sides[2],
                           struct placement *merged) {
    struct map placed = count_instances(pool, merged), missing = {0}, doubted = {0};
    for (size_t s = 0; s < 2; s++) {
        struct map own = count_instances(pool, sides[s]);
        for (size_t i = 0; i < sides[s]->missing.count; i++) {
            uint64_t key = name_key(merged->ship, sides[s]->missing.items[i]);
            if (map_get(&placed, key) == NONE && map_put(pool, &missing, key, s) == NONE)
                LIST_ADD(pool, merged->missing, sides[s]->missing.items[i]);
        }
        for (size_t i = 0; i < sides[s]->undecided.count; i++) {
            uint64_t key = name_key(merged->ship, sides[s]->undecided.items[i].name);
            size_t side = map_get(&doubted, key);
            if (map_get(&placed, key) == map_get(&own, key) && (side == NONE || side == s)) {
                map_put(pool, &doubted, key, s);
                LIST_ADD(pool, merged->undecided, sides[s]->undecided.items[i]);
            }
        }
    }
}

static bool rebase(struct merger *merger, const char *path, const struct placement *fresh,
                   struct error *error) {
    const struct placement *old = merger->old;
    merger->fresh = (struct placement){.ship = fresh->ship};
    for (size_t i = 0; i < fresh->entries.count; i++)
        LIST_ADD(merger->pool, merger->fresh.entries, fresh->entries.items[i]);
    if (!old->entries.count || !fresh->entries.count)
        return true;
    struct link link = placements_link(old, fresh, TOLERANCE_DEFAULT);
    if (link.kind != LINK_FOUND)
        return REFUSE(error,
                      "%s:%zu: cannot put the new placement into the frame of this block: %s; capture %s "
                      "together with the new parts, or bake into another table",
                      path, old->line,
                      link.kind == LINK_NONE ? "they share no fixed part that has a basis"
                                             : "the parts that they share fit in more than one way",
                      old->reference ? old->reference : "more of the block's parts");
    placement_transform(&merger->fresh, &link.change);
    merger->merge->anchor = link.anchor;
    return true;
}

bool placements_merge(struct pool *pool, const char *path, const struct placement *old,
                      const struct placement *fresh, bool replace, struct merge *merge, struct error *error) {
    *merge = (struct merge){
        .placement = {.ship = old->ship,
                      .reference = old->entries.count ? old->reference : fresh->reference,
                      .ships_seen = old->ships_seen > fresh->ships_seen ? old->ships_seen : fresh->ships_seen,
                      .origin = old->origin}};
    struct merger merger = {.pool = pool, .old = old, .replace = replace, .merge = merge};
    if (!rebase(&merger, path, fresh, error))
        return false;
    merger.extent = placements_extent(old, &merger.fresh);
    for (size_t i = 0; i < old->entries.count; i++)
        LIST_ADD(pool, merge->placement.entries, old->entries.items[i]);
    part_list parts = placements_group(pool, old, &merger.fresh);
    merge->unseen = merger.fresh.entries.count ? 0 : old->entries.count;
    for (size_t i = 0; i < parts.count && merger.fresh.entries.count; i++)
        merge_part(&merger, &parts.items[i]);
    if (merger.conflicts.count && !replace)
        return REFUSE(
            error,
            "%s:%zu: not baked, because the new placement of %s conflicts with the table: %s. "
            "--replace takes the new values. If these are further instances, give the part's 'count:' in "
            "the ship file, or bake a capture that shows them all",
            path, merger.conflict_line, old->ship,
            spelling_list(pool, merger.conflicts.items, merger.conflicts.count));
    merge_unplaced(pool, (const struct placement *[]){old, fresh}, &merge->placement);
    // The old source stands as long as one of its entries does.
    merge->placement.source = merge->unseen || merge->confirmed ? old->source : fresh->source;
    return true;
}
