// Each free draw, seen from each sighting near it, is a claim that the ship has the part in that place.
// A true place recurs in every sighting, so claims vote; and it must touch the ship assembled so far.
#include "correlator/base/grid.h"
#include "correlator/sight/steps.h"

// In a log that spans frames, a draw is held only against this many sightings on either side of it.
#define FRAME_WINDOW 64
// Sister ships that must share a place for it to need no contact.
#define FLEET_PROOF 3
// Members that a sighting needs before the order of its draws means anything.
#define ORDER_PROOF 4

struct claim {
    uint32_t observation, sighting, place;
    uint32_t next; // for the same place, counted from 1
};

struct place {
    uint32_t shape, claims; // the last claim, counted from 1
    uint32_t votes;         // claims on draws that are still free
    uint32_t view, ships, most_ships;
    uint32_t measured; // solids that `gap` has been held against
    bool mirrored, rivalled;
    double gap;
};

struct claims {
    struct pool *pool;
    struct survey *survey;
    LIST(struct claim) claims;
    LIST(struct place) places;
    size_t *starts;      // of each observation's claims
    struct grid origins; // of the places
    double radius;       // about the anchor, within which claims are made
};

// ---- Gathering

static void add_claim(struct claims *claims, size_t observation, size_t sighting) {
    const struct observation *seen = &claims->survey->observations.items[observation];
    const struct sighting *owner = &claims->survey->sightings.items[sighting];
    vec3 origin = affine_apply(&owner->inverse, affine_translation(&seen->seen.map));
    if (!(vec3_dot(origin, origin) <= claims->radius * claims->radius))
        return;
    struct pose local = pose_in_sighting(owner, &seen->seen);
    bool mirrored = affine_is_mirror(&local.map);
    size_t number = grid_intern(&claims->origins, 2 * seen->shape + mirrored, origin, local.shift_error);
    if (number == claims->places.count)
        LIST_ADD(claims->pool, claims->places,
                 (struct place){.shape = (uint32_t)seen->shape, .mirrored = mirrored, .gap = INFINITY});
    struct place *place = &claims->places.items[number];
    LIST_ADD(claims->pool, claims->claims,
             (struct claim){(uint32_t)observation, (uint32_t)sighting, (uint32_t)number, place->claims});
    place->claims = (uint32_t)claims->claims.count;
    place->votes++;
    place->ships = (place->view == seen->view ? place->ships : 0) + !owner->echo;
    place->view = (uint32_t)seen->view;
    place->most_ships = place->ships > place->most_ships ? place->ships : place->most_ships;
}

static double claim_radius(const struct survey *survey) {
    double ship = 0, part = 0;
    for (size_t i = 0; i < survey->solids.count; i++)
        ship =
            fmax(ship, vec3_length(survey->solids.items[i].box.centre) + survey->solids.items[i].box.radius);
    for (size_t s = 0; s < survey->shape_count; s++)
        if (survey->shapes[s].drawn)
            part = fmax(part, vec3_length(box_centre(&survey->shapes[s].box)) + survey->shapes[s].size / 2);
    return fmin(ship + 2 * part + survey->scale / 2 + survey->reach, 1e4 * survey->scale);
}

static void gather_view(struct claims *claims, const struct view *view) {
    const struct survey *survey = claims->survey;
    size_t count = view->sightings.count,
           window = survey->recording->frames.items[view->frame].whole ? count : FRAME_WINDOW;
    size_t(*order)[2] = pool_alloc(claims->pool, count, sizeof *order); // first draw, sighting
    for (size_t k = 0; k < count; k++) {
        order[k][1] = view->sightings.items[k];
        order[k][0] = survey->sightings.items[order[k][1]].first_draw;
    }
    sort_items(order, count, sizeof *order, compare_sizes);
    for (size_t i = view->first, near = 0; i < view->first + view->count; i++) {
        while (near < count && order[near][0] < survey->observations.items[i].draw)
            near++;
        if (survey->observations.items[i].sighting == NONE)
            for (size_t k = near > window ? near - window : 0; k < count && k < near + window; k++)
                add_claim(claims, i, order[k][1]);
        claims->starts[i + 1] = claims->claims.count;
    }
    pool_release(order);
}

struct claims *claims_gather(struct pool *pool, struct survey *survey) {
    struct claims *claims = POOL_NEW(pool, struct claims, 1);
    *claims = (struct claims){.pool = pool,
                              .survey = survey,
                              .radius = claim_radius(survey),
                              .origins = {.pool = pool, .tolerance = survey->tolerance},
                              .starts = POOL_NEW(pool, size_t, survey->observations.count + 1)};
    LIST_RESERVE(pool, claims->places, survey->shape_count);
    for (size_t v = 0; v < survey->views.count; v++)
        gather_view(claims, &survey->views.items[v]);
    return claims;
}

