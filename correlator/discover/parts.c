// Found meshes as the levels of a ship's part.
#include "correlator/discover/census.h"
#include "correlator/draws/triangles.h"
#include "correlator/ship/part.h"

static double signed_volume(const struct mesh *mesh) {
    double volume = 0;
    vec3 centre = box_centre(&mesh->box), corners[3];
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        for (int k = 0; k < 3; k++)
            corners[k] = vec3_sub(vec3_from_floats(mesh->points[mesh->triangles[t][k]]), centre);
        volume += vec3_dot(corners[0], vec3_cross(corners[1], corners[2]));
    }
    return volume / 6;
}

const struct buffer_find *census_find(const struct census *census, size_t mesh) {
    const struct buffer_find *find =
        census->finds ? &census->finds[census->meshes.items[mesh].calls.items[0]] : NULL;
    return find && find->found ? find : NULL;
}

// The container has the whole of what a log shows the start of, and it is as stored.
static struct mesh mesh_in_container(const struct census *census, const struct found_mesh *found,
                                     const struct buffer_find *find) {
    bool has_plain = !find->flipped || found->opposite.count;
    struct mesh mesh = mesh_from_draws(census->pool, census->recording,
                                       find->flipped && has_plain ? &found->opposite : &found->calls);
    if (!mesh.triangle_count)
        return stage_mesh(census->pool, census->container, find->offset, find->stride, find->vertices);
    if (!has_plain)
        mesh_negate_x(&mesh);
    return mesh;
}

// Nothing in a capture says which of two mirrored buffers is the one on the disc. Negating X turns a mesh
// inside out, so it is the one that faces outward; if both do, it is taken to be the one that leans to +X.
static struct mesh mesh_as_stored(const struct census *census, const struct found_mesh *found) {
    const struct buffer_find *find = census_find(census, (size_t)(found - census->meshes.items));
    if (find)
        return mesh_in_container(census, found, find);
    struct mesh mesh = mesh_from_draws(census->pool, census->recording, &found->calls);
    if (!found->opposite.count)
        return mesh;
    struct mesh opposite = mesh_from_draws(census->pool, census->recording, &found->opposite);
    double here = signed_volume(&mesh), there = signed_volume(&opposite);
    return (here * there < 0 ? here : box_centre(&mesh.box).v[0]) >= 0 ? mesh : opposite;
}

static int compare_detail(const void *first, const void *second) {
    const struct mesh *a = &((const struct level *)first)->mesh, *b = &((const struct level *)second)->mesh;
    return a->triangle_count != b->triangle_count
               ? ORDER(b->triangle_count, a->triangle_count)
               : ORDER(((const struct level *)second)->vertices, ((const struct level *)first)->vertices);
}

static const struct found_mesh *next_level(const struct census *census, const struct found_mesh *mesh) {
    return mesh->next ? &census->meshes.items[mesh->next] : NULL;
}

bool census_fill_part(const struct census *census, size_t found, struct part *part) {
    bool twins = false;

    for (const struct found_mesh *mesh = &census->meshes.items[found];
         mesh && part->levels.count < MAX_LEVELS; mesh = next_level(census, mesh)) {
        LIST_ADD(census->pool, part->levels,
                 (struct level){
                     .vertices = mesh->vertices, .mesh = mesh_as_stored(census, mesh), .captured = true});
        twins |= mesh->opposite.count > 0;
    }
    LIST_SORT(part->levels, compare_detail);
    return twins;
}

bool census_fits_count(const struct census *census, size_t found, const struct part *part) {
    for (size_t l = 0; l < part->levels.count; l++)
        for (const struct found_mesh *mesh = &census->meshes.items[found]; mesh;
             mesh = next_level(census, mesh))
            if (mesh->vertices && mesh->vertices == part->levels.items[l].vertices)
                return true;
    return false;
}
