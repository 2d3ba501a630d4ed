// Any matrix of the form C · World gives the right placements, so the search has to refuse only what is
// not of that form: blocks without a translation, inverses, unrelated values, and what an earlier draw left.
#include <string.h>

#include "correlator/matrix/layout.h"

#define SAMPLE_COUNT 12

// How surely a block is of the right form.
enum grade {
    NOT_A_MATRIX,
    REGULAR,     // can be inverted, and no more is known
    CONFORMAL,   // a rotation: World or WorldView, but the inverse of either looks the same
    PROJECTED,   // square rows of unequal length
    PERSPECTIVE, // four rows, with z and w in step
};

struct sample {
    float now[SHIPCAP_CONSTANT_COUNT][4], before[SHIPCAP_CONSTANT_COUNT][4];
    bool has_before, same_geometry;
    size_t frame;
    double quantum;
};

struct verdict {
    struct layout layout;
    enum grade grade; // that half of the samples reach
    size_t fresh, stale;
    bool diagonal; // in every sample, as a scale and bias is
};

static vec3 row_of(const struct clip *clip, int row) {
    return (vec3){{clip->rows[row][0], clip->rows[row][1], clip->rows[row][2]}};
}

static enum grade grade_three_rows(const affine *map, double quantum) {
    vec3 x = affine_row(map, 0), y = affine_row(map, 1), third = affine_row(map, 2);
    double lx = vec3_length(x), ly = vec3_length(y), lt = vec3_length(third);
    if (!affine_is_finite(map) || !(fabs(affine_determinant(map)) > 0.05 * lx * ly * lt))
        return NOT_A_MATRIX;
    // An off-centre frustum adds a multiple of the third row to the other two.
    double slack = 1e-3 + fmin(0.01, 4 * quantum / fmin(lt, fmin(lx, ly)));
    if (fabs(vec3_dot(vec3_unit(vec3_cross(x, third)), vec3_unit(vec3_cross(y, third)))) > slack)
        return REGULAR;
    return fabs(lx - ly) > slack * ly || fabs(lt - ly) > slack * ly ? PROJECTED : CONFORMAL;
}

static enum grade grade_clip(const struct clip *clip, double quantum) {
    bool perspective = clip_is_perspective(clip);
    affine map = clip_map(clip, perspective ? 3 : 2);
    if (clip->has_w && !perspective && clip->rows[3][3] != 1)
        return NOT_A_MATRIX;
    enum grade grade = grade_three_rows(&map, quantum);
    if (grade == NOT_A_MATRIX || !perspective)
        return grade;
    vec3 z = row_of(clip, 2), w = vec3_unit(row_of(clip, 3));
    // (0, 0, 0, 1) is the z row of an infinite reversed depth, but also the end of any affine matrix.
    bool telling =
        clip->rows[2][3] != 0 && clip->rows[3][3] != 0 && (clip->rows[2][3] != 1 || vec3_length(z) > 0);
    if (telling && vec3_length(vec3_cross(z, w)) <= 1e-5 * vec3_length(z) + 4 * quantum)
        return PERSPECTIVE;
    // An oblique near plane, as reflections use, turns the z row away.
    return grade == PROJECTED && clip->rows[2][3] != 0 ? PROJECTED : NOT_A_MATRIX;
}

static struct clip read_sample(const struct layout *layout, const float (*constants)[4]) {
    return layout_read(layout, constants + layout->first);
}

static bool same_clip(const struct clip *a, const struct clip *b) {
    for (int i = 0; i < 16; i++)
        if (a->rows[i / 4][i % 4] != b->rows[i / 4][i % 4])
            return false;
    return true;
}

// A normal matrix has no translation, or keeps the same leftovers there while its rotation changes.
static bool has_translation(const struct clip *clips, size_t count, int rows_needed) {
    bool differ = false, moves = false, present[3] = {false};
    for (size_t i = 0; i < count; i++) {
        differ |= !same_clip(&clips[i], &clips[0]);
        for (int k = 0; k < 3; k++) {
            int row = k == 2 && clip_is_perspective(&clips[i]) ? 3 : k;
            present[k] |= clips[i].rows[row][3] != 0;
            moves |= clips[i].rows[row][3] != clips[0].rows[row][3];
        }
    }
    return present[0] + present[1] + present[2] >= rows_needed && (moves || !differ);
}

