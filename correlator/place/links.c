// Finds the instances whose place rests on one other part having held still.
#include "correlator/place/correlate.h"

#define SEVERAL (NONE - 1)

// The part that alone stood in for the anchor in every sighting of a track, or NONE. A sighting in which the
// track's own part stood in measures nothing about it.
static size_t only_stand_in(const struct survey *survey, size_t shape, const struct track *track) {
    size_t link = shape;
    for (size_t i = 0; i < track->members.count; i++) {
        size_t stand_in = survey->sightings.items[track_member(survey, track, i)->sighting].stand_in;
        if (stand_in == shape)
            continue;
        if (link != shape && stand_in != link)
            return NONE;
        link = stand_in;
    }
    return link == shape ? NONE : link;
}

static size_t sighting_of(const struct correlation *correlation, size_t instance, size_t member) {
    return track_member(&correlation->survey, correlation->instances.items[instance].track, member)->sighting;
}

static size_t count_members(const struct correlation *correlation, size_t instance) {
    return correlation->instances.items[instance].track->members.count;
}

// Each is an instance, NONE or SEVERAL.
static size_t unite(size_t a, size_t b) {
    return a == NONE || a == b ? b : b == NONE ? a : SEVERAL;
}

// For each instance, whether it was ever seen with the reference.
static bool *find_direct(const struct correlation *correlation) {
    const struct placement *placement = &correlation->placement;
    bool *direct = POOL_NEW(correlation->pool, bool, correlation->instances.count),
         *has_reference = POOL_NEW(correlation->pool, bool, correlation->survey.sightings.count);
    for (size_t i = 0; i < correlation->instances.count; i++)
        if (placement_is_reference(placement, placement->entries.items[i].name))
            for (size_t m = 0; m < count_members(correlation, i); m++)
                has_reference[sighting_of(correlation, i, m)] = true;
    for (size_t i = 0; i < correlation->instances.count; i++)
        for (size_t m = 0; m < count_members(correlation, i); m++)
            direct[i] |= has_reference[sighting_of(correlation, i, m)];
    return direct;
}

const size_t *sole_links(const struct correlation *correlation) {
    size_t count = correlation->instances.count, sightings = correlation->survey.sightings.count;
    const bool *direct = find_direct(correlation);
    size_t *links = POOL_NEW(correlation->pool, size_t, count),
           *bridges = POOL_NEW(correlation->pool, size_t, sightings); // the direct instances in each
    for (size_t s = 0; s < sightings; s++)
        bridges[s] = NONE;
    for (size_t i = 0; i < count; i++)
        for (size_t m = 0; direct[i] && m < count_members(correlation, i); m++)
            bridges[sighting_of(correlation, i, m)] = unite(bridges[sighting_of(correlation, i, m)], i);
    for (size_t i = 0; i < count; i++) {
        size_t bridge = NONE;
        for (size_t m = 0; !direct[i] && m < count_members(correlation, i); m++)
            bridge = unite(bridge, bridges[sighting_of(correlation, i, m)]);
        links[i] = bridge < SEVERAL ? correlation->instances.items[bridge].shape
                   : direct[i]      ? NONE
                               : only_stand_in(&correlation->survey, correlation->instances.items[i].shape,
                                               correlation->instances.items[i].track);
    }
    return links;
}
