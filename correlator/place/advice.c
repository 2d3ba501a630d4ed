// What was not placed, why, and what capture would help.
#include <inttypes.h>
#include <string.h>

#include "correlator/match/near_miss.h"
#include "correlator/place/correlate.h"
#include "correlator/sight/neighbours.h"

#define MOST_COMPANIONS 20

static const char *name_of(const struct correlation *correlation, size_t part) {
    return correlation->ship->parts.items[part].name;
}

static size_t count_instances(const struct correlation *correlation, size_t part) {
    size_t count = 0;
    for (size_t i = 0; i < correlation->instances.count; i++)
        count += correlation->instances.items[i].part == part;
    return count;
}

// ---- Parts that are not placed

static const char *match_doubt(const struct correlation *correlation, size_t shape) {
    for (size_t g = 0; g < correlation->recording->geometries.count; g++) {
        const struct match *match = &correlation->matches[g];
        if (match->part == NONE || (match->part != shape && match->rival != shape))
            continue;
        if (match->rival != NONE)
            return pool_format(correlation->pool,
                               "a draw could be either %s or %s, which share those vertices; %s, or use "
                               "`twin_of` if they are one mesh",
                               name_of(correlation, match->rival), name_of(correlation, match->part),
                               match->proof == PROOF_POSITIONS
                                   ? "use the binary capture, which has every vertex"
                                   : "capture a level at which they differ");
        if (match->shared_buffer)
            return "its buffer holds other parts too, and a log does not show which of them a call draws; "
                   "use the binary capture";
        if (match->mirror == MIRROR_UNDECIDED)
            return match->proof == PROOF_POSITIONS
                       ? "the positions in the log fit both as stored and with X negated, so they cannot "
                         "decide the mirror; use "
                         "the binary capture, which has every vertex"
                       : "the level that is drawn is symmetric and the part is not, so it cannot decide the "
                         "mirror; capture from closer";
    }
    return NULL;
}

static const char *matrix_doubt(struct correlation *correlation, size_t shape) {
    const struct recording *recording = correlation->recording;
    for (size_t i = 0; i < recording->draws.count; i++) {
        const struct draw *draw = &recording->draws.items[i];
        const char *failure = correlation->survey.labels[draw->geometry].shape == shape
                                  ? matrices_of_shader(&correlation->matrices, draw->shader)->failure
                                  : NULL;
        if (failure)
            return pool_format(
                correlation->pool, "its shader 0x%016" PRIX64 " has no usable matrix: %s%s",
                recording->shaders.items[draw->shader].hash, failure,
                recording_find_shader(
                    recording, (struct shader){recording->shaders.items[draw->shader].hash, false}) == NONE
                    ? "; use a binary capture, or name the registers with --matrix"
                    : "");
    }
    return "its draws have no usable matrix: the rows are not finite, cannot be inverted, or have too few "
           "digits";
}

// Why a part that was drawn has no place, or NULL.
static const char *survey_doubt(struct correlation *correlation, size_t number) {
    const struct shape *shape = &correlation->survey.shapes[number];
    if (shape->detached && correlation->adoptions[number].kind == ADOPTED_BY_CONTAINER)
        return NULL; // a count alone, on a mesh that is elsewhere
    if (shape->detached)
        return "it is drawn, but does not touch the rest of the ship, so it may be another ship's; capture "
               "the parts "
               "between them, or raise --reach if no other ship is near";
    if (shape->unmeasured)
        return matrix_doubt(correlation, number);
    if (shape->unsorted)
        return "it is drawn where one pass or frame ends and the next begins, and could belong to either; "
               "use a binary capture";
    if (shape->unlinked)
        return "it is never drawn with the same camera and kind of matrix as a part that is placed; capture "
               "it together with one, "
               "or name the registers with --matrix if the wrong ones were taken";
    return NULL;
}

static void add_doubt(struct correlation *correlation, size_t part, const char *reason) {
    struct placement *placement = &correlation->placement;
    const char *name = name_of(correlation, part);
    for (size_t i = 0; reason && i < placement->undecided.count; i++)
        if (placement->undecided.items[i].name == name &&
            !strncmp(placement->undecided.items[i].reason, reason, 24))
            return;
    if (reason)
        LIST_ADD(correlation->pool, placement->undecided, (struct doubt){.name = name, .reason = reason});
}

void list_unplaced(struct correlation *correlation) {
    for (size_t p = 0; p < correlation->ship->parts.count; p++) {
        const struct part *part = &correlation->ship->parts.items[p];
        const struct shape *shape = &correlation->survey.shapes[part->geometry];
        size_t placed = count_instances(correlation, p), before = correlation->placement.undecided.count;
        bool lacking = !placed || placed < part->count;
        if (!placed)
            LIST_ADD(correlation->pool, correlation->placement.missing, part->name);
        if (shape->twins && !lacking)
            continue;
        for (size_t t = 0; t < shape->tracks.count; t++)
            add_doubt(correlation, p, shape->tracks.items[t].foreign ? NULL : shape->tracks.items[t].doubt);
        if (correlation->adoptions[part->geometry].kind == ADOPTED_AMBIGUOUS)
            add_doubt(correlation, p, correlation->adoptions[part->geometry].reason);
        if (shape->contested)
            add_doubt(correlation, p,
                      "one draw of it could belong to either of two ships or cameras; capture while the "
                      "ships move apart, or one ship alone; if there is only one, give its repeated parts a "
                      "`count`");
        if (lacking)
            add_doubt(correlation, p, match_doubt(correlation, part->geometry));
        if (lacking && correlation->placement.undecided.count == before)
            add_doubt(correlation, p, survey_doubt(correlation, part->geometry));
    }
}

