#include "tools/view/pick.h"

#include "correlator/base/columns.h"
#include "tools/view/flight/cells.h"

static double distance_to_triangle(const struct mesh *mesh, const uint32_t triangle[3], struct ray ray) {
    vec3 corners[3];
    for (int k = 0; k < 3; k++)
        corners[k] = vec3_from_floats(mesh->points[triangle[k]]);
    bool from_behind;
    return ray_crosses_triangle(ray.from, ray.direction, corners, &from_behind);
}

static const struct piece *pick_among(const struct scene *scene, const struct side *side, bool only_differing,
                                      struct ray ray) {
    const struct piece *found = NULL;
    double nearest = INFINITY;
    for (size_t i = 0; i < side->pieces.count; i++) {
        const struct piece *piece = &side->pieces.items[i];
        vec3 aside = vec3_cross(vec3_sub(box_centre(&piece->extent), ray.from), ray.direction);
        if ((only_differing && !piece_differs(piece)) ||
            vec3_length(aside) > box_diagonal(&piece->extent) / 2)
            continue;
        const struct mesh *mesh = &scene->meshes.items[piece->mesh];
        affine back = affine_inverse(&piece->entry->pose);
        struct ray local = {affine_apply(&back, ray.from), affine_turn(&back, ray.direction)};
        for (size_t t = 0; t < mesh->triangle_count; t++) {
            double distance = distance_to_triangle(mesh, mesh->triangles[t], local);
            found = distance < nearest ? piece : found;
            nearest = fmin(nearest, distance);
        }
    }
    return found;
}

const struct piece *pick(const struct scene *scene, enum showing showing, struct ray ray) {
    const struct piece *solid = pick_among(scene, scene_side(scene, showing), false, ray);
    return solid || showing != SHOWING_DIFF ? solid : pick_among(scene, &scene->assembled, true, ray);
}

const char *verdict_describe(struct pool *pool, const struct verdict *verdict) {
    static const char *const words[] = {[FINDING_VERIFIED] = "agrees",
                                        [FINDING_BASE] = "the base",
                                        [FINDING_UNVERIFIED] = "unverified",
                                        [FINDING_UNEXPECTED] = "only captured",
                                        [FINDING_SURPLUS] = "surplus"};
    if (verdict->finding != FINDING_DIFFERENT)
        return words[verdict->finding];
    if (verdict->gap.mirror)
        return "mirror differs";
    return verdict->gap.translation >= 0.05 ? pool_format(pool, "off by %.1f", verdict->gap.translation)
                                            : pool_format(pool, "basis off by %.3f", verdict->gap.basis);
}

#define ADD_LINE(...) LIST_ADD(pool, lines, pool_format(pool, __VA_ARGS__))

text_list piece_describe(struct pool *pool, const struct piece *piece) {
    const struct entry *entry = piece->entry;
    const struct evidence *evidence = &entry->evidence;
    text_list lines = {0};
    double c[9];
    affine_to_channels(&entry->pose, c);
    ADD_LINE("translation %s", format_vector(pool, affine_translation(&entry->pose), 3));
    ADD_LINE("ry, rx, rz %s degrees",
             format_vector(pool, vec3_scale((vec3){{c[3], c[4], c[5]}}, DEGREES), 2));
    ADD_LINE("scale %s%s%s", format_vector(pool, (vec3){{c[6], c[7], c[8]}}, 3), c[6] < 0 ? ", mirrored" : "",
             affine_skew(&entry->pose) > 2e-3 ? ", sheared" : "");
    if (entry->articulated)
        ADD_LINE("articulated%s%s", entry->has_pivot ? ", pivot " : "",
                 entry->has_pivot ? format_vector(pool, entry->pivot, 2) : "");
    ADD_LINE("evidence: %s", evidence->validated ? evidence->validated : "none stated");
    if (evidence->observations)
        ADD_LINE("%zu observation%s, spread %.4f, %zu outlier%s", evidence->observations,
                 plural(evidence->observations), evidence->spread, evidence->outliers,
                 plural(evidence->outliers));
    if (piece->verdict)
        ADD_LINE("%s: %s",
                 entry == piece->verdict->captured ? "against the static side" : "against the capture",
                 piece->verdict->remark ? piece->verdict->remark : verdict_describe(pool, piece->verdict));
    return lines;
}
