// Each mistake is tried in turn. One is named only if it accounts exactly for all differences, or most of
// many.
#include "correlator/diff/diagnose.h"

#include <string.h>

#include "correlator/base/spelling.h"
#include "correlator/diff/mistakes.h"
#include "correlator/place/assemble.h"

// Instances beyond which only the mistakes that touch a few parts are tried.
#define MOST_INSTANCES 600
// And beyond which the static side must have the capture's reference, or its frame.
#define MOST_TO_REBASE 40

struct inquiry {
    struct pool *pool;
    const struct comparison *comparison;
    const struct placement *assembled;
    const struct ship *rigs;
    bool from_rigs;
    struct placement home; // the capture, based as the static side is
    struct diagnosis best;
    text_list also; // other kinds that fit as well
    text_list kinds;
};

// An angle that comes out exactly is proof by itself. A sign or a factor can fit one part by chance.
static bool is_convincing(const struct inquiry *inquiry, const struct mistake *mistake,
                          const struct comparison *after) {
    size_t before = inquiry->comparison->differences, left = after->differences;
    bool of_angles = mistake->kind == MISTAKE_TRANSPOSED || mistake->kind == MISTAKE_DEGREES ||
                     mistake->kind == MISTAKE_EULER;
    // A shift is judged by translations alone, so it explains nothing of the rest.
    for (size_t i = 0; i < inquiry->comparison->verdicts.count && mistake->kind == MISTAKE_SHIFT; i++) {
        const struct verdict *verdict = &inquiry->comparison->verdicts.items[i];
        before -=
            verdict->finding == FINDING_DIFFERENT && verdict->gap.translation <= after->tolerance.translation;
    }
    if (!after->verified || left >= before)
        return false;
    if (!left)
        return of_angles || before >= 2;
    return before >= left + (of_angles ? 2 : 3) && 2 * left <= before;
}

static void propose(struct inquiry *inquiry, struct diagnosis next) {
    for (size_t i = 0; i < inquiry->kinds.count && !next.remaining_differences; i++)
        if (!strcmp(inquiry->kinds.items[i], next.kind))
            return;
    if (!next.remaining_differences)
        LIST_ADD(inquiry->pool, inquiry->kinds, next.kind);
    if (!inquiry->best.kind || next.remaining_differences < inquiry->best.remaining_differences)
        inquiry->best = next;
    else if (!next.remaining_differences)
        LIST_ADD(inquiry->pool, inquiry->also, next.text);
}

static const char *list_names(struct pool *pool, const text_list *names) {
    text_list distinct = {0};
    for (size_t i = 0; i < names->count; i++)
        if (!i || strcmp(names->items[i], names->items[i - 1]) != 0)
            LIST_ADD(pool, distinct, names->items[i]);
    return spelling_list(pool, distinct.items, distinct.count);
}

// ---- Mistakes in a few parts

typedef bool symptom(const struct comparison *comparison, const struct verdict *verdict,
                     struct entry_gap *left);

static bool lacks_instance(const struct comparison *comparison, const struct verdict *verdict,
                           struct entry_gap *left) {
    (void)left;
    // With instances to spare on the static side, a name is more likely to be wrong than a node to be
    // missing.
    for (size_t i = 0; i < comparison->verdicts.count && !verdict->assembled; i++) {
        const struct verdict *other = &comparison->verdicts.items[i];
        if (!other->captured && other->assembled && verdict->captured &&
            entry_gap(other->assembled, verdict->captured).translation <= comparison->tolerance.translation)
            return false;
    }
    return !verdict->assembled;
}

static bool lacks_mirror(const struct comparison *comparison, const struct verdict *verdict,
                         struct entry_gap *left) {
    if (!verdict->gap.mirror)
        return false;
    struct entry flipped = *verdict->assembled;
    flipped.pose = affine_flip_x(&flipped.pose);
    flipped.stated_mirror = -flipped.stated_mirror;
    *left = entry_gap(verdict->captured, &flipped);
    return entry_gap_within(*left, comparison->tolerance);
}

