// The frames that stored values may be relative to, and what each entry would be in them.
#include "correlator/locate/search.h"

enum { MAX_PAIRS = 2 * LOCATE_MAX_ENTRIES, MAX_ORIGINS = 16, MAX_GUESSES = 1 << 16, NEIGHBOURS = 64 };

static double entry_tolerance(const struct search *search, const struct entry *entry) {
    if (search->tolerance > 0)
        return search->tolerance;
    // Entries without a basis come from the published table, which is rounded to whole units.
    return entry->has_basis ? fmax(0.01, 2 * entry->evidence.spread) : 0.5;
}

static affine shifted_to(vec3 point) {
    affine pose = AFFINE_IDENTITY;
    for (int axis = 0; axis < 3; axis++)
        pose.m[axis][3] = point.v[axis];
    return pose;
}

static void add_frame(struct search *search, struct frame frame) {
    for (size_t i = 0; i < search->frames.count; i++) {
        const affine *known = &search->frames.items[i].pose;
        if (affine_shift(known, &frame.pose) <= frame.error && affine_basis_gap(known, &frame.pose) < 1e-4)
            return;
    }
    LIST_ADD(search->pool, search->frames, frame);
}

static bool has_room(const struct search *search) {
    return (search->frames.count + 1) * search->placement->entries.count <= MAX_PAIRS;
}

// ---- Origins. The ship's own origin, or a mounting frame, is no part and so is in no capture. If it lies on
// the reference's centreline, a part's X is stored unchanged, and the Y and Z after it imply the origin.

struct guess {
    double y, z, error;
    size_t width, stride, entry, votes;
    bool in_graph;
};
typedef LIST(struct guess) guess_list;

static void guess_at(const struct search *search, size_t offset, struct guess guess, guess_list *guesses) {
    const affine *pose = &search->placement->entries.items[guess.entry].pose;
    for (guess.stride = guess.width; guess.stride <= LOCATE_MAX_STRIDE; guess.stride += WORD) {
        guess.y = pose->m[1][3] - number_at(search->stage, offset + guess.stride, guess.width);
        guess.z = pose->m[2][3] - number_at(search->stage, offset + 2 * guess.stride, guess.width);
        if (fabs(guess.y) + fabs(guess.z) < 1e6 && guesses->count < MAX_GUESSES)
            LIST_ADD(search->pool, *guesses, guess);
    }
}

static void guess_in(const struct search *search, const struct resource *resource, bool in_graph,
                     size_t *budget, guess_list *guesses) {
    for (size_t e = 0; e < search->placement->entries.count; e++) {
        const struct entry *entry = &search->placement->entries.items[e];
        double x = entry->pose.m[0][3], error = entry_tolerance(search, entry);
        for (size_t at = resource->offset / WORD * WORD;
             fabs(x) > error && at < resource->offset + resource->size && *budget &&
             guesses->count < MAX_GUESSES;
             at += WORD, --*budget)
            for (size_t width = sizeof(float); width <= sizeof(double); width *= 2)
                if (fabs(number_at(search->stage, at, width) - x) <= error)
                    guess_at(search, at,
                             (struct guess){.error = error, .width = width, .entry = e, .in_graph = in_graph},
                             guesses);
    }
}

static int compare_places(const void *left, const void *right) {
    const struct guess *a = left, *b = right;
    return a->width != b->width     ? ORDER(a->width, b->width)
           : a->stride != b->stride ? ORDER(a->stride, b->stride)
           : a->y != b->y           ? ORDER(a->y, b->y)
                                    : ORDER(a->z, b->z);
}

static int compare_votes(const void *left, const void *right) {
    const struct guess *a = left, *b = right;
    return a->in_graph != b->in_graph ? ORDER(b->in_graph, a->in_graph)
           : a->votes != b->votes     ? ORDER(b->votes, a->votes)
                                      : compare_places(a, b);
}

// Of different entries, among the guesses that follow.
static size_t count_votes(const struct guess *guess, size_t remaining) {
    uint64_t voters = 0;
    for (const struct guess *other = guess; other < guess + (remaining < NEIGHBOURS ? remaining : NEIGHBOURS);
         other++)
        if (other->width == guess->width && other->stride == guess->stride &&
            fmax(other->y - guess->y, fabs(other->z - guess->z)) <= guess->error + other->error)
            voters |= UINT64_C(1) << other->entry % 64;
    return (size_t)__builtin_popcountll(voters);
}

static void add_origins(struct search *search) {
    guess_list guesses = {0};
    size_t budget = 1 << 24; // words read
    for (int in_graph = 1; in_graph >= 0; in_graph--)
        for (size_t i = 0; i < search->stage->resources.count; i++) {
            const struct resource *resource = &search->stage->resources.items[i];
            if (strstr(resource->name, search->placement->ship) &&
                (strstr(resource->name, "rou_") != NULL) == in_graph)
                guess_in(search, resource, in_graph, &budget, &guesses);
        }
    LIST_SORT(guesses, compare_places);
    for (size_t i = 0; i < guesses.count; i++)
        guesses.items[i].votes = count_votes(&guesses.items[i], guesses.count - i);
    LIST_SORT(guesses, compare_votes);
    size_t limit = search->frames.count + MAX_ORIGINS;
    for (size_t i = 0; i < guesses.count && search->frames.count < limit && has_room(search); i++) {
        const struct guess *guess = &guesses.items[i];
        if (guess->votes > 1)
            add_frame(
                search,
                (struct frame){pool_format(search->pool, "an origin at (0, %.3f, %.3f)", guess->y, guess->z),
                               shifted_to((vec3){{0, guess->y, guess->z}}), guess->error, guesses.count});
    }
}

// ---- Targets

static size_t add_parents(struct search *search) {
    const struct placement *placement = search->placement;
    for (size_t e = 0; e < placement->entries.count; e++) {
        const struct entry *entry = &placement->entries.items[e];
        if (!has_room(search))
            return placement->entries.count - e;
        // A twin's node is stored unmirrored.
        affine pose = affine_is_mirror(&entry->pose) ? affine_flip_x(&entry->pose) : entry->pose;
        double error = entry_tolerance(search, entry);
        add_frame(search, (struct frame){entry->name, pose, error, 0});
        if (has_room(search))
            add_frame(search, (struct frame){pool_format(search->pool, "%s, in the ship's axes", entry->name),
                                             shifted_to(affine_translation(&pose)), error, 0});
    }
    return 0;
}

static void add_targets(struct search *search, size_t f, size_t e) {
    const struct frame *frame = &search->frames.items[f];
    const struct entry *entry = &search->placement->entries.items[e];
    struct target target = {.entry = e,
                            .frame = f,
                            .pose = affine_relative(&frame->pose, &entry->pose),
                            .has_basis = entry->has_basis,
                            .tolerance = entry_tolerance(search, entry) + frame->error};
    // Three zeros are found everywhere.
    if (!affine_is_finite(&target.pose) || vec3_length(affine_translation(&target.pose)) <= target.tolerance)
        return;
    for (target.width = sizeof(float); target.width <= sizeof(double); target.width *= 2)
        LIST_ADD(search->pool, search->targets, target);
}

size_t search_list_targets(struct search *search) {
    const char *reference = search->placement->reference;
    add_frame(search, (struct frame){reference ? reference : "the ship", AFFINE_IDENTITY, 0, 0});
    size_t left_out = add_parents(search);
    add_origins(search);
    for (size_t f = 0; f < search->frames.count; f++)
        for (size_t e = 0; e < search->placement->entries.count; e++)
            add_targets(search, f, e);
    return left_out;
}
