#include "correlator/diff/mistakes.h"

#include <string.h>

static const int ORDERS[6][3] = {{0, 1, 2}, {0, 2, 1}, {2, 1, 0}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}};
// Where the angle about X, Y and Z stands among the nine channels.
static const int ANGLE_CHANNELS[3] = {4, 3, 5};

static bool is_order(const int order[3], int a, int b, int c) {
    return order[0] == a && order[1] == b && order[2] == c;
}

static void list_euler(struct pool *pool, mistake_list *mistakes) {
    for (int a = 0; a < 6; a++)
        for (int o = 0; o < 6; o++) {
            struct mistake mistake = {.kind = MISTAKE_EULER, .signs = {1, 1, 1}};
            memcpy(mistake.order, ORDERS[o], sizeof mistake.order);
            memcpy(mistake.angles, ORDERS[a], sizeof mistake.angles);
            if (a || !is_order(mistake.order, 1, 0, 2))
                LIST_ADD(pool, *mistakes, mistake);
        }
}

static void list_axes(struct pool *pool, mistake_list *mistakes) {
    static const int signs[] = {0, 4, 1, 2, 3, 5, 6, 7};
    for (int o = 0; o < 6; o++)
        for (int s = !o; s < 8; s++)
            for (int form = 0; form < 4; form++) {
                struct mistake mistake = {
                    .kind = MISTAKE_AXES, .moves = form != 3, .turns = form != 1, .one_sided = form == 2};
                for (int i = 0; i < 3; i++) {
                    mistake.order[i] = ORDERS[o][i];
                    mistake.signs[i] = signs[s] >> i & 1 ? -1 : 1;
                }
                LIST_ADD(pool, *mistakes, mistake);
            }
}

mistake_list mistakes_list(struct pool *pool, double scale) {
    mistake_list mistakes = {0};
    LIST_ADD(pool, mistakes, (struct mistake){.kind = MISTAKE_TRANSPOSED});
    LIST_ADD(pool, mistakes, (struct mistake){.kind = MISTAKE_DEGREES, .factor = DEGREES});
    LIST_ADD(pool, mistakes, (struct mistake){.kind = MISTAKE_DEGREES, .factor = 1 / DEGREES});
    list_euler(pool, &mistakes);
    for (int whole = 0; whole < 2 && scale > 0 && isfinite(scale); whole++)
        LIST_ADD(pool, mistakes, (struct mistake){.kind = MISTAKE_SCALE, .factor = scale, .turns = whole});
    list_axes(pool, &mistakes);
    for (int s = 1; s < 8; s++)
        LIST_ADD(pool, mistakes,
                 (struct mistake){MISTAKE_EULER,
                                  {1, 0, 2},
                                  {0, 1, 2},
                                  .signs = {s & 1 ? -1 : 1, s & 2 ? -1 : 1, s & 4 ? -1 : 1}});
    for (int shifted = 0; shifted <= 3; shifted++)
        LIST_ADD(pool, mistakes, (struct mistake){.kind = MISTAKE_SHIFT, .shifted = shifted});
    return mistakes;
}

static bool is_shift(const struct mistake *mistake) {
    return mistake->kind == MISTAKE_SHIFT ||
           (mistake->kind == MISTAKE_AXES && !mistake->turns && is_order(mistake->order, 1, 2, 0) &&
            is_order(mistake->signs, 1, 1, 1));
}

const char *mistake_word(const struct mistake *mistake) {
    static const char *const words[] = {"transposed", "degrees", "euler_order", "axes", "scale"};
    if (mistake->kind == MISTAKE_SHIFT && !mistake->shifted)
        return "collapsed_twins";
    if (mistake->kind == MISTAKE_EULER && !is_order(mistake->signs, 1, 1, 1))
        return "axes";
    return is_shift(mistake) ? "shifted_channels" : words[mistake->kind];
}