// ---- Notes

static void note_matrices(struct correlation *correlation) {
    const struct survey *survey = &correlation->survey;
    const struct recording *recording = correlation->recording;
    bool *used = POOL_NEW(correlation->pool, bool, recording->shaders.count);
    for (size_t i = 0; i < survey->observations.count; i++)
        used[recording->draws.items[survey->observations.items[i].draw].shader] |=
            survey->observations.items[i].sighting != NONE;
    for (size_t s = 0; s < recording->shaders.count; s++)
        if (used[s] && matrices_of_shader(&correlation->matrices, s)->description)
            NOTE("shader 0x%016" PRIX64 ": matrix in %s (%s)", recording->shaders.items[s].hash,
                 correlation->matrices.shaders[s].description,
                 correlation->matrices.shaders[s].given ? "as given"
                 : recording->shaders.items[s].from_log
                     ? "inferred from the constants; a binary capture would prove it"
                     : "read from the microcode");
}

static void note_partial_logs(const struct correlation *correlation) {
    const struct recording *recording = correlation->recording;
    for (size_t f = 0; f < recording->frames.count; f++)
        if (!recording->frames.items[f].whole)
            WARN("%s: no FRAME line starts these draws. They may span frames, and a camera that moved leaves "
                 "no mark; "
                 "with one draw for each address, a part may also be a sister ship's. A placement that rests "
                 "on one observation cannot be proved from this log",
                 recording->sources.items[recording->frames.items[f].source].path);
    if (correlation->survey.camera_breaks)
        NOTE("the stage's matrix shows %zu break%s between frames; no part is measured across one",
             correlation->survey.camera_breaks, plural(correlation->survey.camera_breaks));
}

static void note_instances(const struct correlation *correlation) {
    const size_t *links = sole_links(correlation);
    for (size_t i = 0; i < correlation->instances.count; i++) {
        const struct track *track = correlation->instances.items[i].track;
        const struct entry *entry = &correlation->placement.entries.items[i];
        if (links[i] != NONE)
            NOTE("%s is linked to the ship only through %s, and is misplaced if that part turned in between",
                 entry->name, name_of(correlation, links[i]));
        if (track->outliers)
            WARN("%s: %zu of %zu observations disagree with the rest, by up to %.4g units, and are left out",
                 entry->name, track->outliers, track->members.count, track->outlier_distance);
        if (strstr(entry->evidence.validated, "mirror assumed"))
            WARN("%s: the positions in the log fit both as stored and with X negated, so they cannot decide "
                 "the mirror; "
                 "it has no twin, so it is taken as stored; the binary capture would prove it",
                 entry->name);
    }
}

static void note_parts(const struct correlation *correlation) {
    const char *unseen = "", *bare = "";
    for (size_t p = 0; p < correlation->ship->parts.count; p++) {
        const struct part *part = &correlation->ship->parts.items[p];
        const struct shape *shape = &correlation->survey.shapes[part->geometry];
        size_t placed = count_instances(correlation, p), others = shape->detached;
        bool doubted = false;
        for (size_t i = 0; i < correlation->placement.undecided.count; i++)
            doubted |= correlation->placement.undecided.items[i].name == part->name;
        for (size_t t = 0; t < shape->tracks.count; t++)
            others += shape->tracks.items[t].foreign ? shape->tracks.items[t].members.count : 0;
        if (others && part->geometry == p && !doubted)
            NOTE("%s: %zu draw%s taken for another ship's, and left out", part->name, others,
                 others == 1 ? " is" : "s are");
        const char *ambiguity =
            placed && !doubted && part->geometry == p ? match_doubt(correlation, p) : NULL;
        if (ambiguity)
            NOTE("%s: some draws are left out: %s", part->name, ambiguity);
        const struct adoption *adoption = &correlation->adoptions[p];
        if (adoption->kind == ADOPTED_NOT && adoption->reason)
            NOTE("%s: %s", part->name, adoption->reason);
        if (!placed && adoption->kind == ADOPTED_NOT && !adoption->reason && part_has_only_counts(part) &&
            correlation->instances.count)
            NOTE("%s: no draw has its count; if it is drawn at a lower level of detail, add that level's "
                 "count",
                 part->name);
        if (placed && shape->twins && adoption->kind != ADOPTED_NOT && !correlation->stage)
            NOTE("%s: without its mesh, the twin whose buffer faces outward, or else leans to +X, is taken "
                 "to be as stored",
                 part->name);
        if (!placed && !correlation->ship->parts.items[part->geometry].levels.count && !correlation->stage)
            bare = pool_format(correlation->pool, "%s, %s", bare, part->name);
        else if (!placed && !doubted)
            unseen = pool_format(correlation->pool, "%s, %s", unseen, part->name);
        else if (placed < part->count && !doubted)
            unseen = pool_format(correlation->pool, "%s, %s (%zu of %zu)", unseen, part->name,
                                 part->count - placed, part->count);
    }
    if (*bare)
        NOTE("the ship file has neither a mesh nor a count to recognise these by: %s", bare + 2);
    if (*unseen && correlation->instances.count)
        NOTE("not drawn: %s. The game drops parts that are far or out of view: capture again from closer or "
             "from "
             "another side, with a placed part in view too, and give both captures",
             unseen + 2);
}

