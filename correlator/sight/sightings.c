// Where the ships are: at each draw of the anchor, and wherever parts that are placed show another.
#include "correlator/sight/steps.h"

// Sightings of one view that are compared for overlap, counted back in the order of drawing.
#define ECHO_WINDOW 512
// A group of so few shapes, beside the largest part, is a rig even if the ship has little else.
#define RIG_SHAPES 3
// Of the survey's scale.
#define GUN_SIZE 0.15

bool shape_could_anchor(const struct shape *shape) {
    return shape->large && !shape->twins && !shape->articulated && shape->declared < 2;
}

// Most large parts stand once on a ship, so their usual count in a view is the number of ships there.
// Credits the shapes that are drawn just so often, and with one handedness.
static void credit_anchors(const struct survey *survey, const struct view *view, struct pool *pool,
                           ptrdiff_t *credit) {
    size_t(*hands)[2] = pool_alloc(pool, survey->shape_count, sizeof *hands);
    for (size_t i = view->first; i < view->first + view->count; i++)
        hands[survey->observations.items[i].shape]
             [affine_is_mirror(&survey->observations.items[i].seen.map)]++;
    index_list counts = {0};
    for (size_t s = 0; s < survey->shape_count; s++)
        if (shape_could_anchor(&survey->shapes[s]) && hands[s][0] + hands[s][1])
            LIST_ADD(pool, counts, hands[s][hands[s][1] > hands[s][0]]);
    LIST_SORT(counts, compare_sizes);
    for (size_t s = 0; s < survey->shape_count && counts.count; s++) {
        size_t ships = counts.items[(counts.count - 1) / 2], drawn = hands[s][0] + hands[s][1];
        credit[s] += drawn <= ships ? (ptrdiff_t)drawn : -2 * (ptrdiff_t)ships;
    }
    pool_release(hands);
    pool_release(counts.items);
}

size_t anchor_choose(const struct survey *survey, size_t favourite) {
    struct pool *pool = pool_create();
    ptrdiff_t *credit = POOL_NEW(pool, ptrdiff_t, survey->shape_count);
    for (size_t v = 0; v < survey->views.count; v++)
        credit_anchors(survey, &survey->views.items[v], pool, credit);
    size_t best = NONE;
    for (size_t i = 0; i < survey->observations.count; i++) {
        size_t s = survey->observations.items[i].shape;
        const struct shape *shape = &survey->shapes[s];
        if (best == NONE)
            best = s;
        else if (shape_could_anchor(shape) != shape_could_anchor(&survey->shapes[best]))
            best = shape_could_anchor(shape) ? s : best;
        else if (shape_could_anchor(shape) && credit[s] != credit[best])
            best = credit[s] > credit[best] ? s : best;
        else if (best != favourite)
            best = s == favourite || shape->size > survey->shapes[best].size ? s : best;
    }
    pool_destroy(pool);
    return best;
}

bool sightings_overlap(const struct survey *survey, const struct sighting *a, const struct sighting *b) {
    affine relative = affine_multiply(&a->inverse, &b->pose.map);
    struct placed_box other = box_place(&survey->shapes[survey->anchor].box, &relative);
    return box_gap(&survey->solids.items[0].box, &other, 0) == 0;
}

static struct sighting sighting_at(size_t view, struct pose pose) {
    return (struct sighting){.view = view,
                             .pose = pose,
                             .inverse = affine_inverse(&pose.map),
                             .first_draw = NONE,
                             .stand_in = NONE};
}

static size_t add_sighting(struct survey *survey, struct sighting sighting) {
    index_list *others = &survey->views.items[sighting.view].sightings;
    for (size_t i = others->count; i-- && others->count - i <= ECHO_WINDOW && !sighting.echo;)
        sighting.echo = sightings_overlap(survey, &survey->sightings.items[others->items[i]], &sighting);
    LIST_ADD(survey->pool, *others, survey->sightings.count);
    LIST_ADD(survey->pool, survey->sightings, sighting);
    return survey->sightings.count - 1;
}

