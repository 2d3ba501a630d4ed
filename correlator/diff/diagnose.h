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

// `assembled` is as it was given. `rigs` is the ship whose rigs gave it, or NULL: then mistakes are also
// tried on each node, which tells those under a turned parent too.
struct diagnosis diagnose(struct pool *pool, const struct comparison *comparison,
                          const struct placement *assembled, const struct ship *rigs);

#endif