static struct verdict judge(const struct sample *samples, size_t count, struct layout layout) {
    struct verdict verdict = {.layout = layout, .diagonal = true};
    struct clip clips[SAMPLE_COUNT];
    size_t reached[PERSPECTIVE + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        clips[i] = read_sample(&layout, samples[i].now);
        reached[grade_clip(&clips[i], samples[i].quantum)]++;
        if (2 * reached[NOT_A_MATRIX] > count)
            return verdict;
        for (int k = 0; k < 3; k++)
            verdict.diagonal &= clips[i].rows[k][(k + 1) % 3] == 0 && clips[i].rows[k][(k + 2) % 3] == 0;
        if (samples[i].has_before) {
            struct clip before = read_sample(&layout, samples[i].before);
            bool changed = !same_clip(&clips[i], &before);
            verdict.fresh += changed;
            verdict.stale += !changed && !samples[i].same_geometry;
        }
    }
    size_t at_least = 0;
    for (verdict.grade = PERSPECTIVE; 2 * (at_least += reached[verdict.grade]) < count;)
        verdict.grade--;
    if (verdict.grade < PERSPECTIVE && !has_translation(clips, count, 3))
        verdict.grade = NOT_A_MATRIX;
    return verdict;
}

static size_t take_samples(struct recording *recording, const index_list *draws, struct sample *samples) {
    size_t count = draws->count < SAMPLE_COUNT ? draws->count : SAMPLE_COUNT;
    for (size_t i = 0; i < count; i++) {
        // In pairs of neighbours, which mostly share a view.
        size_t number = draws->items[(i - i % 2) * draws->count / count + i % 2],
               registers = draw_constant_count(recording, number);
        samples[i].frame = frame_of_draw(recording, number);
        const struct draw *draw = &recording->draws.items[number];
        draw_constants(recording, number, 0, registers, samples[i].now);
        samples[i].quantum = recording->sources.items[draw->source].quantum;
        samples[i].has_before = number && draw[-1].source == draw->source;
        if (samples[i].has_before) {
            draw_constants(recording, number - 1, 0, registers, samples[i].before);
            samples[i].same_geometry = draw[-1].geometry == draw->geometry;
        }
    }
    return count;
}

static bool overlap(const struct layout *a, const struct layout *b) {
    return a->first < b->first + layout_register_count(b) && b->first < a->first + layout_register_count(a);
}

// Whether one block undoes the other's rotation, as World and its inverse do.
static bool are_inverses(const struct sample *sample, const struct layout *a, const struct layout *b) {
    struct clip first = read_sample(a, sample->now), second = read_sample(b, sample->now);
    affine forth = clip_map(&first, 2), back = clip_map(&second, 2), both = affine_multiply(&forth, &back);
    return affine_basis_gap(&both, &AFFINE_IDENTITY) < 1e-3;
}

static affine map_of(const struct sample *sample, const struct layout *layout) {
    struct clip clip = read_sample(layout, sample->now);
    return clip_map(&clip, clip_is_perspective(&clip) ? 3 : 2);
}

// Whether two blocks never place one draw alike against its neighbour.
static bool contradict(const struct sample *samples, size_t count, const struct layout *a,
                       const struct layout *b) {
    bool compared = false;
    for (size_t i = 1; i < count; i += 2) {
        affine maps[] = {map_of(&samples[i - 1], a), map_of(&samples[i], a), map_of(&samples[i - 1], b),
                         map_of(&samples[i], b)};
        affine by_a = affine_relative(&maps[0], &maps[1]), by_b = affine_relative(&maps[2], &maps[3]);
        double distance = vec3_length(affine_translation(&by_a)) + vec3_length(affine_translation(&by_b));
        if (samples[i].frame != samples[i - 1].frame || !(distance > 0))
            continue;
        if (affine_basis_gap(&by_a, &by_b) < 0.01 && affine_shift(&by_a, &by_b) < 0.01 * distance)
            return false;
        compared = true;
    }
    return compared;
}

// As this frame's camera and the last frame's do.
static bool share_projection(const struct sample *sample, const struct layout *a, const struct layout *b) {
    affine first = map_of(sample, a), second = map_of(sample, b), relative = affine_relative(&first, &second);
    return affine_skew(&relative) < 1e-3 && affine_key(&first) != affine_key(&second);
}

