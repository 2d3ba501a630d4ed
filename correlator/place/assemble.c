#include "correlator/place/assemble.h"

#include "correlator/ship/part.h"

struct standing {
    size_t part, number, line;
    affine pose;
};

struct assembly {
    struct pool *pool;
    const struct ship *ship;
    channel_reading *read;
    const void *context;
    LIST(struct standing) instances;
};

static void place_rig(struct assembly *assembly, const struct rig *rig, const affine *mount) {
    affine *poses = POOL_NEW(assembly->pool, affine, rig->nodes.count);
    for (size_t i = 0; i < rig->order.count; i++) {
        const struct rig_node *node = &rig->nodes.items[rig->order.items[i]];
        affine local = assembly->read(node->channels, assembly->context), *pose = &poses[rig->order.items[i]];
        *pose = affine_multiply(node->parent == NONE ? mount : &poses[node->parent], &local);
        if (node->part != NONE)
            LIST_ADD(assembly->pool, assembly->instances,
                     (struct standing){node->part, assembly->instances.count, node->line, *pose});
        if (node->mount != NONE)
            place_rig(assembly, &assembly->ship->rigs.items[node->mount], pose);
    }
    pool_release(poses);
}

// Port first, as `correlate` has them, so that both base themselves on the same instance.
static int compare_standings(const void *first, const void *second) {
    const struct standing *a = first, *b = second;
    return a->part != b->part                   ? ORDER(a->part, b->part)
           : a->pose.m[0][3] != b->pose.m[0][3] ? ORDER(a->pose.m[0][3], b->pose.m[0][3])
                                                : ORDER(a->number, b->number);
}

static const struct standing *find_reference(const struct assembly *assembly) {
    for (size_t i = 0; i < assembly->instances.count; i++)
        if (assembly->instances.items[i].part == assembly->ship->reference)
            return &assembly->instances.items[i];
    return NULL;
}

// The sign of the shared mesh's mean X; 0 for a part that is no twin or does not lean; NaN without a mesh.
static double *twin_leans(const struct assembly *assembly) {
    const struct ship *ship = assembly->ship;
    double *leans = POOL_NEW(assembly->pool, double, ship->parts.count);
    for (size_t p = 0; p < ship->parts.count; p++) {
        const struct part *shared = &ship->parts.items[ship->parts.items[p].geometry];
        const struct mesh *mesh = part_best_mesh(shared);
        double mean = mesh && ship->parts.items[p].geometry != p ? part_mean_x(shared) : 0;
        if (ship->parts.items[p].geometry != p)
            leans[p] = leans[ship->parts.items[p].geometry] = !mesh ? NAN
                                                              : fabs(mean) > 1e-6 * box_diagonal(&mesh->box)
                                                                  ? copysign(1, mean)
                                                                  : 0;
    }
    return leans;
}

struct placement assemble_as(struct pool *pool, const struct ship *ship, channel_reading *read,
                             const void *context) {
    struct assembly assembly = {pool, ship, read, context, {0}};
    place_rig(&assembly, &ship->rigs.items[0], &AFFINE_IDENTITY);
    LIST_SORT(assembly.instances, compare_standings);
    const struct standing *reference = find_reference(&assembly);
    const double *leans = twin_leans(&assembly);
    // A twin as the reference would stand on no side at all: then the sides are the root rig's.
    bool sided = reference && ship_twin_count(ship, ship->parts.items[ship->reference].geometry) == 1;
    affine to_ship = sided ? affine_inverse(&reference->pose) : AFFINE_IDENTITY;

    struct placement placement = {.ship = ship->id,
                                  .reference = reference ? ship->parts.items[ship->reference].name : NULL};
    bool *placed = POOL_NEW(pool, bool, ship->parts.count);
    for (size_t i = 0; i < assembly.instances.count; i++) {
        const struct standing *instance = &assembly.instances.items[i];
        const struct part *part = &ship->parts.items[instance->part];
        affine pose = affine_multiply(&to_ship, &instance->pose);
        bool aside = fabs(pose.m[0][3]) > 1e-9 && !affine_is_mirror(&pose),
             unknown = aside && isnan(leans[instance->part]) && instance != reference;
        struct entry entry = {.name = part->name,
                              .has_basis = !unknown,
                              .articulated = part->articulated,
                              .instances = part->count,
                              .line = instance->line};
        entry.pose = aside && pose.m[0][3] * leans[instance->part] < 0 ? affine_flip_x(&pose) : pose;
        for (int k = 0; k < 9 && unknown; k++)
            entry.pose.m[k / 3][k % 3] = k / 3 == k % 3;
        LIST_ADD(pool, placement.entries, entry);
        placed[instance->part] = true;
    }
    if (reference && !sided) {
        affine back = affine_inverse(&placement.entries.items[reference - assembly.instances.items].pose);
        placement_transform(&placement, &back);
    }
    for (size_t p = 0; p < ship->parts.count; p++)
        if (!placed[p])
            LIST_ADD(pool, placement.missing, ship->parts.items[p].name);
    pool_release(assembly.instances.items);
    return placement;
}

affine channels_as_defined(const double channels[9], const void *context) {
    (void)context;
    return affine_from_channels(channels);
}

bool assemble(struct pool *pool, struct ship *ship, struct placement *placement, struct error *error) {
    if (!ship->rigs.count)
        return FAIL(error, "%s: the ship has no `rigs:` to assemble", ship->path);
    if (!ship_load_meshes(pool, ship, error))
        return false;
    *placement = assemble_as(pool, ship, channels_as_defined, NULL);
    if (!placement->entries.count)
        return FAIL(error, "%s:%zu: no node of the root rig '%s' has a part", ship->path,
                    ship->rigs.items[0].line, ship->rigs.items[0].name);
    for (size_t i = 0, alike = 0; i < placement->entries.count; i++) {
        const struct entry *entry = &placement->entries.items[i];
        affine inverse = affine_inverse(&entry->pose);
        alike = i && entry->name == entry[-1].name ? alike + 1 : 1;
        if (!affine_is_finite(&inverse))
            return FAIL(error, "%s:%zu: the scales above %s multiply to zero or to infinity", ship->path,
                        entry->line, entry->name);
        if (alike > MAX_INSTANCES)
            return FAIL(error, "%s:%zu: runaway mounting: %s stands more than %d times", ship->path,
                        entry->line, entry->name, MAX_INSTANCES);
        if (!entry->has_basis && alike == 1)
            WARN("%s: the twin rule needs its mesh to tell which twin is the mirror, so only its translation "
                 "is given",
                 entry->name);
    }
    bool *mounted = POOL_NEW(pool, bool, ship->rigs.count);
    for (size_t r = 0; r < ship->rigs.count; r++)
        for (size_t i = 0; i < ship->rigs.items[r].nodes.count; i++)
            if (ship->rigs.items[r].nodes.items[i].mount != NONE)
                mounted[ship->rigs.items[r].nodes.items[i].mount] = true;
    for (size_t r = 1; r < ship->rigs.count; r++)
        if (!mounted[r])
            WARN("%s:%zu: nothing mounts the rig '%s'; only the first rig is the root", ship->path,
                 ship->rigs.items[r].line, ship->rigs.items[r].name);
    if (!placement->reference)
        WARN("the reference part %s stands in no node, so the assembly is in the root rig's frame",
             ship->parts.items[ship->reference].name);
    return true;
}
