// From labelled draws to the instances of one class of ship (docs/method.md).
//
// Draws are split into views; a sighting is one ship in one view; each draw is given to at most one
// sighting; and the draws that stand in one place from sighting to sighting form the track of an instance.
// Poses here are in the frame of the anchor, the part with which the search began.
#ifndef SHIPCAP_SIGHT_SURVEY_H
#define SHIPCAP_SIGHT_SURVEY_H

#include "correlator/matrix/matrix.h"

// In sizes of a ship's largest part, which for the game's destroyer is about 1,350 units.
#define SURVEY_REACH 0.12 // how far a gun may stand clear
#define SURVEY_TIGHT 0.02 // in contact

// More turning, as a change of a basis element, than a ship in formation does in a burst.
#define CLEAR_TURN 0.02

// Distinct draws of one shape in one view. Sharing them out among ships takes quadratic time.
enum { MAX_SHAPE_DRAWS = 10000 };

// One geometry of the ship, at any level of detail. Twins share a shape.
struct shape {
    struct box box;  // empty if nothing is known of it
    size_t declared; // instances that the ship file promises, or 0
    bool capped;     // and there are no more
    bool twins, articulated;

    // The survey's own.
    double size;
    bool large;       // part of the hull, and unlikely to be shared with another class
    size_t places;    // among the survey's solids
    index_list owned; // observations that have a sighting
    size_t tracked;   // how many of those are in `tracks`
    LIST(struct track) tracks;
    size_t drawn, unmeasured, unsorted; // draws: in all, with no usable matrix, and between two passes
    size_t contested, detached,
        unlinked; // draws: that two sightings could own, that touch none, in views with none
};

// What a geometry of the recording is.
struct label {
    size_t shape; // NONE if it is foreign
    bool flipped; // its buffer has X negated
};

// A pose, with bounds on what rounding has done to it.
struct pose {
    affine map;
    double angle_error, shift_error;
};

// One draw of a shape. Equal draws of one view count once.
struct observation {
    size_t draw, shape, view;
    bool flipped;
    struct pose seen;  // in the view, of the mesh as stored
    size_t sighting;   // NONE while it is free
    struct pose local; // in the sighting
};

// The draws of one frame that share a camera.
struct view {
    size_t frame, first, count; // observations, in the order of their draws
    bool prefer_z;
    unsigned kind; // of its measurements
    affine lens;   // the map of a part that is not stretched
    index_list sightings;
    struct foreign_draws *foreign; // see neighbours.c
};

struct sighting {
    size_t view;
    struct pose pose; // of the anchor, in the view
    affine inverse;
    size_t members, first_draw, last_draw;
    size_t stand_in; // the one shape from which its pose was taken for want of the anchor, or NONE
    bool echo;       // it overlaps another in its view: the same ship, through another camera
    struct neighbour_list *neighbours; // see neighbours.c
};

enum motion {
    MOTION_STEADY,
    MOTION_TURNING,   // about a point of its own
    MOTION_SLIDING,   // without turning
    MOTION_CARRIED,   // on another moving part
    MOTION_WANDERING, // in no way that a part of the ship would
    MOTION_DISPUTED,  // the observations disagree, and none has a majority
};

// One instance.
struct track {
    index_list members; // observations
    bool stitched;      // joined from places that lie far apart
    enum motion motion;
    struct pose pose; // the median of those that agree; for a moving part, one that was observed
    size_t outliers;
    size_t poses; // distinct ones of a moving part, counted up to three
    double spread, outlier_distance;
    double turn; // of a turning part: the largest change of a basis element
    bool has_pivot, has_axis, has_slide;
    vec3 hinge;              // a point of the mesh that holds still
    vec3 pivot, axis, slide; // in the anchor's frame
    const char *doubt;       // why it cannot be placed, or NULL
    bool foreign;            // it is another ship's
    bool withheld;           // by the caller
};

// A place that the ship is known to fill.
struct solid {
    size_t shape;
    struct placed_box box;
};

struct survey {
    struct pool *pool;
    struct recording *recording;
    struct matrices *matrices;
    const struct label *labels; // for each geometry
    struct shape *shapes;
    size_t shape_count;
    double reach;        // how far a part may stand clear of the others; 0 for the default
    bool partial_boxes;  // some shapes are known only by the start of their buffers
    bool labels_scenery; // every geometry has a label, whether it is a ship's or not

    // The survey's own. Its lengths follow from the size of the largest shape.
    double scale, tight, tolerance;
    size_t anchor;
    LIST(struct observation) observations;
    LIST(struct view) views;
    LIST(struct sighting) sightings;
    LIST(struct solid) solids;
    size_t camera_breaks; // found in logs with no FRAME lines
};

// Fills in the survey's own fields, starting from the shape `favourite` where that will do as well as any.
// The result includes the shape `needed` if any reading of the draws does.
// Past MAX_SHAPE_DRAWS it finds nothing, and sets the recording's fault.
void survey_run(struct survey *survey, size_t favourite, size_t needed);

// How near two places are the same, on a ship whose largest part has this size.
double survey_tolerance(double scale);

// The most ships in one view.
size_t survey_ship_count(const struct survey *survey);
// Repeats of one draw, and the passes of one frame, count once.
size_t track_observation_count(const struct survey *survey, const struct track *track);

static inline bool track_is_placed(const struct track *track) {
    return !track->doubt && !track->foreign && !track->withheld;
}

static inline const struct observation *track_member(const struct survey *survey, const struct track *track,
                                                     size_t i) {
    return &survey->observations.items[track->members.items[i]];
}

static inline size_t observation_frame(const struct survey *survey, const struct observation *observation) {
    return survey->views.items[observation->view].frame;
}

#endif