// ---- Settling

static bool is_free(const struct claims *claims, size_t observation) {
    return claims->survey->observations.items[observation].sighting == NONE;
}

static struct placed_box claim_box(const struct claims *claims, const struct claim *claim) {
    const struct survey *survey = claims->survey;
    const struct observation *seen = &survey->observations.items[claim->observation];
    affine local = affine_multiply(&survey->sightings.items[claim->sighting].inverse, &seen->seen.map);
    return box_place(&survey->shapes[seen->shape].box, &local);
}

static bool is_lacking(const struct shape *shape) {
    return !shape->places || shape->places < shape->declared;
}

// The first instance of a part is wanted somewhere, so it may stand further off than one more would.
static double allowed_gap(const struct survey *survey, const struct shape *shape) {
    return survey->reach + (is_lacking(shape) ? shape->size / 4 : 0);
}

static double place_gap(struct claims *claims, struct place *place) {
    const struct survey *survey = claims->survey;
    if (place->measured < survey->solids.count && place->gap > 0) {
        struct placed_box box = claim_box(claims, &claims->claims.items[place->claims - 1]);
        double limit = 2 * (survey->reach + survey->shapes[place->shape].size / 4) + survey->tight;
        place->gap = fmin(place->gap, gap_to_solids(survey, &box, place->measured, limit));
        place->measured = (uint32_t)survey->solids.count;
    }
    return place->gap;
}

static bool is_near(struct claims *claims, struct place *place) {
    return place_gap(claims, place) <= allowed_gap(claims->survey, &claims->survey->shapes[place->shape]);
}

static void add_solid(struct claims *claims, const struct claim *claim) {
    struct survey *survey = claims->survey;
    struct solid solid = {survey->observations.items[claim->observation].shape, claim_box(claims, claim)};
    for (size_t i = 0; i < survey->solids.count; i++)
        if (survey->solids.items[i].shape == solid.shape &&
            vec3_distance(survey->solids.items[i].box.centre, solid.box.centre) < solid.box.radius / 2)
            return;
    LIST_ADD(survey->pool, survey->solids, solid);
    survey->shapes[solid.shape].places++;
}

static void grant(struct claims *claims, const struct claim *claim) {
    sighting_claim(claims->survey, claim->sighting, claim->observation);
    for (size_t c = claims->starts[claim->observation]; c < claims->starts[claim->observation + 1]; c++)
        claims->places.items[claims->claims.items[c].place].votes--;
}

static void grant_place(struct claims *claims, const struct place *place) {
    add_solid(claims, &claims->claims.items[place->claims - 1]);
    for (uint32_t c = place->claims; c; c = claims->claims.items[c - 1].next)
        if (is_free(claims, claims->claims.items[c - 1].observation))
            grant(claims, &claims->claims.items[c - 1]);
}

static struct place *place_of(const struct claims *claims, size_t claim) {
    return &claims->places.items[claims->claims.items[claim].place];
}

static uint32_t most_votes(const struct claims *claims, size_t observation, size_t *holders) {
    uint32_t most = 0;
    *holders = 0;
    for (size_t c = claims->starts[observation]; c < claims->starts[observation + 1]; c++) {
        uint32_t votes = place_of(claims, c)->votes;
        *holders = votes > most ? 1 : *holders + (votes == most);
        most = votes > most ? votes : most;
    }
    return most;
}

struct ranked {
    struct place *place;
    bool reflected; // by its matrix, as every draw of a reflection pass is
    double gap;
};
typedef LIST(struct ranked) ranking;

static int compare_ranks(const void *first, const void *second) {
    const struct ranked *a = first, *b = second;
    return a->place->votes != b->place->votes ? ORDER(b->place->votes, a->place->votes)
           : a->reflected != b->reflected     ? ORDER(a->reflected, b->reflected)
           : a->gap != b->gap                 ? ORDER(a->gap, b->gap)
                                              : ORDER(a->place, b->place);
}

// The places that have more votes than any other claim on their draws.
static ranking rank_unrivalled(struct claims *claims) {
    for (size_t p = 0; p < claims->places.count; p++)
        claims->places.items[p].rivalled = false;
    for (size_t i = 0; i < claims->survey->observations.count; i++) {
        if (!is_free(claims, i))
            continue;
        size_t holders;
        uint32_t most = most_votes(claims, i, &holders);
        for (size_t c = claims->starts[i]; c < claims->starts[i + 1]; c++)
            place_of(claims, c)->rivalled |= place_of(claims, c)->votes < most || holders > 1;
    }
    ranking ranks = {0};
    for (size_t p = 0; p < claims->places.count; p++) {
        struct place *place = &claims->places.items[p];
        if (!place->votes || place->rivalled)
            continue;
        bool flipped =
            claims->survey->observations.items[claims->claims.items[place->claims - 1].observation].flipped;
        LIST_ADD(claims->pool, ranks,
                 (struct ranked){place, place->mirrored != flipped, place_gap(claims, place)});
    }
    LIST_SORT(ranks, compare_ranks);
    return ranks;
}

