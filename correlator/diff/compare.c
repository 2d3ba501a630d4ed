#include "correlator/diff/compare.h"

#include "correlator/base/spelling.h"

static void add_verdict(struct pool *pool, struct comparison *comparison, const struct pair *pair) {
    struct verdict verdict = {
        .captured = pair->first == NONE ? NULL : &comparison->captured->entries.items[pair->first],
        .assembled = pair->second == NONE ? NULL : &comparison->assembled.entries.items[pair->second],
        .gap = pair->gap};
    verdict.finding = !verdict.captured    ? FINDING_UNVERIFIED
                      : !verdict.assembled ? FINDING_UNEXPECTED
                      : pair->agrees       ? FINDING_VERIFIED
                                           : FINDING_DIFFERENT;
    LIST_ADD(pool, comparison->verdicts, verdict);
}

// Of the base part's instances, the one that fits best is the one that the frames were made to fit.
static void mark_base(struct comparison *comparison) {
    struct verdict *best = NULL;
    const char *ship = comparison->captured->ship;
    for (size_t i = 0; i < comparison->verdicts.count && comparison->base; i++) {
        struct verdict *verdict = &comparison->verdicts.items[i];
        const struct entry *only = verdict->captured ? verdict->captured : verdict->assembled;
        // A table need not list its own reference.
        bool implied = !(verdict->captured && verdict->assembled) &&
                       vec3_length(affine_translation(&only->pose)) <= comparison->tolerance.translation &&
                       placement_is_reference(
                           verdict->captured ? &comparison->assembled : comparison->captured, only->name);
        if ((verdict->finding == FINDING_VERIFIED || implied) &&
            name_key(ship, only->name) == name_key(ship, comparison->base) &&
            (!best || verdict->gap.translation < best->gap.translation))
            best = verdict;
    }
    if (best)
        best->finding = FINDING_BASE;
}

struct comparison compare_linked(struct pool *pool, const struct placement *captured,
                                 const struct placement *assembled, const struct link *link,
                                 struct tolerance tolerance) {
    struct comparison comparison = {tolerance, captured, placement_copy(pool, assembled),
                                    .base = link->anchor};
    if (link->kind != LINK_NONE && !link->anchor)
        comparison.base = captured->reference;
    if (link->kind != LINK_NONE)
        placement_transform(&comparison.assembled, &link->change);
    part_list parts = placements_group(pool, captured, &comparison.assembled);
    for (size_t p = 0; p < parts.count; p++) {
        pair_list pairs = placements_pair(pool, captured, &comparison.assembled, &parts.items[p], tolerance);
        for (size_t i = 0; i < pairs.count; i++)
            add_verdict(pool, &comparison, &pairs.items[i]);
    }
    mark_base(&comparison);
    for (size_t i = 0; i < comparison.verdicts.count; i++) {
        const struct verdict *verdict = &comparison.verdicts.items[i];
        comparison.verified += verdict->finding == FINDING_VERIFIED;
        comparison.unverified += verdict->finding == FINDING_UNVERIFIED;
        comparison.differences += verdict_differs(verdict);
        comparison.worst = entry_gap_widest(comparison.worst, verdict->gap);
    }
    return comparison;
}

struct comparison compare(struct pool *pool, const struct placement *captured,
                          const struct placement *assembled, struct tolerance tolerance) {
    struct link link = placements_link(captured, assembled, tolerance);
    struct comparison first = compare_linked(pool, captured, assembled, &link, tolerance);
    if (!first.differences && link.kind != LINK_NONE)
        return first;
    // If the reference is what is wrong, everything else seems to be.
    struct link voted = placements_link_by_vote(
        captured, assembled, link.kind == LINK_NONE ? &AFFINE_IDENTITY : &link.change, tolerance);
    if (voted.kind == LINK_NONE)
        return first;
    struct comparison second = compare_linked(pool, captured, assembled, &voted, tolerance);
    bool better = second.differences < first.differences && second.verified >= second.differences;
    second.reference_is_off = link.kind != LINK_NONE && !link.anchor;
    return link.kind == LINK_NONE || better ? second : first;
}