void sighting_claim(struct survey *survey, size_t sighting, size_t observation) {
    struct sighting *owner = &survey->sightings.items[sighting];
    struct observation *member = &survey->observations.items[observation];
    member->sighting = sighting;
    member->local = pose_in_sighting(owner, &member->seen);
    owner->members++;
    owner->first_draw = member->draw < owner->first_draw ? member->draw : owner->first_draw;
    owner->last_draw = member->draw > owner->last_draw ? member->draw : owner->last_draw;
    LIST_ADD(survey->pool, survey->shapes[member->shape].owned, observation);
}

void sightings_seed(struct survey *survey) {
    struct shape *anchor = &survey->shapes[survey->anchor];
    LIST_ADD(survey->pool, survey->solids,
             (struct solid){survey->anchor, box_place(&anchor->box, &AFFINE_IDENTITY)});
    anchor->places = 1;
    // A part that may stand many times on a ship starts one sighting, in the fullest view.
    size_t fullest = NONE;
    for (size_t i = 0; i < survey->observations.count; i++) {
        const struct observation *observation = &survey->observations.items[i];
        if (observation->shape != survey->anchor)
            continue;
        if (shape_could_anchor(anchor))
            sighting_claim(survey, add_sighting(survey, sighting_at(observation->view, observation->seen)),
                           i);
        else if (fullest == NONE || survey->views.items[observation->view].count >
                                        survey->views.items[survey->observations.items[fullest].view].count)
            fullest = i;
    }
    if (fullest != NONE) {
        const struct observation *observation = &survey->observations.items[fullest];
        sighting_claim(survey, add_sighting(survey, sighting_at(observation->view, observation->seen)),
                       fullest);
    }
}

// ---- Ships whose anchor is culled

// A guess at a ship, and the free draws that stand where it has its parts.
struct guess {
    struct sighting sighting;
    index_list members;
    size_t steady;   // members that fix the whole pose
    size_t singles;  // of those, the ones that stand once, or that a flipped buffer tells from their twin
    size_t evidence; // their distinct shapes, without those that still lack a promised instance
};

static bool track_fits(const struct survey *survey, const struct track *track,
                       const struct observation *observation) {
    return track->motion == MOTION_STEADY && track_member(survey, track, 0)->flipped == observation->flipped;
}

static struct guess guess_from(struct pool *pool, const struct survey *survey, const index_list *free_draws,
                               const struct observation *start, const struct track *track) {
    affine back = affine_inverse(&track->pose.map);
    struct pose pose = {affine_multiply(&start->seen.map, &back),
                        start->seen.angle_error + track->pose.angle_error, 0};
    pose.shift_error = start->seen.shift_error + track->pose.shift_error +
                       pose.angle_error * vec3_length(affine_translation(&track->pose.map));
    struct guess guess = {.sighting = sighting_at(start->view, pose)};
    bool *counted = POOL_NEW(pool, bool, survey->shape_count);
    for (size_t i = 0; i < free_draws->count; i++) {
        const struct observation *observation = &survey->observations.items[free_draws->items[i]];
        const struct shape *shape = &survey->shapes[observation->shape];
        if (observation->sighting != NONE || !shape->tracks.count)
            continue;
        struct pose local = pose_in_sighting(&guess.sighting, &observation->seen);
        for (size_t t = 0; t < shape->tracks.count; t++) {
            const struct track *known = &shape->tracks.items[t];
            if (!origins_agree(survey, &local, &known->pose) || !track_fits(survey, known, observation) ||
                !bases_agree(&local, &known->pose))
                continue;
            LIST_ADD(pool, guess.members, free_draws->items[i]);
            guess.steady++;
            guess.singles += observation->flipped || (!shape->twins && shape->tracks.count == 1);
            guess.evidence += !counted[observation->shape] && shape->tracks.count >= shape->declared;
            counted[observation->shape] = true;
            break;
        }
    }
    pool_release(counted);
    return guess;
}

static bool touches(const struct survey *survey, const struct guess *guess, const struct sighting *other,
                    double limit) {
    for (size_t i = 0; i < guess->members.count; i++) {
        const struct observation *member = &survey->observations.items[guess->members.items[i]];
        affine local = affine_multiply(&other->inverse, &member->seen.map);
        struct placed_box box = box_place(&survey->shapes[member->shape].box, &local);
        if (gap_to_solids(survey, &box, 0, limit) <= limit)
            return true;
    }
    return false;
}