static const char *describe_axes(struct pool *pool, const struct mistake *mistake) {
    const char *what = "", *axes = "";
    for (int i = 0; i < 3; i++) {
        if (mistake->order[i] > i && mistake->order[mistake->order[i]] == i)
            what = pool_format(pool, ", %c and %c swapped", "XYZ"[i], "XYZ"[mistake->order[i]]);
        axes =
            pool_format(pool, "%s, %s%c", axes, mistake->signs[i] < 0 ? "-" : "", "xyz"[mistake->order[i]]);
    }
    what = *what || mistake->order[0] == 0 ? what : ", swapped in a ring";
    for (int i = 0; i < 3; i++)
        if (mistake->signs[i] < 0)
            what = pool_format(pool, "%s, %c negated", what, "XYZ"[mistake->order[i]]);
    return pool_format(pool, "the axes differ (%s): the static side has (%s) for (x, y, z)%s", what + 2,
                       axes + 2,
                       !mistake->turns   ? " in its translations"
                       : !mistake->moves ? " in its rotations"
                                         : "");
}

static const char *describe_euler(struct pool *pool, const struct mistake *mistake) {
    const int *order = mistake->order, *angles = mistake->angles;
    const int *signs = mistake->signs;
    if (!is_order(signs, 1, 1, 1))
        return pool_format(pool, "angles are negated, as in the other handedness:%s%s%s",
                           signs[1] < 0 ? " RY" : "", signs[0] < 0 ? " RX" : "", signs[2] < 0 ? " RZ" : "");
    const char *text = "another Euler order:";
    if (!is_order(order, 1, 0, 2))
        text = pool_format(pool, "%s the static side has R%c * R%c * R%c for Ry * Rx * Rz%s", text,
                           "xyz"[order[0]], "xyz"[order[1]], "xyz"[order[2]],
                           is_order(angles, 0, 1, 2) ? "" : ", and");
    if (!is_order(angles, 0, 1, 2))
        text = pool_format(pool, "%s the angles RY RX RZ are taken in the order R%c R%c R%c", text,
                           "XYZ"[angles[1]], "XYZ"[angles[0]], "XYZ"[angles[2]]);
    return text;
}

const char *mistake_describe(struct pool *pool, const struct mistake *mistake) {
    if (mistake->kind == MISTAKE_SHIFT && !mistake->shifted)
        return "TX is lost, so twins are collapsed on the centreline";
    if (is_shift(mistake))
        return "the channels are shifted by one: TY is read as X";
    switch (mistake->kind) {
    case MISTAKE_TRANSPOSED:
        return "the static matrices are transposed: rows are taken for columns";
    case MISTAKE_DEGREES:
        return mistake->factor > 1 ? "the angles are in degrees where radians are meant"
                                   : "the angles are taken for degrees, and they are radians already";
    case MISTAKE_EULER:
        return describe_euler(pool, mistake);
    case MISTAKE_SCALE:
        return pool_format(pool, "the unit scale differs: the static side is %.5g times the size",
                           mistake->factor);
    default:
        return describe_axes(pool, mistake);
    }
}

// ---- Making and undoing

static affine compose(const double channels[9], const int order[3]) {
    double part[9] = {channels[0], channels[1], channels[2], 0, 0, 0, 1, 1, 1};
    affine pose = affine_from_channels(part);
    for (int i = 0; i < 4; i++) {
        double factor[9] = {0, 0, 0, 0, 0, 0, 1, 1, 1};
        if (i < 3)
            factor[ANGLE_CHANNELS[order[i]]] = channels[ANGLE_CHANNELS[order[i]]];
        else
            memcpy(factor + 6, channels + 6, 3 * sizeof *factor);
        affine next = affine_from_channels(factor);
        pose = affine_multiply(&pose, &next);
    }
    return pose;
}

static affine with_basis(const affine *basis, vec3 translation) {
    affine pose = *basis;
    for (int i = 0; i < 3; i++)
        pose.m[i][3] = translation.v[i];
    return pose;
}