// It shares its spot with another, and the capture has the two on opposite sides.
static bool is_collapsed(const struct comparison *comparison, const struct verdict *verdict,
                         struct entry_gap *left) {
    (void)left;
    if (!verdict->captured)
        return verdict->assembled && strstr(verdict->remark, "one spot");
    double tolerance = comparison->tolerance.translation;
    for (size_t i = 0; i < comparison->verdicts.count && verdict->assembled; i++) {
        const struct verdict *other = &comparison->verdicts.items[i];
        if (other == verdict || !other->assembled || !other->captured)
            continue;
        vec3 here = affine_translation(&verdict->captured->pose),
             there = affine_translation(&other->captured->pose);
        bool apart = vec3_distance(here, there) > 2 * tolerance;
        there.v[0] = -there.v[0];
        if (apart && affine_shift(&other->assembled->pose, &verdict->assembled->pose) <= tolerance &&
            (!strcmp(other->captured->name, verdict->captured->name) ||
             vec3_distance(here, there) < fabs(here.v[0]) / 4))
            return true;
    }
    return false;
}

static bool is_swapped(const struct comparison *comparison, const struct verdict *verdict,
                       struct entry_gap *left) {
    for (size_t i = 0; i < comparison->verdicts.count && verdict->finding == FINDING_DIFFERENT; i++) {
        const struct verdict *other = &comparison->verdicts.items[i];
        if (other == verdict || other->finding != FINDING_DIFFERENT)
            continue;
        *left = entry_gap(verdict->captured, other->assembled);
        if (entry_gap_within(*left, comparison->tolerance) &&
            entry_gap_within(entry_gap(other->captured, verdict->assembled), comparison->tolerance))
            return true;
    }
    return false;
}

static void try_symptom(struct inquiry *inquiry, symptom *shows, const char *kind, const char *text) {
    const struct comparison *comparison = inquiry->comparison;
    struct diagnosis diagnosis = {.kind = kind};
    text_list names = {0};
    for (size_t i = 0; i < comparison->verdicts.count; i++) {
        const struct verdict *verdict = &comparison->verdicts.items[i];
        struct entry_gap left = verdict_differs(verdict) ? (struct entry_gap){0} : verdict->gap;
        if (verdict_differs(verdict) && !shows(comparison, verdict, &left))
            return;
        if (verdict_differs(verdict))
            LIST_ADD(inquiry->pool, names, verdict->name);
        diagnosis.remaining = entry_gap_widest(diagnosis.remaining, left);
    }
    diagnosis.text = pool_format(inquiry->pool, "%s: %s", text, list_names(inquiry->pool, &names));
    propose(inquiry, diagnosis);
}

static bool part_differs(const struct comparison *comparison, const char *name) {
    for (size_t i = 0; i < comparison->verdicts.count; i++)
        if (comparison->verdicts.items[i].finding == FINDING_DIFFERENT &&
            !strcmp(comparison->verdicts.items[i].assembled->name, name))
            return true;
    return false;
}

// Most wrong guesses fail this at once, where pairing the instances anew takes cubic time.
static bool fills_every_place(const struct comparison *comparison, const struct placement *moved) {
    for (size_t i = 0; i < comparison->verdicts.count; i++) {
        const struct verdict *verdict = &comparison->verdicts.items[i];
        bool filled = verdict->finding != FINDING_DIFFERENT;
        for (size_t k = 0; k < moved->entries.count && !filled; k++)
            filled = entry_gap_within(entry_gap(verdict->captured, &moved->entries.items[k]),
                                      comparison->tolerance);
        if (!filled)
            return false;
    }
    return true;
}