typedef LIST(struct verdict) verdict_list;

static int rank(const struct verdict *verdict, size_t most_fresh) {
    bool live = most_fresh ? 3 * verdict->fresh > 2 * most_fresh : !verdict->stale;
    return live ? (int)verdict->grade + (verdict->diagonal && verdict->grade < PERSPECTIVE ? 0 : PERSPECTIVE)
                : 0;
}

static const char *choose(const verdict_list *verdicts, const struct sample *samples, size_t count,
                          struct layout *layout) {
    size_t most_fresh = 0;
    for (size_t i = 0; i < verdicts->count; i++)
        if (verdicts->items[i].fresh > most_fresh)
            most_fresh = verdicts->items[i].fresh;
    const struct verdict *best = NULL;
    for (size_t i = 0; i < verdicts->count; i++)
        if (rank(&verdicts->items[i], most_fresh) > (best ? rank(best, most_fresh) : 0))
            best = &verdicts->items[i];
    if (!best)
        return verdicts->count ? "its only matrix is the one that the draw before left behind"
                               : "no block of its constants is a matrix with a translation";
    *layout = best->layout;
    for (size_t i = 0; i < verdicts->count; i++) {
        const struct verdict *other = &verdicts->items[i];
        if (rank(other, most_fresh) != rank(best, most_fresh) || overlap(&other->layout, &best->layout))
            continue;
        if (!most_fresh)
            return "two blocks of its constants hold a matrix, and no earlier draw shows which is stale";
        if (best->grade < PERSPECTIVE && (are_inverses(samples, layout, &other->layout) ||
                                          contradict(samples, count, layout, &other->layout)))
            return "two blocks of its constants hold matrices that place it differently, and no projection "
                   "tells them apart";
        if (best->grade > CONFORMAL && share_projection(samples, layout, &other->layout))
            layout->second_camera = true;
    }
    return NULL;
}

const char *layout_search(struct recording *recording, const index_list *draws, const struct layout *fallback,
                          struct layout *layout) {
    struct pool *pool = pool_create();
    struct sample *samples = POOL_NEW(pool, struct sample, SAMPLE_COUNT);
    size_t count = take_samples(recording, draws, samples);
    size_t registers = draw_constant_count(recording, draws->items[0]);
    verdict_list verdicts = {0};
    for (size_t first = 0; first < registers; first++)
        for (int form = 0; form < 4; form++) { // four rows go before three of them
            struct layout candidate = {first, .columns = form & 1, .has_w = form < 2};
            if (first + layout_register_count(&candidate) > registers)
                continue;
            struct verdict verdict = judge(samples, count, candidate);
            bool usual = fallback && fallback->first == first && fallback->columns == candidate.columns &&
                         fallback->has_w == candidate.has_w;
            // A stretched part has no square rows; it needs another shader to vouch for the block.
            if (verdict.grade > REGULAR || (verdict.grade == REGULAR && usual))
                LIST_ADD(pool, verdicts, verdict);
        }
    const char *reason = choose(&verdicts, samples, count, layout);
    pool_destroy(pool);
    return reason;
}

const char *layout_check(struct recording *recording, const index_list *draws, const struct layout *layout) {
    if (layout->first + layout_register_count(layout) > draw_constant_count(recording, draws->items[0]))
        return "a text log does not have the registers that --matrix names";
    struct pool *pool = pool_create();
    struct sample *samples = POOL_NEW(pool, struct sample, SAMPLE_COUNT);
    size_t count = take_samples(recording, draws, samples);
    struct clip clips[SAMPLE_COUNT];
    bool changes = false;
    for (size_t i = 0; i < count; i++) {
        clips[i] = read_sample(layout, samples[i].now);
        struct clip before = read_sample(layout, samples[i].before);
        changes |=
            (samples[i].has_before && !same_clip(&clips[i], &before)) || !same_clip(&clips[i], &clips[0]);
    }
    pool_destroy(pool);
    if (!changes && count > 1)
        return "the registers that --matrix names are the same for every draw";
    return has_translation(clips, count, 1) ? NULL : "the registers that --matrix names have no translation";
}