static affine transposed(const affine *pose) {
    affine result = *pose;
    for (int i = 0; i < 9; i++)
        result.m[i / 3][i % 3] = pose->m[i % 3][i / 3];
    return result;
}

static affine change_axes(const struct mistake *mistake, const affine *pose, bool undo) {
    affine forth = {0};
    for (int i = 0; i < 3; i++)
        forth.m[i][mistake->order[i]] = mistake->signs[i];
    affine back = transposed(&forth);
    affine left = affine_multiply(undo ? &back : &forth, pose),
           both = affine_multiply(&left, undo ? &forth : &back);
    return with_basis(!mistake->turns      ? pose
                      : mistake->one_sided ? &left
                                           : &both,
                      affine_translation(mistake->moves ? &left : pose));
}

// `undo` only as far as the channels allow: another Euler order is undone by using it.
static affine read_channels(const struct mistake *mistake, const double channels[9], bool undo) {
    double changed[9];
    memcpy(changed, channels, sizeof changed);
    double factor = undo && mistake->factor != 0 ? 1 / mistake->factor : mistake->factor;
    for (int i = 0; i < 3; i++) {
        int to = ANGLE_CHANNELS[i], from = ANGLE_CHANNELS[mistake->angles[i]];
        if (mistake->kind == MISTAKE_DEGREES)
            changed[3 + i] *= factor;
        if (mistake->kind == MISTAKE_EULER)
            changed[undo ? from : to] = mistake->signs[i] * channels[undo ? to : from];
    }
    return mistake->kind == MISTAKE_EULER ? compose(changed, mistake->order) : affine_from_channels(changed);
}

affine mistake_make(const struct mistake *mistake, const affine *pose) {
    double channels[9];
    affine_to_channels(pose, channels);
    affine made = *pose;
    switch (mistake->kind) {
    case MISTAKE_TRANSPOSED:
        return transposed(pose);
    case MISTAKE_AXES:
        return change_axes(mistake, pose, false);
    case MISTAKE_SCALE:
        for (int i = 0; i < 12; i++)
            made.m[i / 4][i % 4] *= i % 4 == 3 || mistake->turns ? mistake->factor : 1;
        return made;
    case MISTAKE_SHIFT:
        made.m[0][3] = 0;
        for (int i = 0; i < mistake->shifted; i++)
            made.m[i][3] = channels[i + 1];
        return made;
    default:
        return read_channels(mistake, channels, false);
    }
}

affine mistake_make_in_node(const double channels[9], const void *context) {
    const struct mistake *mistake = context;
    const double *c = channels;
    affine pose = affine_from_channels(channels);
    if (mistake->kind == MISTAKE_SHIFT && mistake->shifted == 3)
        return affine_from_channels((double[]){c[1], c[2], c[3], c[4], c[5], c[6], c[7], c[8], 1});
    return mistake->kind == MISTAKE_EULER || mistake->kind == MISTAKE_DEGREES
               ? read_channels(mistake, channels, false)
               : mistake_make(mistake, &pose);
}

affine mistake_undo_in_node(const double channels[9], const void *context) {
    const struct mistake *mistake = context;
    affine pose = affine_from_channels(channels);
    switch (mistake->kind) {
    case MISTAKE_TRANSPOSED:
        return transposed(&pose);
    case MISTAKE_AXES:
        return change_axes(mistake, &pose, true);
    case MISTAKE_SCALE:
        return with_basis(&pose, vec3_scale(affine_translation(&pose), 1 / mistake->factor));
    case MISTAKE_SHIFT: // TX is lost
        if (mistake->shifted == 3)
            return affine_from_channels((double[]){0, channels[0], channels[1], channels[2], channels[3],
                                                   channels[4], channels[5], channels[6], channels[7]});
        return !mistake->shifted
                   ? pose
                   : with_basis(&pose, (vec3){{0, channels[0], channels[mistake->shifted == 2 ? 1 : 2]}});
    default:
        return read_channels(mistake, channels, true);
    }
}
