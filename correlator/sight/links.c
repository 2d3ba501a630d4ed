// A sighting may hang on the rest by one part alone. If something in it then seems to have moved, the link
// may be what moved, and nothing that is measured through it can be trusted.
#include "correlator/sight/steps.h"

struct hold {
    size_t links;             // steady members that other sightings have too
    const struct track *link; // the last of them
    bool restless;            // a member is not where the other sightings have it
};

static bool holds_still(const struct survey *survey, const struct track *track,
                        const struct observation *member) {
    return track->motion == MOTION_STEADY && poses_agree(survey, &member->local, &track->pose);
}

static struct hold *list_holds(struct pool *pool, const struct survey *survey) {
    struct hold *holds = POOL_NEW(pool, struct hold, survey->sightings.count);
    for (size_t s = 0; s < survey->shape_count; s++)
        for (size_t t = 0; t < survey->shapes[s].tracks.count; t++) {
            const struct track *track = &survey->shapes[s].tracks.items[t];
            size_t first = observation_frame(survey, track_member(survey, track, 0));
            bool shared = false;
            for (size_t i = 0; i < track->members.count; i++)
                shared |= observation_frame(survey, track_member(survey, track, i)) != first;
            for (size_t i = 0; i < track->members.count && shared && !track->foreign; i++) {
                struct hold *hold = &holds[track_member(survey, track, i)->sighting];
                bool still = holds_still(survey, track, track_member(survey, track, i));
                hold->links += still;
                hold->link = still ? track : hold->link;
                hold->restless |= !still && !survey->shapes[s].articulated;
            }
        }
    return holds;
}

// The largest part is what the others move against. Any other must have held still beside a second part, in
// two frames.
static bool is_proven(const struct survey *survey, const struct hold *holds, const struct track *link) {
    double size = survey->shapes[track_member(survey, link, 0)->shape].size;
    bool largest = true;
    for (size_t s = 0; s < survey->shape_count; s++)
        largest &= survey->shapes[s].twins || !survey->shapes[s].tracks.count ||
                   survey->shapes[s].size * 0.75 <= size;
    size_t witnessed = NONE; // a frame
    for (size_t i = 0; i < link->members.count && !largest; i++) {
        const struct observation *member = track_member(survey, link, i);
        if (holds[member->sighting].links < 2)
            continue;
        if (witnessed != NONE && witnessed != observation_frame(survey, member))
            return true;
        witnessed = observation_frame(survey, member);
    }
    return largest;
}

void links_vet(struct survey *survey) {
    struct pool *pool = pool_create();
    const struct hold *holds = list_holds(pool, survey);
    bool *suspect = POOL_NEW(pool, bool, survey->sightings.count);
    for (size_t i = 0; i < survey->sightings.count; i++) {
        const struct track *link = holds[i].link;
        if (suspect[i] || holds[i].links != 1 || !holds[i].restless || is_proven(survey, holds, link))
            continue;
        for (size_t k = 0; k < link->members.count; k++)
            suspect[track_member(survey, link, k)->sighting] |=
                holds[track_member(survey, link, k)->sighting].links == 1;
    }
    for (size_t s = 0; s < survey->shape_count; s++)
        for (size_t t = 0; t < survey->shapes[s].tracks.count; t++) {
            struct track *track = &survey->shapes[s].tracks.items[t];
            size_t tainted = 0;
            for (size_t i = 0; i < track->members.count; i++)
                tainted += suspect[track_member(survey, track, i)->sighting];
            if (tainted && track_is_placed(track))
                track->doubt =
                    "it is seen in frames that one part alone links, and either that part or another has "
                    "moved; capture more of the ship at once, or mark what turns as `articulated`";
        }
    pool_destroy(pool);
}