// Whether each member stands opposite an instance of its part.
static bool is_across_keel(const struct survey *survey, const struct guess *guess,
                           const struct sighting *other) {
    for (size_t i = 0; i < guess->members.count; i++) {
        const struct observation *member = &survey->observations.items[guess->members.items[i]];
        const struct shape *shape = &survey->shapes[member->shape];
        vec3 opposite = affine_apply(&other->inverse, affine_translation(&member->seen.map));
        opposite.v[0] = -opposite.v[0];
        bool found = false;
        for (size_t t = 0; t < shape->tracks.count && !found; t++)
            found = vec3_distance(opposite, affine_translation(&shape->tracks.items[t].pose.map)) <=
                    survey->tight;
        if (!found)
            return false;
    }
    return true;
}

// A ship repeats small groups of its own parts: mirrored, or as one rig that is mounted twice.
static bool is_part_of_another(const struct survey *survey, const struct guess *guess) {
    size_t shapes = 0;
    for (size_t s = 0; s < survey->shape_count; s++)
        shapes += survey->shapes[s].tracks.count > 0;
    const index_list *others = &survey->views.items[guess->sighting.view].sightings;
    for (size_t i = 0; i < others->count; i++) {
        const struct sighting *other = &survey->sightings.items[others->items[i]];
        affine relative = affine_multiply(&other->inverse, &guess->sighting.pose.map);
        bool few = 2 * guess->evidence <= shapes ||
                   (guess->evidence <= RIG_SHAPES && survey->shapes[survey->anchor].size == survey->scale);
        bool inside = sightings_overlap(survey, other, &guess->sighting);
        // Most of a ship may come in pairs about its own keel; mirrored in another plane, it is a reflection.
        bool own = affine_is_mirror(&relative) ? few || (inside && relative.m[0][0] < -0.9)
                                               : few && (inside || is_across_keel(survey, guess, other));
        if ((own || guess->steady == 1) && touches(survey, guess, other, survey->reach))
            return true;
    }
    return false;
}

static bool adopt(struct survey *survey, const struct guess *guess) {
    if (is_part_of_another(survey, guess))
        return false;
    size_t sighting = add_sighting(survey, guess->sighting);
    if (guess->steady == 1)
        survey->sightings.items[sighting].stand_in =
            survey->observations.items[guess->members.items[0]].shape;
    for (size_t i = 0; i < guess->members.count; i++)
        sighting_claim(survey, sighting, guess->members.items[i]);
    return true;
}

// False if two instances of the part explain the draws equally well.
static bool best_guess(struct pool *pool, const struct survey *survey, const index_list *free_draws,
                       const struct observation *start, struct guess *best) {
    const struct shape *shape = &survey->shapes[start->shape];
    bool tied = false;
    *best = (struct guess){0};
    for (size_t t = 0; t < shape->tracks.count; t++) {
        if (!track_fits(survey, &shape->tracks.items[t], start))
            continue;
        struct guess guess = guess_from(pool, survey, free_draws, start, &shape->tracks.items[t]);
        tied = guess.steady == best->steady || (tied && guess.steady < best->steady);
        if (guess.steady > best->steady)
            *best = guess;
    }
    return best->steady && !tied;
}

static bool has_handedness(const struct survey *survey, const affine *pose) {
    for (size_t i = 0; i < survey->sightings.count; i++)
        if (affine_is_mirror(&survey->sightings.items[i].pose.map) == affine_is_mirror(pose))
            return true;
    return false;
}