static bool passes(struct claims *claims, struct place *place, enum claim_rule rule) {
    const struct survey *survey = claims->survey;
    if (rule == CLAIM_EXTRA)
        return is_near(claims, place) ||
               (place->most_ships >= FLEET_PROOF && 4 * (size_t)place->votes >= 3 * survey->sightings.count);
    return is_lacking(&survey->shapes[place->shape]) &&
           (rule == CLAIM_TIGHT ? place_gap(claims, place) <= survey->tight : is_near(claims, place));
}

static bool settle_unrivalled(struct claims *claims, enum claim_rule rule) {
    ranking ranks = rank_unrivalled(claims);
    bool any = false;
    for (bool grown = true; grown && !(any && rule == CLAIM_LOOSE);) {
        grown = false;
        for (size_t i = 0; i < ranks.count && !(any && rule == CLAIM_LOOSE); i++)
            if (ranks.items[i].place->votes && passes(claims, ranks.items[i].place, rule)) {
                grant_place(claims, ranks.items[i].place);
                any = grown = true;
            }
    }
    pool_release(ranks.items);
    return any;
}

// A game that draws ship by ship, or pass by pass, leaves the draws of two sightings in separate stretches.
static bool order_favours(const struct sighting *own, const struct sighting *rival, size_t draw,
                          size_t proof) {
    if (own->members < proof || rival->members < proof)
        return false;
    return (own->last_draw < rival->first_draw && draw < own->last_draw) ||
           (own->first_draw > rival->last_draw && draw > own->first_draw);
}

static bool beats(struct claims *claims, size_t claim, size_t other) {
    const struct survey *survey = claims->survey;
    const struct sighting *own = &survey->sightings.items[claims->claims.items[claim].sighting];
    const struct sighting *rival = &survey->sightings.items[claims->claims.items[other].sighting];
    if (claims->claims.items[claim].place == claims->claims.items[other].place)
        return claim < other;
    size_t draw = survey->observations.items[claims->claims.items[claim].observation].draw;
    // Nearness tells between two ships, but not between two cameras on one.
    if (!sightings_overlap(survey, own, rival)) {
        double own_gap = place_gap(claims, place_of(claims, claim)),
               rival_gap = place_gap(claims, place_of(claims, other));
        if (fmax(own_gap, rival_gap) > 2 * fmin(own_gap, rival_gap) + survey->tight)
            return own_gap < rival_gap;
    }
    return order_favours(own, rival, draw, ORDER_PROOF);
}

static size_t break_tie(struct claims *claims, size_t observation) {
    size_t holders, start = claims->starts[observation], end = claims->starts[observation + 1];
    uint32_t most = most_votes(claims, observation, &holders);
    for (size_t c = start; c < end; c++) {
        bool wins = place_of(claims, c)->votes == most && is_near(claims, place_of(claims, c));
        for (size_t other = start; other < end && wins; other++)
            wins = other == c || place_of(claims, other)->votes < most || beats(claims, c, other);
        if (wins)
            return c;
    }
    return NONE;
}

// All ties are judged before any is granted, since a grant takes votes from its own place too.
static bool settle_ties(struct claims *claims) {
    index_list winners = {0};
    for (size_t i = 0; i < claims->survey->observations.count; i++) {
        size_t winner = is_free(claims, i) ? break_tie(claims, i) : NONE;
        if (winner != NONE)
            LIST_ADD(claims->pool, winners, winner);
    }
    for (size_t i = 0; i < winners.count; i++) {
        add_solid(claims, &claims->claims.items[winners.items[i]]);
        grant(claims, &claims->claims.items[winners.items[i]]);
    }
    return winners.count > 0;
}

bool claims_settle(struct claims *claims, enum claim_rule rule) {
    return rule == CLAIM_TIED ? settle_ties(claims) : settle_unrivalled(claims, rule);
}

void claims_count_rest(struct claims *claims) {
    struct survey *survey = claims->survey;
    for (size_t i = 0; i < survey->observations.count; i++) {
        const struct observation *observation = &survey->observations.items[i];
        bool linked = survey->views.items[observation->view].sightings.count > 0;
        survey->shapes[observation->shape].unlinked += !linked;
        if (!is_free(claims, i) || !linked)
            continue;
        bool near = false;
        for (size_t c = claims->starts[i]; c < claims->starts[i + 1] && !near; c++)
            near = is_near(claims, place_of(claims, c));
        survey->shapes[observation->shape].contested += near;
        survey->shapes[observation->shape].detached += !near;
    }
}
