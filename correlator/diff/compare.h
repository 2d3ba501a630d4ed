// A static assembly, held against what was captured.
#ifndef SHIPCAP_DIFF_COMPARE_H
#define SHIPCAP_DIFF_COMPARE_H

#include "correlator/table/pairing.h"

enum finding {
    FINDING_VERIFIED,
    FINDING_BASE,       // both sides are based on it, so it proves nothing
    FINDING_UNVERIFIED, // the capture did not see it
    FINDING_DIFFERENT,
    FINDING_UNEXPECTED, // only the capture has it
    FINDING_SURPLUS,    // only the static side has it, and culling does not explain that
};

struct verdict {
    enum finding finding;
    const char *name;
    const char *remark;                       // why it differs, where the numbers do not show it; or NULL
    const struct entry *captured, *assembled; // either may be NULL
    struct entry_gap gap;
};

struct comparison {
    struct tolerance tolerance;
    const struct placement *captured;
    struct placement assembled; // a copy, in the capture's frame
    const char *base;           // the part that relates the frames, or NULL if none does
    bool reference_is_off;      // so another part is the base
    LIST(struct verdict) verdicts;
    size_t verified, unverified, differences;
    struct entry_gap worst; // among the pairs
};

// `captured` must outlive the result.
struct comparison compare(struct pool *pool, const struct placement *captured,
                          const struct placement *assembled, struct tolerance tolerance);
// With the frames related as `link` says.
struct comparison compare_linked(struct pool *pool, const struct placement *captured,
                                 const struct placement *assembled, const struct link *link,
                                 struct tolerance tolerance);

static inline bool verdict_differs(const struct verdict *verdict) {
    return verdict->finding == FINDING_DIFFERENT || verdict->finding == FINDING_UNEXPECTED ||
           verdict->finding == FINDING_SURPLUS;
}

#endif
