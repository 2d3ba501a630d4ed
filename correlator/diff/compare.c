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
    verdict.name =
        verdict.captured ? verdict.captured->name : comparison->assembled.entries.items[pair->second].name;
    LIST_ADD(pool, comparison->verdicts, verdict);
}

// `verdicts` are those of one part.
static void mark_surplus(struct verdict *verdicts, size_t count, struct tolerance tolerance) {
    size_t stated = 0;
    for (size_t i = 0; i < count; i++)
        stated = verdicts[i].captured && verdicts[i].captured->instances ? verdicts[i].captured->instances
                                                                         : stated;
    for (size_t i = 0, excess = stated && count > stated ? count - stated : 0; i < count; i++) {
        if (verdicts[i].captured)
            continue;
        for (size_t k = 0; k < count && !verdicts[i].remark; k++)
            if (k != i && verdicts[k].assembled && (k < i || verdicts[k].captured) &&
                verdicts[i].assembled->has_basis &&
                entry_gap_within(entry_gap(verdicts[i].assembled, verdicts[k].assembled), tolerance))
                verdicts[i].remark = "the static side has it twice on one spot";
        if (!verdicts[i].remark && excess)
            verdicts[i].remark = "one more than the ship file's count";
        excess -= excess && verdicts[i].remark;
        verdicts[i].finding = verdicts[i].remark ? FINDING_SURPLUS : FINDING_UNVERIFIED;
    }
}

static void add_undecided(struct pool *pool, struct comparison *comparison) {
    const struct placement *captured = comparison->captured;
    for (size_t d = 0; d < captured->undecided.count; d++) {
        const char *name = captured->undecided.items[d].name;
        bool known = false;
        for (size_t i = 0; i < comparison->verdicts.count; i++) {
            struct verdict *verdict = &comparison->verdicts.items[i];
            bool same = name_key(captured->ship, verdict->name) == name_key(captured->ship, name);
            if (same && verdict->finding == FINDING_UNVERIFIED)
                verdict->remark = "drawn, but the capture does not decide where";
            known |= same;
        }
        if (!known)
            LIST_ADD(pool, comparison->verdicts,
                     (struct verdict){FINDING_UNEXPECTED, name,
                                      "only in the capture, which does not decide where", .gap = {0}});
    }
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
        if (pairs.count)
            mark_surplus(comparison.verdicts.items + comparison.verdicts.count - pairs.count, pairs.count,
                         tolerance);
    }
    mark_base(&comparison);
    add_undecided(pool, &comparison);
    for (size_t i = 0; i < comparison.verdicts.count; i++) {
        const struct verdict *verdict = &comparison.verdicts.items[i];
        comparison.verified += verdict->finding == FINDING_VERIFIED;
        comparison.unverified += verdict->finding == FINDING_UNVERIFIED;
        comparison.differences += verdict_differs(verdict);
        comparison.worst = entry_gap_widest(comparison.worst, verdict->gap);
    }
    return comparison;
}

// Through the first instance of the capture's reference, if both sides give its basis.
static bool link_by_reference(const struct placement *captured, const struct placement *assembled,
                              struct link *link) {
    const struct entry *found[2] = {NULL, NULL};
    for (int side = 0; side < 2; side++)
        for (size_t i = (side ? assembled : captured)->entries.count; i--;) {
            const struct entry *entry = &(side ? assembled : captured)->entries.items[i];
            found[side] =
                placement_is_reference(captured, entry->name) && entry->has_basis ? entry : found[side];
        }
    if (!found[0] || !found[1])
        return false;
    affine back = affine_inverse(&found[1]->pose);
    *link = (struct link){LINK_FOUND, affine_multiply(&found[0]->pose, &back), found[0]->name, 1};
    return true;
}

struct comparison compare(struct pool *pool, const struct placement *captured,
                          const struct placement *assembled, struct tolerance tolerance) {
    struct link link = placements_link(captured, assembled, tolerance);
    struct comparison first = compare_linked(pool, captured, assembled, &link, tolerance);
    if (!first.differences && link.kind != LINK_NONE)
        return first;
    // A few parts that agree with each other are no better a base than the reference.
    if (link.anchor && first.verified < first.differences && link_by_reference(captured, assembled, &link))
        first = compare_linked(pool, captured, assembled, &link, tolerance);
    if (link.kind != LINK_NONE && first.verified)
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
