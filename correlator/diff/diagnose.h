// The one simple mistake that explains a comparison's differences, if there is one.
#ifndef SHIPCAP_DIFF_DIAGNOSE_H
#define SHIPCAP_DIFF_DIAGNOSE_H

#include "correlator/diff/compare.h"
#include "correlator/ship/ship.h"

struct diagnosis {
    const char *kind; // a word for programs; NULL if no mistake fits
    const char *text;
    size_t remaining_differences; // once the mistake is allowed for
    struct entry_gap remaining;   // the largest error then
};

// `assembled` is as it was given. With `rigs`, a ship that has them and whose meshes are loaded, mistakes are
// also tried on each node, which tells those under a turned parent: as made in the rigs if they gave
// `assembled`, and otherwise as made by an assembler that read them.
struct diagnosis diagnose(struct pool *pool, const struct comparison *comparison,
                          const struct placement *assembled, const struct ship *rigs, bool from_rigs);

#endif