// A `local` change is in each part's own frame, as inside a rig that is mounted several times.
static void try_change(struct inquiry *inquiry, const affine *change, bool local) {
    const struct comparison *comparison = inquiry->comparison;
    struct pool *pool = pool_create();
    struct placement moved = placement_copy(pool, &comparison->assembled);
    text_list names = {0};
    for (size_t i = 0; i < comparison->verdicts.count; i++) {
        const struct verdict *verdict = &comparison->verdicts.items[i];
        if (verdict->finding == FINDING_DIFFERENT ||
            (verdict->finding == FINDING_UNVERIFIED && part_differs(comparison, verdict->name))) {
            struct entry *entry =
                &moved.entries.items[verdict->assembled - comparison->assembled.entries.items];
            affine back = affine_inverse(&entry->pose), there = affine_multiply(&entry->pose, change),
                   whole = affine_multiply(&there, &back);
            entry_transform(entry, local ? &whole : change);
        }
        if (verdict->finding == FINDING_DIFFERENT)
            LIST_ADD(pool, names, verdict->name);
    }
    if (!fills_every_place(comparison, &moved)) {
        pool_destroy(pool);
        return;
    }
    struct link same = {LINK_FOUND, AFFINE_IDENTITY, comparison->base, 0};
    struct comparison after =
        compare_linked(pool, comparison->captured, &moved, &same, comparison->tolerance);
    bool turned = affine_basis_gap(change, &AFFINE_IDENTITY) > 0;
    vec3 offset = vec3_sub((vec3){{0}}, affine_translation(change));
    if (names.count >= 2 && !after.differences)
        propose(
            inquiry,
            (struct diagnosis){
                "offset",
                pool_format(inquiry->pool,
                            "one offset is shared by %s, as by a rig that is mounted in the wrong place: %s",
                            list_names(pool, &names),
                            turned ? "it is turned as a whole"
                                   : pool_format(pool, "it is off by (%.6g, %.6g, %.6g)%s",
                                                 round(offset.v[0] * 100) / 100 + 0.0,
                                                 round(offset.v[1] * 100) / 100 + 0.0,
                                                 round(offset.v[2] * 100) / 100 + 0.0,
                                                 local ? " in the part's own frame" : "")),
                0, after.worst});
    pool_destroy(pool);
}

// Instances of one part may have been paired crosswise, so the first is tried against each of them.
static void try_offsets(struct inquiry *inquiry) {
    const struct comparison *comparison = inquiry->comparison;
    const struct verdict *first = NULL;
    for (size_t i = comparison->verdicts.count; i--;)
        first = comparison->verdicts.items[i].finding == FINDING_DIFFERENT ? &comparison->verdicts.items[i]
                                                                           : first;
    for (size_t i = 0, tries = 0; first && i < comparison->verdicts.count && tries < 64; i++) {
        const struct verdict *verdict = &comparison->verdicts.items[i];
        if ((verdict->finding != FINDING_DIFFERENT && verdict->finding != FINDING_UNVERIFIED) ||
            strcmp(first->assembled->name, verdict->assembled->name) != 0)
            continue;
        const affine *right = &first->captured->pose, *wrong = &verdict->assembled->pose;
        affine back = affine_inverse(wrong), rigid = affine_multiply(right, &back), shift = AFFINE_IDENTITY,
               local = AFFINE_IDENTITY;
        vec3 own = affine_apply(&back, affine_translation(right));
        for (int k = 0; k < 3; k++) {
            shift.m[k][3] = right->m[k][3] - wrong->m[k][3];
            local.m[k][3] = own.v[k];
        }
        try_change(inquiry, &shift, false);
        if (first->captured->has_basis && verdict->assembled->has_basis && !affine_is_mirror(&rigid) &&
            affine_skew(&rigid) < 0.01) {
            try_change(inquiry, &local, true);
            try_change(inquiry, &rigid, false);
        }
        tries++;
    }
}

// ---- Mistakes in every node

