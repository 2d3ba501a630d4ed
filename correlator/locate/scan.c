// Two passes over the container. The first counts the numbers that match each coordinate; the second stops
// only at each target's rarest coordinate, and tries the strides from there. A float and the high word of a
// double both sort as integers, so one index of words serves both widths.
#include "correlator/locate/search.h"

enum {
    JOBS = 4, // fixed, so that the result is the same on every machine
    BUCKET_SHIFT = 14,
    BUCKETS = 1 << (32 - BUCKET_SHIFT),
    ANGLE_CHECKS = 64,     // for each target, stride and job
    MAX_ANCHORS = 4000000, // over all targets, which bounds the time
};

// The ends of all targets' ranges cut the keys into segments; segment i ends before cuts[i].
struct scan {
    struct search *search;
    index_list cuts;
    uint16_t *first;      // for each bucket, the segment of its first key
    index_list *anchored; // for each segment, targets
    size_t *counts[JOBS]; // for each segment
    struct finding *findings[JOBS];
};

static uint32_t key_of_word(uint32_t word) {
    return word ^ ((0U - (word >> 31)) | 0x80000000U);
}

static size_t key_of_value(double value, size_t width) {
    float narrow = (float)fmax(-1e38, fmin(value, 1e38));
    uint32_t word;
    uint64_t bits;
    memcpy(&word, &narrow, sizeof word);
    memcpy(&bits, &value, sizeof bits);
    return key_of_word(width == sizeof(float) ? word : (uint32_t)(bits >> 32));
}

static size_t range_end(const struct target *target, int axis, bool upper) {
    double value = target->pose.m[axis][3] + (upper ? target->tolerance : -target->tolerance);
    // One key wider at each end, for the two zeros.
    return upper ? key_of_value(value, target->width) + 2 : key_of_value(value, target->width) - 1;
}