static bool try_group(struct pool *pool, struct survey *survey, const index_list *free_draws,
                      const struct observation *start) {
    struct guess guess;
    if (!survey->shapes[start->shape].large || !best_guess(pool, survey, free_draws, start, &guess))
        return false;
    bool alone = !survey->views.items[start->view].sightings.count;
    // A few parts that come in mirrored pairs fit the ship's mirror image as well as the ship.
    affine image = affine_flip_x(&guess.sighting.pose.map);
    if (alone && has_handedness(survey, &image) &&
        (!guess.singles ||
         (guess.evidence <= RIG_SHAPES && !has_handedness(survey, &guess.sighting.pose.map))))
        return false;
    return (alone ? guess.steady : guess.evidence) >= 2 && adopt(survey, &guess);
}

// How often a part that stands once was seen to hold still; 0 for any other.
static size_t steadiness(const struct shape *shape) {
    return shape->tracks.count == 1 && shape->tracks.items[0].motion == MOTION_STEADY
               ? shape->tracks.items[0].members.count
               : 0;
}

// Another placed part is near, and not where it should be: one of the two has turned, or stands twice.
static bool is_contradicted(const struct survey *survey, const index_list *free_draws,
                            const struct guess *guess, const struct shape *own) {
    for (size_t i = 0; i < free_draws->count; i++) {
        const struct observation *other = &survey->observations.items[free_draws->items[i]];
        const struct shape *shape = &survey->shapes[other->shape];
        if (other->sighting != NONE || shape == own || guess->steady > 1)
            continue;
        bool outranks =
            steadiness(own) > 1 && steadiness(own) >= steadiness(shape) && own->size > shape->size;
        affine local = affine_multiply(&guess->sighting.inverse, &other->seen.map);
        struct placed_box box = box_place(&shape->box, &local);
        if (!outranks && (shape->large || steadiness(shape)) &&
            gap_to_solids(survey, &box, 0, survey->scale) != INFINITY)
            return true;
    }
    return false;
}

static bool try_stand_in(struct pool *pool, struct survey *survey, const index_list *free_draws,
                         const struct observation *start) {
    const struct shape *shape = &survey->shapes[start->shape];
    size_t alike = 0;
    for (size_t t = 0; t < shape->tracks.count; t++)
        alike += track_member(survey, &shape->tracks.items[t], 0)->flipped == start->flipped;
    // Twins with opposite buffers are each one of a kind.
    if (alike != 1 || shape->tracks.count < shape->declared || shape->articulated)
        return false;
    // What is as small as a gun is likely to turn, and to have others like it.
    if (shape->size < GUN_SIZE * survey->scale && !(shape->capped && shape->declared == 1))
        return false;
    // A small part may be another class's too: it stands in only for want of anything else.
    for (size_t i = 0; i < free_draws->count && !shape->large; i++) {
        const struct observation *other = &survey->observations.items[free_draws->items[i]];
        if (survey->views.items[start->view].sightings.count ||
            (other != start && other->shape == start->shape))
            return false;
    }
    struct guess guess;
    return best_guess(pool, survey, free_draws, start, &guess) &&
           has_handedness(survey, &guess.sighting.pose.map) &&
           !is_contradicted(survey, free_draws, &guess, shape) && adopt(survey, &guess);
}

typedef bool attempt(struct pool *, struct survey *, const index_list *, const struct observation *);

static bool try_each_draw(struct survey *survey, attempt *try_draw) {
    bool found = false;
    for (size_t v = 0; v < survey->views.count; v++) {
        struct pool *pool = pool_create();
        const struct view *view = &survey->views.items[v];
        index_list free_draws = {0};
        for (size_t i = view->first; i < view->first + view->count; i++)
            if (survey->observations.items[i].sighting == NONE &&
                survey->shapes[survey->observations.items[i].shape].tracks.count)
                LIST_ADD(pool, free_draws, i);
        for (int large = 1; large >= 0; large--)
            for (size_t i = 0; i < free_draws.count; i++) {
                const struct observation *start = &survey->observations.items[free_draws.items[i]];
                if (start->sighting == NONE && survey->shapes[start->shape].large == large)
                    found |= try_draw(pool, survey, &free_draws, start);
            }
        pool_destroy(pool);
    }
    return found;
}

bool sightings_from_groups(struct survey *survey) {
    return try_each_draw(survey, try_group);
}

bool sightings_from_stand_ins(struct survey *survey) {
    return try_each_draw(survey, try_stand_in);
}