static void note_companions(struct correlation *correlation) {
    companion_list companions = companions_find(&correlation->survey);
    for (size_t i = 0, shown = 0; i < companions.count; i++) {
        const struct companion *companion = &companions.items[i];
        const struct geometry *geometry = &correlation->recording->geometries.items[companion->geometry];
        if (correlation->matches[companion->geometry].part != NONE)
            continue;
        if (shown++ == MOST_COMPANIONS) {
            NOTE("and %zu more", companions.count - i);
            break;
        }
        vec3 at = affine_apply(&correlation->to_reference, affine_translation(&companion->pose));
        NOTE("a mesh that is not in the ship file %s: 0x%08X, %u vertices, at (%.1f, %.1f, %.1f)",
             companion->proven ? "moves with the ship"
                               : "touches the ship (one frame cannot show that it moves with it)",
             geometry->address, geometry->vertices, at.v[0], at.v[1], at.v[2]);
    }
}

// Each buffer once, in the form in which a ship file can name it.
static void note_finds(struct correlation *correlation) {
    const struct survey *survey = &correlation->survey;
    struct map told = {0};
    for (size_t i = 0; i < correlation->instances.count; i++) {
        const struct track *track = correlation->instances.items[i].track;
        const char *name = correlation->placement.entries.items[i].name;
        for (size_t k = 0; k < track->members.count; k++) {
            size_t geometry =
                correlation->recording->draws.items[track_member(survey, track, k)->draw].geometry;
            const struct buffer_find *find = &correlation->finds[geometry];
            if (map_put(correlation->pool, &told,
                        key_join(correlation->instances.items[i].part, find->found ? find->offset : NONE),
                        0) != NONE)
                continue;
            if (find->found)
                NOTE("%s: in %s%s%s at {offset: 0x%zX, stride: %zu, vertices: %zu}%s", name,
                     correlation->stage->name, find->resource ? ", " : "",
                     find->resource ? find->resource->name : "", find->offset, find->stride, find->vertices,
                     find->flipped ? ", drawn with X negated" : "");
            else
                WARN("%s: its buffer at 0x%08X is not in %s; is that the ship's stage?", name,
                     correlation->recording->geometries.items[geometry].address, correlation->stage->name);
        }
    }
}

static void note_unplaced(struct correlation *correlation) {
    for (size_t i = 0; i < correlation->placement.undecided.count; i++)
        WARN("%s is undecided: %s", correlation->placement.undecided.items[i].name,
             correlation->placement.undecided.items[i].reason);
    note_parts(correlation);
    if (correlation->placement.missing.count)
        explain_near_misses(correlation->recording, correlation->ship, &correlation->vertices,
                            correlation->matches);
}

void advise(struct correlation *correlation) {
    size_t ships = correlation->placement.ships_seen;
    if (ships > 1)
        NOTE("%zu ships of this class were seen; each part is measured against its own ship", ships);
    note_matrices(correlation);
    if (correlation->stage)
        note_finds(correlation);
    note_partial_logs(correlation);
    note_instances(correlation);
    note_unplaced(correlation);
    note_companions(correlation);
}

bool explain_failure(struct correlation *correlation, struct error *error) {
    const struct recording *recording = correlation->recording;
    const char *ship = correlation->ship->id, *reference = name_of(correlation, correlation->reference);
    if (correlation->survey.observations.count)
        note_partial_logs(correlation);
    note_unplaced(correlation);
    if (count_instances(correlation, correlation->reference))
        return REFUSE(error,
                      "ship %s is not decidable: %s is drawn, but no other part could be placed against it",
                      ship, reference);
    if (correlation->instances.count > 1)
        return REFUSE(
            error,
            "ship %s: the reference part %s is not placed; capture with it in view, or base the result "
            "on a part that is, such as --ref %s",
            ship, reference, name_of(correlation, correlation->instances.items[0].part));
    if (correlation->instances.count || correlation->placement.undecided.count)
        return REFUSE(
            error, "ship %s is not decidable: no two of its parts could be placed against each other", ship);
    return REFUSE(error, "ship %s not found: none of the %zu draws in %zu frame%s is one of its parts", ship,
                  recording->draws.count, recording->frames.count, plural(recording->frames.count));
}