static void strip(struct placement *placement, bool of_x) {
    for (size_t i = 0; i < placement->entries.count; i++) {
        struct entry *entry = &placement->entries.items[i];
        vec3 at = affine_translation(&entry->pose);
        *entry =
            (struct entry){.name = entry->name,
                           .pose = {{{1, 0, 0, of_x ? 0 : at.v[0]}, {0, 1, 0, at.v[1]}, {0, 0, 1, at.v[2]}}}};
    }
}

static bool weigh(struct inquiry *inquiry, struct pool *pool, const struct mistake *mistake,
                  const struct placement *captured, const struct placement *assembled, bool rebased) {
    struct tolerance tolerance = inquiry->comparison->tolerance;
    double factor = mistake->kind == MISTAKE_SCALE && captured != &inquiry->home ? mistake->factor : 1;
    tolerance.translation *= factor;
    struct link link = {LINK_FOUND, AFFINE_IDENTITY, captured->reference, 0};
    if (rebased)
        link = placements_link(captured, assembled, tolerance);
    struct comparison after = compare_linked(pool, captured, assembled, &link, tolerance);
    after.worst.translation /= factor;
    if (link.kind == LINK_NONE || !is_convincing(inquiry, mistake, &after))
        return false;
    propose(inquiry, (struct diagnosis){mistake_word(mistake), mistake_describe(inquiry->pool, mistake),
                                        after.differences, after.worst});
    return !after.differences;
}

// A copy of `captured`, based on the reference of `assembled` if it has that part.
static struct placement based_as(struct pool *pool, const struct placement *captured,
                                 const struct placement *assembled) {
    struct placement home = placement_copy(pool, captured);
    for (size_t i = 0; i < home.entries.count && assembled->reference &&
                       !placement_is_reference(&home, assembled->reference);
         i++)
        if (placement_is_reference(assembled, home.entries.items[i].name)) {
            affine back = affine_inverse(&home.entries.items[i].pose);
            placement_transform(&home, &back);
            home.reference = assembled->reference;
        }
    return home;
}

static bool weigh_made(struct inquiry *inquiry, struct pool *pool, const struct mistake *mistake,
                       struct placement made, struct placement assembled) {
    if (mistake->kind == MISTAKE_SHIFT) { // the angles and scales are shifted too, beyond telling
        strip(&made, false);
        strip(&assembled, false);
    }
    if (weigh(inquiry, pool, mistake, &made, &assembled, false))
        return true;
    return !placement_is_reference(&made, assembled.reference ? assembled.reference : "") &&
           made.entries.count <= MOST_TO_REBASE && weigh(inquiry, pool, mistake, &made, &assembled, true);
}

static void try_in_nodes(struct inquiry *inquiry, struct pool *pool, const struct mistake *mistake) {
    struct placement other = assemble_as(
        pool, inquiry->rigs, inquiry->from_rigs ? mistake_undo_in_node : mistake_make_in_node, mistake);
    if (!inquiry->from_rigs) {
        // An assembler that does not re-base leaves the mistake in the reference's own pose.
        struct placement loose = *inquiry->assembled;
        loose.reference = NULL;
        weigh_made(inquiry, pool, mistake, other, based_as(pool, &loose, &other));
        return;
    }
    struct placement seen = placement_copy(pool, &inquiry->home);
    if (mistake->kind == MISTAKE_SHIFT) {
        strip(&other, true);
        strip(&seen, true);
    }
    weigh(inquiry, pool, mistake, mistake->kind == MISTAKE_SHIFT ? &seen : &inquiry->home, &other, false);
}

