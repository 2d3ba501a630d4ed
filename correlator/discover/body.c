#include "correlator/discover/body.h"

#include <string.h>

struct draft {
    size_t found;
    bool loose, dropped;
    struct part part;
    bool twins;
};
typedef LIST(struct draft) draft_list;

static double bulk_of(const struct draft *draft) {
    const struct box *box = &draft->part.levels.items[0].mesh.box;
    vec3 size =
        vec3_add(vec3_sub(box->high, box->low), vec3_scale((vec3){{1, 1, 1}}, box_diagonal(box) / 100));
    return size.v[0] * size.v[1] * size.v[2];
}

static int compare_drafts(const void *first, const void *second) {
    const struct draft *a = first, *b = second;
    return a->loose != b->loose       ? ORDER(a->loose, b->loose)
           : bulk_of(a) != bulk_of(b) ? ORDER(bulk_of(b), bulk_of(a))
                                      : ORDER(a->found, b->found);
}

static draft_list list_drafts(const struct census *census, const struct found_class *class) {
    draft_list drafts = {0};
    for (size_t i = 0; i < class->parts.count + class->loose.count && 2 * i < MAX_PARTS; i++) {
        bool loose = i >= class->parts.count;
        struct draft draft = {loose ? class->loose.items[i - class->parts.count] : class->parts.items[i],
                              loose, .dropped = false};
        draft.twins = census_fill_part(census, draft.found, &draft.part);
        LIST_ADD(census->pool, drafts, draft);
    }
    LIST_SORT(drafts, compare_drafts);
    return drafts;
}

// The bulkiest part that is no twin is the reference.
static struct ship make_ship(struct pool *pool, const draft_list *drafts) {
    struct ship ship = {.path = "the capture", .id = "body", .reference = NONE};
    for (size_t i = 0; i < drafts->count; i++) {
        const struct draft *draft = &drafts->items[i];
        size_t number = ship.parts.count;
        for (int twin = 0; twin <= draft->twins && !draft->dropped; twin++) {
            struct part part = twin ? (struct part){0} : draft->part;
            part.name = pool_format(pool, "part_%02zu", ship.parts.count + 1);
            part.geometry = number;
            part.line = i;
            LIST_ADD(pool, ship.parts, part);
        }
        ship.reference = ship.reference == NONE && !draft->dropped && !draft->twins && !draft->loose
                             ? number
                             : ship.reference;
    }
    ship.reference = ship.reference == NONE ? 0 : ship.reference;
    return ship;
}

// What found no place, and what was merely near and turns on no hinge, is not the body's.
static bool drop_strays(const struct correlation *correlation, draft_list *drafts) {
    const struct ship *ship = correlation->ship;
    bool any = false;
    for (size_t p = 0; p < ship->parts.count; p++) {
        struct draft *draft = &drafts->items[ship->parts.items[p].line];
        const struct shape *shape = &correlation->survey.shapes[p];
        bool kept = ship->parts.items[p].geometry != p;
        for (size_t t = 0; t < shape->tracks.count; t++) {
            const struct track *track = &shape->tracks.items[t];
            kept |= track_is_placed(track) &&
                    (!draft->loose || (track->motion == MOTION_TURNING && track->turn >= CLEAR_TURN));
        }
        // Twins are a pair. More instances, some with a flipped buffer, are one part.
        bool unpaired = draft->twins && shape->twins && shape->tracks.count != 2;
        draft->twins &= !unpaired;
        draft->dropped |= !kept && !unpaired;
        any |= !kept || unpaired;
    }
    return any;
}

static void total_up(struct body *body) {
    if (body->class->shares_hull) // a correlation counts every ship that has the hull
        body->placement.ships_seen = body->class->bodies;
    body->extent = placement_extent(&body->placement, &body->ship);
    for (size_t i = 0; i < body->placement.entries.count; i++) {
        struct entry *entry = &body->placement.entries.items[i];
        const struct part *part = &body->ship.parts.items[ship_find_part(&body->ship, entry->name)];
        body->triangles += body->ship.parts.items[part->geometry].levels.items[0].mesh.triangle_count;
        entry->evidence.validated =
            body->class->proven && !body->class->still ? "motion and contact" : "contact alone";
    }
}

