// Which part each geometry of a recording is: every position must be a vertex of one of the part's levels.
#ifndef SHIPCAP_MATCH_MATCH_H
#define SHIPCAP_MATCH_MATCH_H

#include "correlator/draws/recording.h"
#include "correlator/match/vertex_set.h"
#include "correlator/matrix/matrix.h"

#include "correlator/ship/part.h"

enum mirror {
    MIRROR_NO,        // as stored, or the part is symmetric
    MIRROR_YES,       // fits only with X negated
    MIRROR_ASSUMED,   // fits both ways; taken as stored, since the game flips the buffers of twins alone
    MIRROR_UNDECIDED, // fits both ways, and may be either
};

enum proof {
    PROOF_POSITIONS, // the start of the buffer, which is all that a log has
    PROOF_VERTICES,  // every vertex that the draw uses
};

struct match {
    size_t part;  // the one that owns the levels, or NONE if the geometry is foreign
    size_t rival; // another part that fits as well, or NONE
    size_t level; // NONE if the positions come from several
    enum mirror mirror;
    enum proof proof;
    bool shared_buffer; // it may be another part that lies further on in the buffer
};

// One match for each geometry.
struct match *match_geometries(struct pool *pool, struct recording *recording, const struct ship *ship,
                               const struct vertex_set *set);

// Sets `shared_buffer`.
void match_doubt_shared_buffers(struct matrices *matrices, const struct ship *ship, struct match *matches);

static inline bool match_is_usable(const struct match *match) {
    return match->part != NONE && match->rival == NONE && match->mirror != MIRROR_UNDECIDED &&
           !match->shared_buffer;
}

#endif