static void try_mistake(struct inquiry *inquiry, const struct mistake *mistake) {
    struct pool *pool = pool_create();
    struct placement made = placement_copy(pool, &inquiry->home);
    for (size_t i = 0; i < made.entries.count; i++) {
        struct entry *entry = &made.entries.items[i];
        // The pivot stays the same place on the mesh, wherever the mistake takes that.
        affine pose = mistake_make(mistake, &entry->pose), back = affine_inverse(&entry->pose),
               change = affine_multiply(&pose, &back);
        entry_transform(entry, &change);
    }
    if (!weigh_made(inquiry, pool, mistake, made, placement_copy(pool, inquiry->assembled)) &&
        inquiry->rigs && !mistake->one_sided &&
        !(inquiry->from_rigs && mistake->kind == MISTAKE_SHIFT && !mistake->shifted))
        try_in_nodes(inquiry, pool, mistake);
    pool_destroy(pool);
}

static vec3 origin_of(const struct placement *side, const struct placement *captured) {
    for (size_t i = 0; i < side->entries.count; i++)
        if (placement_is_reference(captured, side->entries.items[i].name))
            return affine_translation(&side->entries.items[i].pose);
    return (vec3){{0}};
}

// The median ratio of the parts' distances from the reference, where both sides have every instance.
static double size_ratio(struct pool *pool, const struct placement *captured,
                         const struct placement *assembled) {
    part_list parts = placements_group(pool, captured, assembled);
    LIST(double) ratios = {0};
    double furthest = 0;
    vec3 origin = origin_of(assembled, captured);
    for (size_t i = 0; i < captured->entries.count; i++)
        furthest = fmax(furthest, vec3_length(affine_translation(&captured->entries.items[i].pose)));
    for (size_t p = 0; p < parts.count; p++) {
        const struct part_entries *part = &parts.items[p];
        double here = 0, there = 0;
        for (size_t i = 0; i < part->first.count && part->first.count == part->second.count; i++) {
            here += vec3_length(affine_translation(&captured->entries.items[part->first.items[i]].pose));
            there += vec3_distance(affine_translation(&assembled->entries.items[part->second.items[i]].pose),
                                   origin);
        }
        if (here > furthest / 4)
            LIST_ADD(pool, ratios, there / here);
    }
    LIST_SORT(ratios, compare_doubles);
    return ratios.count ? ratios.items[ratios.count / 2] : 0;
}

struct diagnosis diagnose(struct pool *pool, const struct comparison *comparison,
                          const struct placement *assembled, const struct ship *rigs, bool from_rigs) {
    if (!comparison->differences || !comparison->base)
        return (struct diagnosis){0};
    struct inquiry inquiry = {pool,       comparison, assembled,
                              rigs,       from_rigs,  based_as(pool, comparison->captured, assembled),
                              .best = {0}};
    try_symptom(&inquiry, lacks_instance, "missing_instance",
                "a missing instance, which the static side does not place");
    try_symptom(&inquiry, lacks_mirror, "mirror",
                "a missing mirror, or one too many: diag(-1, 1, 1) on the right of the matrix mends it");
    try_symptom(&inquiry, is_collapsed, "collapsed_twins", "twins are collapsed on one spot");
    if (!inquiry.best.kind && comparison->verdicts.count <= MOST_INSTANCES) {
        if (rigs && !from_rigs) {
            struct placement right = assemble_as(pool, rigs, channels_as_defined, NULL);
            inquiry.rigs =
                compare(pool, comparison->captured, &right, comparison->tolerance).differences ? NULL : rigs;
        }
        mistake_list mistakes = mistakes_list(pool, size_ratio(pool, &inquiry.home, assembled));
        for (size_t i = 0; i < mistakes.count; i++)
            try_mistake(&inquiry, &mistakes.items[i]);
    }
    try_symptom(&inquiry, is_swapped, "swapped_names", "two parts stand in each other's place");
    if (!inquiry.best.kind || inquiry.best.remaining_differences)
        try_offsets(&inquiry);
    for (size_t i = 0; i < inquiry.also.count; i++)
        inquiry.best.text = pool_format(pool, "%s; or else, as it fits equally, %s", inquiry.best.text,
                                        inquiry.also.items[i]);
    return inquiry.best;
}