static inline size_t segment_of(const struct scan *scan, size_t key) {
    size_t low = scan->first[key >> BUCKET_SHIFT], high = scan->first[(key >> BUCKET_SHIFT) + 1];
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (scan->cuts.items[middle] <= key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// At most 12 cuts for each of 4096 pairs of entry and frame, so a segment's number fits in 16 bits.
static void build_index(struct scan *scan) {
    struct search *search = scan->search;
    for (size_t t = 0; t < search->targets.count; t++)
        for (int end = 0; end < 6; end++)
            LIST_ADD(search->pool, scan->cuts, range_end(&search->targets.items[t], end / 2, end % 2));
    LIST_SORT(scan->cuts, compare_sizes);
    scan->first = POOL_NEW(search->pool, uint16_t, BUCKETS + 1);
    for (size_t bucket = 0, segment = 0; bucket <= BUCKETS; bucket++) {
        while (segment < scan->cuts.count && scan->cuts.items[segment] <= (uint64_t)bucket << BUCKET_SHIFT)
            segment++;
        scan->first[bucket] = (uint16_t)segment;
    }
    scan->anchored = POOL_NEW(search->pool, index_list, scan->cuts.count + 1);
    for (size_t job = 0; job < JOBS; job++) {
        scan->counts[job] = POOL_NEW(search->pool, size_t, scan->cuts.count + 1);
        scan->findings[job] = POOL_NEW(search->pool, struct finding, search->targets.count * STRIDES + 1);
    }
}

static size_t job_start(const struct stage *stage, size_t job) {
    return stage->size / WORD * job / JOBS * WORD;
}

static void count_job(void *context, size_t job) {
    const struct scan scan = *(struct scan *)context;
    const struct stage *stage = scan.search->stage;
    for (size_t at = job_start(stage, job), end = job_start(stage, job + 1); at < end; at += WORD)
        scan.counts[job][segment_of(&scan, key_of_word(word_at(stage->bytes + at)))]++;
}

static void count_targets(struct scan *scan) {
    size_t *below = POOL_NEW(scan->search->pool, size_t, scan->cuts.count + 1);
    for (size_t s = 0; s < scan->cuts.count; s++) {
        below[s + 1] = below[s];
        for (size_t job = 0; job < JOBS; job++)
            below[s + 1] += scan->counts[job][s];
    }
    for (size_t t = 0; t < scan->search->targets.count; t++) {
        struct target *target = &scan->search->targets.items[t];
        for (int axis = 0; axis < 3; axis++) {
            target->counts[axis] = below[segment_of(scan, range_end(target, axis, true))] -
                                   below[segment_of(scan, range_end(target, axis, false))];
            if (target->counts[axis] < target->counts[target->anchor])
                target->anchor = axis;
        }
    }
}

// The rarest targets first, while the budget lasts. Returns how many are left.
static size_t anchor_targets(struct scan *scan) {
    struct search *search = scan->search;
    size_t(*order)[2] = pool_alloc(search->pool, search->targets.count + 1, sizeof *order), anchors = 0;
    for (size_t t = 0; t < search->targets.count; t++) {
        order[t][0] = search->targets.items[t].counts[search->targets.items[t].anchor];
        order[t][1] = t;
    }
    sort_items(order, search->targets.count, sizeof *order, compare_sizes);
    for (size_t i = 0; i < search->targets.count; i++) {
        const struct target *target = &search->targets.items[order[i][1]];
        anchors += order[i][0];
        if (anchors > MAX_ANCHORS)
            return search->targets.count - i;
        size_t end = segment_of(scan, range_end(target, target->anchor, true));
        for (size_t s = segment_of(scan, range_end(target, target->anchor, false)); s < end; s++)
            if (!s || scan->cuts.items[s - 1] < scan->cuts.items[s])
                LIST_ADD(search->pool, scan->anchored[s], order[i][1]);
    }
    return 0;
}

// Rotations are compared, not angles, so whole turns and the other Euler solution make no difference.
static enum angles angles_at(const struct stage *stage, const struct target *target, size_t offset,
                             size_t stride) {
    if (!target->has_basis)
        return ANGLES_UNKNOWN;
    double own[9], stored[9] = {0, 0, 0, 0, 0, 0, 1, 1, 1};
    affine_to_channels(&target->pose, own);
    own[6] = own[7] = own[8] = 1;
    affine wanted = affine_from_channels(own);
    own[3] = -own[3], own[5] = -own[5];
    affine reflected = affine_from_channels(own); // a mirrored twin may carry its sibling's angles
    for (enum angles unit = ANGLES_RADIANS; unit >= ANGLES_DEGREES; unit--) {
        for (size_t i = 3; i < 6; i++)
            stored[i] =
                number_at(stage, offset + i * stride, target->width) / (unit == ANGLES_DEGREES ? DEGREES : 1);
        affine found = affine_from_channels(stored);
        const double gap = 0.002;
        if (affine_is_finite(&found) &&
            (affine_basis_gap(&found, &wanted) < gap ||
             (affine_is_mirror(&target->pose) && affine_basis_gap(&found, &reflected) < gap)))
            return affine_basis_gap(&wanted, &AFFINE_IDENTITY) < gap ? ANGLES_ZERO : unit;
    }
    return ANGLES_DIFFER;
}

static void merge_finding(struct finding *into, struct finding later) {
    if (later.places && (!into->places || later.angles > into->angles)) {
        into->offset = later.offset;
        into->angles = later.angles;
    }
    into->places += later.places;
}

static void try_strides(const struct stage *stage, const struct target *target, size_t at,
                        struct finding *findings) {
    if (!target_matches(stage, target, target->anchor, at))
        return;
    int second = (target->anchor + 1) % 3, third = (target->anchor + 2) % 3;
    if (target->counts[third] < target->counts[second])
        second = third, third = (target->anchor + 1) % 3;
    // The second coordinate is sifted by its key, which is several times as quick as reading a number.
    size_t low = range_end(target, second, false), span = range_end(target, second, true) - low;
    for (size_t stride = target->width; stride <= LOCATE_MAX_STRIDE; stride += WORD) {
        size_t start = at - (size_t)target->anchor * stride, next = start + (size_t)second * stride;
        if (start > at || next > stage->size - WORD ||
            key_of_word(word_at(stage->bytes + next)) - low >= span ||
            !target_matches(stage, target, second, next) ||
            !target_matches(stage, target, third, start + (size_t)third * stride))
            continue;
        struct finding *finding = &findings[stride / WORD - 1];
        merge_finding(finding, (struct finding){start, 1,
                                                finding->places < ANGLE_CHECKS
                                                    ? angles_at(stage, target, start, stride)
                                                    : ANGLES_UNKNOWN});
    }
}

static void find_job(void *context, size_t job) {
    const struct scan scan = *(struct scan *)context;
    const struct stage *stage = scan.search->stage;
    for (size_t at = job_start(stage, job), end = job_start(stage, job + 1); at < end; at += WORD) {
        const index_list *targets =
            &scan.anchored[segment_of(&scan, key_of_word(word_at(stage->bytes + at)))];
        for (size_t i = 0; i < targets->count; i++)
            try_strides(stage, &scan.search->targets.items[targets->items[i]], at,
                        scan.findings[job] + targets->items[i] * STRIDES);
    }
}

size_t search_scan(struct search *search) {
    struct scan scan = {.search = search};
    build_index(&scan);
    run_parallel(JOBS, count_job, &scan);
    count_targets(&scan);
    size_t crowded = anchor_targets(&scan);
    run_parallel(JOBS, find_job, &scan);
    search->findings = scan.findings[0];
    for (size_t job = 1; job < JOBS; job++)
        for (size_t i = 0; i < search->targets.count * STRIDES; i++)
            merge_finding(&search->findings[i], scan.findings[job][i]);
    return crowded;
}
