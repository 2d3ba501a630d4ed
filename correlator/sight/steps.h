// The steps of a survey, and what they share.
#ifndef SHIPCAP_SIGHT_STEPS_H
#define SHIPCAP_SIGHT_STEPS_H

#include "correlator/sight/survey.h"

// ---- pose.c

bool bases_agree(const struct pose *a, const struct pose *b);
bool origins_agree(const struct survey *survey, const struct pose *a, const struct pose *b);
bool poses_agree(const struct survey *survey, const struct pose *a, const struct pose *b);
struct pose pose_in_sighting(const struct sighting *sighting, const struct pose *seen);
// Whether `map` could be any part under the projection that `lens` shows.
bool fits_lens(const affine *lens, const affine *map, double angle_error);
// From the nearest solid; INFINITY beyond `limit`. Solids before `first` are left out.
double gap_to_solids(const struct survey *survey, const struct placed_box *box, size_t first, double limit);

// ---- runs.c: passes, as far as render state and the order of draws show them

// The runs to which a draw may belong: one, or two if it lies between them.
struct run_range {
    uint32_t low, high;
};

// Fills in a range for each draw of the frame, and returns how many runs there are.
size_t runs_split(struct survey *survey, const struct frame *frame, struct run_range *ranges);

// ---- views.c

// A frame past MAX_SHAPE_DRAWS adds nothing, and sets the recording's fault.
void views_add_frame(struct survey *survey, size_t frame);

// ---- sightings.c

bool shape_could_anchor(const struct shape *shape);
size_t anchor_choose(const struct survey *survey, size_t favourite);
void sightings_seed(struct survey *survey);
void sighting_claim(struct survey *survey, size_t sighting, size_t observation);
// Both find ships whose anchor is culled: by a group of placed parts, or by one. True if they found any.
bool sightings_from_groups(struct survey *survey);
bool sightings_from_stand_ins(struct survey *survey);
// Whether two sightings fill the same space, as two ships cannot.
bool sightings_overlap(const struct survey *survey, const struct sighting *a, const struct sighting *b);

// ---- claims.c: which sighting owns each draw

// From the surest to the boldest.
enum claim_rule {
    CLAIM_TIGHT, // a part that the ship still lacks, in contact with it
    CLAIM_LOOSE, // the nearest such part that stands clear
    CLAIM_EXTRA, // further instances
    CLAIM_TIED,  // draws for which two sightings have equal votes
};

struct claims;
// Every way in which a free draw could belong to a sighting.
struct claims *claims_gather(struct pool *pool, struct survey *survey);
// True if any draw found its owner.
bool claims_settle(struct claims *claims, enum claim_rule rule);
// Counts, in each shape, why its draws stayed free.
void claims_count_rest(struct claims *claims);

// ---- tracks.c and motion.c

// Brings the tracks of every shape up to date with its owned observations.
void tracks_update(struct survey *survey);
void motion_classify(const struct survey *survey, const struct shape *shape, struct track *track);
// Looks for a point of the mesh that all poses take to one place, and fills in the track's hinge, pivot and
// axis.
bool motion_fit_hinge(const struct survey *survey, const struct shape *shape, const struct pose *poses,
                      size_t count, struct track *track);

// ---- vet.c and links.c

// Marks the tracks that are another ship's, or that the evidence does not decide.
void tracks_vet(struct survey *survey);
// Doubts what is measured through a single part that may have turned.
void links_vet(struct survey *survey);

#endif