static bool place_body(const struct census *census, const struct correlate_options *options,
                       struct body *body, draft_list *drafts) {
    for (;;) {
        struct correlation correlation;
        if (drafts)
            body->ship = make_ship(census->pool, drafts);
        if (!body->ship.parts.count)
            return false;
        struct pool *pool = pool_create();
        bool placed = correlate_quietly(pool, census->recording, &body->ship, body->ship.reference, options,
                                        &correlation);
        bool again = drafts && drop_strays(&correlation, drafts);
        if (placed && !again) {
            body->placement = placement_copy(census->pool, &correlation.placement);
            list_unplaced(&correlation);
            for (size_t i = 0; i < correlation.placement.undecided.count; i++) {
                struct doubt doubt = correlation.placement.undecided.items[i];
                doubt.reason = pool_format(census->pool, "%s", doubt.reason);
                LIST_ADD(census->pool, body->placement.undecided, doubt);
            }
        }
        pool_destroy(pool);
        if (!again)
            return placed && body->placement.entries.count > 1;
    }
}

static ship_list open_known_ships(struct pool *pool) {
    ship_list ships = {0};
    text_list ids = ship_bundled_ids(pool);
    for (size_t i = 0; i < ids.count; i++) {
        struct ship ship;
        struct error error;
        if (ship_open(pool, ship_bundled_path(pool, ids.items[i]), &ship, &error))
            LIST_ADD(pool, ships, ship);
        else
            WARN("%s", error.text);
    }
    return ships;
}

static int compare_bodies(const void *first, const void *second) {
    const struct body *a = first, *b = second;
    double here = box_diagonal(&a->extent), there = box_diagonal(&b->extent);
    return a->triangles != b->triangles ? ORDER(b->triangles, a->triangles)
           : here != there              ? ORDER(there, here)
                                        : ORDER(a->class, b->class);
}

static bool is_taken(const body_list *bodies, size_t count, const char *id) {
    for (size_t i = 0; i < count; i++)
        if (!strcmp(bodies->items[i].ship.id, id))
            return true;
    return false;
}

static void name_body(const struct census *census, const struct correlate_options *options,
                      const struct table *assemblies, const ship_list *known, body_list *bodies,
                      size_t number) {
    struct body *body = &bodies->items[number], named = *body;
    body->placement.ship = body->ship.id = pool_format(census->pool, "body_%02zu", number + 1);
    named.ship.parts.items = POOL_NEW(census->pool, struct part, named.ship.parts.count);
    named.ship.parts.capacity = named.ship.parts.count;
    memcpy(named.ship.parts.items, body->ship.parts.items, named.ship.parts.count * sizeof(struct part));
    if (((assemblies && body_name_by_places(census->pool, &named, assemblies)) ||
         body_name_by_counts(census->pool, &named, known)) &&
        !is_taken(bodies, number, named.ship.id) && place_body(census, options, &named, NULL)) {
        named.triangles = 0;
        total_up(&named);
        *body = named;
    }
}

body_list bodies_measure(const struct census *census, const struct correlate_options *options,
                         const struct table *assemblies) {
    body_list bodies = {0};
    if (census->classes.count > MAX_BODIES)
        WARN("there are %zu classes of body; only the %d with the most parts are measured",
             census->classes.count, MAX_BODIES);
    for (size_t c = 0; c < census->classes.count && c < MAX_BODIES; c++) {
        struct body body = {.class = &census->classes.items[c]};
        draft_list drafts = list_drafts(census, body.class);
        if (place_body(census, options, &body, &drafts)) {
            total_up(&body);
            LIST_ADD(census->pool, bodies, body);
        }
    }
    LIST_SORT(bodies, compare_bodies);
    ship_list known = open_known_ships(census->pool);
    for (size_t i = 0; i < bodies.count; i++)
        name_body(census, options, assemblies, &known, &bodies, i);
    return bodies;
}
