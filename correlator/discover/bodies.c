// Two figures are one body if they touch, and one's place on the other recurs in another frame.
// Which meshes they are does not count, since levels of detail change between frames.
#include "correlator/base/grid.h"
#include "correlator/base/sets.h"
#include "correlator/discover/tableau.h"

// How much two levels' boxes may differ, in sizes of the part.
#define LEVEL_SLACK 0.2

struct joint {
    size_t moment; // in which it was first seen
    affine pose;   // as it was then
    bool recurs;
    double turn;
};

// A ship that draws alongside may swing about some point, by chance another's origin; but only slightly.
static bool holds(const struct tableau *tableau, const struct contact *contact, const struct joint *joint) {
    double error = tableau->figures.items[contact->small].seen.angle_error +
                   tableau->figures.items[contact->large].seen.angle_error;
    return joint->recurs && (joint->turn <= 5e-4 + 4 * error || joint->turn >= CLEAR_TURN ||
                             tableau->boxes.items[contact->small].radius <
                                 FITTING / 2 * tableau->boxes.items[contact->large].radius);
}

// Each contact is looked at from both ends, since a change of level may change which is the larger.
static void find_joints(struct tableau *tableau) {
    struct grid places = {.pool = tableau->pool, .tolerance = tableau->tolerance};
    LIST(struct joint) joints = {0};
    tableau->joints = POOL_NEW(tableau->pool, size_t, 2 * tableau->contacts.count);
    tableau->rigid = POOL_NEW(tableau->pool, bool, tableau->contacts.count);
    LIST_RESERVE(tableau->pool, joints, 1);
    for (size_t end = 0; end < 2 * tableau->contacts.count; end++) {
        const struct contact *contact = &tableau->contacts.items[end / 2];
        const struct figure *from = &tableau->figures.items[end % 2 ? contact->small : contact->large];
        const struct figure *to = &tableau->figures.items[end % 2 ? contact->large : contact->small];
        affine pose = affine_multiply(&from->inverse, &to->seen.map);
        vec3 at = affine_translation(&pose);
        tableau->joints[end] = grid_intern(&places, 0, at, figure_error(from, to, at));
        if (tableau->joints[end] == joints.count)
            LIST_ADD(tableau->pool, joints, (struct joint){from->moment, pose, false, 0});
        struct joint *joint = &joints.items[tableau->joints[end]];
        joint->recurs |= joint->moment != from->moment;
        joint->turn = fmax(joint->turn, affine_basis_gap(&joint->pose, &pose));
    }
    for (size_t c = 0; c < tableau->contacts.count; c++)
        tableau->rigid[c] = tableau->census->moments == 1 || holds(tableau, &tableau->contacts.items[c],
                                                                   &joints.items[tableau->joints[2 * c]]);
    tableau->joint_count = joints.count;
}

static int compare_gaps(const void *first, const void *second) {
    const struct contact *a = first, *b = second;
    return a->gap != b->gap       ? ORDER(a->gap, b->gap)
           : a->small != b->small ? ORDER(a->small, b->small)
                                  : ORDER(a->large, b->large);
}

// Hulls must touch. A gun may stand clear, and goes to the nearest hull alone: it cannot tie two ships
// together.
void bodies_join(struct tableau *tableau) {
    const struct placed_box *boxes = tableau->boxes.items;
    double reach = tableau->census->reach;
    for (size_t moment = 0; moment < tableau->census->moments; moment++)
        contacts_find(tableau->pool, boxes, tableau->starts.items[moment], tableau->starts.items[moment + 1],
                      SURVEY_REACH, reach, &tableau->contacts);
    LIST_SORT(tableau->contacts, compare_gaps);
    find_joints(tableau);
    size_t *bodies = tableau->bodies = sets_create(tableau->pool, tableau->figures.count);
    double *largest = POOL_NEW(tableau->pool, double, tableau->figures.count);
    for (size_t i = 0; i < tableau->figures.count; i++)
        largest[i] = boxes[i].radius;
    for (size_t c = 0; c < tableau->contacts.count; c++) {
        const struct contact *contact = &tableau->contacts.items[c];
        size_t a = sets_root(bodies, contact->small), b = sets_root(bodies, contact->large);
        double less = fmin(largest[a], largest[b]), more = fmax(largest[a], largest[b]);
        bool near = contact->gap <= reach + 2 * SURVEY_TIGHT * more || less < FITTING * more;
        if (tableau->rigid[c] && near) {
            sets_join(bodies, a, b);
            tableau->figures.items[contact->small].joined = tableau->figures.items[contact->large].joined =
                true;
            largest[a] = largest[b] = more;
        }
    }
}

static bool look_alike(const struct found_mesh *a, const struct found_mesh *b) {
    double slack = LEVEL_SLACK * fmax(a->size, b->size);
    return vec3_distance(a->box.low, b->box.low) <= slack && vec3_distance(a->box.high, b->box.high) <= slack;
}

static size_t mesh_at(const struct tableau *tableau, size_t end, bool far) {
    const struct contact *contact = &tableau->contacts.items[end / 2];
    return tableau->figures.items[(end % 2 == 1) != far ? contact->small : contact->large].mesh;
}

// Meshes that take turns in one place are levels of one part. A joint that one body has between different
// meshes, as between equal segments, says nothing.
void bodies_join_levels(struct tableau *tableau) {
    struct census *census = tableau->census;
    size_t *parts = sets_create(tableau->pool, census->meshes.count),
           *firsts = POOL_NEW(tableau->pool, size_t, tableau->joint_count);
    bool *mixed = POOL_NEW(tableau->pool, bool, tableau->joint_count);
    struct map seen = {0};
    for (size_t end = 2 * tableau->contacts.count; end--;) {
        const struct contact *contact = &tableau->contacts.items[end / 2];
        size_t joint = tableau->joints[end], body = sets_root(tableau->bodies, contact->small);
        if (!tableau->rigid[end / 2] || body != sets_root(tableau->bodies, contact->large)) {
            tableau->joints[end] = NONE;
            continue;
        }
        size_t other = map_put(tableau->pool, &seen, key_join(key_join(0, joint), body), end);
        mixed[joint] |= other != NONE && (mesh_at(tableau, other, false) != mesh_at(tableau, end, false) ||
                                          mesh_at(tableau, other, true) != mesh_at(tableau, end, true));
        firsts[joint] = end;
    }
    for (size_t end = 0; end < 2 * tableau->contacts.count; end++) {
        size_t joint = tableau->joints[end];
        if (joint == NONE || mixed[joint])
            continue;
        const struct found_mesh *meshes = census->meshes.items;
        size_t near[] = {mesh_at(tableau, end, false), mesh_at(tableau, firsts[joint], false)};
        size_t far[] = {mesh_at(tableau, end, true), mesh_at(tableau, firsts[joint], true)};
        // Levels differ in their counts. Meshes with one count in one place are two ships' own parts.
        if (far[0] != far[1] && meshes[far[0]].indices != meshes[far[1]].indices &&
            look_alike(&meshes[near[0]], &meshes[near[1]]) && look_alike(&meshes[far[0]], &meshes[far[1]]))
            sets_join(parts, far[0], far[1]);
    }
    for (size_t m = census->meshes.count; m--;) {
        struct found_mesh *mesh = &census->meshes.items[m],
                          *first = &census->meshes.items[mesh->part = sets_root(parts, m)];
        if (first != mesh) {
            mesh->next = first->next;
            first->next = m;
        }
    }
}
