// Twins are named from port (-X) to starboard (+X) in ship space, whichever part the result is based on.
#include "correlator/place/correlate.h"

struct sided {
    struct instance instance;
    vec3 centre; // of the placed mesh, in ship space
};

// Where ship space is, in the anchor's frame.
struct bearings {
    affine to_ship;
    bool is_reference; // false if the anchor's frame stands in for the reference's
    bool has_keel;
    double keel; // X of the middle of the largest part that stands once
};

static const struct track *only_track(const struct shape *shape) {
    const struct track *found = NULL;
    for (size_t t = 0; t < shape->tracks.count; t++)
        if (track_is_placed(&shape->tracks.items[t])) {
            if (found)
                return NULL;
            found = &shape->tracks.items[t];
        }
    return shape->twins || !found || found->motion != MOTION_STEADY ? NULL : found;
}

static vec3 centre_of(const affine *to_ship, const struct shape *shape, const struct track *track) {
    return affine_apply(to_ship, affine_apply(&track->pose.map, box_centre(&shape->box)));
}

// A gun that points astern or a part that is mirrored may be the reference, and port is still port.
static struct bearings take_bearings(const struct correlation *correlation) {
    const struct survey *survey = &correlation->survey;
    const struct shape *reference =
        &survey->shapes[correlation->ship->parts.items[correlation->ship->reference].geometry];
    const struct track *base = reference->large ? only_track(reference) : NULL;
    struct bearings bearings = {base ? affine_inverse(&base->pose.map) : AFFINE_IDENTITY, base != NULL, false,
                                0};
    const struct shape *largest = NULL;
    double mirrored = 0; // by bulk
    for (size_t s = 0; s < survey->shape_count; s++) {
        const struct track *track = only_track(&survey->shapes[s]);
        if (!track)
            continue;
        double bulk = pow(survey->shapes[s].size, 3);
        mirrored += affine_is_mirror(&track->pose.map) != affine_is_mirror(&bearings.to_ship) ? bulk : -bulk;
        largest = !largest || survey->shapes[s].size > largest->size ? &survey->shapes[s] : largest;
    }
    for (int column = 0; column < 4 && mirrored > 0; column++)
        bearings.to_ship.m[0][column] *= -1;
    bearings.has_keel = largest && largest->large;
    bearings.keel = bearings.has_keel ? centre_of(&bearings.to_ship, largest, only_track(largest)).v[0] : 0;
    return bearings;
}

// -1 for port, 1 for starboard, 0 if it cannot be told.
static int side_of(const struct correlation *correlation, const struct bearings *bearings,
                   const struct sided *twin) {
    double x = twin->centre.v[0], margin = correlation->survey.tight;
    int of_keel = bearings->has_keel ? (x > bearings->keel + margin) - (x < bearings->keel - margin) : 0;
    int of_reference = bearings->is_reference ? (x > margin) - (x < -margin) : 0;
    if (of_keel * of_reference >= 0)
        return of_keel ? of_keel : of_reference;
    // The game mirrors the twin that stands opposite the side to which the mesh leans.
    const struct part *part = &correlation->ship->parts.items[twin->instance.shape];
    affine pose = affine_multiply(&bearings->to_ship, &twin->instance.track->pose.map);
    double lean = part_mean_x(part);
    if (fabs(lean) <= correlation->vertices.tolerance)
        return 0;
    return (lean > 0) != affine_is_mirror(&pose) ? 1 : -1;
}

static int compare_sides(const void *first, const void *second) {
    const struct sided *a = first, *b = second;
    for (int i = 0; i < 3; i++)
        if (a->centre.v[i] != b->centre.v[i])
            return ORDER(a->centre.v[i], b->centre.v[i]);
    return ORDER(a->instance.track, b->instance.track);
}

static void name_twins(const struct correlation *correlation, const struct bearings *bearings,
                       const index_list *parts, struct sided *twins, size_t count) {
    const struct part *all = correlation->ship->parts.items;
    if (count == correlation->survey.shapes[twins->instance.shape].declared) {
        for (size_t p = 0, next = 0; p < parts->count; p++)
            for (size_t k = 0; k < all[parts->items[p]].count || !k; k++)
                twins[next++].instance.part = parts->items[p];
        return;
    }
    for (size_t i = 0; i < count; i++) {
        int side = parts->count == 2 ? side_of(correlation, bearings, &twins[i]) : 0;
        if (side)
            twins[i].instance.part = parts->items[side > 0];
        else
            twins[i].instance.track->doubt =
                "not all of its twins are drawn, and the side of this one does not name it; "
                "capture them together";
    }
}

static int compare_parts(const void *first, const void *second) {
    const struct sided *a = first, *b = second;
    return a->instance.part != b->instance.part ? ORDER(a->instance.part, b->instance.part)
                                                : compare_sides(a, b);
}

void instances_name(struct correlation *correlation) {
    struct survey *survey = &correlation->survey;
    struct bearings bearings = take_bearings(correlation);
    LIST(struct sided) all = {0};
    for (size_t s = 0; s < survey->shape_count; s++) {
        struct shape *shape = &survey->shapes[s];
        size_t first = all.count;
        for (size_t t = 0; t < shape->tracks.count; t++) {
            struct track *track = &shape->tracks.items[t];
            if (!track_is_placed(track))
                continue;
            struct sided sided = {{shape->twins ? NONE : s, s, track},
                                  centre_of(&bearings.to_ship, shape, track)};
            // Coarsely, so that rounding does not decide the order of instances that stand in a row.
            for (int i = 0; i < 3; i++)
                sided.centre.v[i] =
                    round(sided.centre.v[i] / (7.3 * survey->tolerance)) * 7.3 * survey->tolerance;
            LIST_ADD(correlation->pool, all, sided);
        }
        if (!shape->twins || all.count == first)
            continue;
        index_list parts = {0};
        for (size_t p = 0; p < correlation->ship->parts.count; p++)
            if (correlation->ship->parts.items[p].geometry == s)
                LIST_ADD(correlation->pool, parts, p);
        sort_items(all.items + first, all.count - first, sizeof *all.items, compare_sides);
        name_twins(correlation, &bearings, &parts, all.items + first, all.count - first);
    }
    LIST_SORT(all, compare_parts);
    for (size_t i = 0; i < all.count && all.items[i].instance.part != NONE; i++)
        LIST_ADD(correlation->pool, correlation->instances, all.items[i].instance);
}
